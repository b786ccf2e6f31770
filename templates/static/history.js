// Opens the plans and rates as they stood on the chosen date, and says so where we did not see that day.
import { day, recall, remember } from "./dom.js";

const form = document.getElementById("on");
const firstDay = (node) => node.dataset.first.slice(0, 10);
const lastDay = (node) => node.dataset.last.slice(0, 10);

/** Keep the rates of the last reading on or before a date. Every reading that differs begins or ends some row. */
function showRates(section, date) {
  const rows = [...section.querySelectorAll(".rates tbody tr")];
  const times = rows.flatMap(({ dataset }) => [dataset.first, dataset.last]).filter((time) => time.slice(0, 10) <= date);
  const latest = times.reduce((one, other) => (one > other ? one : other), "");
  for (const row of rows) row.classList.toggle("elsewhen", Boolean(date) && !(row.dataset.first <= latest && latest <= row.dataset.last));
  section.querySelector(".rates")?.dispatchEvent(new Event("rearranged"));
}

function show(section, date) {
  const eras = [...section.querySelectorAll(".era")]; // newest first
  const era = eras.find((one) => firstDay(one) <= date);
  const gap = [...section.querySelectorAll(".blind")].find((one) => firstDay(one) < date && date < lastDay(one));
  for (const one of eras) {
    one.hidden = Boolean(date) && one !== era;
    one.open = one === (date ? era : eras[0]);
  }
  // Where there are only rates, the whole record stands in for an era.
  const period = eras.length ? era : firstDay(section) <= date && section;
  const seen = !period ? date : gap ? firstDay(gap) : [lastDay(period), date].sort()[0];
  showRates(section, date && seen);
  let doubt = "";
  if (date && !period) doubt = `Our record of this page begins on ${day(firstDay(section))}.`;
  else if (seen < date) doubt = `We did not see the page on ${day(date)}. This is what it showed when last seen before that, on ${day(seen)}.`;
  Object.assign(section.querySelector(":scope > [role=status]"), { textContent: doubt, hidden: !doubt });
}

function update() {
  for (const section of document.querySelectorAll(".eras")) show(section, form.elements.on.value);
}

for (const link of document.querySelectorAll("a[data-card]")) {
  link.replaceWith(document.querySelector(`${link.hash} .plans`).children[link.dataset.card].cloneNode(true));
}
form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", () => {
  remember(form);
  update();
});
if (recall(form)) update();
