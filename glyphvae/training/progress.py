"""How far a run has come, and what that means for its learning rate."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from glyphvae.presets import Preset
from glyphvae.run_settings import RunSettings


@dataclass
class Progress:
    """Stored in every model file and checkpoint. With the weights, it is all that a run needs."""

    origin: dict[str, Any]
    hard_dev: list[int]
    step: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)

    @contextmanager
    def timed(self) -> Iterator[None]:
        wall, cpu = time.monotonic(), time.process_time()
        yield
        self.seconds += time.monotonic() - wall
        self.cpu_seconds += time.process_time() - cpu

    def note(self, scores: dict[str, float]) -> None:
        clock = {"step": self.step, "seconds": self.seconds, "cpu_seconds": self.cpu_seconds}
        self.history.append(clock | scores)

    def is_validated(self) -> bool:
        return bool(self.history) and self.history[-1]["step"] == self.step

    def validations_since_best(self) -> int:
        losses = [entry["hard_loss"] for entry in self.history]
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def share_done(self, preset: Preset, run: RunSettings) -> float:
        """The run ends at its step limit or its time limit, whichever comes first."""
        steps = run.steps or (math.inf if run.minutes else preset.steps)
        return min(1.0, max(self.step / steps, self.seconds / (60 * (run.minutes or math.inf))))

    def learning_rate(self, preset: Preset, run: RunSettings) -> float:
        """A linear rise, a plateau, and a linear fall to zero at the run's end."""
        rise = (self.step + 1) / max(preset.warmup_steps, 1)
        left = 1 - self.share_done(preset, run)
        fall = left / preset.decay_share if preset.decay_share else 1.0
        return preset.learning_rate * min(1.0, rise, fall)
