// The case to bring to one vendor, on one printed page.
import { BILLED, bidPrice, groupBy, money, planName, rank } from "../cost.js";
import { ROOT, counted, day, element, loadJSON } from "../dom.js";
import { changesSince, observation } from "./changes.js";
import { dateOf } from "./dates.js";
import { dates, itemName, link, remarks, small, sums, terms } from "./report.js";

const PAGE_HEIGHT = (250 * 96) / 25.4; // in pixels: what both A4 and Letter hold, within brief.css's margins
const LESSER = 3; // the precedence from which a change may be left out so that the contracts are spelled out
const COLUMNS = { then: "List at signing", now: "List today", paid: "You pay", kept: "Renewal on your terms" };
const RIVALS = 5;
const QUOTED_LINES = 2;
const CONTEXT = 90; // letters on each side of what differs
const LISTS = { prices: "Price", terms: "Terms", contents: "Limits and features", pending: "Seen once, and not in the estimate", others: "Its other plans and rates" };

/** A link that can be followed from paper. */
const citation = (path) => link(path, new URL(path, ROOT).href);

/** A line comes in parts, of which every second one differs from the other side. */
function quotedLine(parts, mark) {
  const shorten = (text, most, start, end) => (text.length > 2 * most ? `${start ? text.slice(0, most) : ""}…${end ? text.slice(-most) : ""}` : text);
  return parts.map((text, index) => (index % 2 ? element(mark, {}, shorten(text, 2 * CONTEXT, true, true)) : shorten(text, CONTEXT, index > 0 || parts.length === 1, index < parts.length - 1)));
}

function quotation({ quote }) {
  const side = (name, { lines }, other, mark) => {
    const marked = lines.filter((parts) => parts.length > 1);
    if (!marked.length && lines.length && lines.length < other.lines.length) return element("p", {}, small(`${name}: no such line`));
    const shown = (marked.length ? marked : lines).slice(0, QUOTED_LINES).flatMap((parts, index) => [index ? " … " : "", ...quotedLine(parts, mark)]);
    return shown.length > 0 && element("p", {}, small(`${name}: `), "“", shown, "”");
  };
  return element("blockquote", {}, side("Before", quote.before, quote.after, "del"), side("After", quote.after, quote.before, "ins"));
}

/** On paper, critical changes keep their place longest, and then the moves behind the sums. */
function precedence({ severity, status, type }, own) {
  if (!own) return LESSER + 1;
  if (status === "pending") return LESSER;
  return severity === "critical" ? 0 : /_(in|de)creased$|^seats_/.test(type) ? 1 : severity === "major" ? 2 : LESSER;
}

function changeItem(change, signed, own) {
  const unsure = dateOf(change.before.time) <= signed ? ", so it may be from before you signed" : "";
  const when = `Between ${day(change.before.time)} and ${day(change.first_seen)}${change.backfilled ? ", in the Internet Archive" : ""}${unsure}. `;
  const item = element(
    "li",
    {},
    element("b", {}, change.sentence),
    change.severity !== "minor" && [" ", element("span", { className: `tag ${change.severity}` }, change.severity)],
    own && quotation(change),
    element("p", { className: "small" }, when, citation(change.page)),
  );
  item.dataset.precedence = precedence(change, own);
  return item;
}

function changeLists(lines, signed) {
  const found = changesSince(lines);
  const list = ([name, heading]) => {
    const items = found[name].map((change) => changeItem(change, signed, name !== "others"));
    return items.length > 0 && element("div", { className: "told" }, element("h3", {}, heading), element("ul", { className: "bare" }, items));
  };
  const quiet = !found.prices.length && !found.contents.length && element("p", {}, "We confirmed no change to what you buy in the periods that we observed.");
  return [quiet, ...Object.entries(LISTS).map(list), element("p", { className: "small left-out" })];
}

/** Take each other vendor's plan of the same tier, or else the one nearest in price. */
function rivals({ vendor, item, holding, bill }, plans) {
  const own = plans.find((plan) => plan.vendor === vendor.id && plan.id === item.id);
  const seats = holding.seats ?? 1;
  const { tables } = rank(plans.filter((plan) => plan.vendor !== vendor.id), seats, bill.term);
  const bids = tables.get(bill.currency ?? [...tables.keys()][0]) ?? []; // a free plan has no currency
  const distance = (bid) => Math.abs(bid.amount - ((bill.now ?? bill.paid)?.amount ?? 0));
  const nearest = (some) => some.find(({ plan }) => own?.tier && plan.tier === own.tier) ?? some.sort((one, other) => distance(one) - distance(other))[0];
  const chosen = [...groupBy(bids, ({ plan }) => plan.vendor).values()].map(nearest).sort((one, other) => one.amount - other.amount);
  const row = (bid) => {
    const words = [bid.sum, ...bid.plan.caveats.map(({ text }) => text)].join(". ");
    return element("tr", {}, element("th", { scope: "row" }, `${bid.plan.vendor_name} ${planName(bid.plan)} `, small(words)), element("td", { className: "number" }, bidPrice(bid)));
  };
  const heading = element("h3", {}, `What others would charge a year for ${counted(seats, "seat")}, ${BILLED[bill.term]}`);
  if (!chosen.length) return [heading, element("p", {}, `No other vendor in ${vendor.category} lists a price for this team in your currency.`)];
  const which = chosen.length > RIVALS ? `The ${RIVALS} cheapest of ${chosen.length} vendors` : "Each vendor";
  const caption = `${which} in ${vendor.category}, by its plan of the same tier as ${item.name}, or else the nearest in price. They may include other things.`;
  return [heading, element("table", { className: "sums rivals" }, element("caption", {}, caption), element("tbody", {}, chosen.slice(0, RIVALS).map(row)))];
}

async function otherVendors(lines) {
  const [line] = lines.filter(({ bill }) => bill?.term).sort((one, other) => (other.bill.paid?.amount ?? 0) - (one.bill.paid?.amount ?? 0));
  const { comparison } = lines[0].vendor;
  if (!comparison) return [];
  const page = comparison.replace(/^api\/v1\/|\.json$/g, "");
  if (!line) return [element("p", {}, "Other vendors' prices: ", citation(`${page}/`))];
  const loaded = await loadJSON(comparison).catch(() => null);
  return loaded ? rivals(line, loaded.plans) : [element("p", { className: "notice" }, "The other vendors' prices could not be loaded.")];
}

function coverage(lines, signed) {
  const { sources, as_of: asOf } = lines[0].record;
  const terms = sources.filter((source) => source.kind === "terms");
  const sentence = (source) => {
    const { seen, blind } = observation(source, signed, asOf);
    const name = source.name || (source.kind === "plans" ? "Pricing" : "Terms");
    return `${name}: ${seen}. ${blind.length ? `Not observed: ${blind.join("; ")}.` : "No gaps since you signed."}`;
  };
  const priced = sources.filter(({ id }) => lines.some(({ item }) => item?.source === id));
  const sentences = [...[...priced, ...terms].map(sentence), terms.length ? "" : "Its terms are not watched, so they may have changed."];
  return [element("h3", {}, "What we could see"), element("p", { className: "small" }, sentences.join(" "))];
}

function contract(line, today) {
  const heading = element("h3", {}, itemName(line), " ", small(terms(line)));
  return element("div", {}, heading, dates(line, today), line.bill ? sums(line.bill) : "This line has a question to settle.", remarks(line));
}

/** The contracts with a row each, for a page that has no room to spell them out. */
function contractTable(lines) {
  const cell = (bill, name) => element("td", { className: "number" }, bill?.[name] ? [money(bill[name].amount, bill.currency), " ", small(bill[name].sum)] : "–");
  const about = (line) => [terms(line), line.renewal && `renews on ${day(line.renewal.date)}`].filter(Boolean).join(" · ");
  const row = (line) => element("tr", {}, element("th", { scope: "row" }, itemName(line), " ", small(about(line))), Object.keys(COLUMNS).map((name) => cell(line.bill, name)));
  const heads = element("tr", {}, element("th", {}, "Contract"), Object.values(COLUMNS).map((name) => element("th", { className: "number" }, name)));
  const table = element("table", { className: "sums" }, element("thead", {}, heads), element("tbody", {}, lines.map(row)));
  return element("div", { className: "rows" }, table, element("p", { className: "small" }, "The brief's list says which of these rest on an estimate."));
}

/** `lines` are those of one vendor, whose file has loaded. */
export async function vendorCase(lines, today) {
  const { vendor, as_of: asOf } = lines[0].record;
  const [signed] = lines.flatMap(({ holding }) => holding.signed ?? []).sort();
  return element(
    "article",
    { className: "case" },
    element("h2", {}, `The case for ${vendor.name}`),
    element("p", { className: "small" }, `Yearly sums at the list prices of ${day(asOf)}, without tax. The whole record: `, citation(vendor.page)),
    element("div", { className: "contracts" }, lines.map((line) => contract(line, today))),
    lines.length > 1 && contractTable(lines),
    signed ? changeLists(lines, signed) : [],
    await otherVendors(lines),
    signed ? coverage(lines, signed) : [],
  );
}

/** Keep the least of the changes off the paper until a case fits, and say so there. Return whether that went well. */
function leaveOut(node) {
  const items = [...node.querySelectorAll(".told li")].sort((one, other) => one.dataset.precedence - other.dataset.precedence);
  const [note, left] = [node.querySelector(".left-out"), []];
  for (const item of items) item.classList.remove("screen");
  note?.replaceChildren();
  while (items.length > 1 && node.offsetHeight > PAGE_HEIGHT) {
    left.unshift(items.pop());
    left[0].classList.add("screen");
    note.textContent = `For want of room, this page leaves out ${counted(left.length, "lesser change")}. The whole record has them all.`;
  }
  return node.offsetHeight <= PAGE_HEIGHT && left.every((item) => item.dataset.precedence >= LESSER);
}

/** Fit a case to one printed page. The contracts give up their room before a weighty change does. It must be on the screen. */
export function fitToPage(node) {
  node.classList.add("on-paper");
  if (!leaveOut(node) && node.querySelector(".rows")) {
    node.classList.add("crowded");
    leaveOut(node);
  }
  node.classList.remove("on-paper");
}
