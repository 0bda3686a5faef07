"""glyphvae complete"""

import functools
from pathlib import Path

from absl import flags

import glyphvae
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_destination, check_writable


def _define(values: flags.FlagValues) -> None:
    text = functools.partial(flags.DEFINE_string, flag_values=values)
    about = "A .ttf, .otf, .woff2, .woff or .ufo, or DIR/*.svg or DIR/*.png. Required."
    text("out", None, about)
    text("specimen", None, "A .png to show the font in; empty for none. Default: OUT-specimen.png.")
    text("name", None, "The family's name. Default: the source's.")
    about = "Asks for another plausible design."
    flags.DEFINE_integer("seed", None, about, lower_bound=0, flag_values=values)
    common_flags.define_model(values)


def _run(values: flags.FlagValues, source: str) -> None:
    out, _ = check_destination(common_flags.required(values, "out"), source)
    specimen = values.specimen
    if specimen is None:
        specimen = str(out.parent / f"{out.stem}-specimen.png")
    if specimen:
        if Path(specimen).suffix.lower() != ".png":
            raise InputError(f"{specimen}: a specimen is a picture; end the name in .png")
        check_writable(Path(specimen), source)

    font = glyphvae.complete(source, name=values.name, seed=values.seed, model=values.model)
    font.save(values.out)
    print(f"Wrote {out}: {len(font.given)} characters given, {len(font.added)} added")
    if specimen:
        font.specimen(specimen)
        print(f"Wrote {specimen}")
    if font.least_certain:
        print(f"Least certain, so most worth drawing next: {' '.join(font.least_certain)}")


COMMAND = Command("Draws the characters that a font lacks.", ("FONT",), _define, _run)
