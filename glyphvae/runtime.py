"""Starting TensorFlow, and living beside it."""

import functools
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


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


@functools.cache
def start_tensorflow() -> None:
    """Imports TensorFlow and finds its devices, quietly. Setting the log level lets it speak."""
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") != "3":
        return
    with native_stderr_muted():
        import tensorflow as tf

        tf.get_logger().setLevel("ERROR")
        tf.config.list_physical_devices()
