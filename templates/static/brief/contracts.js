// A contract is the reader's own text under each of FIELDS, so nothing that was typed is ever lost.
// The list lives in the address's fragment, which browsers never send to a server.
import { unmistakable } from "./values.js";

/** `unlisted` is "vendor" or "plan" where the reader says that the archive lacks it. `spill` is what a row had too much. */
export const FIELDS = ["vendor", "plan", "seats", "price", "per", "currency", "term", "signed", "renews", "notice", "url", "unlisted", "spill"];
export const MOST_LINES = 1000;

export const contract = (values = {}) => Object.fromEntries(FIELDS.map((name) => [name, values[name] ?? ""]));

// In a link, "1.234" has a decimal point. One that the reader has yet to settle is followed by a question mark.
const toLink = (text) => (unmistakable(text) === text ? text : `${text}?`);
const fromLink = (text) => (text.endsWith("?") ? text.slice(0, -1) : unmistakable(text));

/** Each `vendor=` begins a contract. */
export function readFragment(fragment) {
  const found = [];
  for (const [name, value] of new URLSearchParams(fragment)) {
    if (name === "vendor") found.push(contract());
    if (found.length && FIELDS.includes(name)) found.at(-1)[name] = name === "price" ? fromLink(value) : value;
  }
  return found;
}

export function writeFragment(contracts) {
  const filled = contracts.filter((one) => FIELDS.some((name) => one[name]));
  const pairs = filled.flatMap((one) => FIELDS.map((name) => [name, name === "price" ? toLink(one[name]) : one[name]]));
  return new URLSearchParams(pairs.filter(([name, value]) => value || name === "vendor")).toString();
}
