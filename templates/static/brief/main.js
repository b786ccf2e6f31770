// The renewal brief's form. Its state lives in the URL's fragment, which browsers never send to a server.
import { day, element, loadJSON } from "../dom.js";
import { currencyAt, dateOf, findPlan, periodAt, planKey } from "./estimate.js";
import { report } from "./report.js";

const FIELDS = ["vendor", "plan", "seats", "signed", "term", "price"];
const [form, rows, output] = ["holdings", "rows", "brief"].map((id) => document.getElementById(id));
const records = new WeakMap(); // a row → its vendor's record
let vendors = [];
let problems = []; // what a shared link names and the archive does not hold

const option = (value, text) => element("option", { value }, text);
const field = (row, name) => row.elements[name];

/** Each `vendor=` in the fragment begins a subscription. */
function readFragment() {
  const found = [];
  for (const [name, value] of new URLSearchParams(location.hash.slice(1))) {
    if (name === "vendor") found.push({});
    if (found.length && FIELDS.includes(name)) found.at(-1)[name] = value;
  }
  return found;
}

function writeFragment() {
  const chosen = [...rows.children].filter((row) => field(row, "vendor").value);
  const pairs = chosen.flatMap((row) => FIELDS.map((name) => [name, field(row, name).value]));
  const fragment = new URLSearchParams(pairs.filter(([, value]) => value)).toString();
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname);
}

function planLabel(plan) {
  const former = new Set(plan.periods.filter((one) => one.standing !== "unsettled").map((one) => one.cost.name));
  former.delete(plan.name);
  const notes = [plan.group, former.size && `was ${[...former].join(", ")}`, plan.removed && "removed"].filter(Boolean);
  return notes.length ? `${plan.name} (${notes.join("; ")})` : plan.name;
}

/** Load a row's vendor and offer its plans, with `wanted` or else the first paid one chosen. */
async function offerPlans(row, wanted) {
  const vendor = vendors.find(({ id }) => id === field(row, "vendor").value);
  const record = vendor && (await loadJSON(vendor.data));
  if (vendor && vendor.id !== field(row, "vendor").value) return; // the reader has chosen again
  records.set(row, record);
  field(row, "plan").replaceChildren(...(record?.plans ?? []).map((plan) => option(planKey(record, plan), planLabel(plan))));
  if (!record) return;
  const plan = wanted ? findPlan(record, wanted) : (record.plans.find((one) => one.today?.pricing === "fixed") ?? record.plans[0]);
  if (!plan) problems.push(`${vendor.name} has no plan “${wanted}” on record.`);
  field(row, "plan").value = plan ? planKey(record, plan) : "";
  field(row, "signed").max = dateOf(record.as_of);
}

const planOf = (row) => records.get(row) && findPlan(records.get(row), field(row, "plan").value);

/** Move to a billing term that the plan has, if it lacks the chosen one. */
function fitTerm(row) {
  const plan = planOf(row);
  const terms = (plan?.today ?? plan?.periods.at(-1).cost)?.prices.filter((one) => one.yearly).map((one) => one.term) ?? [];
  if (terms.length && !terms.includes(field(row, "term").value)) field(row, "term").value = terms[0];
}

async function addRow(values = {}) {
  const row = document.getElementById("holding").content.firstElementChild.cloneNode(true);
  field(row, "vendor").append(...vendors.map(({ id, name }) => option(id, name)));
  for (const [name, value] of Object.entries(values)) field(row, name).value = value;
  if (values.vendor && !field(row, "vendor").value) problems.push(`There is no vendor “${values.vendor}” on record.`);
  for (const name of ["term", "price"]) {
    if (values[name] && !field(row, name).value) problems.push(`The link's ${name}, “${values[name]}”, could not be read and is left out.`);
  }
  field(row, "term").value ||= "monthly";
  rows.append(row);
  await offerPlans(row, values.plan);
  if (!values.term) fitTerm(row);
  return row;
}

/** Return what a row asks for, or what is wrong with it. */
function read(row) {
  const [record, plan] = [records.get(row), planOf(row)];
  if (!plan) return {};
  const [seats, signed, term, price] = ["seats", "signed", "term", "price"].map((name) => field(row, name));
  const perSeat = (periodAt(plan, signed.value || "9999")?.cost ?? plan.today).per_seat;
  const currency = currencyAt(plan, { signed: signed.value || "9999", term: term.value });
  row.querySelector(".price-label").textContent = `Your price, ${currency ?? ""} ${perSeat ? "a seat " : ""}a month`;
  const name = `${record.vendor.name} ${plan.name}`;
  if (!signed.value) return { problem: `${name}: give the date on which you signed.` };
  if (signed.validity.rangeOverflow) return { problem: `${name}: our record ends on ${day(record.as_of)}, before you signed.` };
  if (!seats.value || !seats.validity.valid) return { problem: `${name}: seats must be a whole number, 1 or more.` };
  if (!price.validity.valid) return { problem: `${name}: your price must be a number, 0 or more.` };
  const holding = { seats: seats.valueAsNumber, signed: signed.value, term: term.value, price: price.value ? price.valueAsNumber : null };
  return { line: { record, plan, holding } };
}

function render() {
  const results = [...rows.children].map(read);
  const notices = [...problems, ...results.flatMap(({ problem }) => problem ?? [])];
  output.replaceChildren(
    ...notices.map((text) => element("p", { className: "notice" }, text)),
    ...report(results.flatMap(({ line }) => line ?? [])),
  );
}

/** Run a step that may need the network, and then show the brief. */
async function perform(step) {
  problems = [];
  try {
    await step();
  } catch {
    problems.push("The data could not be loaded, so this brief is incomplete. Try again in a moment.");
  }
  render();
}

async function start() {
  vendors = (await loadJSON("api/v1/vendors.json")).vendors.filter((vendor) => vendor.plans);
  const asked = readFragment();
  rows.replaceChildren();
  await Promise.all((asked.length ? asked : [{}]).map(addRow));
  form.hidden = false;
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) =>
  perform(async () => {
    const row = target.closest(".holding");
    if (target.name === "vendor") await offerPlans(row);
    if (target.name === "vendor" || target.name === "plan") fitTerm(row);
    writeFragment();
  }),
);
form.addEventListener("click", async ({ target }) => {
  if (target.id === "print") print();
  if (target.id === "add") field(await addRow(), "vendor").focus();
  if (target.name === "remove") {
    target.closest(".holding").remove();
    document.getElementById("add").focus();
    perform(writeFragment);
  }
});
addEventListener("hashchange", () => location.hash !== "#main" && perform(start)); // #main is the skip link
perform(start);
