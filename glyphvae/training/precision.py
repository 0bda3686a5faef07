"""The precision that training computes in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import keras
import tensorflow as tf


def has_fast_bfloat16() -> bool:
    """Without hardware for it, bfloat16 is emulated and far slower than float32."""
    if gpus := tf.config.list_physical_devices("GPU"):
        details = map(tf.config.experimental.get_device_details, gpus)
        return all(gpu.get("compute_capability", (0, 0)) >= (8, 0) for gpu in details)
    cpu = Path("/proc/cpuinfo")
    return cpu.exists() and "avx512_bf16" in cpu.read_text()


@contextmanager
def precision(name: str) -> Iterator[None]:
    """Layers created inside the block compute in this precision. Weights stay float32."""
    if name == "auto":
        name = "mixed_bfloat16" if has_fast_bfloat16() else "float32"
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy(name)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)
