import type { OrderStatus } from '../commerce/order.ts';
import type { ParcelStatus } from '../commerce/parcel.ts';
import type { Vocabulary } from './vocabulary.ts';

/** What shoppers say, and the page's own words. */
const vocabulary: Vocabulary = {
  cues: {
    order: `order, orders, oder, odr, ordr, ord, purchase, purchases, parcel, parcels, package, packages
      pkg, packet, shipment, shipments, consignment, courier, awb, deliveries, i|we ordered|bought|purchased
      ive|have|had ordered|bought|purchased, ordered, orderd, orded`,
    goods: `item, items, product, products, article, articles, goods, stuff, things, box, merchandise
      material, saman, samaan, my|the watch`,
    mine: `my, our, mine, my|our delivery|deliveries, i|we ordered|bought|purchased|placed|paid, ordered
      placed, ive|have|had ordered|bought|purchased|placed, charged me|my, checked out, booked, prepaid
      mera, meri, mere`,
    delivery: `deliver, delivery, delivered, delivering, delivers, undelivered, ship, ships, shipped
      shipping, dispatch, dispatched, despatch, despatched, arrive, arrives, arrived, arriving, arrival
      receive, received, receiving, recieve, recieved, recive, recived, recd, reach, reached, reaching
      get|got|be here, show|showed|shown|turn|turned up, transit, on its|the way, dropped off, sent, expect
      expected, expecting, it come|coming, its coming, get|gets here, will come, not|isnt coming
      will|shall i|we get, i|we will get, delay, delayed, get it, not|didnt|havent|never get|got|come|came
      hasnt come, aayega, ayega, aaya, milega, mila, send my|it, can i|we get my|our
      delivery|courier agent|executive|person|boy|guy, warehouse, depot, driver, carriers, customs, doorstep
      porch, mailbox, label created|printed, tracking id|number|no|link|details|code, mailed, posted out
      went|gone|go out, bluedart, delhivery, dtdc, ekart, fedex, dhl, usps, post office, postman, aaega
      ayga, aayegi, ayegi, pahunchega, pahuchega`,
    track: `state of, track, tracking, tracked, trace, status, eta, locate, locating, whereabouts, wismo
      trak, trac, progress, where|were is|are my|our, wheres my|our|it, where r my, happened to my|the
      how far along, holding it|this|things up, how long will|does it take, where is it, where it is
      any update|updates|news, out for delivery, delivery|arrival|dispatch date
      expected|estimated delivery|date|arrival, delivery|shipping time|times|period|periods|estimate
      long|time|days it will take, time|days will it take, tracking id|number|no|link|details|code, tracing
      where my|our, yet to get|receive`,
    question: `when, whens, where, wheres, were is|are, how long|soon|far, how many|much days|time|longer
      how much more, what time|day|date, which day|date, update, updates, news, details, detail, info
      information, check, checking, find, see, seeing, show, look, know, what about|happened, going on
      happening, related, regarding, query, enquiry, today, tomorrow, tonight, soon, early, earlier, faster
      already, confirmed, processed, processing, location, kab, kaha, kahan, enquire, inquiry, anywhere
      nowhere, showing, kidhar, kitne, kitna, kyu, kyun, confirm, has|did my|the, position`,
    late: `late, delay, delayed, delays, delaying, overdue, stuck, pending, waiting, wait, awaiting, yet
      still, missing, lost, so|too|very long, taking long|time|forever, so many days, till now|date|today
      until now, supposed to, no update|updates
      not|didnt|havent|hasnt|never get|got|come|came|receive|received|recieve|recieved|recived|arrive|arrived|delivered|reached
      not|havent|hasnt|isnt shipped|dispatched|here|showing|there, undelivered, cant|cannot|dont see|find
      its|has been, ago, days, weeks, month, months, a|one week, no sign of, no tracking
      not|isnt moving|updated|updating, on hold, so|too much time, taking so, nothing, day over, week
      long time|back, too much, nahi|nhi aaya|aya|mila|hua|pahucha, abhi tak, din
      not|isnt|hasnt|havent|didnt received|reflecting|reflected|appeared|appearing, not yet
      doesnt|not show|appear|reflect, only got|received, not|hasnt|isnt|doesnt moved|changed|changing|update
      no movement|progress|information|news|message, never showed|turned, not the product|item|order|parcel
      not confirm|confirmed, not getting, holding up, nowhere, ages, fortnight, was|were due
      meant to be|arrive|come, havent|not heard, chasing, following up`,
    list: `order|orders|purchase history|list, list of|my|all|the orders|purchases
      list of|all my orders|purchases, list orders, my orders|purchases
      all|past|previous|recent|open|old|earlier|two|three|many orders|purchases, what|which orders
      what have|did i order|ordered|buy|bought|purchase|purchased, what i|ive ordered|bought
      more|next|older|other orders|purchases, next page, show|see more, view|show|see orders|purchases
      everything i|ive ordered|bought, everything i have ordered|bought, orders|purchases i placed|made
      how many orders, all the orders|purchases, everything ive purchased, buying|shopping history
      of my purchases, has been ordered, what i bought|ordered, last|latest orders
      last two|three|four|five|ten|few orders`,
    watch: `notify, alert me, watch, monitor, keep me|us posted|updated|informed, keep an eye
      keep track|tracking, follow my|it|this|order
      text|email|ping|message|inform|update|remind|warn me|us when|whenever|once|if, send me updates
      tell|text|email|ping|message|warn me as soon as, let me know as soon as, be told as soon as
      tell|text|email|ping|message|warn me the moment|minute, let me know the moment|minute
      tell|text|email|ping|message me each|every time, let me know if anything
      send|drop me a message|text|line|note when|once|if, heads up, give me a shout, in the loop, keep tabs
      alerts, get|want|like|send notifications, subscribe|up to|for updates`,
    tellWhen: `tell me|us when|once, let me|us know when|once`,
    dated: `will, would, shall, should, going to, gonna, expect, expected, due, was, did, can i, i can`,

    cancel: `cancel, cancels, canceling, cancelling, cancellation, cancelation, cancellable, cancelable
      cancle, cansel, cancell, cncl, cancellations, call off, be cancelled|canceled
      want|need|get|like it|this cancelled|canceled, want|need|get|like my|the|this order cancelled|canceled
      please|pls|plz|kindly|to cancelled|canceled
      stop|void|abort|withdraw|revoke|undo|delete|remove|discard|scrap|drop|terminate my|the|this|that order|purchase|shipment
      stop|void|abort|withdraw|revoke|undo|delete|remove|discard order
      stop my|the|this delivery|parcel|package, can i|we|you|u cancelled|canceled
      want|wanna cancelled|canceled`,
    undo: `stop|scrap|void|undo|halt|reverse|withdraw it|this|that|mine, halt, back|pull out, withdraw from
      call it|this|that off, call the whole thing off, pull the plug, get rid of
      out of my|the|this order|purchase, be stopped|undone|reversed, it|this|that stopped|undone
      off my order|orders, forget|ignore my|the|this order, forget about my|the|this order`,
    cancelled: `cancelled, canceled, did|didnt you|u cancel, cancellation status, status of cancellation
      after|since cancellation|cancelation|cancelling|canceling|cancel`,
    unwanted: `dont|not want|need order|purchase, dont|not|longer want|need|require it|this|that|these|them
      dont|not send|ship|dispatch|deliver it|this|the|my, no longer want|need|require|needed|required
      not needed|required, nahi|nhi chahiye, mat bhejo|bhejna, ordered|bought wrong
      ordered|bought the|a wrong, dont|not want|need the|my, take back my|the order
      ordered|bought the|a wrong item|product, ordered|bought wrong item|product, wrong item|product ordered
      dont bother sending|shipping, no point sending|shipping, no point in sending|shipping, wont be needing
      wont need, not go|going through with, decided against`,
    regret: `changed|change my mind, change of mind|heart|plan|plans, by mistake|accident, accidentally
      mistakenly, wrongly, in error, galti, didnt mean to, twice, duplicate, wrong order, not interested
      decided not|against, cheaper, cant|cannot|longer afford|pay, unknowingly, unintentionally
      second thoughts, having doubts, no need of|for, dont|not want|wish to continue|proceed
      dont|not process`,
    may: `be cancelled|canceled, can|could|may i|we, can|could it|this|that|my|the|order, possible, too late
      am i able|allowed, cancellable, cancelable, eligible, still time, if|whether i|we|it can, which
      still|be able, an option, a window, any way to, do you allow, might|may need|want|have
      how long do i have`,
    demand: `please|pls|plz|kindly|then|just|so cancel, want|like|need|wish to cancel, cancel it if
      to|should|must be cancelled|canceled`,
    keep: `keep the|my|this order, keep it, no need to cancel, no cancellation, without cancelling|canceling
      undo the cancellation, instead of cancelling|canceling, rather than cancel|cancelling
      dont|not want it|this cancelled|canceled, dont|not want it|this to be cancelled|canceled
      dont|not want|need the|this|that cancellation|cancelation
      dont|not want my|the|this order|item|parcel|package|purchase cancelled|canceled
      dont|not want my|the|this order|item|parcel|package|purchase to be cancelled|canceled`,

    refund: `refund, refunds, refunded, refunding, reimburse, reimbursed, reimbursement, reimbursements
      rebate, restitution, compensation, money|amount|payment|cash back, my money, repayment, credited
      chargeback, reversed, reversal, paid back, paisa|paise wapas|vapas, my amount
      return|returning my|the money|amount, paisa|paise kab, owed, owe me
      money|amount not|hasnt|isnt received|recieved|returned|come|reflected|reflecting
      get|got|getting|gotten paid back, back in|into|to|on my account|card|bank|wallet
      repaid, out of pocket`,
    returned: `returned, my|the|a return, sent it back, sent back, return picked|pickup|request, picked up
      got|gave|given|giving|sent|send|sending it|them back, return completed|complete|done|accepted|approved
      posted|mailed|shipped it|them back, i returned`,
    money: `money, amount, funds, statement, statements, balance, account, card, bank, wallet, credit, paisa
      paise, rupees, rs, payment, been paid, dollars, pounds, euros, penny, paypal, the charge`,
    want: `want|need|like|demand a|my|full, give me, can|could i get|have, how to get, how do|can i get`,

    staff: `human, humans, agent, agents, operator, representative, rep, executive, supervisor, manager
      advisor, adviser, real|live|actual person|people|chat, customer care|service|services|support
      call center|centre, helpline, helpdesk, support|care team, someone|somebody|anyone else, call me
      callback, your|ur number, how to contact, contact|reach|call you|u|us|seller, call back
      contact|phone|helpline|care number|no, toll free, talk|speak|chat|talking|speaking to|with
      transfer|connect|put|pass me, escalate, ring|phone|contact me, give me a call|ring
      baat karni|karna|karao|karo|karwao, call karo|kijiye|kare
      have|get|need|want|request|arrange|schedule|book a call
      whatsapp|mobile|telephone|support|office number|no, over|on the phone, on phone|call, reach your
      contact us|details|info|information, email id|address of, sales team|person, representive
      hand|switch|forward|redirect me, call from you|u|your|ur, arrange|request|need|want call
      member of staff, staff member, in charge, front desk, raise|open|create a ticket, raise ticket
      real conversation, have a word, number i can ring|call, live|online support|help, be contacted`,
    someone: `someone, somebody, anyone, anybody, some|any one, person, people, assistant, staff, employee
      worker, team, support, expert, specialist, colleague, owner, reception, receptionist, department, kisi
      insaan, official, officials, officer, senior, consultant, technician, associate, personnel, whoever`,
    talk: `talk|speak|chat|talking|speaking to|with, call|connect|transfer|put|pass|direct me, call back
      talk, talking, speak, speaking, chat, chatting, contact, contacting, connect, call, get me, get hold
      in touch, connected, transferred, put through, baat, ring, discuss
      hand|switch|forward|redirect|refer|route me, hand over, get back to, deal with, look at|into, reply
      respond, communicate, in contact, put in, handle, care no|number, not picking|answering|reachable`,
    help: `help, help me, assist, assistance, available, there`,
    upset: `complaint, complaints, complain, useless, pathetic, worst, terrible, horrible, awful, ridiculous
      frustrating, frustrated, stupid, rubbish, fraud, scam, cheated, waste of
      poor|bad service|support|experience, urgent, emergency, immediate, not|isnt helping|helpful, no one
      nobody, no response|reply, not responding|answering|reachable, bot, bots, robot, a machine, chatbot
      this conversation, to talk|speak to|with you, you dont|not understand|understanding, damaged, broken
      defective, faulty, wrong item|product, not|isnt understanding|satisfied|happy|picking, disappointed
      angry, fed up, nonsense, disgusting, unacceptable, cheating, consumer court|forum`,

    courtesy: `hi|hello|hey there, hi, hii, hello, helo, hey, hiya, howdy, greetings, namaste, never mind
      nevermind, good morning|afternoon|evening|day|night, thanks, thank, thx, ty, cheers, bye, goodbye, ok
      okay, great, perfect, cool, how are you, what can you do, who are you, are you|u a bot|robot|machine
      are you|u human|real, are you|u a human|person|real, forget it|that`,
    policy: `policy, policies, fee, fees, charge, charges, penalty, penalties, terms, guarantee
      what|which case|cases|situation|situations, circumstances
      refunds|reimbursements|rebates|restitutions|compensations take, do you offer|give, rules
      procedure for refund, refund if, money back if, refundable`,
    shopping: `to order a|an, accepting order, place prepaid, delivery|shipping address|options|methods
      place|placing|make an|a|new order, place order, want|wanted|like|how|wish|need|possible to order
      can|could i|we|you order, order me|more|some|new|everything, do|doing|make|making a purchase
      still delivering, delete a|an|some|several, buy, buying, to purchase, purchase me|a|an|some, acquire
      accept, accepting, taking orders, cash|pay on delivery, cod, emi, change, changing, edit, editing
      modify, modifying, correct, correcting, amend, updating, to update, update order|purchase|my, add
      adding, remove, removing, swap, switch, switching, address, invoice, invoices, bill, receipt, option
      options, method, methods, do|can you deliver|ship to, exchange, replace, replacement, return, warranty
      price, cost, discount, offer, offers, coupon, size, stock, original, fake, genuine, authentic, expiry
      expired, expire, damaged, broken, defective, faulty, wrong item|product, are you|u delivering
      delivery available|possible, free delivery|shipping, order karna|karni|kaise|karu, kaise order
      cashback, deal, deals, sale, promo, voucher, cart, wishlist, trial, sample, recommend, suggest
      showroom, where are you, where is your, located, in|to my area|city|location, pincode, pin code
      serviceable, do you deliver|ship, if i order|buy`,
    elsewhere: `flights, room, dinner, account, accounts, subscription, membership, newsletter, password
      reservation, booking, appointment, meeting, flight, plane, airport, airline, airlines, luggage
      baggage, application, card, transfer, transaction, payment, loan, checks, checkbook, checkbooks
      standing order|orders, debit, shopping list, command, action, task, user, profile, otp, verification
      travel|estate|insurance|secret agent|agents, human body|brain|race|rights, who is|was|were the, train
      bus, taxi, cab, uber, hotel, table for, ticket for, tickets, visa, tax, taxes, alarm, reminder, song
      music, playlist, weather, keep track of, spending, expenses, budget, suitcase, suitcases, gym
      insurance, mortgage, prime, emails, notifications, my list, phone number of|for the`,

    not: `not, dont, never, didnt, wont, no need, shouldnt`,
    bridge: `want, wanna, wish, need, like, mean, ask, asking, trying, going, to, you, u, a, an, have
      really, actually, ever, be`,
    filler: `abhi, able, about, abt, actually, after, again, all, almost, also, am, and, another, answer
      any, anymore, anything, app, approx, are, arent, as, asap, at, because, been, before, being, bloody
      bro, but, by, can, cannot, cant, can|could you|u, case, come, coming, concern, confirmation, could
      couldnt, couple, curious, current, d, damn, day, dear
      delivery|courier agent|executive|person|boy|guy|team|staff, did, do, does, doesnt, doing, done
      dont|not know, during, end, even, evening, everything, exact, exactly, fast, few, first, five, for
      four, friday, from, fucking, gaya, get, getting, give, go, goddamn, goes, gone, gonna, got, guys, h
      had, hai, has, hasnt, hav, havent, having, he, here, ho, hoga, hogi, hope, hour, hours, how
      how can|could i, hua, hv, hw, i, id, idea, if, ill, im, immediately, in, in order to, into, is, isnt
      issue, it, its, itself, ive, just, ka, kar, karna, karo, ke, ki, kindly, ko, kr, krna, kya, last
      latest, let, link, long, looking, lot, maam, madam, made, mail, make, mam, many, matter, may, maybe
      me, monday, more, morning, msg, much, mujhe, must, my contact details|info|information
      my contact|phone|mobile number|no, my whatsapp number|no, myself, n, nahi, name, next, nhi, night, no
      now, number, of, on, one, online, only, or, out, over, paid, past, place, please, pls, plss, plz, plzz
      possibly, present, problem, provide, quickly, r, rather, really, reason, recent, ref, reference
      regards, request, response, right, said, same, saturday, saying, says, se, second, seems, send, seven
      shall, share, she, should, side, since, sir, site, six, sms, so, some, something, somethings, sometime
      sorry, sunday, sure, tak, take, takes, taking, tell, ten, than, that, thats, the, them, then, there
      theres, these, they, think, this, those, thought, three, through, thru, thursday, till, time, told
      too, try, tuesday, two, unable, until, up, ur, us, very, was, wasnt, wat, way, we, website, wednesday
      week, weekend, well, wen, went, were, werent, what, what do you call, whats, where can|could|do i, who
      wht, why, why|if not, will, with, wonder, wondering, working, would, wouldnt, y, ya, ye, yeah, yes
      yesterday, your, youre, yr, my|the watch, lost track`,
    lookalike: `accent, advise, advised, alive, auction, baking, batch, beach, biking, boats, bolts, boots
      border, borders, broom, cages, cancer, candle, candles, cards, carrier, carries, casing, catch
      chancel, charged, charger, chargers, charging, chart, chatted, cheat, checkout, cheek, chick, chip
      chipping, coast, coat, collars, contacted, content, context, contract, cooking, cots, course, crack
      created, credits, custom, dealing, debate, decay, deceive, decent, derive, diner, diver, drier, drive
      each, edited, elder, ending, except, feather, fight, foods, gate, gent, gents, grace, hanging, heated
      hips, honey, host, hostel, humane, ideal, incorrect, inner, jacket, kissing, lake, lane, lately, later
      latex, latte, leather, light, lights, liver, lots, mails, manage, managed, match, melting, messing
      monkey, most, moth, mouth, nearly, odor, older, other, owned, packed, padding, pages, patch, peak
      perch, plate, played, pocket, ponds, post, postcard, pouch, pride, prize, produce, rack, racket, rate
      react, recipe, refined, refuse, refused, refuted, relate, relay, relayed, relieve, relieved, remote
      repair, replica, represent, resent, reserved, retired, reverse, reverted, rice, river, root, roots
      scale, scan, scent, sending, shaped, shapes, shop, shopped, shops, simple, simply, skill, skip
      skipped, slate, slip, slipped, sneak, sneaking, snipping, sock, socks, spam, spear, speed, spending
      spent, spill, spoon, stack, stale, states, stats, statue, steak, steam, stick, stiff, stitch
      stitching, stopwatch, strain, struck, tall, tapes, teach, teaching, theme, thing, thinking, thinks
      tiger, tracks, trade, trail, trick, trip, truck, vending, walk, walking, wanting, warning, washing
      wasting, water, while, whip, white, witch, woods, world, worse, worth, writing`,
  },

  page: {
    title: 'Order help',
    demo: 'Demo shop',
    heading: 'Where is your order?',
    intro: 'Track a parcel, cancel an order or check on a refund. Have your order number at hand.',
    demoIntro:
      'Track a parcel, cancel an order or check on a refund. These orders are samples, so try anything.',
    suggestions: ['Where is my order?', 'Can I cancel my order?', 'Where is my refund?', 'Talk to a person'],
    demoSuggestions: [
      'Where is my order ORD-1001?',
      'Show my orders',
      'Cancel ORD-1004',
      'Tell me when ORD-1009 arrives',
    ],
    suggestionsLabel: 'Suggestions',
    conversation: 'Conversation',
    you: 'You',
    assistant: 'Assistant',
    message: 'Your message',
    placeholder: 'Ask about an order…',
    send: 'Send',
    working: 'Looking that up…',
    confirm: { label: 'Yes, cancel it', says: 'Yes' },
    keep: { label: 'Keep my order', says: 'No' },
    expected: 'Expected',
    earlierScans: 'Earlier scans',
    carrierPage: 'Open the carrier’s page',
    notLive: 'Last known state, not live tracking',
    watching: 'Live while this page is open',
    watchLost: 'Live updates have stopped. Ask again to follow this order.',
    failed: 'I could not get an answer. Please check your connection and send it again.',
    tooFast: 'That is too many messages for now. Please wait a minute and send it again.',
    signInAgain: 'Your sign-in has expired. Please reload the page and try again.',
    needsScript: 'Please turn on JavaScript to ask about your order.',
  },

  parcelCues: {
    aboutParcel: /\b(where|track|parcel|package|ship|deliver|arriv|order|status)/i,
    // "My watch" is a product, and "tell me when it will arrive" is a question.
    asksToWatch:
      /\b((?<!(my|the|a) )watch|notify|alert me|keep me|(tell me|let me know) (when|once)(?!.{0,60}\bwill\b))\b/i,
    calledTracking: /(track(ing)?|waybill)\W*(number|no|code|id)?\W*(is\W+)?$/i,
    askedBefore: /(parcel|package|shipment|where is|where's|watch)\W*(number\W*)?$/i,
  },
};

/** Every sentence that a shopper can read, in English. */
export const en = {
  code: 'en',
  /** Two words in a row: "ORD-1001" or an email address alone is in no language. */
  writing: /(^|\s)[a-z']+\s+[a-z]{2}/i,
  ...vocabulary,

  task: {
    failed: 'Sorry, something went wrong on our side. Please try again in a moment.',
    expired: 'This question has expired. Please ask again.',
  },

  parcel: {
    status: {
      label_created: 'Label created',
      in_transit: 'In transit',
      out_for_delivery: 'Out for delivery',
      available_for_pickup: 'Ready for pickup',
      delivered: 'Delivered',
      exception: 'Delivery problem',
      returning: 'Returning to the sender',
      cancelled: 'Shipment cancelled',
      not_found: 'The carrier has no record yet',
      unknown: 'Status unknown',
    } satisfies Record<ParcelStatus, string>,
    label: (carrier?: string, number?: string) =>
      [carrier && `carrier: ${carrier}`, number && `tracking #${number}`].filter(Boolean).join(', '),
    heading: (label: string) => `Parcel (${label}).`,
    expected: (day: string) => `Expected ${day}.`,
    fromShop: "This is the shop's last record, not live tracking.",
    noCarrier: 'Live tracking is not connected for this parcel.',
    unavailable: 'Tracking is unavailable right now.',
    lastKnown: (age: string) => `Tracking is unavailable right now; this is what the carrier said ${age}.`,
    ambiguous: 'The carrier has several shipments with this number, so I am not sure which is yours.',
    link: (url: string) => `Track it at ${url}`,
    help: 'I track parcels. Send me a tracking number to see where it is, or ask me to watch it.',
    whichParcel: 'What is the tracking number?',
    belongsTo: (orderId: string, items: string) => `It belongs to order ${orderId}: ${items}.`,
  },

  watch: {
    started: 'I am watching it, and will report each change here until it is delivered.',
    stalled: (days: number) => `It has not moved for ${days} days.`,
    timeUp: (days: number) => `I have stopped watching after ${days} days.`,
    signIn: 'Please sign in to have an order watched. You can ask me where it is at any time.',
    cannot: 'I cannot follow it without live tracking, so I am not watching it.',
  },

  order: {
    status: {
      open: 'Not shipped yet',
      shipped: 'Shipped',
      delivered: 'Delivered',
      cancelled: 'Cancelled',
      unknown: 'Status unknown',
    } satisfies Record<OrderStatus | 'unknown', string>,
    heading: (id: string, items: string, note?: string) =>
      `Order ${id} — ${items}${note ? ` (${note})` : ''}.`,
    parcels: (count: number) => `${count} parcels`,
    parcel: (position: number, label: string) => `Parcel ${position}${label ? ` (${label})` : ''}`,
    moreToShip: 'Part of the order has not shipped yet.',
    noTracking: 'The shop has no tracking number for it.',
    notFound: 'I could not find that order. Please check the number on your order confirmation.',
    shopUnavailable: "I cannot reach the shop's orders right now. Please try again in a moment.",
    /** Says that the order meant is not the last one. */
    another: /\b(my|the) other (order|one|parcel|package)\b/i,
    /** What stands before an order number. */
    numberCue: /\b(order|number|no|nr|id|ref|reference)\W*(is\W+)?$/i,
    whatNumber: 'What is the order number?',
    whichOne: 'Which order do you mean?',
    none: 'I found no orders of yours.',
    noMore: 'There are no more orders.',
    list: (first: number, last: number, total: number) =>
      total === last - first + 1
        ? 'Your orders, open ones first:'
        : `Your orders ${first} to ${last} of ${total}, open ones first:`,
    more: 'Say "more orders" for the next page.',
    asksForMore: /\b(more|next|older|rest)\b/i,
    signInToList: 'Please sign in to list your orders, or give me an order number.',
    staffList: "Name a customer with memberId to list that customer's orders.",
  },

  guest: {
    whatEmail: 'What email address was the order placed with?',
    /** The same for a missing order and a wrong email. */
    noMatch:
      'I could not find that order. Please check both the number and the email address on your order confirmation.',
    tooManyTries: 'There have been too many tries. Please try again in an hour.',
  },

  refund: {
    none: 'There is no refund on this order.',
    pending: (amount: string) =>
      `A refund${amount && ` of ${amount}`} is under way and has not been sent yet.`,
    sent: (amount: string) =>
      `A refund${amount && ` of ${amount}`} has been sent. Your bank may take some days to show it.`,
    partial: (amount: string) => `Part of the order has been refunded${amount && `: ${amount}`}.`,
    failed: (amount: string) =>
      `The refund${amount && ` of ${amount}`} failed, and the money has not been sent.`,
    owed: (amount: string) =>
      `A refund${amount && ` of ${amount}`} is owed to you and has not been sent yet.`,
    unknown: 'I cannot tell whether this order has been refunded.',
    unconfirmed: (amount: string) =>
      `I could not confirm that the refund${amount && ` of ${amount}`} was sent.`,
    retrying: (amount: string) =>
      `The refund${amount && ` of ${amount}`} has not gone through yet. I am trying again.`,
    recorded: (amount: string) =>
      `The shop has recorded a refund${amount && ` of ${amount}`}, but not whether the money has been sent.`,
    sharedPayment: 'Its payment may cover other orders too, and a refund on it does not name its order.',
    fromShop: "The payment provider is unavailable right now, so this is the shop's own record.",
    unavailable: 'Refund information is unavailable right now.',
  },

  cancel: {
    can: (id: string) => `Yes, order ${id} can still be cancelled.`,
    cannot: (id: string, reason: string) => `No, order ${id} cannot be cancelled: ${reason}.`,
    cannotTell: (id: string, reason: string) =>
      `I cannot tell whether order ${id} can be cancelled: ${reason}.`,
    reason: {
      already_cancelled: 'it is already cancelled',
      shipped: 'it has shipped',
      in_transit: 'it is in transit',
      delivered: 'it has been delivered',
      refund_not_allowed: 'its payment cannot be refunded',
      order_unknown: 'the shop has no status for it',
      parcel_unknown: 'I could not confirm where its parcel is',
      payment_unknown: 'I could not confirm its payment',
    },
    mark: { yes: 'can be cancelled', no: 'cannot be cancelled', unknown: 'may or may not be cancellable' },
    offer: (id: string, items: string, refund: string) =>
      `I will cancel order ${id} (${items}). ${refund} This cannot be undone. Reply "yes" within ten minutes to confirm.`,
    willRefund: (amount: string) => `Your refund will be ${amount}.`,
    nothingToRefund: 'Nothing was charged, so there is nothing to refund.',
    refundUnstated: 'Whatever you paid will be owed to you.',
    /** Phrases that agree to the offer. "Cancel it" is none, or a request sent twice would confirm itself. */
    yes: `yes, yeah, yea, yep, yup, y, sure, sure thing, I am sure, I'm sure, of course, absolutely, definitely
      confirm, confirmed, I confirm, go ahead, proceed, do it, please do`,
    /** What else a yes may hold. On its own none of it agrees: "ok" may only mean "I see". */
    besideYes: `ok, okay, please, pls, plz, thanks, thank you, and, I do, I am, cancel, cancel it
      cancel the order, cancel my order, cancel this order`,
    kept: (id: string) => `I have not cancelled order ${id}.`,
    expired: (id: string) =>
      `That offer has expired, so I have not cancelled order ${id}. Ask again if you still want to.`,
    working: (id: string) => `I am asking the shop to cancel order ${id}. It is not cancelled yet.`,
    done: (id: string) => `Order ${id} is cancelled.`,
    refused: (id: string) => `The shop did not accept the cancellation of order ${id}, so it still stands.`,
    unconfirmed: (id: string) => `I could not confirm that the shop cancelled order ${id}.`,
    needsPerson: (id: string) => `I cannot cancel order ${id} myself.`,
    demoResets: 'This is the demo shop: the order goes back to its start in ten minutes.',
  },

  handOff: {
    sent: 'I have passed this to our support team.',
    contact: (contact?: string) => (contact ? `Please contact ${contact}.` : 'Please contact the shop.'),
  },

  chat: {
    /** What a model is told to answer in. */
    name: 'English',
    whichRequest: 'I am not sure what you would like. Reply with a number, or in your own words:',
    request: {
      order_status: 'See where the order is',
      list_orders: 'List your orders',
      check_cancellation: 'Check whether the order can be cancelled',
      cancel_order: 'Cancel the order',
      refund_status: 'Check on a refund',
      watch_order: 'Watch the delivery',
      human: 'Talk to a person',
      other: 'Something else',
    },
    /** Tells "where is ORD-1001?" from "it is ORD-1001", the answer to a question of ours. */
    asksWhere: /\b(where|were is|when|status|track|arriv|shipped|deliver)/i,
    /** "The second one": a place in the list that was just shown. */
    places: ['first|1st', 'second|2nd', 'third|3rd', 'fourth|4th', 'fifth|5th'].map(
      (place) => new RegExp(String.raw`(^|\bthe )(${place})( one\b|( please)?\W*$)`, 'i'),
    ),
    lastPlace: /\bthe (last|bottom) one\b/i,
    /** Ends a clause that may be read on its own. */
    clauseEnd: /[.,;!?]\s|\s(?:and|but|so|because)\s/i,
    /** Stands between two requests in one message. */
    and: /\b(?:and also|and then|and|also|as well as)\b| & /i,
    askAgain: (numbers: string) => `One thing at a time: please ask me about ${numbers} again after this.`,
    thanks: /^(\w+\W+)?(?<!\bno\W+)(thanks?|thx|cheers)\b[^?]{0,20}$/i,
    welcome: 'You are welcome.',
    /** A whole message that asks for nothing more. */
    enough: /^(no|nope|ok|okay|never ?mind|forget it|(good)?bye|that'?s all)(\W+(thanks|thank you))?\W*$/i,
    anyTime: 'All right. Ask me about an order at any time.',
    cannotNotify: 'I cannot send you notifications here, so please ask again whenever you like.',
    underWay: 'That is under way, and has not finished yet.',
    whileOpen: 'That lasts only while this chat stays open.',
    remoteSays: (agent: string, text: string) => `${agent}: ${text}`,
    remoteAway: (agent: string) => `${agent} did not answer. Please try again later.`,
    /** No sentence of a model's may hold one of these: only a skill may say that something was or will be done. */
    actionWords:
      /cancel|refund|reimburs|money back|charge ?back|compensat|credited|store credit|coupon|voucher|discount|free of charge|replacement|resen[dt]|reship|\bvoid|revoke|called off|escalat|forwarded|transferr|\bticket|support team|\bhuman\b|colleague|representative|notif|\balert|(will|'ll) (\w+ )?(contact|call|e-?mail|text|message|send|let you know|keep you|get back|reach out|be in touch)|\b(i|we)('ve| have)? (\w+ )?(stopped|halted|changed|updated|removed|deleted|issued|sent|passed|handed|processed|arranged|reversed|returned|paid|contacted)\b|\bbeen (stopped|halted|changed|removed|deleted|issued|processed|reversed)\b|\b(reply|say|type|answer)\W+(with\W+)?yes\b/i,
    /** Dates, amounts and events in words. Like figures, a model may use one only if a skill did. */
    factWords:
      /\b(january|february|march|april|(?<=(in|of|by|on|until|early|late) )may|june|july|august|september|october|november|december|(mon|tues|wednes|thurs|fri|satur|sun)day|(?<!(you|help|with|are) )today|tonight|tomorrow|yesterday|weekend|hours?|days?|weeks?|months?|dollars?|euros?|pounds?|cents?|percent|usd|eur|gbp|krw|soon|shortly|on time|late|delay\w*|lost|stolen|missing|damaged|stuck|held|customs|signed|left|door\w*|porch|mailbox|locker|neighbou?rs?|packed|prepar\w+|processing)\b/gi,
    /** A model may use one of these only if it is in the name of the order's or its parcel's status. */
    statusWords:
      /\b((not|\w+n't|never) (yet |been |be )*)?(delivered|arrived|received|reached|came|shipped|dispatched|sent|in transit|en route|out for delivery|on (its|the|their) way|pick(ed)? ?up|collect\w*|return\w*|completed?)\b/gi,
  },

  help: 'I can tell you where an order is, list your orders, report a refund, watch a delivery or cancel an order. What can I do for you?',
};
