// The case to bring to one vendor, on one printed page.
import { BILLED, bidPrice, groupBy, planName, rank } from "../cost.js";
import { ROOT, counted, day, element, loadJSON } from "../dom.js";
import { changesSince, observation } from "./changes.js";
import { dateOf } from "./dates.js";
import { dates, itemName, link, remarks, small, sums, terms } from "./report.js";

const PAGE_HEIGHT = (250 * 96) / 25.4; // in pixels: what both A4 and Letter hold, within brief.css's margins
const RIVALS = 5;
const QUOTED_LINES = 2;
const CONTEXT = 90; // letters on each side of what differs
// In the order in which they keep their place on paper.
const LISTS = { prices: "Price", terms: "Terms", contents: "Limits and features", pending: "Seen once, and not in the estimate", others: "Its other plans and rates" };

/** A line comes in parts, of which every second one differs from the other side. */
function quotedLine(parts, mark) {
  const shorten = (text, most, start, end) => (text.length > 2 * most ? `${start ? text.slice(0, most) : ""}…${end ? text.slice(-most) : ""}` : text);
  return parts.map((text, index) => (index % 2 ? element(mark, {}, shorten(text, 2 * CONTEXT, true, true)) : shorten(text, CONTEXT, index > 0 || parts.length === 1, index < parts.length - 1)));
}

function quotation({ quote }) {
  const side = (name, { lines }, mark) => {
    const marked = lines.filter((parts) => parts.length > 1);
    const shown = (marked.length ? marked : lines).slice(0, QUOTED_LINES).flatMap((parts, index) => [index ? " … " : "", ...quotedLine(parts, mark)]);
    return shown.length > 0 && element("p", {}, small(`${name}: `), "“", shown, "”");
  };
  return element("blockquote", {}, side("Before", quote.before, "del"), side("After", quote.after, "ins"));
}

function changeItem(change, signed, quoted) {
  const unsure = dateOf(change.before.time) <= signed ? ", so it may be from before you signed" : "";
  const when = `Between ${day(change.before.time)} and ${day(change.first_seen)}${change.backfilled ? ", in the Internet Archive" : ""}${unsure}. `;
  return element(
    "li",
    {},
    element("b", {}, change.sentence),
    change.severity !== "minor" && [" ", element("span", { className: `tag ${change.severity}` }, change.severity)],
    quoted && quotation(change),
    element("p", { className: "small" }, when, link(change.page, new URL(change.page, ROOT).href)),
  );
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
  const bids = rank(plans.filter((plan) => plan.vendor !== vendor.id), seats, bill.term).tables.get(bill.currency) ?? [];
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
  if (!line) return [element("p", {}, "Other vendors' prices: ", link(`${page}/`, new URL(`${page}/`, ROOT).href))];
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

/** `lines` are those of one vendor, whose file has loaded. */
export async function vendorCase(lines, today) {
  const { vendor, as_of: asOf } = lines[0].record;
  const [signed] = lines.flatMap(({ holding }) => holding.signed ?? []).sort();
  const contract = (line) =>
    element("div", {}, element("h3", {}, itemName(line), " ", small(terms(line))), dates(line, today), line.bill ? sums(line.bill) : "This line has a question to settle.", remarks(line));
  return element(
    "article",
    { className: "case" },
    element("h2", {}, `The case for ${vendor.name}`),
    element("p", { className: "small" }, `Yearly sums at the list prices of ${day(asOf)}, without tax. The whole record: `, link(vendor.page, new URL(vendor.page, ROOT).href)),
    element("div", { className: "contracts" }, lines.map(contract)),
    signed ? changeLists(lines, signed) : [],
    await otherVendors(lines),
    signed ? coverage(lines, signed) : [],
  );
}

/** Keep the least of the changes off the paper until a case fits one page, and say so there. It must be on the screen. */
export function fitToPage(node) {
  node.classList.add("on-paper");
  const items = [...node.querySelectorAll(".told li")];
  const weight = (item) => (item.querySelector("blockquote") ? 0 : 2) + (item.querySelector(".tag") ? 0 : 1) - (item.querySelector(".critical") ? 1 : 0);
  items.sort((one, other) => weight(one) - weight(other));
  for (let left = 1; items.length > 1 && node.offsetHeight > PAGE_HEIGHT; left++) {
    items.pop().classList.add("screen");
    node.querySelector(".left-out").textContent = `For want of room, this page leaves out ${counted(left, "lesser change")}. The whole record has them all.`;
  }
  node.classList.remove("on-paper");
}
