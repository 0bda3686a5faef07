"""What the server answers, in terms of the pipeline."""

import base64
import io
import re
import shutil
import tempfile
import unicodedata
from pathlib import Path
from typing import Any, get_args

from PIL import Image

from glyphvae.completion import pipeline, repertoire, styling
from glyphvae.completion.controls import RANGES, Controls
from glyphvae.completion.design import Design
from glyphvae.errors import InputError
from glyphvae.fontfile import original
from glyphvae.fontfile.destination import FONT_SUFFIXES
from glyphvae.fontfile.naming import family_of
from glyphvae.glyphs.scripts import LATIN, script_of
from glyphvae.modelfile import ModelFile
from glyphvae.studio import materials
from glyphvae.studio.schema import Download, Format, Project

_PROOF_SIZE = (900, 900)


def about(file: ModelFile) -> dict[str, Any]:
    try:
        controls = styling.working_controls(file)
    except InputError:
        controls = []
    return {
        "charset": "".join(char for char in file.charset if not unicodedata.combining(char)),
        "scripts": {
            script: "".join(char for char in file.sight.charset if script_of(char) == script)
            for script in repertoire.scripts_in(file.charset)
            if script != LATIN
        },
        "controls": {name: RANGES[name] for name in controls},
        "designs": min(max(file.preset.forms, 2), 10),
        "formats": get_args(Format),
        "suffixes": materials.SUFFIXES,
    }


def complete(file: ModelFile, project: Project) -> dict[str, Any]:
    source = materials.source_of(project, file.sight)
    font = pipeline.finish(file, source, _design(file, project), project.name, project.characters)
    tables = font.tables()
    return {
        "font": base64.b64encode(original.dump(tables)).decode(),
        "name": family_of(tables, ""),
        "characters": "".join(original.characters(tables)),
        "given": font.given,
        "added": font.added,
        "next": font.least_certain,
        "notes": font.notes,
        "proof": source.proof and encoded_picture(source.proof),
    }


def download(file: ModelFile, project: Download) -> tuple[bytes, str]:
    """A font file, or a ZIP of several files, and a name to save it under."""
    source = materials.source_of(project, file.sight)
    order = (file, source, _design(file, project), project.name, project.characters)
    fonts = (
        pipeline.finish_family(*order) if project.family else {"Regular": pipeline.finish(*order)}
    )
    family = unicodedata.normalize("NFC", family_of(fonts["Regular"].tables(), ""))
    stem, suffix = re.sub(r"\W", "", family)[:48] or "Font", f".{project.format}"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "fonts"
        for style, font in fonts.items():
            path = folder / (style.replace(" ", "") if project.family else "Font")
            is_pictures = project.format in ("svg", "png")
            font.save(path / f"*{suffix}" if is_pictures else path.with_suffix(suffix))
        if suffix in FONT_SUFFIXES and not project.family:
            return path.with_suffix(suffix).read_bytes(), stem + suffix
        archive = shutil.make_archive(str(folder), "zip", folder)
        return Path(archive).read_bytes(), f"{stem}-{project.format}.zip"


def encoded_picture(picture: Image.Image) -> str:
    small, stream = picture.convert("RGB"), io.BytesIO()
    small.thumbnail(_PROOF_SIZE)
    small.save(stream, "JPEG", quality=85)
    return base64.b64encode(stream.getvalue()).decode()


def _design(file: ModelFile, project: Project) -> Design:
    other = materials.read_upload(project.other, file.sight) if project.other else None
    controls = Controls(project.bolder, project.wider, project.slant)
    return Design(
        controls,
        other if project.blend else None,
        project.blend,
        project.variants,
        scripts=project.scripts,
    )
