"""glyphvae complete"""

import functools
from pathlib import Path

from absl import flags

import glyphvae
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError, Mismatch
from glyphvae.fontfile.destination import check_destination, check_picture, writing


def _define(values: flags.FlagValues) -> None:
    text = functools.partial(flags.DEFINE_string, flag_values=values)
    about = "A .ttf, .otf, .woff2, .woff or .ufo, or DIR/*.svg or DIR/*.png. Required."
    text("out", None, about)
    text("specimen", None, "A .png to show the font in; empty for none. Default: OUT-specimen.png.")
    text("text", None, "What the picture says, if the source is a picture of lettering.")
    about = "A .png of what was read from a picture; empty for none. Default: OUT-proof.png."
    text("proof", None, about)
    text("name", None, "The family's name. Default: the source's.")
    about = "Asks for another plausible design."
    flags.DEFINE_integer("seed", None, about, lower_bound=0, flag_values=values)
    common_flags.define_model(values)


def _picture_path(values: flags.FlagValues, kind: str, out: Path, source: str) -> Path | None:
    path = values[kind].value
    if path is None:
        path = out.parent / f"{out.stem}-{kind}.png"
    return check_picture(path, source, f"a {kind}") if path else None


def _run(values: flags.FlagValues, source: str) -> None:
    out, _ = check_destination(common_flags.required(values, "out"), source)
    specimen, proof = (_picture_path(values, kind, out, source) for kind in ("specimen", "proof"))
    try:
        font = glyphvae.complete(
            source, values.text, name=values.name, seed=values.seed, model=values.model
        )
    except Mismatch as error:
        if not proof:
            raise
        with writing(proof) as draft:
            error.proof.save(draft, "PNG")
        raise InputError(f"{error} (see {proof})") from error
    font.save(values.out)
    print(f"Wrote {out}: {len(font.given)} characters given, {len(font.added)} added")
    if specimen:
        font.specimen(specimen)
        print(f"Wrote {specimen}")
    if proof and font.has_proof:
        font.proof(proof)
        print(f"Wrote {proof}: what was read as which character")
    if font.least_certain:
        print(f"Least certain, so most worth drawing next: {' '.join(font.least_certain)}")


COMMAND = Command(
    "Draws the rest of a font from a font file, a picture or drawings.", ("SOURCE",), _define, _run
)
