import type { en } from './en.ts';
import type { Vocabulary } from './vocabulary.ts';

/** What shoppers say, and the page's own words. */
const vocabulary: Vocabulary = {
  cues: {
    order: `주문, 택배, 소포, 송장, 운송장, 배송건, 구매건, 구매한, 시킨, 주문했, 주문한`,
    goods: `상품, 제품, 물건, 물품`,
    mine: `제 주문|상품|물건|택배, 내 주문|상품|물건|택배, 주문한, 주문했, 구매한, 시킨`,
    delivery: `배송, 배달, 도착, 발송, 출고, 출발, 수령, 오나, 와요, 옵니까, 올까, 왔, 오는, 받을, 받아, 언제 와|옴, 안 와|옴|오|왔, 못 받`,
    track: `조회, 추적, 상태, 현황, 어디쯤, 어디까지, 진행 상황, 도착|배송 예정`,
    question: `언제, 언제 와|옴, 어디, 어딨, 위치, 며칠, 얼마나, 확인, 어떻게 되|됐, 알려, 됐, 되었, 오늘, 내일, 문의`,
    late: `아직, 늦, 지연, 안 와|옴|오|왔, 못 받, 안 들어, 기다리, 분실, 멈춰, 소식이 없, 소식 없, 일째
      주일째, 감감, 일 째, 일주일, 열흘, 한 달`,
    list: `주문|구매 내역|목록|리스트|이력|기록, 주문들, 모든|전체|지난 주문, 뭐|뭘 주문|샀|시켰
      주문|목록 더, 다음 페이지|목록, 더 보기|보여`,
    watch: `알림, 지켜봐, 계속 알려|추적|확인, 도착하면, 오면 알려, 배송|발송|출고|완료 되면, 바뀌면, 출발하면`,
    tellWhen: ``,
    dated: ``,

    cancel: `취소, 캔슬, 철회, 취소했으면, 취소한다`,
    cancelled: `취소 됐|되었|된|당, 취소 처리 됐|되었, 취소 상태, 취소한, 취소 했
      카드|결제|승인 취소가 안|아직|언제`,
    undo: `무르고, 물러 줘|주, 없던 걸로, 중단, 멈춰 줘|주`,
    unwanted: `필요 없, 잘못 주문|샀|시켰, 보내지 마, 안 살, 안 받을`,
    regret: `잘못, 실수, 마음이 바뀌, 변심, 중복, 두 번`,
    may: `가능, 수 있, 되나, 돼, 될까, 됩니까, 되는지, 되요, 해도`,
    demand: `취소해 줘|주|줄, 취소 부탁|할게|할래`,
    keep: `취소 하지|하진 마|말|않, 취소 안 할|해|하|합, 취소 말고, 취소는 안|말고|하지|됐, 취소하고 싶지 않, 취소할 생각 없, 유지, 그냥 둘|둬`,

    refund: `환불, 환급, 돈 돌려, 돈 언제, 카드|결제|승인 취소가 안|아직|언제`,
    returned: `반품했, 반품한, 반송했`,
    money: `돈, 금액, 입금, 계좌, 카드`,
    want: `해 줘|주세요, 받고 싶, 하고 싶`,

    staff: `상담원, 상담사, 상담, 직원, 담당자, 고객 센터, 매니저, 책임자, 전화 번호, 봇 말고
      진짜|실제 사람`,
    someone: `사람, 누구, 누군가`,
    talk: `연결, 통화, 얘기, 이야기, 대화, 바꿔, 말하, 전화`,
    help: `도와, 도움`,
    upset: `파손, 불량, 오배송, 불만, 항의, 짜증, 최악, 답답, 화나, 긴급, 챗봇`,

    courtesy: `안녕, 안녕하세요, 안녕하십니까, 안녕히 계세요, 반가워, 반갑습니다, 감사, 감사합니다, 감사해, 고마워, 고맙습니다, 수고하세요`,
    policy: `정책, 규정, 수수료, 약관, 위약금`,
    shopping: `파손, 불량, 오배송, 주문 하고 싶, 주문 할래|하려|방법, 사고 싶, 변경, 수정, 교환, 반품, 배송비, 배송지, 주소, 영수증, 가격, 할인, 쿠폰, 재고, 사이즈`,
    elsewhere: `구독, 멤버십, 회원, 계정, 예약, 항공, 비행기, 이체, 송금, 비밀번호, 해지, 탈퇴, 날씨`,

    not: ``,
    bridge: ``,
    filler: `은, 는, 이, 가, 을, 를, 도, 요, 좀, 해, 하, 할, 한, 고, 나, 어, 야, 죠, 지, 네, 데, 게, 거, 건
      것, 그, 저, 제, 내, 에, 서, 면, 으면, 지금, 혹시, 그럼, 그냥, 바로, 빨리, 방금, 정말, 너무, 다시
      주세요, 줘, 싶, 합니다, 습니다, 인가, 예요, 있, 번호, 어떻게, 려고, 까, 네요, 어요, 세요, 아, 없, 했
      들, 만, 인데, 는데, 보여, 째, 로, 일`,
    lookalike: ``,
  },

  page: {
    title: '주문 도우미',
    demo: '데모 상점',
    heading: '주문을 찾고 계신가요?',
    intro: '배송 조회, 주문 취소, 환불 확인을 도와드립니다. 주문 번호를 준비해 주세요.',
    demoIntro: '배송 조회, 주문 취소, 환불 확인을 도와드립니다. 예시 주문이니 마음껏 써 보세요.',
    suggestions: [
      '제 주문 어디쯤 왔나요?',
      '주문 취소할 수 있나요?',
      '환불 언제 되나요?',
      '상담원 연결해 주세요',
    ],
    demoSuggestions: [
      'ORD-1001 배송 어디쯤이야?',
      '주문 내역 보여줘',
      'ORD-1004 취소해 줘',
      'ORD-1009 도착하면 알려줘',
    ],
    suggestionsLabel: '추천 질문',
    conversation: '대화',
    you: '나',
    assistant: '도우미',
    message: '메시지',
    placeholder: '주문에 대해 물어보세요…',
    send: '보내기',
    working: '확인하고 있습니다…',
    confirm: { label: '네, 취소할게요', says: '네' },
    keep: { label: '주문 유지', says: '아니요' },
    expected: '도착 예정',
    earlierScans: '이전 배송 기록',
    carrierPage: '택배사 페이지 열기',
    notLive: '실시간 조회가 아닌 마지막 기록입니다',
    watching: '이 페이지가 열려 있는 동안 실시간으로 알려 드립니다',
    watchLost: '실시간 알림이 중단되었습니다. 계속 받으시려면 다시 요청해 주세요.',
    failed: '답변을 받지 못했습니다. 연결을 확인하고 다시 보내 주세요.',
    tooFast: '메시지가 너무 많습니다. 1분 뒤에 다시 보내 주세요.',
    signInAgain: '로그인이 만료되었습니다. 페이지를 새로 고친 뒤 다시 시도해 주세요.',
    needsScript: '주문을 조회하려면 JavaScript를 켜 주세요.',
  },

  parcelCues: {
    aboutParcel: /배송|택배|송장|어디/,
    asksToWatch: /알림|지켜|(도착하|배송되|완료되|오)면/,
    calledTracking: /송장\s*(번호)?[은는이가]?[\s:#.-]*$/,
    askedAfter: /^\s*(배송|택배|어디)/,
  },
};

export const ko: typeof en = {
  code: 'ko',
  writing: /\p{Script=Hangul}/u,
  ...vocabulary,

  task: {
    failed: '죄송합니다. 문제가 발생했습니다. 잠시 후 다시 시도해 주세요.',
    expired: '이 질문은 만료되었습니다. 다시 문의해 주세요.',
  },

  parcel: {
    status: {
      label_created: '송장 등록됨',
      in_transit: '배송 중',
      out_for_delivery: '배송 출발',
      available_for_pickup: '수령 가능',
      delivered: '배송 완료',
      exception: '배송 문제 발생',
      returning: '반송 중',
      cancelled: '배송 취소됨',
      not_found: '택배사에 아직 기록이 없습니다',
      unknown: '상태를 알 수 없음',
    },
    label: (carrier, number) =>
      [carrier && `택배사: ${carrier}`, number && `운송장 번호 ${number}`].filter(Boolean).join(', '),
    heading: (label) => `택배 (${label}).`,
    expected: (day) => `도착 예정: ${day}.`,
    fromShop: '실시간 조회가 아니라 판매처의 마지막 기록입니다.',
    noCarrier: '이 택배는 실시간 조회가 연결되어 있지 않습니다.',
    unavailable: '지금은 배송 조회를 할 수 없습니다.',
    lastKnown: (age) => `지금은 배송 조회를 할 수 없어 택배사가 ${age}에 알려 준 내용입니다.`,
    ambiguous: '같은 번호의 배송이 여러 건 있어 어느 것인지 확실하지 않습니다.',
    link: (url) => `배송 조회: ${url}`,
    help: '택배를 조회해 드립니다. 운송장 번호를 보내 주시면 위치를 알려 드리거나 지켜봐 드릴게요.',
    whichParcel: '운송장 번호를 알려 주시겠어요?',
    belongsTo: (orderId, items) => `주문 ${orderId}의 택배입니다: ${items}.`,
  },

  watch: {
    started: '배송이 끝날 때까지 지켜보면서 변동이 있으면 여기에서 알려 드릴게요.',
    stalled: (days) => `${days}일 동안 이동 기록이 없습니다.`,
    timeUp: (days) => `${days}일이 지나 지켜보기를 마쳤습니다.`,
    signIn: '배송 알림을 받으시려면 로그인해 주세요. 배송 위치는 언제든지 물어보실 수 있습니다.',
    cannot: '실시간 조회가 되지 않아 지켜볼 수 없습니다.',
  },

  order: {
    status: {
      open: '발송 전',
      shipped: '발송됨',
      delivered: '배송 완료',
      cancelled: '취소됨',
      unknown: '상태를 알 수 없음',
    },
    heading: (id, items, note) => `주문 ${id} — ${items}${note ? ` (${note})` : ''}.`,
    parcels: (count) => `택배 ${count}건`,
    parcel: (position, label) => `택배 ${position}${label ? ` (${label})` : ''}`,
    moreToShip: '주문 상품 중 일부는 아직 발송되지 않았습니다.',
    noTracking: '판매처에 등록된 운송장 번호가 없습니다.',
    notFound: '해당 주문을 찾을 수 없습니다. 주문 확인서의 번호를 확인해 주세요.',
    shopUnavailable: '지금은 주문 정보를 불러올 수 없습니다. 잠시 후 다시 시도해 주세요.',
    another: /다른 ?주문/,
    numberCue: /(주문|번호)[은는]?[\s:]*$/,
    whatNumber: '주문 번호를 알려 주시겠어요?',
    whichOne: '어느 주문을 말씀하시나요?',
    none: '주문 내역이 없습니다.',
    noMore: '더 이상 주문이 없습니다.',
    list: (first, last, total) =>
      total === last - first + 1
        ? '주문 내역입니다 (진행 중인 주문부터):'
        : `주문 ${total}건 중 ${first}~${last}번째입니다 (진행 중인 주문부터):`,
    more: '다음 목록을 보시려면 "주문 목록 더 보기"라고 말씀해 주세요.',
    asksForMore: /더|다음|나머지/,
    signInToList: '주문 목록을 보시려면 로그인하시거나 주문 번호를 알려 주세요.',
    staffList: '고객의 주문 목록을 보려면 memberId를 지정해 주세요.',
  },

  guest: {
    whatEmail: '주문하실 때 사용한 이메일 주소를 알려 주시겠어요?',
    noMatch: '해당 주문을 찾을 수 없습니다. 주문 확인서의 주문 번호와 이메일 주소를 모두 확인해 주세요.',
    tooManyTries: '시도 횟수가 너무 많습니다. 한 시간 뒤에 다시 시도해 주세요.',
  },

  refund: {
    none: '이 주문에는 환불 내역이 없습니다.',
    pending: (amount) => `${amount && `${amount} `}환불이 진행 중이며 아직 송금되지 않았습니다.`,
    sent: (amount) => `${amount && `${amount} `}환불이 완료되었습니다. 입금 확인까지 며칠 걸릴 수 있습니다.`,
    partial: (amount) => `주문 금액의 일부가 환불되었습니다${amount && `: ${amount}`}.`,
    failed: (amount) => `${amount && `${amount} `}환불에 실패하여 송금되지 않았습니다.`,
    owed: (amount) => `${amount && `${amount} `}환불 예정이며 아직 송금되지 않았습니다.`,
    unknown: '이 주문의 환불 여부를 확인할 수 없습니다.',
    unconfirmed: (amount) => `${amount && `${amount} `}환불이 송금되었는지 확인하지 못했습니다.`,
    retrying: (amount) => `${amount && `${amount} `}환불이 아직 처리되지 않아 다시 시도하고 있습니다.`,
    recorded: (amount) =>
      `판매처에 ${amount && `${amount} `}환불이 기록되어 있지만, 송금 여부는 확인되지 않습니다.`,
    sharedPayment:
      '이 결제에는 다른 주문도 포함되어 있을 수 있으며, 환불 내역이 어느 주문의 것인지 확인되지 않습니다.',
    fromShop: '지금은 결제사 조회가 되지 않아 판매처의 기록으로 안내해 드립니다.',
    unavailable: '지금은 환불 정보를 조회할 수 없습니다.',
  },

  cancel: {
    can: (id) => `네, 주문 ${id}은(는) 아직 취소할 수 있습니다.`,
    cannot: (id, reason) => `아니요, 주문 ${id}은(는) 취소할 수 없습니다. ${reason}.`,
    cannotTell: (id, reason) => `주문 ${id}의 취소 가능 여부를 알 수 없습니다. ${reason}.`,
    reason: {
      already_cancelled: '이미 취소된 주문입니다',
      shipped: '이미 발송되었습니다',
      in_transit: '이미 배송 중입니다',
      delivered: '이미 배송이 완료되었습니다',
      refund_not_allowed: '환불할 수 없는 결제입니다',
      order_unknown: '판매처에 주문 상태가 없습니다',
      parcel_unknown: '택배 위치를 확인하지 못했습니다',
      payment_unknown: '결제 상태를 확인하지 못했습니다',
    },
    mark: { yes: '취소 가능', no: '취소 불가', unknown: '취소 가능 여부 확인 불가' },
    offer: (id, items, refund) =>
      `주문 ${id} (${items})을(를) 취소하겠습니다. ${refund} 취소 후에는 되돌릴 수 없습니다. 진행하시려면 10분 안에 "네"라고 답해 주세요.`,
    willRefund: (amount) => `환불 금액은 ${amount}입니다.`,
    nothingToRefund: '결제된 금액이 없어 환불할 금액도 없습니다.',
    refundUnstated: '결제하신 금액은 환불 대상이 됩니다.',
    yes: `네, 넵, 넹, 예, 옙, 응, ㅇㅇ, 그래, 그래요, 맞아요, 맞습니다, 진행해 줘, 진행해 주세요, 진행할게요
      그렇게 해 줘, 그렇게 해 주세요`,
    besideYes: `좋아요, 감사합니다, 고마워요, 부탁해요, 부탁합니다, 부탁드립니다, 해 줘, 해 주세요, 취소, 취소할게요
      취소합니다, 주문 취소`,
    kept: (id) => `주문 ${id}은(는) 취소하지 않았습니다.`,
    expired: (id) => `확인 시간이 지나 주문 ${id}은(는) 취소하지 않았습니다. 원하시면 다시 요청해 주세요.`,
    working: (id) => `판매처에 주문 ${id}의 취소를 요청하고 있습니다. 아직 취소되지 않았습니다.`,
    done: (id) => `주문 ${id}이(가) 취소되었습니다.`,
    refused: (id) => `판매처가 주문 ${id}의 취소를 받아들이지 않아 주문이 그대로 유지됩니다.`,
    unconfirmed: (id) => `판매처에서 주문 ${id}이(가) 취소되었는지 확인하지 못했습니다.`,
    needsPerson: (id) => `주문 ${id}은(는) 제가 직접 취소할 수 없습니다.`,
    demoResets: '데모 상점이므로 이 주문은 10분 뒤 처음 상태로 돌아갑니다.',
  },

  handOff: {
    sent: '상담원에게 전달했습니다.',
    contact: (contact) => (contact ? `${contact}(으)로 문의해 주세요.` : '판매처로 문의해 주세요.'),
  },

  chat: {
    name: 'Korean',
    whichRequest: '어떤 도움이 필요하신지 확실하지 않습니다. 번호로 답하시거나 다시 말씀해 주세요:',
    request: {
      order_status: '주문 배송 조회',
      list_orders: '주문 목록 보기',
      check_cancellation: '취소 가능 여부 확인',
      cancel_order: '주문 취소',
      refund_status: '환불 확인',
      watch_order: '배송 알림 받기',
      human: '상담원 연결',
      other: '그 밖의 문의',
    },
    asksWhere: /어디|언제|상태|배송|조회|도착/,
    places: ['첫', '두', '세', '네', '다섯'].map((place) => new RegExp(`(^|\\s)${place} ?번 ?째`)),
    lastPlace: /(마지막|맨 ?아래) ?(거|것|꺼|이?요|$)/,
    clauseEnd: /(?<=는데|인데|지만|니까)\s/,
    and: /그리고|(?<=\d)(?:이랑|랑|하고|[와과])\s/,
    askAgain: (numbers) => `한 번에 하나씩 처리합니다. ${numbers} 건은 이어서 다시 말씀해 주세요.`,
    thanks: /^(네\W*)?(감사|고마|고맙)[^?]{0,10}$/,
    welcome: '도움이 되었다니 다행입니다.',
    enough:
      /^(아니[요오]?|아뇨|됐어요?|괜찮(아요|습니다)|알겠(어요|습니다)|안녕히 계세요|수고하세요)[\s.!~]*$/,
    anyTime: '알겠습니다. 주문에 대해 궁금하시면 언제든지 물어봐 주세요.',
    cannotNotify: '여기서는 알림을 보내 드릴 수 없으니 궁금하실 때 다시 물어봐 주세요.',
    underWay: '요청을 처리하고 있으며 아직 끝나지 않았습니다.',
    whileOpen: '이 대화창이 열려 있는 동안에만 알려 드릴 수 있습니다.',
    remoteSays: (agent, text) => `${agent}: ${text}`,
    remoteAway: (agent) => `${agent}에서 응답이 없습니다. 잠시 후 다시 시도해 주세요.`,
    actionWords:
      /취소|철회|환불|환급|입금|송금|돌려 ?드|보상|적립|쿠폰|할인|교환|재발송|재배송|상담[원사]|담당자|접수|알림|(전달|변경|처리|연결|삭제|중단)(했|하였|해 ?드|되었|됐|하겠)|연락(을 )? ?드|보내 ?드|["'“‘](네|예|응)["'”’]/,
    factWords:
      /[월화수목금토일]요일|오늘|내일|모레|어제|주말|(이번|다음) ?[주달]|하루|이틀|사흘|(?<=\d ?)(시간|일|주|월|원)|[십백천만] ?원|달러|유로|퍼센트|곧|지연|분실|파손|통관|문 ?앞|경비실|택배함|준비 ?중/g,
    statusWords: /(배송|배달)이? ?(완료|중|출발|[되됐])|도착(했|하였)|(발송|출고)[되됐]|발송 ?전|수령|반송/g,
  },

  help: '주문 배송 조회, 주문 목록, 환불 확인, 배송 알림, 주문 취소를 도와 드릴 수 있습니다. 무엇을 도와 드릴까요?',
};
