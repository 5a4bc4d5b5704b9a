"""These are the options of training, with the authors' defaults, and its result."""

from dataclasses import dataclass
from typing import Literal, get_args

from polite_tui.analysis.arrays import Array
from polite_tui.analysis.settings import require_at_least, require_choice

Mode = Literal["separated", "near", "all", "distant"]


@dataclass(frozen=True, kw_only=True)
class Training:
    mode: Mode = "separated"
    size: int = 600
    epochs: int = 10
    window: int = 5
    negatives: int = 5
    min_count: int = 5
    subsampling: float = 1e-3
    rate: float = 0.05
    seed: int = 0
    threads: int = 1
    pretokenized: bool = False
    endings: int = 0
    """How many of the most frequent sentence-final phrases become one word each."""

    def __post_init__(self) -> None:
        require_choice("mode", self.mode, get_args(Mode))
        lowest = {"size": 2, "epochs": 1, "window": 1, "negatives": 1, "min_count": 1, "threads": 1}
        for name, value in (lowest | {"seed": 0, "endings": 0}).items():
            require_at_least(name.replace("_", "-"), getattr(self, name), value)

    @property
    def style_size(self) -> int:
        """The size of the style half. It is 0 for the baselines, which learn a single space."""
        return self.size // 2 if self.mode == "separated" else 0


@dataclass(frozen=True, eq=False)
class TrainedVectors:
    words: list[str]
    counts: Array
    matrix: Array
    """(words, size) Each word's vector, with its style half first."""
