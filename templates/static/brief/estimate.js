// What a subscription cost when it was signed, and what it would cost today. It touches no page.
// A holding is {vendor, plan, seats, signed, term, price}; a record is the API's file of one vendor.
import { counted, day } from "../dom.js";

const BILLED = { monthly: "billed monthly", quarterly: "billed quarterly", annual: "billed annually" };
const NO_PRICE = { contact: "“contact us”", usage: "by usage" };

export const dateOf = (time) => time.slice(0, 10);

/** Name a plan within its vendor. The source is part of the name only where two sources share a plan's id. */
export function planKey(record, plan) {
  const shared = record.plans.some((other) => other !== plan && other.id === plan.id);
  return shared ? `${plan.source}/${plan.id}` : plan.id;
}

export function findPlan(record, key) {
  return (
    record.plans.find((plan) => key === `${plan.source}/${plan.id}` || key === plan.id) ??
    record.plans.find((plan) => plan.aliases.includes(key))
  );
}

/** Return the settled period that a date falls in or follows, or else the first one. */
export function periodAt(plan, date) {
  const settled = plan.periods.filter((period) => period.standing !== "unsettled");
  return settled.findLast((period) => dateOf(period.first) <= date) ?? settled[0];
}

const pricesOn = (cost, term) => (cost?.pricing === "fixed" ? cost.prices.filter((one) => one.term === term && one.yearly !== null) : []);
const currencyOf = (one) => one.price.currency;

/** Return a cost's yearly list price, for one seat where it is per seat, or null where it has no such price. */
function rate(cost, term, currency) {
  if (cost?.pricing === "free") return 0;
  const found = pricesOn(cost, term).find((one) => currencyOf(one) === currency);
  return found ? Number(found.yearly) : null;
}

/** Return the currency of the subscription: one that it had at signing and, if possible, still has. */
export function currencyAt(plan, { signed, term }) {
  const old = periodAt(plan, signed)?.cost ?? plan.today;
  const [then, now] = [old, plan.today].map((cost) => pricesOn(cost, term).map(currencyOf));
  const anyTerm = (cost) => (cost?.pricing === "fixed" ? cost.prices.map(currencyOf) : []);
  const had = then.length ? then : anyTerm(old);
  return [...had.filter((one) => now.includes(one)), ...had, ...now, ...anyTerm(plan.today), null][0];
}

/** Return today's rate. A move too small to be news is in `shown` and not in `today`, and a bill must count it. */
function rateToday(plan, term, currency) {
  const [reported, shown] = [plan.today, plan.shown].map((cost) => rate(cost, term, currency));
  return { yearly: reported && shown ? shown : reported, crept: Boolean(reported && shown) && shown !== reported };
}

const seatsBilled = (cost, seats) => (cost.per_seat ? Math.max(seats, cost.min_seats ?? 1) : 1);

function whyNoPrice(cost, term, when) {
  const pricing = NO_PRICE[cost.pricing];
  return pricing ? `${when}, its price is ${pricing}.` : `${when}, we have no list price ${BILLED[term]}.`;
}

const sameCost = (one, other) => JSON.stringify(one?.cost) === JSON.stringify(other.cost);

/** Say how far the price at signing is known. */
function signingDoubt(plan, period, signed) {
  if (signed < dateOf(period.first)) {
    return `We first saw this plan on ${day(period.first)}, after you signed. Its list price before then is unknown, so we start from that day's.`;
  }
  const earlier = plan.periods.slice(0, plan.periods.indexOf(period)).findLast((one) => one.standing !== "unsettled");
  if (signed === dateOf(period.first) && earlier && !sameCost(earlier, period)) {
    return "This plan changed on the day you signed, or shortly before. We start from the later list price.";
  }
  const next = plan.periods.slice(plan.periods.indexOf(period) + 1).find((one) => one.standing !== "unsettled");
  if (signed > dateOf(period.last) && !sameCost(next, period)) {
    return `We have no settled reading of the day you signed, so we start from the list price of ${day(period.last)}.`;
  }
  return null;
}

function seatNotes(old, today, seats) {
  return [
    old.per_seat && old.min_seats > seats && old.min_seats !== today.min_seats &&
      `The minimum at signing was ${counted(old.min_seats, "seat")}, which the estimate uses.`,
    today.per_seat && today.min_seats > seats && `Today's minimum is ${counted(today.min_seats, "seat")}, which the estimate uses.`,
    old.pricing === "fixed" && today.pricing === "fixed" && old.per_seat !== today.per_seat &&
      `It is now priced ${today.per_seat ? "per seat, and was flat" : "flat, and was per seat"}.`,
    today.pricing === "fixed" && !today.per_seat && seats > (today.included_seats ?? 1) &&
      (today.included_seats
        ? `The price includes ${counted(today.included_seats, "seat")}. Further seats are not in the estimate.`
        : "We read this as a flat price, so the estimate does not multiply it by your seats."),
    today.starts_at && "The vendor gives only a starting price.",
  ];
}

/** Return {before, after, currency, notes, warnings}: yearly bills, either of which is null where it cannot be known. */
export function estimate(plan, holding) {
  const { seats, signed, term, price } = holding;
  const period = periodAt(plan, signed);
  const old = period?.cost ?? plan.today;
  const currency = currencyAt(plan, holding);
  const contracted = price !== null;
  const then = contracted ? price * 12 : rate(old, term, currency);
  const now = rateToday(plan, term, currency);
  const [other] = now.yearly === null ? pricesOn(plan.today, term) : [];
  return {
    currency,
    before: then === null ? null : then * seatsBilled(old, seats),
    after: now.yearly === null || plan.disputed ? null : now.yearly * seatsBilled(plan.today, seats),
    warnings: [
      plan.removed && "This plan has been removed from the pricing page. Ask what replaces it, and at what price.",
      !plan.removed && !plan.today && !plan.disputed && "We know this plan only from the Internet Archive, and have not read today's price.",
      plan.today && now.yearly === null && !other && whyNoPrice(plan.today, term, "Today"),
      plan.disputed && "We retracted our last report on this plan, so we give no figure for today.",
      other && `It is now priced in ${currencyOf(other) ?? "an unknown currency"}, and we never convert currencies.`,
      then === null && `${whyNoPrice(old, term, "For the day you signed")} Enter your own price to compare.`,
    ].filter(Boolean),
    notes: [
      plan.today && old.name !== plan.today.name && `${old.name} is now called ${plan.today.name}.`,
      now.crept && !plan.disputed && "Today's figure includes a move of the list price that was too small to report.",
      contracted && "This compares your contracted price with today's list price.",
      !contracted && period && signingDoubt(plan, period, signed),
      ...(plan.today ? seatNotes(old, plan.today, seats) : []),
    ].filter(Boolean),
  };
}

/** Return the confirmed changes since a date, to this plan, to the terms and to the rest, and those seen only once. */
export function changesSince(record, plan, signed) {
  const since = record.changes.filter((change) => dateOf(change.first_seen) >= signed);
  const confirmed = since.filter((change) => change.status === "confirmed");
  const own = (change) => plan.changes.includes(change.id);
  return {
    plan: confirmed.filter(own),
    terms: confirmed.filter((change) => change.kind === "terms"),
    others: confirmed.filter((change) => change.kind !== "terms" && !own(change)),
    pending: since.filter((change) => change.status === "pending" && (own(change) || change.kind === "terms")),
  };
}

/** Say, for one source, what was observed since a date and what was not. */
export function observation(source, signed, asOf) {
  if (!source.observed) return { seen: "never read", blind: ["the whole period"] };
  const { first, last } = source.observed;
  const blind = source.gaps.filter((gap) => dateOf(gap.last) >= signed).map((gap) => [gap.first, gap.last]);
  if (signed < dateOf(first)) blind.unshift([signed, first]);
  if (!source.watched && dateOf(last) < dateOf(asOf)) blind.push([last, asOf]);
  const captures = first !== source.live_since && signed < dateOf(source.live_since ?? asOf);
  const loosely = captures ? `, until ${day(source.live_since ?? last)} only in the Internet Archive's captures` : "";
  return {
    seen: `observed from ${day(first)} to ${day(last)}${loosely}`,
    blind: blind.map(([from, to]) => (dateOf(from) === dateOf(to) ? `part of ${day(from)}` : `${day(from)} to ${day(to)}`)),
  };
}
