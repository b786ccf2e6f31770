// A contract → a line of the brief: what it names, what it costs, when it renews, and what the reader must settle.
// A doubt is {text, choices, kind}. A choice is {label, edit, way}, where `edit` has the contract's new texts.
import { plain } from "../cost.js";
import { day } from "../dom.js";
import { addMonths, nextRenewal } from "./dates.js";
import { PRICED_PER, currenciesOf, estimate, periodAt, scaleOf } from "./estimate.js";
import { findItem, isRate, itemLabel, itemsOf, spell } from "./names.js";
import { distinct, fold, isPerWord, perIn, readCurrency, readDate, readNotice, readPrice, readQuantity, readTerm } from "./values.js";

const UNCLEAR = "unclear"; // as a contract's `per`
const CHOICES = 8;
const USUAL = [0.25, 1.5]; // times the list price; outside this, a price more likely buys something else

// Each field's name for the reader, and what it takes.
const WANTED = {
  seats: ["seats", "Seats must be a whole number, 1 or more."],
  quantity: ["quantity", "Give a number, in the rate's own unit."],
  price: ["price", "Give an amount, such as 16.50."],
  currency: ["currency", "Give a code, such as EUR."],
  term: ["term", "Give monthly, quarterly, annual or a number of months."],
  signed: ["signing date", "Give a date, such as 2026-03-01."],
  renews: ["renewal date", "Give a date, such as 2027-03-01."],
  notice: ["notice", "Give days, months or a date."],
};

/** Return the one reading of a field. Where it has none or several, note the doubt. */
function settled(line, field, readings, what = field) {
  const [text, found, [name, advice]] = [line.contract[field].trim(), distinct(readings), WANTED[what]];
  if (!text || found.length === 1) return found[0];
  const choices = found.map((one) => ({ label: one.label, way: one.way, edit: { [field]: one.text } }));
  line.doubts.push({ field, choices, text: found.length ? `Which ${name} is “${text}”?` : `The ${name} “${text}” could not be read. ${advice}` });
  return undefined;
}

function nameVendor(line, { item, near, mistyped }) {
  const { vendor, unlisted } = line.contract;
  if (mistyped) line.notes.push(`We read “${vendor}” as ${item.name}.`);
  if (item) return;
  const choices = [...near.map(({ id, name }) => ({ label: name, edit: { vendor: id } })), { label: "Another vendor", edit: { unlisted: "vendor" } }];
  if (!vendor.trim()) line.doubts.push({ field: "vendor", text: "Name the vendor.", choices: [] });
  else if (near.length && unlisted !== "vendor") line.doubts.push({ field: "vendor", text: `Which vendor is “${vendor}”?`, choices });
  else line.missing = true;
  if (line.missing) line.warnings.push(`There is no vendor “${vendor}” on record, so we know nothing of its prices.`);
}

function nameItem(line, signed) {
  const { record, contract } = line;
  const { item, near, mistyped } = findItem(record, contract.plan.trim(), signed);
  if (mistyped) line.notes.push(`We read “${contract.plan}” as ${item.name}.`);
  if (item) return item;
  const offered = near.length ? near : itemsOf(record).filter((one) => !one.removed).slice(0, CHOICES);
  const choices = offered.map((one) => ({ label: itemLabel(one), edit: { plan: spell(record, one) } }));
  const lacking = contract.plan ? `${record.vendor.name} has no plan “${contract.plan}” on record.` : "No plan is named.";
  if (contract.unlisted === "plan" || !choices.length) line.warnings.push(lacking);
  else line.doubts.push({ field: "plan", text: `${near.length ? `Which plan is “${contract.plan}”?` : `${lacking} Is it one of these?`}`, choices: [...choices, { label: "None of these", edit: { unlisted: "plan" } }] });
  return undefined;
}

function readSeats(text, known) {
  const readings = readQuantity(text).filter(({ value, noun }) => value > 0 && (!known || noun.split(/[ /]+/).every((word) => !word || isPerWord(word))));
  const whole = readings.filter(({ value }) => Number.isInteger(value));
  // Nobody writes one seat as "1,000".
  return known ? whole.sort((one, other) => other.value - one.value).slice(0, 1) : readings;
}

/** Count a rate's quantity in its own unit. Where that is "1M tokens", a bare 500 may be tokens or millions of them. */
function readUsage(text, unit) {
  const { size, noun } = scaleOf(unit);
  const fits = (word) => isPerWord(word) || fold(noun).includes(word.replace(/s$/, ""));
  return readQuantity(text)
    .filter((one) => one.noun.split(/[ /]+/).every(fits))
    .flatMap((one) => {
      if (one.counted || size === 1) return { ...one, value: one.value / size };
      return [one.value * size, one.value].map((things) => ({ value: things / size, text: `${things} ${noun}`, label: `${plain(things)} ${noun}` }));
    });
}

/** A sign that several currencies share is the one in which the plan is listed. Otherwise `$` is as on this site. */
function currencyOf(line, price) {
  const { contract, item } = line;
  const [given, signed] = [contract.currency, price?.sign ?? ""].map(readCurrency);
  if (given.length && signed.length && !given.some(({ value }) => signed.some((one) => one.value === value))) {
    line.doubts.push({ field: "currency", text: `The price “${contract.price}” is not in ${contract.currency}.`, choices: [] });
  }
  const readings = contract.currency.trim() ? given : signed;
  const listed = readings.find(({ value }) => item && currenciesOf(item).includes(value)) ?? readings.find(({ value }) => value === "USD");
  return (listed ?? settled(line, "currency", readings))?.value;
}

function priceDoubts(line, per) {
  const { spill, price } = line.contract;
  if (price && per !== "" && !perIn(per)) {
    const choices = Object.entries(PRICED_PER).map(([way, label]) => ({ label, way, edit: { per: way } }));
    line.doubts.push({ field: "per", text: `What does the price “${price}” buy?`, choices });
  }
  if (spill) {
    const text = `This row had more cells than the header (“${spill}”), so its columns may have slipped.`;
    line.doubts.push({ field: "spill", text, choices: [{ label: "It is right now", edit: { spill: "" } }] });
  }
}

function readDates(line, today) {
  const { contract } = line;
  const readers = { signed: readDate, renews: readDate, term: readTerm, notice: readNotice };
  const [signed, renews, months, notice] = Object.entries(readers).map(([field, read]) => settled(line, field, read(contract[field]))?.value);
  if (signed && renews && renews <= signed) line.doubts.push({ field: "renews", text: "It renews before it was signed.", choices: [] });
  if (!line.doubts.length) line.renewal = nextRenewal({ signed, renews, months, notice }, today);
  if (!line.doubts.length && !line.renewal) line.notes.push(`Give its term${renews ? "" : " or renewal date"} to have it in the calendar.`);
  if (renews < line.renewal?.date) line.notes.push(`Its renewal date, ${day(renews)}, has passed, so we take it to have renewed on the same terms.`);
  if (contract.signed || !line.renewal || !months) return { signed, months };
  const start = addMonths(line.renewal.date, -months);
  line.notes.push(`No signing date is given, so we start from ${day(start)}, one term before its renewal.`);
  return { signed: start, months };
}

/** `found` is the search for its vendor, and `record` that vendor's file, if it has loaded. */
export function readLine(contract, found, record, today) {
  const line = { contract, vendor: found.item, record, doubts: [], warnings: [], notes: [] };
  const { signed, months } = readDates(line, today);
  nameVendor(line, found);
  const item = (line.item = record && nameItem(line, signed));
  const unit = item && isRate(item) ? (periodAt(item, signed)?.cost ?? item.today).unit : null;
  const seats = unit === null ? settled(line, "seats", readSeats(contract.seats, item)) : settled(line, "seats", readUsage(contract.seats, unit), "quantity");
  if (unit !== null && !contract.seats.trim()) line.doubts.push({ field: "seats", text: "Give the quantity that you use in a month.", choices: [] });
  const price = settled(line, "price", readPrice(contract.price));
  const [currency, per] = [currencyOf(line, price), price?.per || contract.per];
  priceDoubts(line, per);
  line.holding = { seats: seats?.value, noun: seats?.noun, price: price?.value, per: perIn(per), currency, months, signed };
  const blocked = line.doubts.some(({ field }) => !["renews", "notice"].includes(field)) || (line.vendor && !record);
  if (!blocked) line.bill = estimate(item, line.holding, record?.as_of);
  return line;
}

/**
 * Return a sheet's contracts, with UNCLEAR where it does not say what a price buys, or the list price belies it.
 * A row that has no list price follows the rest, if they all bear their heading out.
 */
export function withPricesChecked(lines) {
  const verdicts = lines.map(({ bill, holding }) => {
    const list = bill?.then ?? bill?.now;
    if (!holding.price || !list?.amount) return null;
    return USUAL[0] <= bill.paid.amount / list.amount && bill.paid.amount / list.amount <= USUAL[1];
  });
  const proven = !verdicts.includes(false) && lines.some(({ bill, holding }, index) => verdicts[index] && bill.perSeat && holding.seats > 2);
  return lines.map(({ contract, bill }, index) => {
    const clear = verdicts[index] ?? (proven || contract.per.includes("-") || !contract.price || contract.price === "0");
    const bySeat = contract.price && bill?.unpriced && !/seat|total/.test(contract.per); // the plan cannot say how it is priced
    return { ...contract, per: !clear ? UNCLEAR : bySeat ? `seat-${contract.per || "month"}` : contract.per };
  });
}
