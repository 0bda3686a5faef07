"""Renders folders of fonts into a corpus."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from glyphvae.corpus import corpus, metadata, workers
from glyphvae.corpus.restyle import restyle
from glyphvae.errors import InputError
from glyphvae.files import atomic_path, require_new_folder
from glyphvae.glyphs import charsets
from glyphvae.glyphs.glyph import stack
from glyphvae.sources import font

# One glyph to observe and one to predict.
MIN_GLYPHS = 2
MAX_SECONDS_A_FILE = 60

Rendered = tuple[dict[str, str], dict[str, np.ndarray]]


def find_fonts(folder: Path) -> list[Path]:
    """Font files at any depth. Hidden files, such as macOS's `._` twins, are not fonts."""
    return sorted(
        path
        for path in folder.rglob("[!.]*")
        if path.suffix.lower() in font.SUFFIXES and not path.is_dir()
    )


def prepare(
    folders: Sequence[Path], out: Path, charset: str | None = None, restyled: float = 0.0
) -> corpus.Corpus:
    """Writes a corpus of every font under `folders` to the new folder `out`, and opens it.

    A share `restyled` of the training files also gives a synthetic font each.
    """
    charset = charset or charsets.LATIN
    require_new_folder(out)
    listed = _list_files(folders)
    fonts: list[dict[str, str]] = []
    skipped: list[str] = []
    paths: list[Path] = []

    def rows(title: str, seeds: Mapping[Path, int | None]) -> Iterator[dict[str, np.ndarray]]:
        jobs = [(path, charset, seed) for path, seed in seeds.items()]
        results = workers.map_in_order(_render, jobs, MAX_SECONDS_A_FILE)
        progress = tqdm(results, title, len(seeds), unit=" files", disable=None)
        for result, path in zip(progress, seeds, strict=True):
            result = (
                result or f"{path}: crashed the rasteriser, or took over {MAX_SECONDS_A_FILE} s"
            )
            if isinstance(result, str):
                skipped.append(result)
                tqdm.write(f"Skipped {result}", sys.stderr)
                continue
            for described, arrays in result:
                fonts.append(described | listed[path])
                paths.append(path)
                yield arrays

    def all_rows() -> Iterator[dict[str, np.ndarray]]:
        yield from rows("Rendering", dict.fromkeys(listed))
        metadata.assign_splits(fonts)
        held_out = {path for path, f in zip(paths, fonts, strict=True) if f["split"] != "train"}
        pool = sorted(set(paths) - held_out)
        if (
            chosen := np.random.default_rng(0)
            .permutation(len(pool))[: round(restyled * len(pool))]
            .tolist()
        ):
            yield from rows("Restyling", {pool[index]: index for index in chosen})

    with atomic_path(out) as draft:
        draft.mkdir()
        corpus.write_arrays(draft, all_rows())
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


def _render(path: Path, charset: str, restyle_seed: int | None) -> list[Rendered] | str:
    """Every face of a file, or with a seed its first face restyled; or the reason to skip it."""
    rendered = []
    try:
        for face in font.all_faces(path) if restyle_seed is None else [font.first_face(path)]:
            described = {"family": face.family, "style": face.style, "italic": f"{face.italic:d}"}
            if restyle_seed is None:
                glyphs = face.glyphs(charset)
            else:
                style, glyphs = restyle(face, charset, np.random.default_rng(restyle_seed))
                described |= {"restyled": style, "split": "train"}
            if len(glyphs) >= MIN_GLYPHS:
                rasters, metrics, present = stack(glyphs, charset)
                rasters = np.rint(255 * rasters).astype(np.uint8)
                arrays = {"rasters": rasters, "metrics": metrics, "present": present}
                rendered.append((described, arrays))
    except InputError as error:
        return str(error)
    except OSError as error:
        return f"{path}: {error.strerror}"
    return rendered or f"{path}: has fewer than {MIN_GLYPHS} characters of the character set"
