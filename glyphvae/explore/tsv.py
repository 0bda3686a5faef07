"""Tab-separated lines that hold users' text."""

from collections.abc import Iterable


def tsv_line(cells: Iterable[object]) -> str:
    """TSV has no quoting, so tabs, line ends and control characters become spaces."""
    return "\t".join("".join(c if c.isprintable() else " " for c in str(cell)) for cell in cells)
