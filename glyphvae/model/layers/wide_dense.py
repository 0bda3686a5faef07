"""A dense layer whose kernel is too large to hold twice."""

from typing import Any

import keras
import tensorflow as tf

_BYTES_AT_ONCE = 2**23


class WideDense(keras.layers.Dense):
    """Loads its kernel a few rows at a time. Keras would hold three copies of the 840 MB."""

    def load_own_variables(self, store: Any) -> None:
        rows = store["0"]
        if rows.shape != tuple(self.kernel.shape):
            raise ValueError(f"{self.path} has shape {self.kernel.shape}, not {rows.shape}")
        kernel, step = tf.convert_to_tensor(self.kernel.value), _BYTES_AT_ONCE // rows[0].nbytes + 1
        for start in reversed(range(0, len(rows), step)):
            tf.raw_ops.InplaceUpdate(x=kernel, i=tf.range(start, len(rows)), v=rows[start:])
            # Shrinking the array hands its memory back as the kernel fills.
            rows.resize((start, rows.shape[1]), refcheck=False)
        self.kernel.assign(kernel)
        self.bias.assign(store["1"])
