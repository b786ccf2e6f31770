// What a contract costs in a year: at signing and today, at the list price and at the buyer's own. It touches no page.
// A holding is {seats, price, per, currency, months, signed}. An item is a plan or a rate of a vendor's file in the API.
import { BILLED, cents, isFree, money, mostSeats, plain, termsFor, yearlyCost } from "../cost.js";
import { counted, day } from "../dom.js";
import { dateOf } from "./dates.js";
import { readQuantity } from "./values.js";

export const PRICED_PER = { "seat-month": "One seat or unit, a month", "seat-year": "One seat or unit, a year", "total-month": "All of it, a month", "total-year": "All of it, a year" };
const NO_PRICE = { contact: "“contact us”", usage: "by usage" };
const PERCENT = "%";

const settledPeriods = (item) => item.periods.filter((period) => period.standing !== "unsettled");
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Return the settled period that a date falls in or follows, or else the first one. Without a date, it is the last. */
export function periodAt(item, date = "9999") {
  return settledPeriods(item).findLast((period) => dateOf(period.first) <= date) ?? settledPeriods(item)[0];
}

/** Split a rate's unit: "1M tokens" is 1,000,000 of "tokens". */
export function scaleOf(unit) {
  const [, count, noun] = unit.match(/^(?:([\d,.]+[KMB]?) )?([^/]*)/);
  return { size: count ? readQuantity(count)[0].value : 1, noun };
}

export function currenciesOf(item) {
  const costs = item.schedules ? [...item.past_schedules.flatMap((past) => past.schedules), ...item.schedules] : item.periods.map(({ cost }) => cost);
  return costs.map(({ currency }) => currency);
}

const inCurrency = (currency) => `It is now priced in ${currency ?? "an unknown currency"}, and we never convert currencies.`;

function whyNoPrice(when, cost, schedule, term) {
  if (schedule) return `${when}, its listed price covers only ${counted(mostSeats(schedule), "seat")}.`;
  return NO_PRICE[cost.pricing] ? `${when}, its price is ${NO_PRICE[cost.pricing]}.` : `${when}, we have no list price ${BILLED[term]} in your currency.`;
}

/** Choose the currency and term in which to compare two lists of schedules. Both ends must be alike, or a move is false. */
function commonGround(old, today, { currency, months }) {
  const [had, has] = [old, today].map((schedules) => schedules.filter((one) => !isFree(one)).map((one) => one.currency));
  const code = currency ?? [...had.filter((one) => has.includes(one)), ...had, ...has, null][0];
  const pick = (schedules, term) => schedules.find((one) => (one.term === term && one.currency === code) || isFree(one));
  const wanted = !months ? "monthly" : months >= 12 ? "annual" : months >= 3 ? "quarterly" : "monthly";
  const term = [[old, today], [today], [old]].flatMap((ends) => termsFor(wanted).filter((one) => ends.every((end) => pick(end, one))))[0] ?? wanted;
  return { currency: code, wanted, term, ends: [pick(old, term), pick(today, term)], other: has.length && !has.includes(code) };
}

function planPrices(plan, holding) {
  const { seats = 1, signed, months } = holding;
  const old = periodAt(plan, signed)?.cost ?? plan.today;
  const past = plan.past_schedules.findLast(({ since }) => dateOf(since) <= (signed ?? "9999")) ?? plan.past_schedules[0];
  const { currency, wanted, term, ends, other } = commonGround(past?.schedules ?? plan.schedules, plan.schedules, holding);
  const [then, now] = ends.map((schedule) => schedule && yearlyCost(schedule, seats));
  const today = plan.disputed ? null : plan.today;
  const paying = (then?.amount || now?.amount) && today;
  return {
    currency,
    term: wanted,
    then: signed ? then : null,
    now: today && now,
    perSeat: old.per_seat,
    unpriced: old.pricing !== "fixed",
    warnings: [
      plan.disputed && "We retracted our last report on this plan, so we give no figure for today.",
      today && !now && (other ? inCurrency(plan.schedules[0].currency) : whyNoPrice("Today", today, ends[1], term)),
      signed && !then && now && `${whyNoPrice("For the day you signed", old, ends[0], term)}${holding.price === undefined ? " Enter your own price to compare." : ""}`,
    ],
    notes: [
      paying && months && term !== wanted && `An estimate from the list price ${BILLED[term]}, for want of one ${BILLED[wanted]}.`,
      paying && !months && `No term is given, so this is the price ${BILLED[term]}.`,
      today?.per_seat && !holding.seats && "No seats are given, so we count one.",
      today && !same(today, plan.shown) && "Today's figure includes a move of the list price that was too small to report.",
      today?.pricing === "fixed" && old.pricing === "fixed" && old.per_seat !== today.per_seat && `It is now priced ${today.per_seat ? "per seat, and was flat" : "flat, and was per seat"}.`,
      now?.amount && seats > 1 && same(ends[1].bands.map(({ most, each }) => [most, Number(each)]), [[null, 0]]) && "We read this as a flat price, for any number of seats.",
      today?.starts_at && "The vendor gives only a starting price.",
    ],
  };
}

/** `seats` counts the rate's unit as it was at signing, which the vendor may since have scaled. */
function ratePrices(rate, { seats, signed, currency: own }) {
  const old = periodAt(rate, signed)?.cost ?? rate.today;
  const share = old.currency === PERCENT;
  const currency = own ?? (share ? null : old.currency);
  const cost = (one) => {
    if (!one?.yearly || one.base_unit !== old.base_unit || one.currency !== (share ? PERCENT : currency)) return null;
    const [units, times] = [(seats * old.base_units) / one.base_units, Math.round(((share ? 100 : 1) * one.yearly) / one.amount) || 12];
    const sum = share ? `${money(units, currency)} × ${plain(Number(one.amount))}%` : `${plain(units)} × ${money(Number(one.amount), currency)} per ${one.unit || "unit"}`;
    return { amount: cents(units * one.yearly), sum: times === 1 ? sum : `${sum} × ${times}` };
  };
  const [then, now] = [cost(old), cost(rate.today)];
  const why = () => (!rate.today.yearly ? "Its page does not say that this price recurs." : rate.today.base_unit === old.base_unit ? inCurrency(rate.today.currency) : `It is now priced per ${rate.today.unit}.`);
  return { currency, then: signed ? then : null, now, perSeat: true, unit: old.unit || "unit", share, warnings: [rate.today && !now && why()], notes: [] };
}

/** Say how far the list price at signing is known. */
function signingDoubt(item, signed, asOf) {
  const [periods, period] = [settledPeriods(item), periodAt(item, signed)];
  if (signed > dateOf(asOf)) return `Our record ends on ${day(asOf)}, before you signed, so we start from that day's list price.`;
  if (!period) return null;
  const [earlier, later] = [-1, 1].map((step) => periods[periods.indexOf(period) + step]);
  if (signed < dateOf(period.first)) {
    return `We first saw this price on ${day(period.first)}, after you signed. The list price before then is unknown, so we start from that day's.`;
  }
  if (signed === dateOf(period.first) && earlier && !same(earlier.cost, period.cost)) {
    return "It changed on the day you signed, or shortly before. We start from the later list price.";
  }
  if (signed > dateOf(period.last) && !same(later?.cost, period.cost)) {
    return `We have no settled reading of the day you signed, so we start from the list price of ${day(period.last)}.`;
  }
  return null;
}

/** Return what the contracted price comes to. It is for the seats that one has, whatever the public minimum. */
function contracted({ seats = 1, price, per }, { currency, perSeat, unit, share }) {
  const each = !per.includes("total") && (perSeat || (per.includes("seat") && seats !== 1));
  const times = per.includes("year") ? 1 : per.includes("quarter") ? 4 : 12;
  const [rate, written] = each && share ? [price / 100, `${plain(price)}%`] : [price, money(price, currency)];
  const sum = !each ? written : share ? `${money(seats, currency)} × ${written}` : unit ? `${plain(seats)} × ${written} per ${unit}` : `${counted(seats, "seat")} × ${written}`;
  return { amount: cents((each ? seats : 1) * rate * times), sum: times === 1 ? `${sum} a year` : `${sum} × ${times}` };
}

/** Return the renewal if the buyer goes on paying the same share of the list price. */
function withDiscount(paid, then, now, currency) {
  const [own, old, today] = [paid, then, now].map(({ amount }) => money(amount, currency));
  if (!then.amount) return { amount: cents(paid.amount + now.amount), sum: `${own} + ${today}` };
  return { amount: cents((paid.amount * now.amount) / then.amount), sum: `${own} × ${today} ÷ ${old}` };
}

/**
 * Return {currency, then, now, paid, kept, warnings, notes}. The four yearly sums are {amount, sum}, or absent where
 * unknown: the list price at signing and today, what the buyer pays, and the renewal with the same discount.
 */
export function estimate(item, holding, asOf) {
  const unlisted = { currency: holding.currency, perSeat: true, warnings: [], notes: [] };
  const bill = !item ? unlisted : item.schedules ? planPrices(item, holding) : ratePrices(item, holding);
  const { currency, then, now } = bill;
  const own = holding.price !== undefined;
  const paid = own ? contracted(holding, bill) : then;
  const name = item && (periodAt(item, holding.signed)?.cost.name ?? item.name);
  const warnings = [
    item?.removed && "It has been removed from the pricing page. Ask what replaces it, and at what price.",
    item && !item.removed && !item.today && !item.disputed && "We know it only from the Internet Archive, and have not read today's price.",
    item && !holding.signed && "Give the date on which you signed, to see what has changed since.",
    !currency && paid?.amount && "Its currency is not known, so it is in no total.",
    ...bill.warnings,
  ];
  const notes = [item?.today && name !== item.name && `${name} is now called ${item.name}.`, then && signingDoubt(item, holding.signed, asOf), ...bill.notes];
  const kept = then && now && (own ? withDiscount(paid, then, now, currency) : now);
  return { ...bill, own, paid, kept, warnings: warnings.filter(Boolean), notes: notes.filter(Boolean) };
}
