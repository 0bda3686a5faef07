"""Completes a font through TensorFlow Serving's REST API, without importing TensorFlow.

python examples/serving_client.py examples/Partial.ttf Full.ttf [--url=URL] [--text=TEXT]
"""

import argparse
import json
import sys
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

import numpy as np

from glyphvae import InputError, modelfile
from glyphvae.completion import building, outlining, repertoire
from glyphvae.completion.design import Design
from glyphvae.finishing.harmonise import harmonise
from glyphvae.finishing.mending.mend import mend
from glyphvae.fontfile.destination import check_destination, check_unused
from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Field, Glyph, Metrics, stack
from glyphvae.model import manifold
from glyphvae.model.precedents import corrected
from glyphvae.presets import PRESETS
from glyphvae.sources import reading
from glyphvae.sources.source import Sight, Source


def request_for(source: Source, most_observed: int) -> dict[str, Any]:
    """One font as one instance. An unknown advance goes as NaN, which Serving's JSON allows."""
    observed = most_telling("".join(source.glyphs), most_observed)
    rasters, metrics, _ = stack(source.glyphs, observed)
    instance = {
        "rasters": rasters.astype(float).round(4).tolist(),
        "metrics": metrics.tolist(),
        "characters": list(observed),
    }
    return {"signature_name": "serving_default", "instances": [instance]}


def glyphs_in(response: dict[str, Any]) -> dict[str, Glyph | Field]:
    """A flow model's fields trace more exactly than its rasters."""
    drawn = response["predictions"][0]
    kind, name = (Field, "fields") if "fields" in drawn else (Glyph, "rasters")
    rows = zip(drawn["characters"], drawn[name], drawn["metrics"], strict=True)
    return {char: kind(np.array(pixels, np.float32), Metrics(*box)) for char, pixels, box in rows}


def post(url: str, body: dict[str, Any]) -> dict[str, Any]:
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(url, json.dumps(body).encode(), headers)
    try:
        with urllib.request.urlopen(request, timeout=600) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise InputError(f"{url}: {' '.join(error.read().decode().split())}") from error
    except urllib.error.URLError as error:
        raise InputError(f"{url}: {error.reason}") from error


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="anything that `glyphvae complete` takes")
    parser.add_argument("out", type=Path)
    parser.add_argument("--url", default="http://localhost:8501/v1/models/glyphvae:predict")
    parser.add_argument("--text", help="what a picture of lettering says")
    parser.add_argument("--charset", type=Path, help="a model's assets.extra/charset.txt")
    parser.add_argument("--preset", choices=PRESETS, help="that of a model other than the shipped")
    parser.add_argument("--force", action="store_true", help="replaces `out` if it exists")
    options = parser.parse_args(arguments)
    try:
        check_unused(check_destination(options.out, options.source)[0], options.force)
        shipped = modelfile.inspect()
        charset = options.charset.read_text("utf-8") if options.charset else shipped.charset
        preset = PRESETS[options.preset] if options.preset else shipped.preset
        source = reading.read(options.source, Sight(charset, preset.raster_size), options.text)
        drawn = glyphs_in(post(options.url, request_for(source, preset.most_observed)))
        scripts = repertoire.scripts_of(source, Design(), charset)
        made = {char: drawn[char] for char in repertoire.wanted(source, Design(), charset, scripts)}
        given, boxes = ({c: g.metrics for c, g in font.items()} for font in (source.glyphs, made))
        # Precedents are facts about fonts, so the shipped model's serve for any other.
        if precedents := manifold.read(shipped).precedents:
            boxes |= {
                c: corrected(boxes[c], by) for c, by in precedents.corrections(given, boxes).items()
            }
        boxes = harmonise(given, boxes)
        made = {char: glyph._replace(metrics=boxes[char]) for char, glyph in made.items()}
        if all(isinstance(glyph, Glyph) for glyph in made.values()):
            made = mend(source.glyphs, made)
        outlines = outlining.outlined(source, made, Design())
        font = building.extended(source, outlines, None)
        font.save(options.out)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
    print(f"Wrote {options.out}: {len(font.added)} characters added")


if __name__ == "__main__":
    main()
