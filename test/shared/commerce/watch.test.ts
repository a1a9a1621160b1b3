import { lookAt } from '../../../shared/commerce/watch.ts';
import { en } from '../../../shared/language/en.ts';

const START = Date.parse('2027-01-01T12:00:00Z');
const scanned = (status, day) => ({
  status,
  source: 'carrier',
  events: [{ time: `2027-01-0${day}T12:00:00` }],
});
const OUTAGE = { status: 'unknown', source: 'none', problem: 'unavailable' };

/** Each look's verdict, with its remark. */
function follow(...looks) {
  let watch;
  return looks.map(([days, parcel]) => {
    const look = lookAt([parcel], watch, en, START + days * 86_400_000);
    watch = look.watch;
    return look.verdict === 'quiet' ? 'quiet' : [look.verdict, look.remark].filter(Boolean).join(': ');
  });
}

test('a stall is flagged once, an outage is not news, and delivery ends the watch', () => {
  const first = scanned('in_transit', 1);
  expect(
    follow(
      [0, first],
      [1, OUTAGE],
      [2, first],
      [5, first],
      [6, first],
      [7, scanned('in_transit', 8)],
      [8, scanned('delivered', 9)],
    ),
  ).toEqual([
    `news: ${en.watch.started}`,
    'quiet',
    'quiet',
    'news: It has not moved for 5 days.',
    'quiet',
    'news',
    'over',
  ]);
});

test('an outage brings the next looks forward, less and less', () => {
  let [watch, now] = [undefined, START];
  const minutes = [...Array(7).fill(OUTAGE), scanned('in_transit', 1), OUTAGE].map((parcel) => {
    const look = lookAt([parcel], watch, en, now);
    const rest = look.nextLook - now;
    [watch, now] = [look.watch, look.nextLook];
    return rest / 60_000;
  });
  expect(minutes).toEqual([1, 1, 2, 4, 8, 15, 15, 15, 1]);
});

test('a watch ends after sixty days, even in an outage', () => {
  expect(follow([0, OUTAGE], [59, OUTAGE], [60, OUTAGE]).slice(1)).toEqual([
    'quiet',
    'over: I have stopped watching after 60 days.',
  ]);
});

test('a parcel that no carrier tracks is never said to have stopped', () => {
  const shopsWord = { status: 'in_transit', source: 'shop', problem: 'no_carrier' };
  expect(follow([0, shopsWord], [9, shopsWord]).at(-1)).toBe('quiet');
});
