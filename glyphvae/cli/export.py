"""glyphvae export"""

from absl import flags

from glyphvae import serving
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command


def _define(values: flags.FlagValues) -> None:
    about = "The folder of versions, to which one is added. Required."
    flags.DEFINE_string("out", None, about, flag_values=values)
    common_flags.define_model(values)


def _run(values: flags.FlagValues) -> None:
    print(f"Wrote {serving.export(common_flags.required(values, 'out'), values.model)}")


COMMAND = Command("Writes a SavedModel for TensorFlow Serving.", (), _define, _run)
