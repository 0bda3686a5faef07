"""glyphvae complete"""

import functools
from pathlib import Path

from absl import flags

import glyphvae
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command
from glyphvae.errors import InputError, Mismatch
from glyphvae.explore.controls import FAMILY, RANGES, Controls
from glyphvae.fontfile.destination import check_destination, check_picture, writing

_CONTROLS = {
    "bolder": "Thickens the strokes by a percentage",
    "wider": "Widens the letters by a percentage",
    "slant": "Leans the letters right by degrees",
}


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
    for name, about in _CONTROLS.items():
        limits = "; from {} to {}.".format(*RANGES[name])
        flags.DEFINE_float(name, 0, about + limits, flag_values=values)
    about = "Writes OUT-Regular, OUT-Bold, OUT-Italic and OUT-BoldItalic, linked as one family."
    flags.DEFINE_bool("family", False, about, flag_values=values)
    common_flags.define_model(values)


def _member_path(path: str, out: Path, style: str) -> Path:
    """`out` is the file or folder that `path` names, as in DIR/*.svg."""
    member = out.resolve().with_stem(f"{out.resolve().stem}-{style.replace(' ', '')}")
    return member / Path(path).relative_to(out)


def _picture_path(values: flags.FlagValues, kind: str, out: Path, source: str) -> Path | None:
    path = values[kind].value
    if path is None:
        path = out.parent / f"{out.stem}-{kind}.png"
    return check_picture(path, source, f"a {kind}") if path else None


def _run(values: flags.FlagValues, source: str) -> None:
    out, _ = check_destination(common_flags.required(values, "out"), source)
    specimen, proof = (_picture_path(values, kind, out, source) for kind in ("specimen", "proof"))
    paths = {"Regular": values.out}
    if values.family:
        paths = {style: _member_path(values.out, out, style) for style in FAMILY}
    places = {style: check_destination(path, source)[0] for style, path in paths.items()}
    options = {name: getattr(values, name) for name in ("text", "name", "seed", "model")}
    options["controls"] = Controls(**{name: getattr(values, name) for name in _CONTROLS})
    try:
        if values.family:
            fonts = glyphvae.complete_family(source, **options)
        else:
            fonts = {"Regular": glyphvae.complete(source, **options)}
    except Mismatch as error:
        if not proof:
            raise
        with writing(proof) as draft:
            error.proof.save(draft, "PNG")
        raise InputError(f"{error} (see {proof})") from error
    for style, font in fonts.items():
        font.save(paths[style])
        print(f"Wrote {places[style]}: {len(font.given)} characters given, {len(font.added)} added")
    font = fonts["Regular"]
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
