"""glyphvae import"""

from absl import flags

from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.files import at_home
from glyphvae.fontfile.destination import check_unused


def _define(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", None, "The .keras file to write. Required.", flag_values=values)
    about = "A corpus or a folder of fonts to fit styles on, which `sample` needs."
    flags.DEFINE_string("data", None, about, flag_values=values)
    about = "Stores large kernels as bytes. --noint8 keeps them exact, in four times the space."
    flags.DEFINE_bool("int8", True, about, flag_values=values)
    common_flags.define_force(values)


def _run(values: flags.FlagValues, *parts: str) -> None:
    out = at_home(common_flags.required(values, "out"))
    check_unused(out, values.force)

    from glyphvae.importing import import_weights

    import_weights(parts, out, values.data, values.int8)
    print(f"Wrote {out}: {out.stat().st_size / 1e6:.1f} MB")


COMMAND = Command(
    "Makes a model file of the PyTorch flow model's weights.",
    ("WEIGHTS...",),
    _define,
    _run,
)
