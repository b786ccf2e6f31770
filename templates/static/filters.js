// Filters the changes by what the address says. It reads the archive's own pages, so a change is rendered in one place.
import { ROOT, counted, day, failure, load, loadJSON, recall, remember } from "./dom.js";
import { bestMatches } from "./match.js";

const BATCH = 100;
const SEVERITIES = ["minor", "major", "critical"];
const FACETS = ["vendor", "kind", "type", "status"]; // archive/pages.json lists these for each page

const panel = document.getElementById("filters");
const form = panel.querySelector("form");
const [status, matches, more, unfiltered] = ["match-count", "matches", "more-matches", "unfiltered"].map((id) =>
  document.getElementById(id),
);
let search = null; // the one under way; an older one stops when it finds that it has been replaced

const graveEnough = (severity, least) => SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least);
const overlaps = (from, to, wanted) => to >= wanted.from && (!wanted.to || from <= wanted.to);

function mayHold(page, wanted) {
  return (
    overlaps(page.from, page.to, wanted) &&
    page.severity.some((severity) => graveEnough(severity, wanted.severity)) &&
    FACETS.every((name) => !wanted[name] || page[name].includes(wanted[name]))
  );
}

function fits({ dataset }, wanted) {
  return (
    graveEnough(dataset.severity, wanted.severity) &&
    [...FACETS, "category"].every((name) => !wanted[name] || dataset[name] === wanted[name])
  );
}

/** Return the days of one archive page, cut down to the changes that are wanted. */
async function matchingDays(path, wanted) {
  const page = new DOMParser().parseFromString(await load(path), "text/html");
  const days = [...page.querySelectorAll(".day")].filter(({ dataset }) => overlaps(dataset.date, dataset.date, wanted));
  for (const one of days) {
    for (const change of one.querySelectorAll(".change")) if (!fits(change, wanted)) change.remove();
    // A group's sentence counts all of its changes, so those that match are listed by themselves.
    for (const group of one.querySelectorAll(".group")) group.replaceWith(...group.querySelectorAll(".change"));
    for (const story of one.querySelectorAll(".story")) if (!story.querySelector(".change")) story.remove();
    for (const link of one.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), new URL(path, ROOT));
  }
  return days.filter((one) => one.querySelector(".change"));
}

/** Find the vendor that was typed and the pages to read. A filter that names nothing on record matches nothing. */
async function begin(own) {
  const unknown = [...form.querySelectorAll("option.unknown:checked")].map((option) => [option.parentElement.name, option.value]);
  if (own.wanted.vendor) {
    const { vendors } = await loadJSON("api/v1/vendors.json");
    const [best, next] = bestMatches(own.wanted.vendor, vendors, ({ id, name }) => [id, name]);
    own.vendor = vendors.find(({ id }) => id === own.wanted.vendor) ?? (best?.sure !== next?.sure ? best.item : null);
    if (own.vendor) own.wanted.vendor = own.vendor.id;
    else unknown.push(["vendor", own.wanted.vendor]);
  }
  own.faults.push(...unknown.map(([name, value]) => `There is no ${name} “${value}” on record.`));
  own.pages = unknown.length ? [] : (await loadJSON("archive/pages.json")).filter((page) => mayHold(page, own.wanted));
}

async function showMore(own) {
  const shown = () => matches.querySelectorAll(".change").length;
  const goal = shown() + BATCH;
  more.hidden = true;
  try {
    if (!own.pages) await begin(own);
    while (own === search && own.pages.length && shown() < goal) {
      const days = await matchingDays(own.pages.shift().path, own.wanted);
      if (own === search) matches.append(...days);
    }
  } catch {
    if (own === search) status.replaceChildren(...failure("The archive", () => update()));
    return;
  }
  if (own !== search) return;
  const found = own.pages.length ? `The latest ${counted(shown(), "matching change")}` : counted(shown(), "matching change");
  const { from, to } = own.wanted;
  const scope = [own.vendor && ` of ${own.vendor.name}`, from && ` from ${day(from)}`, to && ` to ${day(to)}`];
  status.textContent = [`${found}${scope.filter(Boolean).join("")}.`, ...own.faults].join(" ");
  more.hidden = !own.pages.length;
}

function update(faults = []) {
  const wanted = Object.fromEntries(new FormData(form));
  const active = Object.entries(wanted).some(([name, value]) => value !== (form.elements[name].defaultValue ?? ""));
  search = active ? { wanted, faults } : null;
  unfiltered.hidden = active;
  more.hidden = true;
  status.textContent = active ? "Looking…" : faults.join(" ");
  matches.replaceChildren();
  if (active) showMore(search);
}

/** Show what the address says and the form could not take, so that no filter is at work unseen, or dropped unsaid. */
function misfits() {
  const faults = [];
  for (const [name, value] of new URLSearchParams(location.search)) {
    const field = form.querySelector(`[name="${CSS.escape(name.toLowerCase())}"]`);
    if (field?.selectedIndex < 0) field.add(Object.assign(new Option(`“${value}” (unknown)`, value), { className: "unknown", selected: true }));
    else if (field?.type === "date" && value && !field.value) faults.push(`“${value}” is not a date such as 2027-01-31, and was left out.`);
  }
  return faults;
}

panel.hidden = false;
more.addEventListener("click", () => showMore(search));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", () => {
  remember(form);
  update();
});
form.querySelector("button").addEventListener("click", () => {
  form.reset();
  history.replaceState(null, "", location.pathname);
  update();
});
if (recall(form)) {
  panel.open = true;
  update(misfits());
}
