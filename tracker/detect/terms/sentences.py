"""A document → its sentences, each with its heading and, in a list, the words that introduce the list."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from tracker.detect.terms.words import key_of, words_of
from tracker.model.items import Document

SENTENCE_END = re.compile(
    r" (?:(?<=[.!?] )|(?<=[.!?][\"”’)] ))(?=[\"“(•*¿]? ?[A-ZÀ-Ý]|\d\d?(?:\.\d\d?)+\.? [A-Z][a-z])|(?<=[。！？])"
)
# "8.1 Limits of Liability." at the head of a paragraph, or a question that the paragraph answers.
RUN_IN = re.compile(
    r"[\d. ]*+(?:\(\w{1,4}\) |\w\. )?(?:(?:[A-Z](?:[a-z][\w’'-]*+)?|of|and|or|to|the|on|by|for|&)[ ,;/]*+){1,7}\.|.*\?"
)
# A full stop after a number, an initial or an abbreviation.
NO_END = re.compile(
    r"(?:^[•\s\d.]*|\b(?:[A-Za-z]|[IVX]+|Inc|Ltd|Co|Corp|No|St|Ste|Ave|Blvd|Dr|Mr|Ms|Art|Sec|vs|Attn))\.$"
)
LISTED = re.compile(r"•|\(?[a-z]{1,4}\)|[a-z]|\d{1,2}[.)] ")
INTRODUCES = re.compile(r"[^.!?]$|\b(following|follows|below|these|includes?)\b")
LONGEST_SENTENCE = 3000  # characters; text without full stops is cut, which keeps every word diff small
LONGEST_LEAD = 400  # characters
LONGEST_ITEM = 200  # characters of an item that has no bullet
Piece = tuple[str, list[str], str, bool]  # a sentence's text, words and key, and whether it is a heading
Known = dict[str, list[Piece]]


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    words: list[str]
    key: str  # equal for equal wording
    place: int  # among the document's sentences
    paragraph: int
    heading: str
    lead: str  # for an item of a list, the words that introduce the list
    listed: bool
    before: str  # the sentence before it, with its lead
    is_heading: bool = False
    repeated: bool = False  # the other version has these words too, only fewer times


def sentences_of(document: Document, known: Known) -> list[Sentence]:
    """`known` holds each paragraph's sentences, so that what both versions have is read once."""
    sentences: list[Sentence] = []
    before = ""
    for paragraph, (pieces, heading, lead, listed) in enumerate(_paragraphs(document, known)):
        for text, words, key, heads in pieces:
            sentences.append(
                Sentence(text, words, key, len(sentences), paragraph, heading, lead, listed, before, heads)
            )
            before = f"{lead} {text}" if lead else text
    headings = {sentence.key for sentence in sentences if sentence.is_heading}
    for sentence in sentences:  # the same words elsewhere are an entry in a table of contents
        sentence.is_heading = sentence.key in headings
    return sentences


def _pieces(paragraph: str, *, is_heading: bool) -> Iterator[Piece]:
    texts = list(_split(paragraph))
    for text in texts:
        if words := words_of(re.sub(r"^\d{1,2} ", "", text) if is_heading else text):
            runs_in = text is texts[0] and len(texts) > 1 and bool(RUN_IN.fullmatch(text))
            yield text, words, key_of(words), is_heading or runs_in


def _paragraphs(document: Document, known: Known) -> Iterator[tuple[list[Piece], str, str, bool]]:
    """Yield each paragraph with its heading and its lead, and whether it is listed."""
    for heading, clauses in groupby(document.clauses, lambda clause: clause.heading):
        yield list(_pieces(heading, is_heading=True)), heading, "", False
        lead, introduced = "", False
        for whole in (clause.text for clause in clauses):
            listed = bool(LISTED.match(whole)) or (introduced and len(whole) < LONGEST_ITEM and not whole.endswith(":"))
            text = whole.removeprefix("• ")
            pieces = known[text] = known.get(text) or list(_pieces(text, is_heading=False))
            yield pieces, heading, lead if listed else "", listed
            if not listed:
                last = pieces[-1][0][-LONGEST_LEAD:] if pieces else ""
                lead, introduced = last if INTRODUCES.search(last) else "", text.endswith(":")
            elif " | " in text and " | " not in lead:  # a table's first row leads the others
                lead = f"{lead} {text[:LONGEST_LEAD]}"
            elif text != whole:  # once there are bullets, the list ends where they do
                introduced = False


def _split(paragraph: str) -> Iterator[str]:
    held = ""
    for piece in SENTENCE_END.split(paragraph):
        held = f"{held} {piece}" if held else piece
        if len(held) > LONGEST_SENTENCE:
            yield from re.findall(rf".{{1,{LONGEST_SENTENCE}}}(?: |$)|.{{{LONGEST_SENTENCE}}}", held)
            held = ""
        elif not NO_END.search(held, max(0, len(held) - 12)):
            yield held
            held = ""
    if held:
        yield held
