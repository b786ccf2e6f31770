// The lines added up, for each currency and quarter. It touches no page.
import { cents, groupBy } from "../cost.js";
import { quarterOf } from "./dates.js";

const add = (lines, name) => (lines.length ? cents(lines.reduce((sum, { bill }) => sum + bill[name].amount, 0)) : null);

/** A line with no estimate of its renewal stays out of `paid`, so that the three sums are of the same lines. */
function sums(lines) {
  const [known, rest] = [true, false].map((wanted) => lines.filter(({ bill }) => Boolean(bill.kept) === wanted));
  return { paid: add(known, "paid"), kept: add(known, "kept"), list: add(known, "now"), rest: add(rest, "paid") };
}

/** Return each currency's sums, and its quarters' in the order of the lines. */
export function totals(lines) {
  const counted = lines.filter(({ bill }) => bill?.paid && bill.currency);
  const currencies = [...groupBy(counted, ({ bill }) => bill.currency)].sort(([, one], [, other]) => other.length - one.length);
  return currencies.map(([currency, own]) => {
    const quarters = groupBy(own, ({ renewal }) => (renewal ? quarterOf(renewal.date) : "No date"));
    return { currency, ...sums(own), quarters: [...quarters].map(([name, some]) => ({ name, ...sums(some) })) };
  });
}

export const isEstimated = ({ bill }) => Boolean(bill?.kept && (bill.currency || !(bill.paid.amount || bill.now.amount)));

/** The next renewal comes first, and a line without one last. */
export const byRenewal = (one, other) => (one.renewal?.date ?? "9").localeCompare(other.renewal?.date ?? "9");
