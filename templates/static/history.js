// Opens the plans as they stood on the chosen date, and says so where we did not see that day.
import { day, recall, remember } from "./dom.js";

const form = document.getElementById("on");
const firstDay = (node) => node.dataset.first.slice(0, 10);
const lastDay = (node) => node.dataset.last.slice(0, 10);

function show(section, date) {
  const eras = [...section.querySelectorAll(".era")]; // newest first
  const era = eras.find((one) => firstDay(one) <= date);
  const gap = [...section.querySelectorAll(".blind")].find((one) => firstDay(one) < date && date < lastDay(one));
  for (const one of eras) {
    one.hidden = Boolean(date) && one !== era;
    one.open = one === (date ? era : eras[0]);
  }
  let doubt = "";
  if (date && !era) doubt = `Our record of this page begins on ${day(firstDay(eras.at(-1)))}.`;
  else if (date && (gap || lastDay(era) < date)) {
    const last = day(gap ? firstDay(gap) : lastDay(era));
    doubt = `We did not see the page on ${day(date)}. This is what it showed when last seen before that, on ${last}.`;
  }
  Object.assign(section.querySelector("[role=status]"), { textContent: doubt, hidden: !doubt });
}

function update() {
  for (const section of document.querySelectorAll(".eras")) show(section, form.elements.on.value);
}

form.hidden = false;
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", () => {
  remember(form);
  update();
});
if (recall(form)) update();
