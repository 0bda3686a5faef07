"""The networks, their objectives and their files."""

from glyphvae import runtime

runtime.start_tensorflow()
