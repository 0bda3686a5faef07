"""Finding a template's page in a picture, and which page it is."""

from pathlib import Path

import cv2
import numpy as np
import zxingcpp

from glyphvae.errors import InputError
from glyphvae.sources.pictures.ink import resized, shrunk
from glyphvae.sources.template import layout
from glyphvae.sources.template.layout import AREA, DOTS_PER_MM, MARKER, Layout, dots

MARKERS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_50)

_SEARCH_SIDE = 1600
_PLACES = {
    number: place
    for numbers in (layout.STANDARD_MARKERS, layout.CODED_MARKERS)
    for number, place in zip(numbers, layout.MARKER_PLACES, strict=True)
}


def located(path: Path, picture: np.ndarray) -> tuple[np.ndarray, Layout, np.ndarray] | None:
    """The printed area as if scanned at DOTS_PER_MM, its layout, and the homography back from it.

    None if the picture shows no template.
    """
    small = shrunk(picture, _SEARCH_SIDE)
    seen = _markers(small)
    # A pattern in a photo of something else can pass for one marker.
    if len(seen) < 2:
        return None
    numbers = sorted(number for number, _ in seen)
    if numbers not in (list(layout.STANDARD_MARKERS), list(layout.CODED_MARKERS)):
        raise InputError(
            f"{path}: shows {len(seen)} corner squares where a template has 4; "
            "photograph one whole page"
        )
    square = MARKER * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    printed = np.concatenate([(square + _PLACES[number]) * DOTS_PER_MM for number, _ in seen])
    found = np.concatenate([quad.reshape(4, 2) + 0.5 for _, quad in seen])
    found *= len(picture) / len(small)
    # Warping samples rather than averages, so a fine scan is reduced first.
    factor = min(1.3 * float(printed.std(0).sum() / found.std(0).sum()), 1)
    to_page, _ = cv2.findHomography(found * factor - 0.5, printed - 0.5)
    page = cv2.warpPerspective(
        resized(picture, factor), to_page, dots(*AREA), None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE
    )
    sheet = Layout() if numbers[0] in layout.STANDARD_MARKERS else _decoded(path, page)
    return page, sheet, np.diag([1, 1, factor]) @ np.linalg.inv(to_page)


def _markers(small: np.ndarray) -> list[tuple[int, np.ndarray]]:
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    corners, numbers, _ = cv2.aruco.ArucoDetector(MARKERS, settings).detectMarkers(small)
    marks = zip(map(int, np.ravel(numbers)), corners, strict=True) if corners else ()
    return [(number, quad) for number, quad in marks if number in _PLACES]


def _decoded(path: Path, page: np.ndarray) -> Layout:
    left, top, side = layout.CODE
    rows, columns = (slice(*dots(start - 4, start + side + 4)) for start in (top, left))
    grey = cv2.cvtColor(page[rows, columns], cv2.COLOR_RGB2GRAY)
    grey = cv2.copyMakeBorder(grey, 0, 40, 0, 0, cv2.BORDER_CONSTANT, value=[int(grey.max())])
    soft = cv2.GaussianBlur(grey, (0, 0), 3)
    # As it is, without a scan's dither, and without some of a photo's blur.
    for view in (grey, cv2.GaussianBlur(grey, (0, 0), 1.5), cv2.addWeighted(grey, 3, soft, -2, 0)):
        for code in zxingcpp.read_barcodes(
            view, zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
        ):
            if sheet := Layout.from_code(code.bytes.decode(errors="replace")):
                return sheet
    raise InputError(
        f"{path}: the code at the foot of this template page cannot be read; "
        "photograph it closer and in focus, with nothing over it"
    )
