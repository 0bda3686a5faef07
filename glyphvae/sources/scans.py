"""A PDF's pages as pictures."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from glyphvae.errors import InputError, brief

MAX_PAGES = 20
_DRAWN_PIXELS, _MOST_PIXELS = 3500, 5000  # On the longer side; the first is A4 at 300 dpi.
_LEAST_COVERED = 0.4
_MOST_STAMPED = 60


def pages_of(path: Path) -> Iterator[np.ndarray]:
    """RGB pictures, one at a time. Text in a font that the file lacks is left out."""
    with _opened(path) as document:
        if len(document) > MAX_PAGES:
            raise InputError(f"{path}: more than the limit of {MAX_PAGES} pages for pictures")
        for page in document:
            for text in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
                # PDFium would draw it in a font of its own, which would pass for the user's.
                if not text.get_font().is_embedded:
                    raw.FPDFTextObj_SetTextRenderMode(text, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
            scan = _scan_on(page)
            pixels = max(scan.get_px_size()) / _share(scan, page) ** 0.5 if scan else _DRAWN_PIXELS
            scale = min(pixels, _MOST_PIXELS) / max(page.get_size())
            yield np.asarray(page.render(scale).to_pil().convert("RGB"))
            page.close()


def stamped_characters(path: Path) -> int | None:
    """For a scan, the most characters that are printed over a page. None for anything else.

    The text that OCR adds is invisible, and does not count.
    """
    most = 0
    with _opened(path) as document:
        for number in range(min(len(document), MAX_PAGES)):
            if not _scan_on(page := document[number]):
                return None
            texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT], textpage=page.get_textpage())
            most = max(most, sum(len(text.extract()) for text in texts if _is_visible(text)))
    return most if most <= _MOST_STAMPED else None


def _is_visible(text: pdfium.PdfObject) -> bool:
    return raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _scan_on(page: pdfium.PdfPage) -> pdfium.PdfImage | None:
    """Of the images that cover much of the page, the sharpest."""
    images = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
    large = (image for image in images if _share(image, page) >= _LEAST_COVERED)
    return max(large, key=lambda image: max(image.get_px_size()), default=None)


def _share(image: pdfium.PdfObject, page: pdfium.PdfPage) -> float:
    area, item = 1.0, image
    while item:
        a, b, c, d, _, _ = item.get_matrix().get()
        area, item = area * abs(a * d - b * c), item.container
    return area / (page.get_width() * page.get_height())


@contextmanager
def _opened(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(f"{path}: needs a password; save a copy without one") from error
        raise InputError(f"{path}: damaged or truncated PDF ({brief(error)})") from error
