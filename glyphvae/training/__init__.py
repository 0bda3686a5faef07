"""The input pipeline, strategies, checkpoints and the training loop."""

from glyphvae import runtime

runtime.start_tensorflow()
