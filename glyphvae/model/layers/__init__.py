"""One layer a file. All use `keras.ops` only."""
