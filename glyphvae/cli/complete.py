"""glyphvae complete"""

import functools
import sys

from absl import flags

import glyphvae
from glyphvae import modelfile
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command, complain
from glyphvae.cli.outputs import Outputs, fill, plan
from glyphvae.completion.controls import RANGES, Controls
from glyphvae.errors import InputError, Mismatch
from glyphvae.fontfile.destination import writing
from glyphvae.runtime import keras_extras_hidden

_CONTROLS = {
    "bolder": "Thickens the strokes by a percentage",
    "wider": "Widens the letters by a percentage",
    "slant": "Leans the letters right by degrees",
}


def _define(values: flags.FlagValues) -> None:
    text = functools.partial(flags.DEFINE_string, flag_values=values)
    about = (
        "A .ttf, .otf, .woff2, .woff, .ufo, .ufoz, .glyphs or .glyphspackage, or DIR/*.svg or "
        "DIR/*.png. Required. Here and in the "
        "other names, {name} stands for each source's, as in --out=full/{name}.ttf."
    )
    text("out", None, about)
    text("specimen", None, "A .png to show the font in; empty for none. Default: OUT-specimen.png.")
    text("text", None, "What the picture says, if the source is a picture of lettering.")
    about = "A .png of what was read from a picture; empty for none. Default: OUT-proof.png."
    text("proof", None, about)
    about = "Which font of a PDF or a collection: a name or number from `glyphvae fonts`."
    text("font", None, about + " none reads a PDF's pages as pictures.")
    text("name", None, "The family's name. Default: the source's.")
    about = "Asks for another plausible design."
    flags.DEFINE_integer("seed", None, about, lower_bound=0, flag_values=values)
    about = "Scripts to add, such as cyrillic,greek. Latin and those begun are always completed."
    flags.DEFINE_list("scripts", [], about, flag_values=values)
    for name, about in _CONTROLS.items():
        limits = "; from {} to {}.".format(*RANGES[name])
        flags.DEFINE_float(name, 0, about + limits, flag_values=values)
    about = "Writes OUT-Regular, OUT-Bold, OUT-Italic and OUT-BoldItalic, linked as one family."
    flags.DEFINE_bool("family", False, about, flag_values=values)
    common_flags.define_model(values)
    common_flags.define_force(values)


@keras_extras_hidden()
def _run(values: flags.FlagValues, *sources: str) -> None:
    pictures = {kind: values[kind].value for kind in ("specimen", "proof")}
    out = common_flags.required(values, "out")
    jobs = plan(sources, out, pictures, values.family, values.force)
    controls = Controls(**{name: getattr(values, name) for name in _CONTROLS})
    modelfile.inspect(values.model)
    failed = False
    for source, outputs in zip(sources, jobs, strict=True):
        try:
            _complete(values, source, outputs, controls)
        except (InputError, OSError) as error:
            complain(error)
            failed = True
    if failed:
        sys.exit(1)


def _complete(values: flags.FlagValues, source: str, outputs: Outputs, controls: Controls) -> None:
    options = {name: getattr(values, name) for name in ("text", "font", "seed", "scripts", "model")}
    options |= {"controls": controls, "name": values.name and fill(values.name, source)}
    specimen, proof = outputs.pictures["specimen"], outputs.pictures["proof"]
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
    notes = []
    for style, font in fonts.items():
        notes += font.notes + font.save(outputs.fonts[style])
        counts = f"{len(font.given)} characters given, {len(font.added)} added"
        print(f"Wrote {outputs.places[style]}: {counts}")
    font = fonts["Regular"]
    if specimen:
        font.specimen(specimen)
        print(f"Wrote {specimen}")
    if proof and font.has_proof:
        font.proof(proof)
        print(f"Wrote {proof}: what was read as which character")
    for note in dict.fromkeys(notes):
        print(note)
    if font.least_certain:
        print(f"Least certain, so most worth drawing next: {' '.join(font.least_certain)}")


COMMAND = Command(
    "Draws the rest of a font from a font file, a picture or drawings.",
    ("SOURCE...",),
    _define,
    _run,
)
