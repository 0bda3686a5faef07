"""A UFO in progress, compiled so that it can be completed as a font file is."""

import io
import logging
from pathlib import Path

import ufo2ft
import ufoLib2

from glyphvae.errors import InputError, brief


def compile_ufo(path: Path) -> bytes:
    """The default layer as a CFF font, with the UFO's names, kerning and features."""
    # A font in progress lacks much that ufo2ft would warn of.
    logging.getLogger("ufo2ft").setLevel(logging.ERROR)
    compiled = io.BytesIO()
    try:
        with ufoLib2.Font.open(path) as ufo:
            ufo.info.familyName = ufo.info.familyName or path.stem
            ufo2ft.compileOTF(ufo, optimizeCFF=ufo2ft.CFFOptimization.SPECIALIZE).save(compiled)
    except Exception as error:  # Each of the libraries involved has its own exceptions.
        raise InputError(f"{path}: damaged or unsupported UFO ({brief(error)})") from error
    return compiled.getvalue()
