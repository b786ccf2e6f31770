// One cell's text → what it may mean. A reader returns its readings: none if the text is bad, several if it is ambiguous.
// A reading is {value, text, label, way}: `text` spells it beyond doubt, and `way` names the convention behind it.
import { plain } from "../cost.js";
import { counted, day } from "../dom.js";

const YEARS = [2000, 2060];
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);

export const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
export const distinct = (readings) => [...new Map(readings.map((one) => [one.text, one])).values()];

// Numbers

const DIGITS = /[.,]?\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*(?:e[-+]?\d+)?/;
const WITH_POINT = /^(\d*|[1-9]\d{0,2}(,\d\d)*(,\d{3})+)(\.\d+)?(e[-+]?\d+)?$/;
const SCALES = { k: 1e3, thousand: 1e3, m: 1e6, million: 1e6, mio: 1e6, b: 1e9, bn: 1e9, billion: 1e9 };

/** "1.234" is a thousand in half the world, so a fraction of three digits gets a fourth. */
export const unmistakable = (digits) => digits.replace(/^[1-9]\d{0,2}\.\d{3}$/, "$&0");
const spelled = (value) => unmistakable(value.toLocaleString("en", { useGrouping: false, maximumFractionDigits: 12 }));

/** Read the one number in a text. Each reading also has `rest`, the words around it. */
function numbers(text) {
  const folded = fold(text);
  const digits = folded.match(DIGITS)?.[0];
  if (!digits || /[-−(]\D*\d/.test(folded.replace(digits, "0"))) return [];
  const [rest, bare] = [folded.replace(digits, " ").replace(/[.,]-+/, "").trim(), digits.replace(/[ '’]/g, "")];
  const ways = { "decimal point": bare, "decimal comma": bare.replace(/[.,]/g, (mark) => (mark === "." ? "," : ".")) };
  return Object.entries(ways)
    .filter(([, form]) => WITH_POINT.test(form))
    .map(([way, form]) => ({ way, rest, value: Number(form.replaceAll(",", "")) }))
    .filter(({ value }) => value < 1e15);
}

/** Read "25", "25 users" or "1.5M tokens". `counted` says that it has a noun or a scale, and so counts single things. */
export function readQuantity(text) {
  return numbers(text).flatMap(({ way, rest, value }) => {
    const [first] = rest.split(" ");
    const scaled = Object.hasOwn(SCALES, first);
    const [size, noun] = scaled ? [value * SCALES[first], rest.slice(first.length).trim()] : [value, rest];
    if (!/^[\p{L} /]*$/u.test(noun)) return [];
    const written = `${spelled(value)}${scaled ? first.toUpperCase() : ""} ${noun && text.trim().slice(-noun.length)}`.trim();
    return { way, value: size, noun, counted: Boolean(rest), text: written, label: `${plain(size)} ${noun}`.trim() };
  });
}

// Money

const CODES = new Set(Intl.supportedValuesOf("currency"));
const SIGNS = { "€": "EUR", euro: "EUR", euros: "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₪": "ILS", zł: "PLN", us$: "USD", ca$: "CAD", c$: "CAD", a$: "AUD", au$: "AUD", r$: "BRL" };
const SHARED_SIGNS = { $: ["USD", "CAD", "AUD", "NZD", "SGD", "MXN"], "¥": ["JPY", "CNY"], kr: ["SEK", "NOK", "DKK"] };
const SIGN = /[a-z]{0,2}\$|[€£₹₩₪¥]|\p{L}+/gu;

export function readCurrency(text) {
  const [word] = fold(text).match(SIGN) ?? [""];
  const codes = Object.hasOwn(SHARED_SIGNS, word) ? SHARED_SIGNS[word] : [Object.hasOwn(SIGNS, word) ? SIGNS[word] : word.toUpperCase()];
  return codes.filter((code) => CODES.has(code)).map((code) => ({ value: code, text: code, label: code }));
}

/** Return the sign or code of a currency that stands among other words. */
export const signIn = (text) => fold(text).match(SIGN)?.find((word) => readCurrency(word).length) ?? "";

const PERIODS = {
  month: /^(month(ly|s)?|mo|mth|pm|mtl|monat\w*|mois|mensu[ae]l\w*|mes)$/,
  quarter: /^(quarter(ly|s)?|qtr|quartal\w*|vierteljahr\w*|trimestr\w*)$/,
  year: /^(year(ly|s)?|yrs?|pa|annum|ann?u[ae]l\w*|jahr\w*|ans?|anos?|acv)$/,
};
const SCOPES = {
  total: /^(total|amount|spend|value|acv|gesamt\w*|summe|montant|importe)$/,
  seat: /^(seats?|users?|members?|licen[sc]es?|unit|each|(be)?nutzer|platz|lizenz|einzel\w*|utilisateurs?|unitaire|usuarios?)$/,
};
const LINKS = /^(per|a|pro|je|par|por|in)$/;
const wordsOf = (text) => fold(text).replace(/\bp\. ?([am])\b/, "p$1").match(/[\p{L}\d]+/gu) ?? [];
const named = (table, text) => Object.keys(table).find((name) => wordsOf(text).some((word) => table[name].test(word)));

/** Say what a price buys, as far as a heading or a cell tells: "seat-year", "month", "total" or "". */
export const perIn = (text) => [named(SCOPES, text), named(PERIODS, text)].filter(Boolean).join("-");
export const isPerWord = (word) => [LINKS, ...Object.values(PERIODS), ...Object.values(SCOPES)].some((one) => one.test(word));

/** Read "16,50", "$1,200" or "12 EUR per user / year". Each reading also has the `sign` and the `per` that it states. */
export function readPrice(text) {
  return numbers(text.replace(/^free$/i, "0")).flatMap(({ way, rest, value }) => {
    const sign = signIn(rest);
    const words = rest.replace(sign, "");
    if (!wordsOf(words).every(isPerWord) || /[^\p{L} /.]/u.test(words)) return [];
    const per = perIn(words);
    return { way, value, sign, per, text: [spelled(value), sign.toUpperCase(), per.replace("-", " ")].join(" ").trim(), label: plain(value) };
  });
}

// Dates and lengths of time

const MONTH_NAMES = ["en", "de", "fr", "es", "it", "pt", "nl"].flatMap((language) => {
  const { format } = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
  return Array.from({ length: 12 }, (_, month) => [fold(format(Date.UTC(2000, month))), month + 1]);
});
const TIME = /[t ,]+\d{1,2}:\d\d.*$/;
const BESIDE_DATE = /^(st|nd|rd|th|er|of|de|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?|[年月日])$/;

export const isoDate = (time) => new Date(time).toISOString().slice(0, 10);

function date(way, year, month, dayOfMonth) {
  const whole = year.length === 2 ? 2000 + Number(year) : Number(year);
  if (year.length % 2 || dayOfMonth.length > 2 || whole < YEARS[0] || whole > YEARS[1]) return [];
  const made = new Date(Date.UTC(whole, month - 1, dayOfMonth));
  if (made.getUTCMonth() !== month - 1) return [];
  return [{ way, value: isoDate(made), text: isoDate(made), label: day(isoDate(made)) }];
}

export function readDate(text) {
  const folded = fold(text).replace(TIME, "");
  if (/^\d{5}$/.test(folded)) return readDate(isoDate(EXCEL_EPOCH + folded * 864e5));
  const parts = (folded.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3").match(/\d+|\p{L}+/gu) ?? []).filter((part) => !BESIDE_DATE.test(part));
  if (parts.length !== 3) return [];
  const name = parts.find((part) => /\D/.test(part));
  if (name) {
    const months = new Set(MONTH_NAMES.filter(([full]) => name.length > 2 && full.startsWith(name.replace("mrz", "marz"))).map(([, month]) => month));
    const [one, other] = parts.filter((part) => part !== name);
    if (months.size !== 1 || !/^\d+$/.test(one + other)) return [];
    return one.length === 4 ? date("", one, ...months, other) : date("", other, ...months, one);
  }
  const [first, second, third] = parts;
  if (first.length === 4) return date("", first, second, third);
  const yearFirst = /^\d\d-\d\d-\d\d$/.test(folded) ? date("year first", first, second, third) : [];
  return [...date("day first", third, second, first), ...date("month first", third, first, second), ...yearFirst];
}

const MONTHS_IN = { month: 1, quarter: 3, year: 12 };
const TERM_NAMES = { 1: "monthly", 3: "quarterly", 12: "annual" };

/** Read "Annually", "2 years" or "36", as a number of months. */
export function readTerm(text) {
  const [digits, ...more] = text.replace(/^(one|two|three)\b/i, (word) => ["one", "two", "three"].indexOf(word.toLowerCase()) + 1).match(/\d+/g) ?? [];
  const period = named(PERIODS, text.replace(/\d/g, " "));
  const lengths = period ? [MONTHS_IN[period] * (digits ?? 1)] : /^\d+$/.test(text.trim()) ? [Number(digits), digits * 12].slice(0, digits > 5 ? 1 : 2) : [];
  const unclear = more.length || /\b(semi|bi|half|multi)\b/i.test(text) || new Set(wordsOf(text).map((word) => named(PERIODS, word)).filter(Boolean)).size > 1;
  return lengths
    .filter((months) => !unclear && months >= 1 && months <= 120)
    .map((value) => ({ value, text: TERM_NAMES[value] ?? `${value} months`, label: counted(value, "month") }));
}

/** Read "60", "2 weeks", "3 months" or the deadline itself. The value has `days`, `months` or `date`. */
export function readNotice(text) {
  const [, digits, unit] = fold(text).replace(/^(none|no)$/, "0").match(/^(\d{1,3})[ -]*(\p{L}*)(?:['’]? notice)?$/u) ?? [];
  if (!digits) return readDate(text).map((one) => ({ ...one, value: { date: one.value } }));
  const of = (number, noun) => ({ value: { [`${noun}s`]: number }, text: counted(number, noun), label: counted(number, noun) });
  const [days, weeks, months] = [of(Number(digits), "day"), of(digits * 7, "day"), of(Number(digits), "month")];
  if (!unit) return digits > 0 && digits < 7 ? [days, months] : [days];
  return /^(d|days?|tage?|jours?|dias?)$/.test(unit) ? [days] : /^(w|weeks?|wochen?)$/.test(unit) ? [weeks] : PERIODS.month.test(unit) ? [months] : [];
}
