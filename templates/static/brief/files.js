// The files that a reader can save. They are made here, and pass through no server.
import { money } from "../cost.js";
import { ROOT, day } from "../dom.js";
import { FIELDS, writeFragment } from "./contracts.js";
import { write } from "./csv.js";
import { addDays } from "./dates.js";
import { named } from "./names.js";
import { title } from "./report.js";

const ALWAYS = FIELDS.slice(0, FIELDS.indexOf("url"));
const LINE_BYTES = 75; // of iCalendar (RFC 5545)

export function sheet(lines) {
  const contracts = lines.map(named);
  const columns = FIELDS.filter((name) => ALWAYS.includes(name) || contracts.some((one) => one[name]));
  return write([columns, ...contracts.map((one) => columns.map((name) => one[name]))]);
}

/** List the vendors that the archive lacks, as `tracker import` takes them. */
export function missingVendors(lines) {
  const vendors = new Map();
  for (const { vendor, url } of lines.filter((line) => line.missing).map((line) => line.contract)) {
    const address = url || vendors.get(vendor.toLowerCase())?.[1] || (/^[\w-]+(\.[a-z]{2,})+$/i.test(vendor) ? vendor : "");
    vendors.set(vendor.toLowerCase(), [vendor, address]);
  }
  return [...vendors.values()];
}

export const importList = (lines) => write([["name", "url"], ...missingVendors(lines)]);

export function feeds(lines) {
  const escape = (text) => String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const vendors = new Map(lines.filter((line) => line.vendor).map(({ vendor }) => [vendor.id, vendor]));
  const outline = ({ name, page }) =>
    `<outline type="rss" text="${escape(name)}" xmlUrl="${escape(new URL(`${page}feed.xml`, ROOT))}" htmlUrl="${escape(new URL(page, ROOT))}"/>\n`;
  const body = [...vendors.values()].map(outline).join("");
  return `<?xml version="1.0" encoding="UTF-8"?>\n<opml version="2.0">\n<head><title>My vendors</title></head>\n<body>\n${body}</body>\n</opml>\n`;
}

const calendarText = (text) => text.replace(/[\\;,]/g, "\\$&").replace(/\p{Cc}+/gu, " ");
const calendarDate = (date) => date.replaceAll("-", "");

/** Break a line where it grows too long, and never within a letter. */
function folded(line) {
  const encoder = new TextEncoder();
  let [text, bytes] = ["", 0];
  for (const letter of line) {
    const size = encoder.encode(letter).length;
    if (bytes + size > LINE_BYTES) [text, bytes] = [`${text}\r\n `, 1];
    [text, bytes] = [text + letter, bytes + size];
  }
  return `${text}\r\n`;
}

function description({ bill, renewal }) {
  const sum = (name, value) => value && `${name} ${money(value.amount, bill.currency)} a year.`;
  const sentences = [sum("You pay", bill?.paid), bill?.own && sum("A renewal on the same terms is", bill.kept), sum("The list price is", bill?.now)];
  return [...sentences, renewal.assumed && `No notice period was given, so ${renewal.assumed} days are assumed.`].filter(Boolean).join(" ");
}

/** An event's id follows from its contract and renewal, so a calendar that takes the file again updates it. */
export function calendar(lines, now) {
  const ids = new Map();
  const events = lines.filter((line) => line.renewal).flatMap((line) => {
    const { date, deadline } = line.renewal;
    const name = `${date}-${encodeURIComponent(`${line.vendor?.id ?? line.contract.vendor} ${line.item?.id ?? line.contract.plan}`)}`;
    ids.set(name, (ids.get(name) ?? 0) + 1);
    const url = `${new URL("brief/", ROOT)}#${writeFragment([line.contract])}`;
    const event = (kind, on, text) => [
      "BEGIN:VEVENT",
      `UID:${kind}-${ids.get(name)}-${name}@${ROOT.hostname}`,
      `DTSTAMP:${now.toISOString().replace(/[-:]|\.\d+/g, "")}`,
      `DTSTART;VALUE=DATE:${calendarDate(on)}`,
      `DTEND;VALUE=DATE:${calendarDate(addDays(on, 1))}`,
      `SUMMARY:${calendarText(text)}`,
      `DESCRIPTION:${calendarText(`${description(line)} ${url}`.trim())}`,
      `URL:${url}`,
      "CLASS:PRIVATE",
      "TRANSP:TRANSPARENT",
      ...(kind === "notice" ? ["BEGIN:VALARM", "ACTION:DISPLAY", `DESCRIPTION:${calendarText(text)}`, "TRIGGER:-P7D", "END:VALARM"] : []),
      "END:VEVENT",
    ];
    const notice = deadline ? event("notice", deadline, `Last day for notice: ${title(line)} renews on ${day(date)}`) : [];
    return [...notice, ...event("renewal", date, `${title(line)} renews`)];
  });
  return ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//tracker//Renewal brief//EN", ...events, "END:VCALENDAR"].map(folded).join("");
}
