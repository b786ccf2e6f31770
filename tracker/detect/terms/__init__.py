"""Two versions of a document → at most one `terms_changed`, which lists its clauses with the gravest first."""

import re
from collections import defaultdict

from tracker.detect.terms.align import Passage, Sentence, align, relisted, sentences_of
from tracker.detect.terms.redline import redline
from tracker.detect.terms.vocabulary import TOPICS
from tracker.detect.terms.weigh import MOST_WORDS, Verdict, differences, weigh, weigh_move
from tracker.detect.terms.words import MASKED, key_of
from tracker.model.findings import ClauseEdit, Comparison, Fact, Finding
from tracker.model.items import Document, Items
from tracker.model.text import count
from tracker.model.value import digest

__all__ = ["TOPICS", "compare"]

Edit = tuple[Passage, Verdict]

LEAST_KEPT = 0.5  # of the text; with less, the page is more likely broken than rewritten
MOST_CLAUSES = 200  # listed in one change
NAMED_TOPICS = 3  # in the summary
COMMON_TITLE = re.compile(r"\b(terms (of|and|&) \w+|(privacy|cookies?) (policy|notice|statement))$", re.I)


def compare(old: Items, new: Items) -> Comparison:
    before, after = old.get("document"), new.get("document")
    if before is None or after is None or before == after:
        return Comparison()
    if before.language and after.language and before.language != after.language:
        # A translation is no change of terms: if it lasts, it becomes the baseline in silence.
        languages = f"{after.language}, not {before.language}"
        return Comparison(doubt=f"the document came in another language ({languages}); set `language`")
    edits = _edits(before, after)
    return Comparison((_finding(before, after, edits),) if edits else (), doubt=_doubt(before, after))


def _doubt(before: Document, after: Document) -> str | None:
    had, has = (sum(len(clause.text) for clause in document.clauses) for document in (before, after))
    if has < LEAST_KEPT * had:
        return f"the document lost {1 - has / had:.0%} of its text; check the URL, or set `select` or `render: true`"
    return None


def _edits(before: Document, after: Document) -> list[Edit]:
    known: dict[str, tuple[list[str], str]] = {}
    old, new = sentences_of(before, known), sentences_of(after, known)
    passages = align(old, new)
    weighed = list(zip(passages, weigh(passages), strict=True))
    for passage in relisted(old, new):
        weighed.append((Passage([_with_lead(passage.old[0])], [_with_lead(passage.new[0])]), weigh_move(passage)))
    return [(passage, verdict) for passage, verdict in weighed if verdict]


def _with_lead(item: Sentence) -> Sentence:
    words = item.lead.split() + item.words
    return Sentence(
        f"{item.lead} {item.text}", words, key_of(words), item.place, item.paragraph, item.heading, "", False
    )


def _finding(before: Document, after: Document, edits: list[Edit]) -> Finding:
    paragraphs: defaultdict[tuple[bool, int], list[Edit]] = defaultdict(list)
    for passage, verdict in edits:
        paragraphs[bool(passage.new), passage.first.paragraph].append((passage, verdict))
    clauses = sorted(paragraphs.values(), key=lambda clause: min(_gravity(verdict) for _, verdict in clause))
    detail = [_clause_edit(clause) for clause in clauses[:MOST_CLAUSES]]
    if rest := len(clauses) - len(detail):
        note = f"Changes to {count(rest, 'more clause')} are not listed; compare the two versions."
        severity = min((verdict for _, verdict in clauses[MOST_CLAUSES]), key=_gravity).severity
        detail.append(ClauseEdit("", "changed", severity, None, (), (("same", note),)))
    taken, put = zip(*(_wording(passage) for passage, _ in edits), strict=True)
    return Finding(
        "terms_changed",
        detail[0].severity,
        after.title,
        _summary(after.title, [verdict for _, verdict in edits], len(clauses)),
        (Fact("document", value=before),),
        old=digest(sorted(taken))[:12],
        new=digest(sorted(put))[:12],
        detail=tuple(detail),
    )


def _gravity(verdict: Verdict) -> tuple[bool, int]:
    return verdict.severity != "critical", TOPICS.index(verdict.topic) if verdict.topic else len(TOPICS)


def _wording(passage: Passage) -> tuple[str, str]:
    """Return what names each side of an edit, whether or not its mail addresses are hidden this time."""
    if not (passage.old and passage.new) and not re.search(f"@|{MASKED}", key := passage.first.key):
        return ("", key) if passage.new else (key, "")
    runs = differences(passage) if passage.old and passage.new else []
    old, new = (
        key_of([word for sentence in side for word in sentence.words if "@" not in word and MASKED not in word])
        for side in (passage.old, passage.new)
    )
    return old + "".join(key_of(run[0]) for run in runs), new + "".join(key_of(run[1]) for run in runs)


def _summary(title: str, verdicts: list[Verdict], clauses: int) -> str:
    name = match[0] if (match := COMMON_TITLE.search(title)) else title  # the vendor's name is said already
    name = name.title().replace(" Of ", " of ").replace(" And ", " and ") if name.isupper() and " " in name else name
    critical = {verdict.topic for verdict in verdicts if verdict.severity == "critical"}
    topics = [topic.short for topic in TOPICS if topic in critical]
    if not topics:
        return f"changed the wording of {count(clauses, 'clause')} in its {name}"
    if len(topics) > NAMED_TOPICS + 1:
        topics[NAMED_TOPICS:] = [count(len(topics) - NAMED_TOPICS, "more topic")]
    return f"changed its {name}: {' and '.join(filter(None, (', '.join(topics[:-1]), topics[-1])))}"


def _clause_edit(edits: list[Edit]) -> ClauseEdit:
    """Return the edits of one paragraph as one."""
    passages = [passage for passage, _ in edits]
    verdicts = sorted((verdict for _, verdict in edits), key=_gravity)
    old, new = [s for passage in passages for s in passage.old], [s for passage in passages for s in passage.new]
    first = (new or old)[0]
    return ClauseEdit(
        first.heading,
        "changed" if old and new else "added" if new else "removed",
        verdicts[0].severity,
        verdicts[0].topic.name if verdicts[0].topic else None,
        tuple(dict.fromkeys(word for verdict in verdicts for word in verdict.words))[:MOST_WORDS],
        redline(passages),
    )
