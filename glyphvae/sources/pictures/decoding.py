"""Picture files to pixels."""

import math
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps, ImageSequence, ImageStat

from glyphvae.errors import InputError
from glyphvae.files import require_file

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".heic", ".heif"}
MAX_MEGAPIXELS, MAX_MEGABYTES, MAX_PAGES = 250, 800, 20

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "HEIF")
_MOST_KEPT = 52 * 10**6  # Pixels. Larger pictures are reduced; no lens resolves more.
_SUBFILE_TYPE, _PREVIEW = 254, 1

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
    alpha = image.getchannel("A")
    shades = ImageStat.Stat(image.convert("L"), alpha.point(lambda level: 255 * (level > 127)))
    # A logo made for dark pages has nothing that would show against white.
    is_pale = shades.count[0] and shades.extrema[0][0] > 160
    page = Image.new("RGB", image.size, "black" if is_pale else "white")
    page.paste(image, mask=alpha)
    return page
