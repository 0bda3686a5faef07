"""What `fonts.csv` says of each font, and the split for fonts that it leaves out."""

import csv
import hashlib
import io
import unicodedata
from pathlib import Path, PurePosixPath

from glyphvae.corpus.corpus import SPLITS
from glyphvae.errors import InputError

TABLE_FILE = "fonts.csv"
DEV_SHARE, TEST_SHARE = 0.05, 0.1
_SPLIT_NAMES = {name: name for name in SPLITS} | {"val": "dev", "validation": "dev"}


def file_key(name: str) -> str:
    """One spelling for a relative path, whichever system wrote it."""
    return unicodedata.normalize("NFC", str(PurePosixPath(name.replace("\\", "/"))))


def read_table(folder: Path, files: list[str]) -> dict[str, dict[str, str]]:
    """The rows of the folder's `fonts.csv`, if it has one, by each of `files` that they name."""
    path = folder / TABLE_FILE
    if not path.exists():
        return {}
    table: dict[str, dict[str, str]] = {}
    for line, row in _rows(path):
        if "file" not in row:
            raise InputError(f"{path}, line {line}: the `file` column is empty")
        if "split" in row:
            if row["split"].lower() not in _SPLIT_NAMES:
                raise InputError(
                    f"{path}, line {line}: split {row['split']!r} is not train, dev or test"
                )
            row["split"] = _SPLIT_NAMES[row["split"].lower()]
        if table.setdefault(file_key(row.pop("file")), row) != row:
            raise InputError(f"{path}, line {line}: this file already has a different row")
    found = {name: table.get(name, table.get(PurePosixPath(name).name)) for name in files}
    if table and all(row is None for row in found.values()):
        raise InputError(f"{path}: its `file` column names none of the fonts in {folder}")
    return {name: row for name, row in found.items() if row is not None}


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Each line's number and filled cells."""
    try:
        text = path.read_text("utf-8-sig").lstrip()
        delimiter = max(",;\t", key=text.partition("\n")[0].count)
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        header = [name.strip().lower() for name in next(reader, [])]
        lines = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: not UTF-8 CSV; save it as that") from error
    if "file" not in header:
        raise InputError(f"{path}: the first line must name the columns, `file` among them")
    return [
        (line, {name: cell for name, cell in zip(header, cells, strict=False) if name and cell})
        for line, cells in lines
        if any(cells)
    ]


def assign_splits(fonts: list[dict[str, str]]) -> None:
    """Gives each font without a split its family's, so that no family is trained and tested on."""
    splits = {font["family"].casefold(): font["split"] for font in fonts if "split" in font}
    families = sorted(
        {font["family"].casefold() for font in fonts} - set(splits),
        key=lambda family: hashlib.sha256(family.encode(errors="replace")).digest(),
    )
    held_out = []
    if len(families) >= 3:
        for name, share in (("dev", DEV_SHARE), ("test", TEST_SHARE)):
            held_out += [name] * max(1, round(share * len(families)))
    splits |= dict(zip(families, held_out, strict=False))
    for font in fonts:
        font.setdefault("split", splits.get(font["family"].casefold(), "train"))
