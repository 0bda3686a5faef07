"""The paper's protocol (§5, §6), its baselines, and reports."""

from glyphvae import runtime

runtime.start_tensorflow()
