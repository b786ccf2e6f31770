"""The fitted table that makes the reader's choices. `training/plans.py` writes it; docs/plans.md says how."""

import tomllib
from math import exp
from pathlib import Path
from typing import Literal

Question = Literal["name", "card", "plan", "further plan", "amount"]
Features = dict[str, float]  # what holds of one candidate; most are true or false

FILE = Path(__file__).with_name("weights.toml")
WEIGHTS: dict[str, dict[str, float]] = tomllib.loads(FILE.read_text("utf-8"))
NARROW = 0.7  # a margin of two to one
DECIDING = 4  # features that an explanation names


def score(question: Question, features: Features) -> float:
    """Return the log odds that the answer is yes, so that anything above 0 is likelier than not."""
    weights = WEIGHTS[question]
    return weights["base"] + sum([weights.get(name, 0) * value for name, value in features.items() if value])


def chance(odds: float) -> float:
    return 1 / (1 + exp(-odds))


def explain(question: Question, features: Features) -> str:
    """Return a score with the features that did most for it and against it."""
    parts = {name: WEIGHTS[question].get(name, 0) * value for name, value in features.items()}
    deciding = sorted(filter(parts.get, parts), key=lambda name: -abs(parts[name]))[:DECIDING]
    return f"{score(question, features):+.1f} ({', '.join(f'{name} {parts[name]:+.1f}' for name in deciding)})"
