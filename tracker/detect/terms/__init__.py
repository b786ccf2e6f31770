"""Two versions of a document → at most one `terms_changed`, which lists its clauses with the gravest first."""

import re
from collections import defaultdict
from dataclasses import replace

from tracker.detect.terms.align import Passage, align, relisted
from tracker.detect.terms.differences import differences
from tracker.detect.terms.lexicon import phrases_of
from tracker.detect.terms.meaning import Names
from tracker.detect.terms.redline import quotes, redline
from tracker.detect.terms.sentences import Known, Sentence, sentences_of
from tracker.detect.terms.severity import Judgement, judge
from tracker.detect.terms.words import MASKED, key_of, words_of
from tracker.model.findings import ClauseEdit, Comparison, Fact, Finding
from tracker.model.items import Document, Items
from tracker.model.kinds import KINDS, Policy
from tracker.model.terms_vocabulary import TOPICS
from tracker.model.text import count
from tracker.model.value import digest

Edit = tuple[Passage, Judgement]

LEAST_KEPT = 0.5  # of the text; with less, the page is more likely broken than rewritten
MOST_CLAUSES = 200  # listed in one change
MOST_WORDS = 8  # listed as having decided the severity
NAMED_TOPICS = 3  # in the summary
COMMON_TITLE = re.compile(r"\b(terms (of|and|&) \w+|(privacy|cookies?) (policy|notice|statement))$", re.I)


def compare(old: Items, new: Items, policy: Policy = KINDS["terms"].policy) -> Comparison:
    before, after = old.get("document"), new.get("document")
    if before is None or after is None or before == after:
        return Comparison()
    edits = _edits(before, after)
    return Comparison((_finding(before, after, edits),) if edits else (), doubt=_doubt(before, after))


def lasted(first: Items, second: Items, third: Items) -> bool:
    """Say whether the third version still has all that the second added, and nothing that it took out."""
    if not (first and second and third):
        return False
    passages = [passage for passage, _ in _edits(first["document"], second["document"])]
    edited = {sentence.key for passage in passages for sentence in passage.old + passage.new}
    then, now = ({sentence.key for sentence in sentences_of(items["document"], {})} for items in (second, third))
    return edited & then == edited & now


def _doubt(before: Document, after: Document) -> str | None:
    had, has = (sum(len(clause.text) for clause in document.clauses) for document in (before, after))
    if has < LEAST_KEPT * had:
        return f"the document lost {1 - has / had:.0%} of its text; check the URL, or set `select` or `render: true`"
    return None


def _edits(before: Document, after: Document) -> list[Edit]:
    known: Known = {}
    old, new = sentences_of(before, known), sentences_of(after, known)
    # An item that went to another list matters if one list allows what the other denies.
    moved = (pair for pair in relisted(old, new) if sum("negation" in phrases_of(item.lead) for item in pair) == 1)
    passages = align(old, new) + [Passage([_with_lead(a)], [_with_lead(b)]) for a, b in moved]
    judgements = judge(passages, Names(f"{before.title} {after.title}", old if passages else []))
    return [(passage, judged) for passage, judged in zip(passages, judgements, strict=True) if judged]


def _with_lead(item: Sentence) -> Sentence:
    return replace(item, text=f"{item.lead} {item.text}", words=words_of(item.lead) + item.words, lead="")


def _finding(before: Document, after: Document, edits: list[Edit]) -> Finding:
    paragraphs: defaultdict[tuple[bool, int], list[Edit]] = defaultdict(list)
    for passage, judged in edits:
        paragraphs[bool(passage.new), passage.first.paragraph].append((passage, judged))
    clauses = sorted(paragraphs.values(), key=lambda clause: min(_gravity(judged) for _, judged in clause))
    detail = [_clause_edit(clause) for clause in clauses[:MOST_CLAUSES]]
    if rest := len(clauses) - len(detail):
        note = f"Changes to {count(rest, 'more clause')} are not listed; compare the two versions."
        severity = min((judged for _, judged in clauses[MOST_CLAUSES]), key=_gravity).severity
        detail.append(ClauseEdit("", "changed", severity, None, (), (("same", note),)))
    taken, put = zip(*(_wording(passage) for passage, _ in edits), strict=True)
    return Finding(
        "terms_changed",
        detail[0].severity,
        after.title,
        _summary(after.title, [judged for _, judged in edits], len(clauses)),
        (Fact("document", value=before),),
        old=digest(sorted(taken))[:12],
        new=digest(sorted(put))[:12],
        detail=tuple(detail),
    )


def _gravity(judged: Judgement) -> tuple[bool, bool, int]:
    """Close calls come between the sure ones, so a change is a close call if its first clause is."""
    minor = judged.severity != "critical"
    return minor, judged.close != minor, TOPICS.index(judged.topic) if judged.topic else len(TOPICS)


def _wording(passage: Passage) -> tuple[str, str]:
    """Return what identifies each side of an edit from run to run, whether or not its mail addresses are hidden."""
    if not (passage.old and passage.new) and not re.search(f"@|{MASKED}", key := passage.first.key):
        return ("", key) if passage.new else (key, "")
    runs = differences(passage)
    old, new = (
        key_of([word for sentence in side for word in sentence.words if "@" not in word and MASKED not in word])
        for side in (passage.old, passage.new)
    )
    return old + "".join(key_of(run.taken) for run in runs), new + "".join(key_of(run.put) for run in runs)


def _summary(title: str, judgements: list[Judgement], clauses: int) -> str:
    name = match[0] if (match := COMMON_TITLE.search(title)) else title  # the vendor's name is said already
    name = name.title().replace(" Of ", " of ").replace(" And ", " and ") if name.isupper() and " " in name else name
    critical = {judged.topic for judged in judgements if judged.severity == "critical"}
    topics = [topic.short for topic in TOPICS if topic in critical]
    if not topics:
        what = "what it allows or requires" if critical else f"the wording of {count(clauses, 'clause')}"
        return f"changed {what} in its {name}"
    if len(topics) > NAMED_TOPICS + 1:
        topics[NAMED_TOPICS:] = [count(len(topics) - NAMED_TOPICS, "more topic")]
    return f"changed its {name}: {' and '.join(filter(None, (', '.join(topics[:-1]), topics[-1])))}"


def _clause_edit(edits: list[Edit]) -> ClauseEdit:
    """Return the edits of one paragraph as one."""
    passages = [passage for passage, _ in edits]
    deciding, judged = min(edits, key=lambda edit: _gravity(edit[1]))
    words = {word.casefold(): word for _, other in edits for word in judged.words + other.words}
    return ClauseEdit(
        passages[0].first.heading,
        "removed" if not passages[0].new else "changed" if any(passage.old for passage in passages) else "added",
        judged.severity,
        judged.topic.name if judged.topic else None,
        tuple(words.values())[:MOST_WORDS],
        redline(passages),
        *(quotes(deciding, judged.words) if judged.words or judged.close else ("", "")),
        close_call=judged.close,
    )
