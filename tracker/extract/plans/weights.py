"""The fitted table that makes the reader's choices. `training/plans.py` writes it: see docs/development.md."""

from math import exp
from pathlib import Path
from typing import Literal

from tracker.extract.weights import Weights

Question = Literal["name", "card", "plan", "further plan", "amount"]

FILE = Path(__file__).with_name("weights.toml")
_TABLE = Weights[Question](FILE)
WEIGHTS, score, explain = _TABLE.tables, _TABLE.score, _TABLE.explain


def chance(odds: float) -> float:
    return 1 / (1 + exp(-odds))
