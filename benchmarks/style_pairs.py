"""Regulars that have a real Bold or Italic."""

from pathlib import Path

from glyphvae.corpus.metadata import read_table
from glyphvae.corpus.prepare import find_fonts

GIVEN = "Handglov"
_STYLES = {"Regular": ("400", "0"), "Bold": ("700", "0"), "Italic": ("400", "1")}


def pairs(folder: Path, split: str, style: str) -> list[tuple[Path, Path, str]]:
    """Each family's Regular, its font of that style, and its category."""
    table = read_table(folder, [path.relative_to(folder).as_posix() for path in find_fonts(folder)])
    rows = {name: row for name, row in table.items() if row.get("split") == split}
    files = {(row["family"], row["weight"], row["italic"]): name for name, row in rows.items()}
    return [
        (folder / name, folder / other, rows[name].get("category", "unlabelled"))
        for (family, *kind), name in files.items()
        if tuple(kind) == _STYLES["Regular"] and (other := files.get((family, *_STYLES[style])))
    ]
