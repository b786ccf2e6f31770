"""Choosing among candidates: each has named features, and a table gives each feature's weight for a question."""

import tomllib
from pathlib import Path
from typing import Generic, TypeVar

Question = TypeVar("Question", bound=str)
Features = dict[str, float]  # what holds of one candidate; most are true or false

NARROW = 0.7  # a margin of two to one
DECIDING = 4  # features that an explanation names


class Weights(Generic[Question]):
    """A TOML file with a table for each question: its `base`, and the log odds that each feature adds."""

    def __init__(self, file: Path) -> None:
        self.tables: dict[str, dict[str, float]] = tomllib.loads(file.read_text("utf-8"))

    def score(self, question: Question, features: Features) -> float:
        """Return the log odds that the answer is yes, so that anything above 0 is likelier than not."""
        weights = self.tables[question]
        return weights["base"] + sum([weights.get(name, 0) * value for name, value in features.items() if value])

    def explain(self, question: Question, features: Features) -> str:
        """Return a score with the features that did most for it and against it."""
        parts = {name: self.tables[question].get(name, 0) * value for name, value in features.items()}
        deciding = sorted(filter(parts.get, parts), key=lambda name: -abs(parts[name]))[:DECIDING]
        named = ", ".join(f"{name} {parts[name]:+.1f}" for name in deciding)
        return f"{self.score(question, features):+.1f} ({named})"
