"""glyphvae prepare"""

import signal
import sys
from pathlib import Path

from absl import flags

from glyphvae.cli import common_flags
from glyphvae.cli.command import Command


def _define(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", None, "The new folder for the corpus. Required.", flag_values=values)
    common_flags.define_charset(values)


def _run(values: flags.FlagValues, *folders: str) -> None:
    from glyphvae.corpus.corpus import SPLITS
    from glyphvae.corpus.prepare import prepare

    out = Path(common_flags.required(values, "out"))
    charset = common_flags.chosen_charset(values)
    # Leaving by an exception removes the half-written corpus, which can be gigabytes.
    usual = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        corpus = prepare([Path(name) for name in folders], out, charset)
    finally:
        signal.signal(signal.SIGTERM, usual)
    splits = ", ".join(f"{len(corpus.split(name))} {name}" for name in SPLITS)
    print(f"Wrote {out}: {len(corpus.fonts)} fonts ({splits}), {len(corpus.charset)} characters")


COMMAND = Command("Renders folders of fonts into a corpus.", ("FONT_DIR...",), _define, _run)
