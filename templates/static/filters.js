// Filters the changes by what the address says. It reads the archive's own pages, so a change is rendered in one place.
import { ROOT, counted, load, loadJSON, recall, remember } from "./dom.js";

const BATCH = 100;
const SEVERITIES = ["minor", "major", "critical"];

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
    ["vendor", "type"].every((name) => !wanted[name] || page[name].includes(wanted[name]))
  );
}

function fits({ dataset }, wanted) {
  return (
    graveEnough(dataset.severity, wanted.severity) &&
    ["vendor", "type", "category"].every((name) => !wanted[name] || dataset[name] === wanted[name])
  );
}

/** Return the days of one archive page, cut down to the changes that are wanted. */
async function matchingDays(path, wanted) {
  const page = new DOMParser().parseFromString(await load(path), "text/html");
  const days = [...page.querySelectorAll(".day")].filter(({ dataset }) => overlaps(dataset.date, dataset.date, wanted));
  for (const day of days) {
    for (const change of day.querySelectorAll(".change")) if (!fits(change, wanted)) change.remove();
    // A group's sentence counts all of its changes, so those that match are listed by themselves.
    for (const group of day.querySelectorAll(".group")) group.replaceWith(...group.querySelectorAll(".change"));
    for (const story of day.querySelectorAll(".story")) if (!story.querySelector(".change")) story.remove();
    for (const link of day.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), new URL(path, ROOT));
  }
  return days.filter((day) => day.querySelector(".change"));
}

async function showMore(own) {
  const shown = () => matches.querySelectorAll(".change").length;
  const goal = shown() + BATCH;
  more.hidden = true;
  try {
    own.pages ??= (await loadJSON("archive/pages.json")).filter((page) => mayHold(page, own.wanted));
    while (own === search && own.pages.length && shown() < goal) {
      const days = await matchingDays(own.pages.shift().path, own.wanted);
      if (own === search) matches.append(...days);
    }
  } catch {
    if (own === search) status.textContent = "The archive could not be loaded. Try again in a moment.";
    return;
  }
  if (own !== search) return;
  const found = own.pages.length ? `The latest ${counted(shown(), "matching change")}` : counted(shown(), "matching change");
  status.textContent = own.wanted.vendor ? `${found}, of one vendor` : found;
  more.hidden = !own.pages.length;
}

function update(active) {
  search = active ? { wanted: Object.fromEntries(new FormData(form)) } : null;
  unfiltered.hidden = active;
  more.hidden = true;
  status.textContent = active ? "Looking…" : "";
  matches.replaceChildren();
  if (active) showMore(search);
}

panel.hidden = false;
more.addEventListener("click", () => showMore(search));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("change", () => {
  remember(form);
  update(Boolean(location.search));
});
form.addEventListener("reset", () => {
  form.elements.vendor.value = ""; // a reset leaves hidden fields alone
  history.replaceState(null, "", location.pathname);
  update(false);
});
if (recall(form)) {
  panel.open = true;
  update(true);
}
