"""Picture files to pixels."""

import warnings
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageOps, ImageStat

from glyphvae.errors import InputError
from glyphvae.files import require_file

SUFFIXES = {".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".heic", ".heif"}
MAX_MEGAPIXELS, MAX_MEGABYTES = 64, 400

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP", "HEIF")

pi_heif.register_heif_opener()


def decode(path: Path) -> np.ndarray:
    """[rows, columns, 3] uint8, upright as a viewer shows it. Of several frames, the first."""
    require_file(path, "a picture", MAX_MEGABYTES)
    try:
        # Given a name, Pillow maps a plain TIFF into memory, which scrambles a rotated one.
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            image = Image.open(file, formats=_FORMATS)
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            return np.asarray(_opaque(image))
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: larger than the limit of {MAX_MEGAPIXELS} megapixels") from error
    except PermissionError:
        raise
    except Exception as error:  # Pillow lets its decoders' own exceptions through.
        raise InputError(
            f"{path}: damaged, truncated, or not a PNG, JPEG, WebP, TIFF, GIF, BMP or HEIC picture"
        ) from error


def _opaque(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        # Pillow would clip deep greys at 255 rather than scale them.
        deep = np.asarray(image, np.float32)
        image = Image.fromarray((deep * (255 / (deep.max() or 1))).clip(0).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    alpha = image.getchannel("A")
    shades = ImageStat.Stat(image.convert("L"), alpha.point(lambda level: 255 * (level > 127)))
    # A logo made for dark pages has nothing that would show against white.
    is_pale = shades.count[0] and shades.extrema[0][0] > 160
    page = Image.new("RGB", image.size, "black" if is_pale else "white")
    page.paste(image, mask=alpha)
    return page
