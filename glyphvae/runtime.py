"""Starting TensorFlow or ONNX Runtime, and living beside them."""

import functools
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import ModuleType

from glyphvae.errors import InputError


@contextmanager
def native_stderr_muted() -> Iterator[None]:
    """TensorFlow's C++ side prints before it reads its log level, so the descriptor is muted."""
    sys.stderr.flush()
    saved, null = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(null, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(null)


@contextmanager
def collector_paused() -> Iterator[None]:
    """A full collection rescans TensorFlow's modules, which takes as long as making a font."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def keras_extras_hidden() -> Iterator[None]:
    """Keras imports these if it can, for its wrappers and galleries: 0.7 s and 35 MB."""
    hidden = [name for name in ("sklearn", "matplotlib") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


@contextmanager
def variable_set(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        del os.environ[name]
        os.environ.update({} if before is None else {name: before})


@functools.cache
def start_tensorflow() -> None:
    """Imports TensorFlow, and Keras on it, quietly. Setting the log level lets it speak."""
    # Left alone, it claims all of each GPU's memory at its first op.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    quiet = os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "3"
    # The user's choice of backend is for their other work. TensorFlow itself imports Keras.
    with (
        variable_set("KERAS_BACKEND", "tensorflow"),
        native_stderr_muted() if quiet else nullcontext(),
    ):
        import keras
        import tensorflow as tf

        if quiet:
            tf.get_logger().setLevel("ERROR")
        tf.config.list_physical_devices()
    if (backend := keras.config.backend()) != "tensorflow":
        raise InputError(f"this needs Keras on TensorFlow, but it is already running on {backend}")


@functools.cache
def start_onnxruntime() -> ModuleType:
    """Imports ONNX Runtime without its telemetry, which by default reports to Microsoft."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime
