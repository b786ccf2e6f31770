// The lines and their totals, as they are read and printed.
import { cents, money, plain, planName } from "../cost.js";
import { ROOT, counted, day, element } from "../dom.js";
import { changesSince } from "./changes.js";
import { daysBetween } from "./dates.js";
import { scaleOf } from "./estimate.js";
import { isEstimated, totals } from "./totals.js";

const SOON = 45; // days
const COLUMNS = { paid: "You pay", kept: "Renewal, discounts kept", list: "Renewal at list" };
const TERMS = { 1: "monthly", 3: "quarterly", 12: "annual" };

export const link = (path, text) => element("a", { href: new URL(path, ROOT) }, text);
export const button = (text, onclick, className = "") => element("button", { type: "button", onclick, className }, text);
export const notice = (content, tone = "") => element("p", { className: `notice ${tone}` }, content);
export const small = (text) => element("span", { className: "small" }, text);
const tone = (amount) => (amount > 0 ? "worse" : amount < 0 ? "better" : "");
const percent = (part, whole) => `${plain(Math.round((1000 * Math.abs(part)) / whole) / 10)}%`;

export const vendorName = ({ vendor, contract }) => vendor?.name ?? contract.vendor;
export const itemName = ({ item, contract }) => (item ? planName(item) : contract.plan);
export const title = (line) => `${vendorName(line)} ${itemName(line)}`.trim() || "A new subscription";

function quantity({ holding: { seats, noun }, bill }) {
  if (bill?.share) return `${money(seats, bill.currency)} a month`;
  if (!bill?.unit) return seats && (noun ? `${plain(seats)} ${noun}` : counted(seats, "seat"));
  const { size, noun: thing } = scaleOf(bill.unit);
  const things = /^(month|year)$/.test(thing) ? "unit" : thing;
  return `${/[a-rt-z]$/.test(things) ? counted(seats * size, things) : `${plain(seats * size)} ${things}`} a month`;
}

export function terms(line) {
  const { months, signed } = line.holding;
  return [quantity(line), months && (TERMS[months] ?? counted(months, "month")), signed && `signed on ${day(signed)}`].filter(Boolean).join(" · ");
}

export function dates({ renewal }, today) {
  if (!renewal) return null;
  const { date, deadline, assumed } = renewal;
  const left = deadline && daysBetween(today, deadline);
  const urgency = deadline && left <= SOON && element("span", { className: "tag major" }, left < 0 ? "Passed" : left ? `In ${counted(left, "day")}` : "Today");
  const notice = deadline && ` · notice by ${day(deadline)}${assumed ? `, if it is ${assumed} days` : ""} `;
  return element("p", {}, element("b", {}, `Renews on ${day(date)}`), notice ?? null, urgency ?? null);
}

/** Show each yearly sum with its arithmetic. The vendor's move and the buyer's discount never share a figure. */
export function sums({ currency, then, now, paid, kept, own }) {
  const [amount, signed] = ["auto", "exceptZero"].map((sign) => (value) => money(cents(value), currency, sign));
  const row = (name, sum, text, className = "") =>
    element("tr", {}, element("th", { scope: "row" }, name, " ", small(sum)), element("td", { className: `number ${className}` }, text));
  const move = then && now && now.amount - then.amount;
  const moved = move && then.amount ? `, ${move > 0 ? "+" : "-"}${percent(move, then.amount)}` : "";
  const off = then?.amount && paid.amount !== then.amount ? `, ${percent(then.amount - paid.amount, then.amount)} ${paid.amount < then.amount ? "below" : "above"} list` : "";
  const rows = [
    then && row("List price at signing", then.sum, amount(then.amount)),
    now && row("List price today", now.sum, amount(now.amount)),
    then && now && row("The vendor's move", `${amount(now.amount)} − ${amount(then.amount)}${moved}`, signed(move), tone(move)),
    own && row("You pay", paid.sum + off, amount(paid.amount)),
    own && kept && row(paid.amount < then.amount ? "Renewal with your discount" : "Renewal on your terms", kept.sum, amount(kept.amount)),
    own && kept && kept.amount < now.amount && row("Renewal without it", `${amount(kept.amount)} + ${amount(now.amount - kept.amount)} of discount lost`, amount(now.amount)),
  ].filter(Boolean);
  return rows.length ? element("table", { className: "sums" }, element("caption", {}, "A year"), element("tbody", {}, rows)) : null;
}

export function remarks({ record, item, warnings, notes, bill }) {
  const source = item?.today && record.sources.find(({ id }) => id === item.source);
  const stale = item?.last_seen ?? (source && (source.outcome !== "read" || !source.watched) && source.last_read);
  const all = [...warnings, ...(bill?.warnings ?? []), ...(stale ? [`“Today” is ${day(stale)} here: we have not read all its prices since.`] : [])];
  const rest = [...notes, ...(bill?.notes ?? [])];
  return [...all.map((text) => notice(text)), rest.length > 0 && element("p", { className: "small" }, rest.join(" "))];
}

function news(line) {
  if (!line.record || !line.holding.signed) return null;
  const { prices, contents, terms: clauses, pending } = changesSince([line]);
  const critical = clauses.filter(({ severity }) => severity === "critical").length;
  const counts = [[prices, "to the plan or its price"], [contents, "to its limits and features"], [clauses, "to the terms"], [pending, "seen once, and not in the estimate"]];
  const told = counts.filter(([changes]) => changes.length).map(([changes, what]) => `${counted(changes.length, "change")} ${what}`);
  const text = told.length ? `Since you signed: ${told.join("; ")}. ` : "We confirmed no change to it in the periods that we observed.";
  return element("p", {}, text, critical > 0 && element("span", { className: "tag critical" }, counted(critical, "critical change")));
}

/** `answer(doubt, choice)` is called with the reader's choice. */
export function lineBody(line, today, answer) {
  const question = (doubt) => notice([doubt.text, " ", ...doubt.choices.map((choice) => button(choice.label, () => answer(doubt, choice)))], "worse doubt");
  return [dates(line, today), ...line.doubts.map(question), line.bill && sums(line.bill), ...remarks(line), news(line)].filter(Boolean);
}

function currencyTotals({ currency, paid, kept, list, rest, quarters }) {
  const figure = (name, value, sign) =>
    element("div", {}, element("dt", {}, name), element("dd", { className: sign ? tone(cents(value)) : "" }, money(cents(value), currency, sign)));
  const estimated = paid !== null;
  const columns = { ...(estimated && COLUMNS), ...(rest !== null && { rest: "Paid, with no estimate" }) };
  const cell = (amount) => element("td", { className: "number" }, amount === null ? "–" : money(amount, currency));
  const row = (name, values) => element("tr", {}, element("th", { scope: "row" }, name), Object.keys(columns).map((key) => cell(values[key])));
  const heads = element("tr", {}, element("th", {}, "Next renewal"), Object.values(columns).map((name) => element("th", { className: "number" }, name)));
  const table = element(
    "table",
    {},
    element("thead", {}, heads),
    element("tbody", {}, quarters.map((quarter) => row(quarter.name, quarter))),
    element("tfoot", {}, row("Total", { paid, kept, list, rest })),
  );
  const moves = estimated ? [figure("from the vendors' moves", kept - paid, "exceptZero"), figure("more if your discounts go", list - kept, "exceptZero")] : [];
  return element(
    "section",
    { className: "box" },
    element("h3", {}, `A year, in ${currency}`),
    element("dl", { className: "figures" }, figure("you pay now", paid + rest), moves),
    element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: `Totals in ${currency}` }, table),
  );
}

function deadlines(lines, today) {
  const due = lines.filter(({ renewal }) => renewal?.deadline >= today && daysBetween(today, renewal.deadline) <= SOON);
  const item = (line) => `${title(line)} by ${day(line.renewal.deadline)}${line.renewal.assumed ? " (assumed)" : ""}`;
  due.sort((one, other) => one.renewal.deadline.localeCompare(other.renewal.deadline));
  return due.length > 0 && element("p", {}, element("b", {}, `Notice is due within ${SOON} days: `), `${due.map(item).join("; ")}.`);
}

export function summary(lines, asOf, today) {
  const open = lines.filter(({ doubts }) => doubts.length);
  const unknown = lines.filter((line) => !line.doubts.length && !isEstimated(line)).map(title);
  return [
    element("h2", {}, `Your renewals${asOf ? `, at the list prices of ${day(asOf)}` : ""}`),
    open.length > 0 && notice(`${counted(open.length, "line")} to settle, at the top of the list. Until then, the totals and the calendar may lack ${open.length > 1 ? "them" : "it"}.`, "worse"),
    deadlines(lines, today),
    ...totals(lines).map(currencyTotals),
    unknown.length > 0 && notice(`With no estimate of the renewal: ${unknown.join("; ")}.`),
    element("p", { className: "small" }, "These are list-price estimates, without tax. A quarter has a whole year's cost of the contracts that next renew in it. Your quote may differ."),
  ].filter(Boolean);
}
