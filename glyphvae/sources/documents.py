"""Whether a PDF is given for its fonts or for what its pages show."""

from contextlib import suppress
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.files import require_file
from glyphvae.sources.fonts import catalogue, faces

AS_PICTURE = "none"


def is_picture(path: Path, has_text: bool, font: str | int | None) -> bool:
    """`has_text` is whether the user typed what the pages say."""
    from glyphvae.sources import scans

    require_file(path, "a PDF", faces.MAX_MEGABYTES)
    if font is not None and font != AS_PICTURE:
        return False
    if font == AS_PICTURE or has_text:
        return True
    stamped = None
    # Pages too damaged to draw may still give up their fonts.
    with suppress(InputError):
        stamped = scans.stamped_characters(path)
    if stamped == 0:
        return True
    fonts = catalogue.fonts_in(path)
    usable = [found for found in fonts if not found.problem]
    if stamped and usable:
        raise InputError(
            f"{path}: has a scanned page with a few words over it; give --font={AS_PICTURE} for "
            f"the scan, or --font=1 for the font {usable[0].name}"
        )
    if fonts and not usable and not stamped:
        raise InputError(
            f"{path}: no usable font ({fonts[0].name} {fonts[0].problem}); give "
            f"--font={AS_PICTURE} to read the pages as pictures"
        )
    return not usable


def refuse_typeset(path: Path) -> None:
    """For a PDF among several pictures, where tracing its pages would lose its fonts' outlines."""
    from glyphvae.sources import scans

    has_fonts = any(not found.problem for found in catalogue.fonts_in(path))
    if has_fonts and scans.stamped_characters(path) is None:
        raise InputError(
            f"{path}: has fonts, and only pictures and scans can be joined into one font; "
            "put {name} in --out for a font from each"
        )
