"""Renders folders of fonts into a corpus."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from glyphvae.corpus import corpus, curves, metadata, workers
from glyphvae.errors import InputError
from glyphvae.files import atomic_path, require_new_folder
from glyphvae.glyphs import charsets
from glyphvae.glyphs.glyph import stack
from glyphvae.sources.fonts import faces

# One glyph to observe and one to predict.
MIN_GLYPHS = 2
MAX_SECONDS_A_FILE = 60

Rendered = tuple[dict[str, str], dict[str, np.ndarray]]


def find_fonts(folder: Path) -> list[Path]:
    """Font files at any depth. Hidden files, such as macOS's `._` twins, are not fonts."""
    return sorted(
        path
        for path in folder.rglob("[!.]*")
        if path.suffix.lower() in faces.SUFFIXES and not path.is_dir()
    )


def prepare(folders: Sequence[Path], out: Path, charset: str | None = None) -> corpus.Corpus:
    """Writes a corpus of every font under `folders` to the new folder `out`, and opens it."""
    charset = charset or charsets.LATIN
    require_new_folder(out)
    listed = _list_files(folders)
    fonts: list[dict[str, str]] = []
    skipped: list[str] = []

    def rows() -> Iterator[dict[str, np.ndarray]]:
        jobs = [(path, charset) for path in listed]
        results = workers.map_in_order(_render, jobs, MAX_SECONDS_A_FILE)
        progress = tqdm(results, "Rendering", len(jobs), unit=" files", disable=None)
        for result, path in zip(progress, listed, strict=True):
            result = (
                result or f"{path}: crashed the rasteriser, or took over {MAX_SECONDS_A_FILE} s"
            )
            if isinstance(result, str):
                skipped.append(result)
                tqdm.write(f"Skipped {result}", sys.stderr)
                continue
            for described, arrays in result:
                fonts.append(described | listed[path])
                yield arrays

    with atomic_path(out) as draft:
        draft.mkdir()
        corpus.write_arrays(draft, rows())
        metadata.assign_splits(fonts)
        if not fonts:
            raise InputError(f"{', '.join(map(str, folders))}: no usable font")
        corpus.write_index(draft, charset, fonts, skipped)
    return corpus.read(out)


def _list_files(folders: Sequence[Path]) -> dict[Path, dict[str, str]]:
    """Each font file with what its folder's table says of it."""
    listed: dict[Path, dict[str, str]] = {}
    for folder in folders:
        if not folder.is_dir():
            raise InputError(f"{folder}: {'not a' if folder.exists() else 'no such'} folder")
        names = {p: metadata.file_key(p.relative_to(folder).as_posix()) for p in find_fonts(folder)}
        if not names:
            raise InputError(f"{folder}: holds no font files")
        table = metadata.read_table(folder, list(names.values()))
        listed |= {path: {"file": name} | table.get(name, {}) for path, name in names.items()}
    return listed


def _render(path: Path, charset: str) -> list[Rendered] | str:
    """Every face of a file, or the reason to skip it."""
    rendered = []
    try:
        for face in faces.all_faces(path):
            described = {"family": face.family, "style": face.style, "italic": f"{face.italic:d}"}
            glyphs = face.glyphs(charset, corpus.RASTER_SIZE)
            if len(glyphs) >= MIN_GLYPHS:
                rasters, metrics, present = stack(glyphs, charset)
                cubics = {char: curves.cubics_of(face.path_of(char)) for char in glyphs}
                arrays = {
                    "rasters": np.rint(255 * rasters).astype(np.uint8),
                    "metrics": metrics,
                    "present": present,
                    "curve_counts": np.array([len(cubics.get(char, ())) for char in charset]),
                    "curves": np.concatenate(list(cubics.values())),
                }
                rendered.append((described, arrays))
    except InputError as error:
        return str(error)
    except OSError as error:
        return f"{path}: {error.strerror}"
    return rendered or f"{path}: has fewer than {MIN_GLYPHS} characters of the character set"
