"""glyphvae pack"""

from absl import flags

from glyphvae import modelfile
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError
from glyphvae.files import at_home
from glyphvae.fontfile.destination import check_unused, check_writable
from glyphvae.model.onnx_graphs.members import WITHOUT_GRAPHS


def _define(values: flags.FlagValues) -> None:
    flags.DEFINE_string("out", None, "The .keras file to write. Required.", flag_values=values)
    about = "Stores large kernels as bytes, which makes the file about a quarter of the size."
    flags.DEFINE_bool("int8", False, about, flag_values=values)
    common_flags.define_force(values)


def _run(values: flags.FlagValues, model: str) -> None:
    out, file = at_home(common_flags.required(values, "out")), modelfile.inspect(model)
    if file.preset.architecture in WITHOUT_GRAPHS:
        raise InputError(f"{file.path}: a {file.preset.name} model runs only in TensorFlow")
    if out.suffix != ".keras":
        raise InputError(f"{out}: end the name in .keras")
    check_writable(out, file.path)
    check_unused(out, values.force)
    from glyphvae.model.packing import pack

    pack(file.path, out, values.int8)
    print(f"Wrote {out}: {out.stat().st_size / 1e6:.1f} MB")


COMMAND = Command(
    "Writes a copy of a model that sets fonts without TensorFlow.", ("MODEL",), _define, _run
)
