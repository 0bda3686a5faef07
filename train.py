"""Trains a model. See docs/training.md, or --help."""

import sys

from glyphvae.cli.train import COMMAND

if __name__ == "__main__":
    COMMAND.main("python train.py", sys.argv[1:])
