// Reads the API's schedules, which tracker/model/cost.py works out, and writes the sums. It touches no page.
import { counted } from "./dom.js";

export const BILLED = { monthly: "billed monthly", quarterly: "billed quarterly", annual: "billed annually" };

export const cents = (amount) => Math.round(Number((amount * 100).toPrecision(15))) / 100;
export const plain = (number) => number.toLocaleString("en", { maximumFractionDigits: 6 });

const formats = new Map(); // making one is slow

/** Write an amount with all the decimals that it has, so that a sum can be checked. */
export function money(amount, currency, signDisplay = "auto") {
  const minimumFractionDigits = Number.isInteger(Number(amount.toPrecision(12))) ? 0 : 2;
  const options = { ...(currency && { style: "currency", currency }), signDisplay, minimumFractionDigits, maximumFractionDigits: 8 };
  const key = JSON.stringify(options);
  if (!formats.has(key)) formats.set(key, new Intl.NumberFormat("en-US", options));
  return formats.get(key).format(amount || 0);
}

/** Return the terms whose prices may stand in for a term, itself first. */
export const termsFor = (term) => [...new Set([term, ...Object.keys(BILLED)])];

export const mostSeats = (schedule) => schedule.bands.at(-1).most;
export const isFree = (schedule) => !schedule.currency && schedule.bands.every((band) => !Number(band.fixed) && !Number(band.each));

/** Return {amount, sum}: what a team pays in a year, and the arithmetic. It is null if the plan cannot hold the team. */
export function yearlyCost(schedule, seats) {
  const billed = Math.max(seats, schedule.minimum);
  const band = schedule.bands.find(({ most }) => most === null || billed <= most);
  if (!band) return null;
  const [fixed, each, further] = [Number(band.fixed), Number(band.each), Math.max(billed - band.included, 0)];
  const months = [fixed, each].every((amount) => Math.round(amount * 100) % 12 === 0) ? 12 : 1;
  const price = (amount) => money(amount / months, schedule.currency);
  const parts = [
    fixed && `${price(fixed)} ${band.included ? `for ${counted(band.included, "seat")}` : "flat"}`,
    each && further && `${counted(further, band.included ? "more seat" : "seat")}${billed > seats ? " (the minimum)" : ""} × ${price(each)}`,
  ].filter(Boolean);
  const time = months === 1 ? "a year" : "× 12";
  const tier = schedule.bands.length > 1 ? `, in the tier ${tierOf(schedule, band)}` : "";
  const sum = parts.length > 1 ? `(${parts.join(" + ")}) ${time}` : parts.length ? `${parts[0]} ${time}` : "free";
  return { amount: cents(fixed + each * further), sum: sum + tier };
}

function tierOf({ bands }, band) {
  const least = (bands[bands.indexOf(band) - 1]?.most ?? 0) + 1;
  return band.most === null ? `${plain(least)}+` : `${plain(least)}–${plain(band.most)}`;
}

const NO_PRICE = { contact: "Priced on request", usage: "Priced by usage", fixed: "No recurring price is listed" };

/** Return {plan, currency, amount, sum} for each currency of a plan, with `apart`, the reason, where it cannot be ranked. */
function bids(plan, seats, term) {
  const currencies = new Set(plan.schedules.map(({ currency }) => currency));
  if (!currencies.size) return [{ plan, apart: NO_PRICE[plan.pricing] }];
  return [...currencies].map((currency) => {
    const [schedule] = termsFor(term).flatMap((one) => plan.schedules.filter((other) => other.term === one && other.currency === currency));
    const cost = yearlyCost(schedule, seats);
    if (!cost) return { plan, apart: `Its listed price covers up to ${counted(mostSeats(schedule), "seat")}` };
    if (!currency && cost.amount) return { plan, apart: "Its currency is not stated" };
    if (schedule.term === term || !cost.amount) return { plan, currency, ...cost };
    const terms = Object.keys(BILLED);
    const longer = terms.indexOf(schedule.term) > terms.indexOf(term); // paying more often is always open to a buyer
    const only = `Only ${BILLED[schedule.term]}: ${money(cost.amount, currency)} a year`;
    return longer ? { plan, apart: only } : { plan, currency, amount: cost.amount, sum: `${cost.sum}, ${BILLED[schedule.term]}` };
  });
}

/** Rank a category's plans for a team. Return {free, tables, apart}, where `tables` maps each currency to its bids. */
export function rank(plans, seats, term) {
  const all = plans.flatMap((plan) => bids(plan, seats, term));
  const tables = groupBy(all.filter((bid) => bid.amount).sort((one, other) => one.amount - other.amount), (bid) => bid.currency);
  return {
    free: all.filter((bid) => bid.amount === 0),
    tables: new Map([...tables].sort(([, one], [, other]) => other.length - one.length)),
    apart: all.filter((bid) => bid.apart),
  };
}

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

export const planName = ({ name, group }) => (group ? `${name}, ${group}` : name);
export const bidPrice = ({ plan, amount, currency }) => `${plan.starts_at ? "from " : ""}${money(amount, currency)}`;
