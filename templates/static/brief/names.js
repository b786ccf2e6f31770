// The reader's names → the archive's vendors, plans and rates. A name that only nearly fits is asked about.
import { planName } from "../cost.js";
import { bestMatches, words } from "../match.js";
import { periodAt } from "./estimate.js";

const COMPANY = /([ ,]+(inc|llc|ltd|limited|corp|corporation|gmbh|ag|se|sas?|bv|plc|pty|co)\.?|\.(com|io|ai|app))+$/i;
const KIND_WORDS = ["plan", "tier", "edition", "subscription", "license", "licence"];
const SURE_LENGTH = 7; // in a shorter name, one other letter may well be another name
const CHOICES = 6;

/** Return {item, mistyped} where one fits beyond doubt, and else {near}. */
function choose(text, matches) {
  const best = matches.filter(({ sure }) => sure === matches[0].sure);
  const mistyped = best[0]?.how === "typo" && text.length >= SURE_LENGTH;
  if (best.length === 1 && (best[0].how === "same" || mistyped)) return { item: best[0].item, mistyped };
  return { near: (best[0]?.how === "same" ? best : matches).slice(0, CHOICES).map(({ item }) => item) };
}

/** Return a function that finds a vendor by its id or name. It remembers, since a list may have a thousand. */
export function vendorFinder(vendors) {
  const found = new Map(vendors.map((item) => [item.id, { item }]));
  const bare = (name) => name.replace(COMPANY, "");
  return (text) => {
    if (!found.has(text)) {
      const same = vendors.filter(({ name }) => name === text).map((item) => ({ item, sure: 1, how: "same" }));
      found.set(text, choose(bare(text), same.length ? same : bestMatches(bare(text), vendors, ({ id, name }) => [bare(name), id])));
    }
    return found.get(text);
  };
}

export const isRate = (item) => !item.schedules;
export const itemsOf = (record) => [...record.plans, ...record.rates];
const namesOf = (item) => [...new Set([item.name, ...item.periods.filter((one) => one.standing !== "unsettled").map((one) => one.cost.name)])];

/** Return the text that names a plan or rate beyond doubt: its name if that will do, and else its id. */
export function spell(record, item) {
  const ids = isRate(item) ? [`rate:${item.source}/${item.id}`] : [item.id, `${item.source}/${item.id}`];
  return [planName(item), ...ids].find((text) => findItem(record, text).item === item);
}

/** Return a line's contract with the archive's own names for its vendor and plan. */
export function named({ contract, vendor, record, item }) {
  return { ...contract, ...(vendor && { vendor: vendor.name }), ...(item && { plan: spell(record, item) }) };
}

export function itemLabel(item) {
  const former = namesOf(item).slice(1);
  const rate = isRate(item) && item.today && `${item.today.amount} ${item.today.currency ?? ""} ${item.today.unit}`;
  const notes = [item.group, rate, former.length && `was ${former.join(", ")}`, item.removed && "removed"].filter(Boolean);
  return notes.length ? `${item.name} (${notes.join("; ")})` : item.name;
}

/** Find a plan or rate by an id or any of its names. Where two have had the name, it is the one that had it at signing. */
export function findItem(record, text, signed) {
  const item =
    record.plans.find(({ id, source }) => text === id || text === `${source}/${id}`) ??
    record.plans.find(({ aliases }) => aliases.includes(text)) ??
    record.rates.find(({ id, source }) => text === `rate:${source}/${id}`);
  if (item) return { item };
  const idle = [...KIND_WORDS, ...words(record.vendor.name)];
  const bare = (name) => words(name).filter((word) => !idle.includes(word)).join(" ") || name;
  const matches = bestMatches(bare(text), itemsOf(record), (one) => [planName(one), ...namesOf(one)].map(bare));
  const wasCalled = ({ item: one, how }) => {
    const period = periodAt(one, signed);
    return how === "same" && period?.first.slice(0, 10) <= signed && bare(period.cost.name) === bare(text);
  };
  return choose(text, signed && matches.some(wasCalled) ? matches.filter(wasCalled) : matches);
}
