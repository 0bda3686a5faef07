"""glyphvae studio"""

from importlib.util import find_spec

from absl import flags

from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError


def _define(values: flags.FlagValues) -> None:
    about = "The port; 0 takes any free one."
    flags.DEFINE_integer("port", 8765, about, lower_bound=0, upper_bound=65535, flag_values=values)
    about = "The one address to listen on and answer to. Whoever can reach it can use the studio."
    flags.DEFINE_string("host", "127.0.0.1", about, flag_values=values)
    common_flags.define_model(values)


def _run(values: flags.FlagValues) -> None:
    if not all(map(find_spec, ("cachetools", "fastapi", "uharfbuzz", "uvicorn"))):
        raise InputError("the studio needs its extra: run pip install '.[studio]' in a checkout")

    from glyphvae.studio.server import serve

    serve(values.host, values.port, values.model)


COMMAND = Command("Serves a page on which to draw, restyle and try out a font.", (), _define, _run)
