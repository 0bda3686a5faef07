"""A project, or a template to fill in, as one file to keep."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from glyphvae import progress
from glyphvae.completion import pipeline
from glyphvae.completion.result import Completion
from glyphvae.fontfile.destination import PICTURE_FOLDERS
from glyphvae.fontfile.naming import family_of
from glyphvae.modelfile import ModelFile
from glyphvae.sources.template import characters, layout, printing
from glyphvae.studio import materials
from glyphvae.studio.refusals import Refusal
from glyphvae.studio.schema import Download, Template
from glyphvae.studio.shelf import Shelf

VARIABLE_FORMATS = "ttf", "otf", "woff2", "woff", "designspace"


class Saved(NamedTuple):
    data: bytes
    name: str
    notes: list[str]


def download(file: ModelFile, shelf: Shelf, order: Download) -> Saved:
    """A font file, or a ZIP if there are several files."""
    is_variable = order.variable or order.format == "designspace"
    if is_variable and (order.family or order.format not in VARIABLE_FORMATS):
        formats = ", ".join(VARIABLE_FORMATS)
        raise Refusal(f"a variable font is no family, and comes as {formats}", field="variable")
    found = materials.gathered(order, shelf, file.sight)
    source, chars = found.source, None if order.draft else order.characters
    job = file, source, found.design, order.name, chars
    progress.begin("Drawing glyphs", 0, 0.7 if is_variable else 0.95)
    with progress.task():
        if order.family:
            fonts = pipeline.finish_family(*job)
        elif is_variable:
            fonts = {"Variable": pipeline.finish_variable(*job)}
        else:
            fonts = {"": pipeline.finish(*job)}
    progress.begin("Writing the files", 0.7 if is_variable else 0.95, 1)
    saved = _saved(fonts, order.format)
    left_out = {} if found.is_provisional else found.waiting
    notes = [note for font in fonts.values() for note in font.notes if note not in source.notes]
    notes += saved.notes + [
        f"Your drawing of {c} is left out. {why}" for c, why in left_out.items()
    ]
    return saved._replace(notes=[*map(shelf.worded, dict.fromkeys(notes))])


def template(order: Template) -> Saved:
    languages = [name for name in order.languages.split(",") if name.strip()]
    sheets = layout.paginated(characters.chosen((), order.characters, languages), order.boxes)
    with tempfile.TemporaryDirectory() as scratch:
        printing.save_pages(path := Path(scratch) / "template.pdf", order.paper, sheets)
        return Saved(path.read_bytes(), path.name, [])


def _saved(fonts: Mapping[str, Completion], format: str) -> Saved:
    family = unicodedata.normalize("NFC", family_of(next(iter(fonts.values())).font.tables(), ""))
    stem, notes = re.sub(r"\W", "", family)[:48] or "Font", []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "fonts"
        for style, font in progress.counted(fonts.items()):
            name = f"{stem}-{style.replace(' ', '')}" if style else stem
            is_pictures = f"*.{format}" in PICTURE_FOLDERS
            notes += font.save(
                folder / (f"{name}/*.{format}" if is_pictures else f"{name}.{format}")
            )
        first, *rest = folder.iterdir()
        if first.is_file() and not rest:
            return Saved(first.read_bytes(), first.name, notes)
        archive = Path(shutil.make_archive(str(folder), "zip", folder))
        return Saved(archive.read_bytes(), f"{stem}-{format}.zip", notes)
