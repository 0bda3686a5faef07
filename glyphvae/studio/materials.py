"""A request's project as the pipeline's source and design."""

import functools
import hashlib
import threading
from collections.abc import Iterable
from typing import NamedTuple

from cachetools import LRUCache, cached
from pydantic import TypeAdapter

from glyphvae import progress
from glyphvae.completion import layering, sketches
from glyphvae.completion.controls import Controls
from glyphvae.completion.design import Design
from glyphvae.completion.picks import Pick
from glyphvae.completion.repertoire import DEFAULT
from glyphvae.errors import InputError
from glyphvae.fontfile.naming import check_name
from glyphvae.sources import strokes
from glyphvae.sources.source import Sight, Source
from glyphvae.studio.refusals import Refusal, blamed_on
from glyphvae.studio.schema import LIMITS, Drawing, Project
from glyphvae.studio.shelf import NAMELESS, Shelf

_DRAWING: TypeAdapter[Drawing] = TypeAdapter(Drawing)


class Materials(NamedTuple):
    """What a project's font is made from.

    Attributes:
        layers: The upload, the photos and the drawings, as far as there are any.
        waiting: The drawings that do not count yet, and why.
        is_provisional: They were used all the same, since there is nothing else.
    """

    layers: list[Source]
    design: Design
    waiting: dict[str, str]
    is_provisional: bool

    @property
    def source(self) -> Source:
        return functools.reduce(layering.overlaid, self.layers)


def gathered(project: Project, shelf: Shelf, sight: Sight) -> Materials:
    other = project.other if project.blend else None
    named = (upload.id for upload in (project.source, other, *project.photos) if upload)
    shelf.require(*filter(None, named))
    if project.name is not None:
        with blamed_on("name"):
            check_name(project.name)
    files = []
    if project.source:
        with blamed_on("source"):
            files.append(shelf.source(project.source))
    if project.photos:
        files.append(shelf.photos(project.photos))

    drawn = {}
    for char, drawing in project.drawings.items():
        progress.begin("Reading the drawings", 0, 0)
        with blamed_on(f"drawings.{char}"):
            if sketch := _sketch(char, drawing, sight.size):
                drawn[char] = sketch
    waiting = {c: one.doubt for c, one in drawn.items() if one.doubt and c not in project.confirmed}

    def with_drawings(chars: Iterable[str]) -> list[Source]:
        top = sketches.source_of({char: drawn[char] for char in chars}, sight, NAMELESS)
        return layering.with_lent_letters([*files, top] if top.own else files, sight)

    layers = with_drawings(char for char in drawn if char not in waiting)
    if is_provisional := not any(layer.glyphs for layer in layers):
        layers = with_drawings(
            c for c, one in drawn.items() if c not in waiting or not one.is_speck
        )
        if not any(layer.glyphs for layer in layers):
            advice = "draw a plain letter too" if layers else "draw a letter or give a file"
            raise Refusal(f"there is nothing to start from; {advice}", waiting=waiting)

    with blamed_on("other"):
        second = shelf.source(other) if other else None
    given = {char for layer in layers for char in (*layer.glyphs, *layer.own)}
    return Materials(layers, _design(project, second, given), waiting, is_provisional)


def _design(project: Project, other: Source | None, given: set[str]) -> Design:
    with blamed_on("picks"):
        picks = {
            char: Pick.named(name) for char, name in project.picks.items() if char not in given
        }
    return Design(
        Controls(project.bolder, project.wider, project.slant),
        other,
        project.blend,
        project.variants | picks,
        project.seed,
        project.scripts,
        oblique=project.oblique,
        languages=(DEFAULT, *project.languages) if project.languages or project.extra else (),
        characters=project.extra,
    )


def _digest(char: str, drawing: Drawing, size: int) -> tuple[str, bytes, int]:
    """The strokes themselves would fill the memory, since each new one makes a new drawing."""
    return char, hashlib.sha256(_DRAWING.dump_json(drawing)).digest(), size


@cached(LRUCache(2 * LIMITS["drawings"]), _digest, threading.Lock())
def _sketch(char: str, drawing: Drawing, size: int) -> sketches.Sketch | None:
    lines = []
    try:
        for one in drawing:
            points = (
                strokes.along(one.path, one.width)
                if one.path
                else [strokes.pressed(one.points, one.width)]
            )
            lines += [strokes.Stroke(line, one.erase) for line in points]
        return sketches.sketch_of(char, lines, size)
    except InputError as error:
        raise InputError(f"the drawing of {char} {error}") from error
