"""What `fonts.csv` says of each font, and the split for fonts that it leaves out."""

import csv
import hashlib
import io
import logging
import re
import unicodedata
from pathlib import Path, PurePosixPath

from glyphvae.corpus.corpus import SPLITS
from glyphvae.errors import InputError

TABLE_FILE = "fonts.csv"
DEV_SHARE, TEST_SHARE = 0.05, 0.1
_SPLIT_NAMES = {name: name for name in SPLITS} | {"val": "dev", "validation": "dev"}
_log = logging.getLogger(__name__)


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
        if not re.fullmatch(r"(?=.*[1-9])\d{0,6}\.?\d{0,6}", row.get("odds", "1")):
            raise InputError(f"{path}, line {line}: odds {row['odds']!r} is not a positive number")
        if table.setdefault(file_key(row.pop("file")), row) != row:
            raise InputError(f"{path}, line {line}: this file already has a different row")
    keys = _keys_of(files, list(table))
    if table and not keys:
        raise InputError(f"{path}: its `file` column names none of the fonts in {folder}")
    _report_unused(path, sorted(table.keys() - keys.values()), sorted(set(files) - keys.keys()))
    return {name: table[key] for name, key in keys.items()}


def _keys_of(files: list[str], keys: list[str]) -> dict[str, str]:
    """The row of each file that has one: by its path or its name, in its own case or another."""
    spellings = {key.casefold(): key for key in keys} | {key: key for key in keys}
    found = {}
    for name in files:
        ways = name, PurePosixPath(name).name
        for way in (*ways, *map(str.casefold, ways)):
            if way in spellings:
                found[name] = spellings[way]
                break
    return found


def _report_unused(path: Path, unused: list[str], unlisted: list[str]) -> None:
    """A row that misses its font would move a test font into training."""
    stems = {PurePosixPath(name).stem.casefold(): name for name in unlisted}
    for key in unused:
        if meant := stems.get(PurePosixPath(key).stem.casefold()):
            raise InputError(f"{path}: {key} is not in the folder, and {meant} has no row")
    if unused:
        more = f" and {len(unused) - 3} more" if len(unused) > 3 else ""
        _log.warning("%s: no font file for %s%s", path, ", ".join(unused[:3]), more)


def _rows(path: Path) -> list[tuple[int, dict[str, str]]]:
    """Each line's number and filled cells."""
    try:
        text = path.read_text("utf-8-sig")
        # Above the header may stand a title, or a spreadsheet's `sep=;`.
        found = re.search(r'(?im)^(?:.*([,;\t|]))? *"?file"? *(?:([,;\t|])|$)', text)
        if not found:
            raise InputError(f"{path}: a line must name the columns, `file` among them")
        above, delimiter = text.count("\n", 0, found.start()), found[1] or found[2] or ","
        table = io.StringIO(text[found.start() :])
        reader = csv.reader(table, delimiter=delimiter, skipinitialspace=True)
        header = [name.strip().lower() for name in next(reader)]
        lines = [(above + reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path}: not UTF-8 CSV; save it as that") from error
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
