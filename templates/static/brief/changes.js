// What a vendor changed since a contract was signed, and what we could see. It touches no page.
import { day } from "../dom.js";
import { dateOf } from "./dates.js";

const SEVERITIES = ["critical", "major", "minor"];

/** Sort the changes since signing by what they bear on, each list gravest and then newest first. `lines` are one vendor's. */
export function changesSince(lines) {
  const isSince = (change, { holding }) => dateOf(change.first_seen) >= holding.signed;
  const isOwn = (change, { item }) => item?.changes.includes(change.id) || (item && (change.new ?? change.old)?.plan === item.name); // its add-ons too
  const found = { prices: [], contents: [], terms: [], pending: [], others: [] };
  const since = lines[0].record.changes.filter((change) => lines.some((line) => isSince(change, line)));
  for (const change of since.sort((one, other) => SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity))) {
    const own = lines.some((line) => isSince(change, line) && isOwn(change, line));
    const list = change.kind === "terms" ? "terms" : !own ? "others" : /^(feature|limit)_/.test(change.type) ? "contents" : "prices";
    if (change.status === "confirmed") found[list].push(change);
    else if (change.status === "pending" && list !== "others") found.pending.push(change);
  }
  return found;
}

/** Say, for one source, what was observed since a date and what was not. */
export function observation(source, signed, asOf) {
  if (!source.observed) return { seen: "never read", blind: ["the whole period"] };
  const { first, last } = source.observed;
  const blind = source.gaps.filter((gap) => dateOf(gap.last) >= signed).map((gap) => [gap.first, gap.last]);
  if (signed < dateOf(first)) blind.unshift([signed, first]);
  if (!source.watched && dateOf(last) < dateOf(asOf)) blind.push([last, asOf]);
  const captures = first !== source.live_since && signed < dateOf(source.live_since ?? asOf);
  const loosely = captures ? `, until ${day(source.live_since ?? last)} only in the Internet Archive's captures` : "";
  return {
    seen: `observed from ${day(first)} to ${day(last)}${loosely}`,
    blind: blind.map(([from, to]) => (dateOf(from) === dateOf(to) ? `part of ${day(from)}` : `${day(from)} to ${day(to)}`)),
  };
}
