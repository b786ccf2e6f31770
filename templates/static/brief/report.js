// The brief as it is read and printed.
import { ROOT, counted, day, element } from "../dom.js";
import { changesSince, dateOf, estimate, observation } from "./estimate.js";

const TERMS = { monthly: "monthly", quarterly: "quarterly", annual: "annually" };

function money(amount, currency, signDisplay = "auto") {
  const rounded = Math.round(amount * 100) / 100;
  const digits = Number.isInteger(rounded) ? 0 : 2;
  const style = currency ? { style: "currency", currency } : {};
  return rounded.toLocaleString("en-US", { ...style, signDisplay, minimumFractionDigits: digits, maximumFractionDigits: digits });
}

const link = (path, text) => element("a", { href: new URL(path, ROOT) }, text);
const notice = (text, tone = "") => element("p", { className: `notice ${tone}` }, text);
const figure = (name, text, className = "") => element("div", {}, element("dt", {}, name), element("dd", { className }, text));
const isKnown = ({ before, after }) => before !== null && after !== null;
const addsUp = (bill) => isKnown(bill) && Boolean(bill.currency || !(bill.before || bill.after));

function figures(bill) {
  const { before, after, currency } = bill;
  const added = Math.round((after - before) * 100) / 100;
  const percent = before && added ? `, ${added > 0 ? "+" : ""}${Number(((100 * added) / before).toFixed(1))}%` : "";
  return element(
    "dl",
    { className: "figures" },
    figure("a year, at signing", before === null ? "Unknown" : money(before, currency)),
    figure("a year, at today's list price", after === null ? "Unknown" : money(after, currency)),
    isKnown(bill) &&
      figure(`to your yearly bill${percent}`, money(added, currency, "exceptZero"), added > 0 ? "worse" : added < 0 ? "better" : ""),
  );
}

function changeList(title, changes, signed) {
  const item = (change) => {
    const unsure = dateOf(change.before.time) <= signed ? " · may be from before you signed" : "";
    const when = `${day(change.first_seen)}${change.backfilled ? " · Internet Archive" : ""}${unsure}`;
    return element(
      "li",
      {},
      element("span", {}, link(change.page, change.sentence), element("span", { className: "small" }, when)),
      change.severity !== "minor" && element("span", { className: `tag ${change.severity}` }, change.severity),
    );
  };
  return changes.length ? [element("h4", {}, title), element("ul", { className: "ranking bare" }, changes.map(item))] : [];
}

function coverage(record, plan, signed) {
  const terms = record.sources.filter((source) => source.kind === "terms");
  const line = (source) => {
    const { seen, blind } = observation(source, signed, record.as_of);
    const name = source.name || (source.kind === "plans" ? "Pricing" : "Terms");
    const gaps = blind.length ? element("b", {}, `Not observed: ${blind.join("; ")}.`) : "No gaps since you signed.";
    return element("li", {}, `${name}: ${seen}. `, gaps);
  };
  const lines = [record.sources.find((source) => source.id === plan.source), ...terms].map(line);
  const unwatched = !terms.length && element("li", {}, element("b", {}, "Its terms are not watched,"), " so they may have changed.");
  return [element("h4", {}, "What we could see"), element("ul", { className: "small" }, lines, unwatched)];
}

function section({ record, plan, holding, bill, changes }) {
  const { seats, signed, term } = holding;
  const critical = changes.terms.filter((change) => change.severity === "critical").length;
  const source = record.sources.find(({ id }) => id === plan.source);
  const stale = plan.today && source.last_read && (source.outcome !== "read" || !source.watched);
  return element(
    "section",
    { className: "box" },
    element("h3", {}, link(record.vendor.page, record.vendor.name), ` ${plan.name}`),
    element("p", { className: "soft" }, `${counted(seats, "seat")}, billed ${TERMS[term]}, signed on ${day(signed)}`),
    figures(bill),
    bill.warnings.map((text) => notice(text, "worse")),
    critical > 0 && notice(`${counted(critical, "critical change")} to its terms since you signed.`, "worse"),
    stale ? notice(`“Today” is ${day(source.last_read)} here: we have not read its prices since.`) : null,
    bill.notes.map((text) => element("p", {}, text)),
    !changes.plan.length && element("p", {}, "We confirmed no change to this plan in the periods that we observed."),
    changeList("Changes to your plan", changes.plan, signed),
    changeList("Changes to the terms", changes.terms, signed),
    changeList("Seen once, and not in the estimate", changes.pending, signed),
    changeList("Changes to its other plans", changes.others, signed),
    coverage(record, plan, signed),
  );
}

/** Add up the bills that are known at both ends, with one total for each currency. */
function totals(bills) {
  const sums = new Map();
  for (const { before, after, currency } of bills.filter((bill) => addsUp(bill) && (bill.before || bill.after))) {
    const sum = sums.get(currency) ?? { before: 0, after: 0, currency };
    sums.set(currency, { before: sum.before + before, after: sum.after + after, currency });
  }
  return [...sums.values()];
}

/** `lines` are {record, plan, holding}. */
export function report(lines) {
  if (!lines.length) return [];
  const parts = lines.map((line) => ({
    ...line,
    bill: estimate(line.plan, line.holding),
    changes: changesSince(line.record, line.plan, line.holding.signed),
  }));
  const unknown = parts.filter(({ bill }) => !addsUp(bill)).map(({ record, plan }) => `${record.vendor.name} ${plan.name}`);
  const caveat = "These are list-price estimates, without tax, discounts or usage. Your quote may differ.";
  const summary = element(
    "div",
    { id: "totals" },
    element("h2", {}, `Your renewal, as of ${day(lines[0].record.as_of)}`),
    parts.length > 1 ? totals(parts.map(({ bill }) => bill)).map(figures) : [],
    parts.length > 1 && unknown.length > 0 && notice(`Not in the total, for want of a price or its currency: ${unknown.join(", ")}.`),
    element("p", { className: "soft" }, caveat),
  );
  return [summary, ...parts.map(section)];
}
