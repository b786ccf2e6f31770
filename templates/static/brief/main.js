// The renewal brief's page: the list's ways in and out, and its place in the address.
import { groupBy } from "../cost.js";
import { ROOT, counted, element, failure, loadJSON } from "../dom.js";
import { fitToPage, vendorCase } from "./case.js";
import { MOST_LINES, contract, readFragment, writeFragment } from "./contracts.js";
import { localToday } from "./dates.js";
import { calendar, feeds, importList, missingVendors, sheet } from "./files.js";
import { withPricesChecked } from "./line.js";
import { List } from "./list.js";
import { button, summary } from "./report.js";
import { MOST_BYTES, SheetError, readSheet } from "./sheet.js";

const STORED = `brief ${ROOT.pathname}`; // sites may share a host
const EVERY_VENDOR = "*";
const FILES = {
  "renewals.ics": ["text/calendar", (lines) => calendar(lines, new Date())],
  "contracts.csv": ["text/csv", sheet],
  "vendors.opml": ["text/x-opml", feeds],
  "missing-vendors.csv": ["text/csv", importList],
};

const part = (id) => document.getElementById(id);
const say = (...content) => part("status").replaceChildren(...content.filter(Boolean));
let list;
let asOf;
let place; // in the list, while a case is shown

// The address, and the copy that a reader may keep in this browser

/** A browser may refuse all storage. */
function stored(act = (storage) => storage.getItem(STORED)) {
  try {
    return act(localStorage);
  } catch {
    return undefined;
  }
}

const openCase = () => new URLSearchParams(location.hash.slice(1)).get("case");

function address(vendor) {
  const fragment = [vendor && new URLSearchParams({ case: vendor }), writeFragment(list.contracts)].filter(Boolean).join("&");
  return fragment ? `#${fragment}` : location.pathname;
}

function save() {
  history.replaceState(null, "", address(part("cases").hidden ? null : part("cases").dataset.vendor));
  if (part("keep").checked) stored((storage) => storage.setItem(STORED, writeFragment(list.contracts)));
}

/** Show what the address holds. An anchor, such as the skip link's, holds no list, and must not take this one's place. */
async function follow() {
  const asked = readFragment(location.hash.slice(1));
  if (!asked.length && list.contracts.length && location.hash) return save();
  const contracts = asked.length ? asked : readFragment(stored() ?? "");
  if (contracts.length > MOST_LINES) return say(`This link has ${counted(contracts.length, "line")}, and the brief takes ${MOST_LINES}.`);
  if (writeFragment(contracts) !== writeFragment(list.contracts)) {
    part("keep").checked = stored() === writeFragment(contracts);
    part("other").hidden = part("keep").checked || !stored();
    const begun = contracts.length === 1 && !contracts[0].plan; // as from a vendor's page
    await list.replace(begun ? [] : contracts);
    if (begun) await list.add(contracts[0], { open: true });
    if (!asked.length) save();
  }
  return showCases(openCase());
}

// Views

function showLines() {
  const { lines } = list;
  part("results").hidden = !lines.length;
  part("totals").replaceChildren(...(lines.length ? summary(lines, asOf, localToday()) : []));
  const missing = missingVendors(lines);
  part("missing").hidden = !missing.length;
  part("missing").querySelector("pre").textContent = importList(lines).slice(1);
  part("results").querySelector("[data-save$=ics]").disabled = !lines.some((line) => line.renewal);
}

async function showCases(id) {
  const lines = list.lines.filter(({ record }) => record && [EVERY_VENDOR, record.vendor.id].includes(id));
  const cases = await Promise.all([...groupBy(lines, ({ vendor }) => vendor.id).values()].map((own) => vendorCase(own, localToday())));
  const wasShown = !part("cases").hidden;
  if (!wasShown) place = { top: scrollY, focus: document.activeElement };
  part("cases").lastElementChild.replaceChildren(...cases);
  part("cases").dataset.vendor = id;
  part("cases").hidden = !cases.length;
  part("brief").hidden = cases.length > 0;
  cases.forEach(fitToPage);
  if (cases.length) part("back").focus();
  else if (wasShown) {
    place.focus.focus();
    scrollTo(0, place.top);
  }
}

// In and out

/** Put contracts in place of the list, with a way back. */
async function replaceList(contracts, message) {
  const earlier = list.contracts;
  const put = async (some, text) => {
    await list.replace(some);
    save();
    say(text);
  };
  await put(contracts, message);
  if (!earlier.length) return;
  const both = contracts.length > 0 && earlier.length + contracts.length <= MOST_LINES && button("Keep both", () => put([...earlier, ...contracts], "Both are in the list."));
  say(`${message} The ${counted(earlier.length, "line")} that you had ${earlier.length > 1 ? "are" : "is"} gone. `, button("Undo", () => put(earlier, "The earlier list is back.")), both);
}

async function takeSheet(text) {
  try {
    const { contracts, remarks, stated } = readSheet(text);
    const checked = stated ? contracts : withPricesChecked(await Promise.all(contracts.map((one) => list.read(one))));
    await replaceList(checked, [`Read ${counted(contracts.length, "contract")}.`, ...remarks].join(" "));
  } catch (error) {
    if (!(error instanceof SheetError)) throw error;
    say(error.message);
  }
}

/** Unlike `file.text()`, a FileReader follows a byte-order mark, as Excel's "Unicode text" has. */
function takeFile(file) {
  if (!file) return;
  const reader = Object.assign(new FileReader(), { onload: () => takeSheet(reader.result), onerror: () => say(`${file.name} could not be read.`) });
  reader.readAsText(file.slice(0, 4 * MOST_BYTES + 4)); // enough to tell that it is too long
}

function download(name) {
  const [type, write] = FILES[name];
  const href = URL.createObjectURL(new Blob([write(list.lines)], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function listen() {
  part("file").addEventListener("change", ({ target }) => {
    takeFile(target.files[0]);
    target.value = "";
  });
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    takeFile(event.dataTransfer.files[0]);
  });
  part("paste").addEventListener("input", ({ target, inputType }) => {
    if (!/^insertFrom/.test(inputType ?? "") && !/\n./.test(target.value)) return;
    takeSheet(target.value);
    target.value = "";
  });
  part("keep").addEventListener("change", ({ target }) => {
    stored((storage) => storage.removeItem(STORED));
    save();
    part("other").hidden = true;
    if (target.checked && typeof stored() !== "string") say("This browser does not let us keep anything. Copy the link instead.");
  });
  for (const one of document.querySelectorAll("[data-save]")) one.addEventListener("click", () => download(one.dataset.save));
  for (const one of document.querySelectorAll("[data-print]")) one.addEventListener("click", () => print());
  part("add").addEventListener("click", () => list.add(contract(), { open: true }));
  part("clear").addEventListener("click", () => replaceList([], "The list is empty."));
  part("all-cases").addEventListener("click", () => (location.hash = address(EVERY_VENDOR)));
  part("back").addEventListener("click", () => (location.hash = address()));
  addEventListener("hashchange", follow);
}

async function start() {
  const loaded = await loadJSON("api/v1/vendors.json").catch(() => null);
  if (!loaded) return say(...failure("The list of vendors", start));
  asOf = loaded.as_of;
  part("vendors").append(...loaded.vendors.filter((one) => one.plans || one.rates).map(({ name }) => element("option", { value: name })));
  const edit = () => {
    save();
    say(); // what it offered was for the list as it stood
  };
  list = new List(part("lines"), loaded.vendors, { edit, lines: showLines, say, case: (id) => (location.hash = address(id)) });
  listen();
  say();
  part("holdings").hidden = false;
  return follow();
}

start();
