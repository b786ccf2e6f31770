"""Where the lines of one side of a quote differ from those of the other."""

import re
from collections.abc import Sequence
from itertools import groupby

from rapidfuzz.distance import Indel

from tracker.model.quotes import CUT

TOKEN = re.compile(r"[$€£¥₹]?\d+(?:[.,]\d+)*%?|[^\W\d]+|.")
LEAST_ALIKE = 0.5  # of two lines' words; with less in common, one is no edit of the other


def marked(lines: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    edited = [TOKEN.findall(line) for line in others if line not in lines]
    return tuple(line if line in others else cut(line, edited) for line in lines)


def cut(text: str, edited: list[list[str]]) -> str:
    """Cut a line where it differs from the most like it of the other side's."""
    tokens = TOKEN.findall(text)
    other = max(edited, key=lambda other: likeness(tokens, other), default=[])
    blocks = Indel.opcodes(tokens, other).as_matching_blocks() if likeness(tokens, other) >= LEAST_ALIKE else []
    runs = (range(block.a, block.a + block.size) for block in blocks if tokens[block.a : block.a + block.size] != [" "])
    kept = {place for run in runs for place in run}
    kept |= {place for place, token in enumerate(tokens) if token == " " and {place - 1, place + 1} & kept}
    cuts = groupby(range(len(tokens)), kept.__contains__)
    return CUT * (0 not in kept) + CUT.join("".join(tokens[place] for place in run) for _, run in cuts)


def likeness(tokens: list[str], other: list[str]) -> float:
    words = [[token for token in side if token != " "] for side in (tokens, other)]
    return Indel.normalized_similarity(*words)
