"""Telling the user which letters of a picture were kept, which were not, and why."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from glyphvae.sources.pictures.matching import Letter, Row
from glyphvae.sources.pictures.proof import draw_proof, stacked
from glyphvae.sources.pictures.transcript import Token, spelt

_LONGEST_QUOTE = 80
_PROOF_WIDTH = 2400


def notes(
    path: Path,
    read: Sequence[Token] | None,
    typed: Sequence[Sequence[Token]] | None,
    letters: Sequence[Letter],
    used: Sequence[Letter],
) -> list[str]:
    """What was read unless it was typed, what was kept, and what was left out."""
    lines = [f"{path.name} reads: {spelt(read)}"] if read else []
    counts = Counter(letter.char for letter in used)
    kept = (char + f"×{count}" * (count > 1) for char, count in counts.items())
    lines.append(f"Kept from {path.name}: {' '.join(kept)}")
    unfound = {token.char: "was not found" for line in typed or () for token in line}
    doubts = {c: why for c, why in (unfound | _doubts(letters)).items() if c not in counts}
    if doubts:
        lines.append(f"Left out of {path.name}: {_grouped(doubts)}")
    return lines


def legible(said: Iterable[Sequence[Token]]) -> list[str]:
    return [spelt(line) for line in said if any(t.mark and t.mark.confidence > 0.6 for t in line)]


def misfit(said: Iterable[Sequence[Token]], is_typed: bool) -> str:
    quote = " / ".join(legible(said))
    if not is_typed:
        return "could not read the lettering; if it is Cyrillic, Greek or ornate, give its --text"
    if not quote:
        return "the text does not fit the picture, in which nothing is legible; try a --crop"
    advice = "type whole lines, or --crop to the words that you typed"
    quote = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[:_LONGEST_QUOTE]}…"
    return f"the text does not fit the picture, which seems to read {quote!r}; {advice}"


def nothing_usable(letters: Sequence[Letter]) -> str:
    some = dict(list(_doubts(letters).items())[:12])
    return f"no letter is usable: {_grouped(some)}; --keep takes letters as they are"


def _doubts(letters: Sequence[Letter]) -> dict[str, str]:
    """For each character, the doubt of its most promising instance."""
    best = {letter.char: letter.doubt for letter in sorted(letters, key=lambda one: one.shape)}
    return {letter.char: best[letter.char] for letter in letters}


def _grouped(doubts: dict[str, str]) -> str:
    groups: dict[str, list[str]] = {}
    for char, doubt in doubts.items():
        groups.setdefault(doubt or "is too faint", []).append(char)
    return "; ".join(f"{' '.join(chars)} ({doubt})" for doubt, chars in groups.items())


def proof(rows: Sequence[Row], used: Sequence[Letter]) -> Image.Image:
    """Row under row: kept letters in colour, spare ones black, and doubtful ones pale red."""
    ids = set(map(id, used))
    return stacked([_row_proof(row, ids) for row in rows])


def _row_proof(row: Row, used: set[int]) -> Image.Image:
    to_strip = cv2.invertAffineTransform(row.pieces.from_strip)
    boxes = np.array([box for _, _, box in row.inked] or row.pieces.boxes)
    corners = to_strip @ np.column_stack([boxes.reshape(-1, 2), np.ones(2 * len(boxes))]).T
    pad = np.array([0.6, 0.1]) * row.strip.height
    low, extent = corners.min(1) - pad, np.ptp(corners, axis=1) + 2 * pad
    zoom = min(1 / to_strip[1, 1], _PROOF_WIDTH / extent[0])
    to_proof = zoom * np.column_stack([np.eye(2), -low])
    size = np.ceil(zoom * extent).astype(int).tolist()
    soft = cv2.GaussianBlur(row.strip.ink, (0, 0), 0.4 / zoom) if zoom < 0.7 else row.strip.ink
    grown = cv2.dilate(row.owners, np.ones((5, 5), np.uint8))
    owners = cv2.warpAffine(
        np.where(row.pieces.labels, row.owners, grown),
        to_proof @ np.vstack([to_strip, [0, 0, 1]]),
        size,
        flags=cv2.INTER_NEAREST,
    )
    return draw_proof(
        cv2.warpAffine(soft, to_proof, size),
        owners,
        [letter.char for letter in row.letters],
        doubtful={i for i, letter in enumerate(row.letters) if letter.doubt},
        spare={i for i, letter in enumerate(row.letters) if id(letter) not in used},
    )
