"""Flags over the API. Nothing here imports TensorFlow before the flags are known to be good."""
