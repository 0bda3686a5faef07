"""glyphvae complete"""

import functools
import sys

from absl import flags

import glyphvae
from glyphvae import modelfile
from glyphvae.cli import common_flags
from glyphvae.cli.command import Command, complain
from glyphvae.cli.outputs import Outputs, fill, grouped, plan
from glyphvae.completion import report
from glyphvae.completion.controls import RANGES, Controls
from glyphvae.errors import InputError, Mismatch
from glyphvae.fontfile.destination import writing
from glyphvae.runtime import keras_extras_hidden

_CONTROLS = {
    "bolder": "Thickens the stems by a percentage",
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
    about = "What a picture of lettering says; without it, it is read. Repeat it for each picture."
    flags.DEFINE_multi_string("text", None, about, flag_values=values)
    text("keep", "", "Characters to take from the picture even if they are in doubt.")
    text("drop", "", "Characters of the picture to draw anew.")
    about = "The part of the picture to read: its left, top, right and bottom in percent."
    flags.DEFINE_list("crop", [], about, flag_values=values)
    about = "A .png of what was read from a picture; empty for none. Default: OUT-proof.png."
    text("proof", None, about)
    about = "Which font of a PDF or a collection: a name or number from `glyphvae fonts`."
    text("font", None, about + " none reads a PDF's pages as pictures.")
    text("name", None, "The family's name. Default: the source's.")
    about = "Asks for another plausible design."
    flags.DEFINE_integer("seed", None, about, lower_bound=0, flag_values=values)
    about = "Scripts to add, beside Latin and those begun: cyrillic, greek, vietnamese."
    flags.DEFINE_list("scripts", [], about, flag_values=values)
    about = "Languages to set, such as vi,uk,el, beside code page 1252. default adds the usual set."
    flags.DEFINE_list("languages", [], about, flag_values=values)
    text("characters", "", "Characters to add to --languages or, without it, the only ones to add.")
    for name, about in _CONTROLS.items():
        limits = "; from {} to {}.".format(*RANGES[name])
        flags.DEFINE_float(name, 0, about + limits, flag_values=values)
    about = "With --slant or --family, keeps a serif face's roman forms instead of cursive ones."
    flags.DEFINE_bool("oblique", False, about, flag_values=values)
    about = "Writes OUT-Regular, OUT-Bold, OUT-Italic and OUT-BoldItalic, linked as one family."
    flags.DEFINE_bool("family", False, about, flag_values=values)
    about = "Writes one font with a weight axis from Light to Bold, or an OUT.designspace of UFOs."
    flags.DEFINE_bool("variable", False, about, flag_values=values)
    common_flags.define_model(values)
    common_flags.define_force(values)


@keras_extras_hidden()
def _run(values: flags.FlagValues, *sources: str) -> None:
    pictures = {kind: values[kind].value for kind in ("specimen", "proof")}
    out = common_flags.required(values, "out")
    groups = grouped(sources, out)
    firsts = [group[0] for group in groups]
    jobs = plan(firsts, out, pictures, values.family, values.force, sources, values.variable)
    texts = _texts(values.text or [None], len(sources), len(groups))
    controls = Controls(**{name: getattr(values, name) for name in _CONTROLS})
    modelfile.inspect(values.model)
    failed = False
    for group, said, outputs in zip(groups, texts, jobs, strict=True):
        try:
            _complete(values, group, said, outputs, controls)
        except (InputError, OSError) as error:
            complain(error)
            failed = True
    if failed:
        sys.exit(1)


def _texts(given: list[str | None], sources: int, fonts: int) -> list[list[str | None]]:
    """For each font, its sources' texts. One text serves every font, and an empty one is none."""
    if len(given) == 1 and (fonts == sources or given == [None]):
        return [given * (sources // fonts)] * fonts
    if len(given) != sources:
        raise InputError(f"give --text once for each of the {sources} sources, empty for none")
    texts = [text or None for text in given]
    return [texts] if fonts == 1 else [[text] for text in texts]


def _complete(
    values: flags.FlagValues,
    sources: list[str],
    texts: list[str | None],
    outputs: Outputs,
    controls: Controls,
) -> None:
    names = "keep", "drop", "crop", "font", "seed", "oblique", "scripts", "model"
    options = {name: getattr(values, name) for name in (*names, "languages", "characters")}
    options |= {"controls": controls, "name": values.name and fill(values.name, sources[0])}
    specimen, proof = outputs.pictures["specimen"], outputs.pictures["proof"]
    try:
        if values.family:
            fonts = glyphvae.complete_family(sources, texts, **options)
        else:
            complete = glyphvae.complete_variable if outputs.is_variable else glyphvae.complete
            fonts = {"Regular": complete(sources, texts, **options)}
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
    print(report.languages_line(font.languages, font.repertoire.languages))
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
