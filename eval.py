"""Evaluates a model. See docs/evaluation.md, or --help."""

import sys

from glyphvae.cli.evaluate import COMMAND

if __name__ == "__main__":
    COMMAND.main("python eval.py", sys.argv[1:])
