// A spreadsheet as people save it → contracts. A column settles what its own cells can; the rest is left to be asked.
import { counted } from "../dom.js";
import { MOST_LINES, contract } from "./contracts.js";
import { parse } from "./csv.js";
import { distinct, fold, isPerWord, perIn, readCurrency, readDate, readNotice, readPrice, readQuantity, readTerm, signIn } from "./values.js";

export const MOST_BYTES = 1e6;
const SEPARATORS = ["\t", ";", ",", "|"];
const TITLE_ROWS = 30;
const MOST_COLUMNS = 200;

// A heading names a field if it has one of the field's words, and otherwise only words that add nothing.
const HEADINGS = {
  url: /^(url|website|link|page|webseite)$/,
  notice: /^(notice|cancellation|cancel|deadline|kundigungsfrist|preavis|preaviso)$/,
  renews: /^(renew(s|al)?|expir(y|es|ation)|ends?|until|verlangerung\w*|(vertrags)?ende|ablauf\w*|renouvellement|echeance|fin|renovacion)$/,
  signed: /^(sign(ed|ing|ature)|start(ed|s)?|since|effective|purchased?|(vertrags)?beginn|unterzeichnet|unterschrieben|abschluss\w*|debut|inicio|firma)$/,
  currency: /^(currency|ccy|curr?|wahrung|devise|moneda)$/,
  term: /^(term|billing|billed|cycle|frequency|length|duration|interval|laufzeit|abrechnung\w*|duree|facturation|plazo)$/,
  price: /^(price|costs?|fees?|amount|spend|value|total|acv|\w*preis|kosten|betrag|prix|montant|cout|precio|importe)$/,
  seats: /^(seats?|users?|licen[sc]es?|quantity|qty|units|usage|volume|menge|anzahl|lizenzen|platze|(be)?nutzer|quantite|postes|utilisateurs|cantidad|usuarios)$/,
  plan: /^(plan|tier|edition|package|tarif|paket|forfait|formule|offre)$/,
  vendor: /^(vendor|supplier|provider|company|anbieter|lieferant|hersteller|fournisseur|editeur|proveedor)$/,
  product: /^(product|software|tool|service|app|application|subscription|produkt|produit|producto)$/,
  per: /^(per|basis)$/,
  unlisted: /^unlisted$/,
  spill: /^spill$/,
};
const IDLE = /^(name|date|datum|fecha|contract(ed)?|next|current|our|your|paid|pricing|period|days?|weeks?|number|no|count|code|of|or|on|by|the|am|de|du|d|nom|nombre)$/;
const NOTHING = /^([-–—?]+|n\/?a|#n\/a|tbd|tbc|unknown|null)$/i;
const SUM = /^(grand |sub)?(totals?|sum|summe|gesamt\w*)\b.{0,12}$/i;

export class SheetError extends Error {}

function fieldOf(heading) {
  const spaced = heading.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/\(.*?\)|\[.*?\]/g, " ");
  const words = fold(spaced).match(/\p{L}+/gu) ?? [];
  const adds = (word, own) => !own.test(word) && !IDLE.test(word) && !isPerWord(word) && !signIn(word);
  return Object.keys(HEADINGS).find((name) => words.some((word) => HEADINGS[name].test(word)) && !words.some((word) => adds(word, HEADINGS[name])));
}

/** Return the positions of each field's columns. "Product" stands for whichever of vendor and plan has none. */
function columnsOf(headings) {
  const columns = {};
  headings.forEach((heading, position) => (columns[fieldOf(heading) ?? "other"] ??= []).push(position));
  const { other, product, ...known } = columns;
  if (product) known[known.vendor ? "plan" : "vendor"] ??= product;
  const isTotal = (position) => perIn(headings[position]).startsWith("total");
  known.price?.sort((one, another) => isTotal(one) - isTotal(another));
  return Object.fromEntries(Object.entries(known).map(([name, found]) => [name, name === "seats" ? found : found.slice(0, 1)]));
}

/** Return the rows from the header on, split by the separator that gives it the most columns that we know. */
function findTable(text) {
  const tables = SEPARATORS.flatMap((separator) => {
    const rows = parse(text, separator).filter((row) => /[\p{L}\d]/u.test(row.join()));
    return rows.slice(0, TITLE_ROWS).map((headings, position) => ({ headings, columns: columnsOf(headings.slice(0, MOST_COLUMNS)), rows: rows.slice(position + 1) }));
  });
  const size = ({ columns }) => Object.keys(columns).length;
  const [table] = tables.filter(({ columns }) => columns.vendor).sort((one, other) => size(other) - size(one));
  if (!table) throw new SheetError("No row names the columns. Add one above the contracts, with “Vendor”, “Plan”, “Seats” and so on.");
  return table;
}

function contractOf(row, { headings, columns }) {
  const cell = (positions) => positions.map((position) => row[position]).find((text) => text && !NOTHING.test(text));
  const values = contract(Object.fromEntries(Object.entries(columns).map(([name, positions]) => [name, cell(positions)])));
  for (const name of ["term", "notice"]) {
    const [unit] = fold(headings[columns[name]] ?? "").match(/(day|week|month|year)s|tage|monate|jahre/) ?? [];
    values[name] = values[name].replace(/^(\d+)[.,]0+$/, "$1");
    if (unit && /^\d+$/.test(values[name])) values[name] += ` ${unit}`;
  }
  return { ...values, spill: values.spill || row.slice(headings.length).filter(Boolean).join(", ") };
}

/** Spell out each cell that has one reading, or one by the only convention that fits all the cells. */
function settle(contracts, readers, hints = []) {
  const cells = contracts.flatMap((one) => Object.entries(readers).map(([name, read]) => ({ one, name, readings: read(one[name]) })));
  const telling = [...hints, ...cells.filter(({ one }) => !one.spill).map((cell) => cell.readings)].filter((readings) => readings[0]?.way);
  const fits = ({ way }) => telling.every((readings) => readings.some((one) => one.way === way));
  for (const { one, name, readings } of cells) {
    const left = distinct(readings.some(fits) ? readings.filter(fits) : readings);
    if (left.length === 1) one[name] = left[0].text;
  }
}

/** Move the currency and the period that a price's cell or heading states into their own fields. */
function splitPrice(one, heading) {
  const [reading, ...others] = distinct(readPrice(one.price));
  const sign = reading?.sign || signIn(heading);
  one.currency ||= sign.toUpperCase();
  const agree = !reading?.sign || readCurrency(sign).some(({ value }) => readCurrency(one.currency).some((other) => other.value === value));
  if (reading && !others.length && agree) [one.price] = reading.text.split(" ");
  one.per ||= one.price && (reading?.per || perIn(heading));
}

/** Return {contracts, remarks, stated}. `stated` says that the sheet has a column for what each price buys. */
export function readSheet(text) {
  if (text.length > MOST_BYTES) throw new SheetError("This is over 1 MB, which is more than a list of contracts needs.");
  if (/[\0-\x08]/.test(text)) throw new SheetError("This is not CSV. Save the sheet as “CSV UTF-8”, or copy its cells and paste them.");
  const table = findTable(text);
  const { headings, columns } = table;
  const all = table.rows.filter((row) => row.join() !== headings.join()).map((row) => contractOf(row, table));
  const isAside = (one) => (!one.plan && !one.signed && !one.renews && (!one.vendor || SUM.test(one.vendor))) || one.vendor.startsWith("# ");
  const contracts = all.filter((one) => !isAside(one));
  if (!contracts.length) throw new SheetError("There is no contract below the row that names the columns.");
  if (contracts.length > MOST_LINES) throw new SheetError(`This has ${counted(contracts.length, "row")}, and the brief takes ${MOST_LINES}.`);
  const patterns = headings.flatMap((heading) => fold(heading).match(/(dd|mm)\W(dd|mm)\Wy+/)?.[0] ?? []);
  const examples = patterns.map((pattern) => readDate(pattern.replace("dd", "31").replace("mm", "12").replace(/y+/, "2026")));
  settle(contracts, { signed: readDate, renews: readDate, notice: readNotice }, examples);
  settle(contracts, { price: readPrice, seats: readQuantity });
  for (const one of contracts) splitPrice(one, headings[columns.price] ?? "");
  settle(contracts, { term: readTerm, currency: readCurrency });
  const unused = headings.slice(0, MOST_COLUMNS).filter((heading, position) => heading && !Object.values(columns).flat().includes(position));
  const remarks = [
    unused.length > 0 && `Columns not used: ${unused.join(", ")}.`,
    all.length > contracts.length && `Left out as totals or notes: ${counted(all.length - contracts.length, "row")}.`,
    text.includes("\ufffd") && "Some letters were lost, since the file is not UTF-8. Save it as “CSV UTF-8”, or paste its cells.",
  ];
  return { contracts, remarks: remarks.filter(Boolean), stated: Boolean(columns.per) };
}
