// Ranks a category's plans by what the reader's team would pay. The form's state is the address's query.
import { BILLED, bidPrice, cents, money, planName, rank } from "./cost.js";
import { ROOT, counted, element, failure, loadJSON, remember } from "./dom.js";

const OUTLIER = 5; // a full bar is at most this many times the median, so that one dear plan flattens no others
const FIRST = 15; // rows of a table; the rest are folded

const team = document.getElementById("my-team");
const [form, status, output] = ["form", "[role=status]", "#ranking"].map((one) => team.querySelector(one));
const boxes = [...form.querySelectorAll("[name=with]")];

const link = (path, text, className = "") => element("a", { href: new URL(path, ROOT), className }, text);
const small = (text) => element("span", { className: "small" }, text);
const caveats = (plan) => plan.caveats.map(({ text, page }) => link(page, text, "caveat"));
const title = (plan) => [link(plan.page, plan.vendor_name), ` ${planName(plan)}`];
const folded = (summary, ...children) => element("details", {}, element("summary", {}, summary), ...children);

function table(currency, bids, needs, dearest) {
  const row = (bid) => {
    const fill = element("div", { className: "fill" });
    fill.style.width = `${Math.min((100 * bid.amount) / dearest, 100)}%`;
    const words = needs.map((feature) => `“${bid.plan.features[feature]}”`).join(", ");
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, title(bid.plan), small(bid.sum), words && small(words), caveats(bid.plan)),
      element("td", { className: "wide" }, fill),
      element("td", { className: "number" }, element("b", {}, bidPrice(bid)), small(`${money(cents(bid.amount / 12), currency)} a month`)),
    );
  };
  const heads = [element("th", {}, "Vendor and plan"), element("td", { className: "wide" }), element("th", { className: "number" }, `A year, in ${currency}`)];
  const body = element("tbody", {}, bids.map(row));
  return element("div", { className: "scroll" }, element("table", { className: "ranked" }, element("thead", {}, element("tr", {}, heads)), body));
}

function ranking(currency, bids, needs) {
  const dearest = Math.min(bids.at(-1).amount, OUTLIER * bids[bids.length >> 1].amount);
  const [first, rest] = [bids.slice(0, FIRST), bids.slice(FIRST)];
  return [table(currency, first, needs, dearest), ...(rest.length ? [folded(counted(rest.length, "dearer plan"), table(currency, rest, needs, dearest))] : [])];
}

function freePlans(bids) {
  const names = bids.flatMap(({ plan }, index) => [index ? " · " : "", ...title(plan)]);
  const line = element("p", { id: "free-plans" }, "Free, as far as seats go: ", names);
  return bids.length > FIRST ? [folded(counted(bids.length, "free plan"), line)] : bids.length ? [line] : [];
}

function setApart(bids) {
  const item = ({ plan, apart }) => element("li", {}, element("span", {}, title(plan), caveats(plan)), element("span", { className: "number soft" }, apart));
  const list = element("ul", { className: "ranking bare", id: "apart" }, bids.map(item));
  const heading = `${counted(bids.length, "plan")} with no listed price for this team`;
  return bids.length > FIRST ? [folded(heading, list)] : bids.length ? [element("h3", {}, heading), list] : [];
}

/** `ignored` says what the address asked for in vain. */
async function show(ignored = "") {
  const comparison = await loadJSON(team.dataset.plans).catch(() => null);
  const [typed, term] = [form.elements.seats.value.trim(), form.elements.term.value];
  const seats = /^(\d{1,7}|\d{1,3}([,. ]\d{3})+)$/.test(typed) ? Number(typed.replace(/\D/g, "")) : 0;
  output.replaceChildren();
  if (!comparison) return status.replaceChildren(...failure("The prices", () => show(ignored)));
  if (!seats) return status.replaceChildren("Seats must be a whole number, 1 or more.");
  const needs = boxes.filter((box) => box.checked).map((box) => box.value);
  const plans = comparison.plans.filter((plan) => needs.every((feature) => Object.hasOwn(plan.features, feature)));
  const { free, tables, apart } = rank(plans, seats, term);
  const asked = `${counted(seats, "seat")}, ${BILLED[term]}${needs.length ? `, with ${needs.join(" and ")}` : ""}`;
  status.textContent = ignored + (tables.size || free.length ? `Cheapest first, for ${asked}.` : `No plan has a listed price for ${asked}.`);
  output.append(...freePlans(free), ...[...tables].flatMap(([currency, bids]) => ranking(currency, bids, needs)), ...setApart(apart));
}

/** Fill the form from the address, and say what it named that the form does not offer. */
function readAddress() {
  const unknown = [];
  for (const [name, value] of new URLSearchParams(location.search)) {
    const choices = name === "term" ? [...form.elements.term] : name === "with" ? boxes : null;
    const choice = choices?.find((one) => one.value.toLowerCase() === value.toLowerCase());
    if (name === "seats") form.elements.seats.value = value;
    else if (choice) choice[name === "term" ? "selected" : "checked"] = true;
    else if (choices) unknown.push(`“${value}” is not among the choices here, and is left out. `);
  }
  return unknown.join("");
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  remember(form);
  show();
});
team.hidden = false;
await show(readAddress());
if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView(); // the ranking has pushed it down
