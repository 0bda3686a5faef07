"""Picture files to pixels."""

import math
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, ImageSequence

from glyphvae.errors import InputError
from glyphvae.files import require_file

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".heic", ".heif"}
MAX_MEGAPIXELS, MAX_MEGABYTES, MAX_PAGES = 250, 800, 20

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "HEIF")
_MOST_KEPT = 52 * 10**6  # Pixels. Larger pictures are reduced; no lens resolves more.
_SUBFILE_TYPE, _PREVIEW = 254, 1
_SURVEY_SIDE = 1000
_WHITE, _PALE, _DARK = 210, 160, 80

# Pillow refuses twice this many, which by default is fewer than some phones take.
if Image.MAX_IMAGE_PIXELS:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_MEGAPIXELS * 10**6 // 2)
pi_heif.register_heif_opener()


def decode(path: Path) -> np.ndarray:
    """[rows, columns, 3] uint8, upright as a viewer shows it. Of several frames, the first."""
    return next(pages_of(path))


def pages_of(path: Path) -> Iterator[np.ndarray]:
    """As `decode`, for each page of a TIFF. Other formats' frames are animations or previews."""
    require_file(path, "a picture", MAX_MEGABYTES)
    try:
        # Given a name, Pillow maps a plain TIFF into memory, which scrambles a rotated one.
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):
                image = Image.open(file, formats=_FORMATS)
            frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
            for number, frame in enumerate(frames):
                if number == MAX_PAGES:
                    raise InputError(f"{path}: more than the limit of {MAX_PAGES} pages")
                if not (number and getattr(frame, "tag_v2", {}).get(_SUBFILE_TYPE, 0) & _PREVIEW):
                    yield _pixels(frame)
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: larger than the limit of {MAX_MEGAPIXELS} megapixels") from error
    except (InputError, PermissionError):
        raise
    except Exception as error:  # Pillow lets its decoders' own exceptions through.
        raise InputError(
            f"{path}: damaged, truncated, or not a PNG, JPEG, WebP, TIFF, GIF, BMP or HEIC picture"
        ) from error


def _pixels(image: Image.Image) -> np.ndarray:
    if image.width * image.height > MAX_MEGAPIXELS * 10**6:
        raise Image.DecompressionBombError
    with warnings.catch_warnings(action="ignore"):
        # A JPEG can be decoded at a half or a quarter of its size, in as much less memory.
        image.draft(None, (image.width // _excess(image), image.height // _excess(image)))
        ImageOps.exif_transpose(image, in_place=True)
        return np.asarray(_opaque(image).reduce(_excess(image)))


def _excess(image: Image.Image) -> int:
    """The power of two by which the sides must shrink."""
    return 2 ** max(math.ceil(math.log(image.width * image.height / _MOST_KEPT, 4)), 0)


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep greys at 255 rather than scale them.
        deep = np.asarray(image, np.float32)
        image = Image.fromarray((deep * (255 / (deep.max() or 1))).clip(0).astype(np.uint8))
    if not image.has_transparency_data:
        return image if image.mode == "RGB" else image.convert("RGB")
    image = image.convert("RGBA")
    page = Image.new("RGB", image.size, "black" if _is_for_dark_pages(image) else "white")
    page.paste(image, mask=image)
    return page


def _is_for_dark_pages(image: Image.Image) -> bool:
    """Whether its shapes are all pale, or white but for a shadow or an icon, and are not paper."""
    step = max(image.size) // _SURVEY_SIDE + 1
    size = math.ceil(image.width / step), math.ceil(image.height / step)
    small = image.resize(size, Image.Resampling.NEAREST)
    shade, solid = np.asarray(small.convert("L")), np.asarray(small)[..., 3] > 127
    if solid.any() and shade[solid].min() > _PALE:
        return True
    white, dark = solid & (np.asarray(small).min(2) > _WHITE), solid & (shade < _DARK)
    rim = solid & (cv2.erode(solid.view(np.uint8), np.ones((3, 3), np.uint8)) == 0)
    _, marks = cv2.connectedComponents((solid & ~white).view(np.uint8))
    written = (marks > 0) & ~np.isin(marks, marks[rim])
    return bool(
        white.sum() > 2 * dark.sum()
        and (white & rim).sum() >= 0.3 * rim.sum()
        and written.sum() <= 0.005 * min(white.sum(), (~solid).sum())
    )
