// When a contract next renews, and by when notice is due. Dates are ISO text.
import { isoDate } from "./values.js";

const USUAL_NOTICE = 30; // days, for a term of over a month

export const dateOf = (time) => time.slice(0, 10);
export const addDays = (date, days) => isoDate(Date.parse(date) + days * 864e5);
export const daysBetween = (first, last) => (Date.parse(last) - Date.parse(first)) / 864e5;
export const quarterOf = (date) => `${date.slice(0, 4)} Q${Math.ceil(date.slice(5, 7) / 3)}`;

export function localToday() {
  const now = new Date();
  return isoDate(now - now.getTimezoneOffset() * 6e4);
}

/** A month after 31 January is the last day of February. */
export function addMonths(date, months) {
  const [year, month, day] = date.split("-").map(Number);
  return isoDate(Math.min(Date.UTC(year, month - 1 + months, day), Date.UTC(year, month + months, 0)));
}

/** Return {date, deadline, assumed}, or nothing where the contract does not tell. `assumed` is a notice that it lacks. */
export function nextRenewal({ signed, renews, months, notice }, today) {
  const start = renews ?? signed;
  if (!start || (!months && !(renews >= today))) return undefined;
  let terms = renews ? 0 : 1;
  while (months && addMonths(start, terms * months) < today) terms++;
  const date = addMonths(start, terms * (months ?? 0));
  if (!notice) return months === 1 ? { date } : { date, deadline: addDays(date, -USUAL_NOTICE), assumed: USUAL_NOTICE };
  if (notice.date) return { date, deadline: renews ? addMonths(notice.date, terms * (months ?? 0)) : notice.date };
  return notice.days || notice.months ? { date, deadline: addDays(addMonths(date, -(notice.months ?? 0)), -(notice.days ?? 0)) } : { date };
}
