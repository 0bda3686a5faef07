"""A model's graphs as ONNX: writing them into its file, and running them without TensorFlow."""
