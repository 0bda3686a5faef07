"""What a training run is asked to do, apart from its preset and data."""

from dataclasses import dataclass
from pathlib import Path

STRATEGIES = ("single", "mirrored", "multi_worker")
PRECISIONS = ("auto", "float32", "mixed_bfloat16")


@dataclass(frozen=True)
class RunSettings:
    """The flags of train.py, which docs/training.md describes."""

    model_dir: Path
    steps: int | None = None
    minutes: float | None = None
    seed: int = 0
    start_from: Path | None = None
    strategy: str = "single"
    precision: str = "auto"
    validate_every: int = 500
    patience: int = 20
