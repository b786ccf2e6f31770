"""The table that chooses a product page's price and its stock state."""

from pathlib import Path
from typing import Literal

from tracker.extract.weights import Weights

TABLE = Weights[Literal["price", "notice", "stock"]](Path(__file__).with_name("weights.toml"))
