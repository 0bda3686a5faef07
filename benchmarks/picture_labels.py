"""How often every letter in a picture gets the right label, and how often a wrong text is caught.

python benchmarks/picture_labels.py FONT_DIR [--split=dev] [--every=1] [--seed=1] [--keep=DIR]

Tune with --split=train: it has its own words, and only fonts that the recogniser has not seen.
"""

import argparse
import string
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import picture_scenes
from held_out import held_out_fonts
from picture_recogniser import has_only_capitals, is_for_tuning
from picture_scenes import Scene, spelled
from PIL import Image

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import LATIN
from glyphvae.sources.fonts.faces import first_face
from glyphvae.sources.pictures.lettering import find_letters, owners_of
from glyphvae.sources.pictures.matching import Match

TUNING_TEXTS = (
    *("Handglov", "Typography", "minimum", "Coffee & Tea", "WAVY TAXI", "Jukebox 42", "OPEN"),
    *("Crème brûlée", "Quick fig jam", "Fresh bread\nevery day", "Hello, world!", "Mañana"),
    *("Vintage Market", "Big Sky\nRanch 1987", "Zoo"),
)
TEXTS = (
    *("Riverside", "Bakery", "Waffle House", "JAZZ CLUB", "Kingfisher", "No. 53 Elm St", "Oak"),
    *("Café Zürich", "Pixel Quest", "Good things\ntake time", "Why not?", "AVIATOR", "Façade"),
    *("Lighthouse", "Summer Fair\nJuly 2016", "marmalade", "Dog's Life", "THE END"),
    *("Yellow\nsubmarine", "Union Square"),
)
# A letter is right if this much of its ink was taken, and this much of what was taken is its ink.
AGREEMENT, SLACK_EMS = 0.85, 0.025


def is_joined(font: Path) -> bool:
    """Whether most neighbours touch in ordinary lower-case text."""
    ink, _ = picture_scenes.typeset(font, "unmanhunched", 100, 0)
    stats = cv2.connectedComponentsWithStats((ink > 0.3).astype(np.uint8))[2]
    return len(stats) - 1 <= 6


def cases(folder: Path, split: str, every: int, seed: int) -> Iterator[tuple]:
    """A font, its group, its texts as someone would type what they see, and a generator."""
    everything = held_out_fonts(folder, split).items()
    fonts = [pair for pair in everything if split != "train" or is_for_tuning(pair[0].name)]
    for index, (font, category) in enumerate(fonts[seed % every :: every]):
        rng = np.random.default_rng([seed, index])
        texts = TUNING_TEXTS if split == "train" else TEXTS
        glyphs = first_face(font).glyphs(LATIN, 64)
        joined = category in ("handwriting", "display") and is_joined(font)
        capitals = has_only_capitals({char: glyph.metrics for char, glyph in glyphs.items()})
        typed = [text.upper() if capitals else text for text in texts]
        usable = [text for text in typed if set(spelled(text)) <= {*glyphs, " ", "\n"}]
        group = "joined" if joined else "apart"
        yield font, group, usable, rng


def is_right(scene: Scene, ink: np.ndarray, found: Match) -> bool:
    grown = cv2.dilate(owners := owners_of(found), np.ones((3, 3), np.uint8))
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    owners = np.where(owners, owners, grown)
    owners = cv2.warpAffine(owners, found.pieces.from_picture, ink.shape[::-1], flags=flags)
    slack = np.ones((2 * round(SLACK_EMS * scene.em) + 1,) * 2, np.uint8)
    for index in range(len(found.letters)):
        real, taken = (scene.letters >> index & 1) > 0, (owners == index + 1) & (ink > 127)
        for one, other in ((real, taken), (taken, real)):
            if not one.any() or cv2.dilate(other.astype(np.uint8), slack)[one].mean() < AGREEMENT:
                return False
    return True


def mistyped(text: str, rng: np.random.Generator) -> str:
    """The text with one letter dropped, added, replaced, in the other case, or swapped."""
    at = rng.choice([index for index, char in enumerate(text[:-1]) if char.isalpha()])
    char, after, other = text[at], text[at + 1], rng.choice(list(string.ascii_lowercase))
    edits = [after, other + char + after, other + after, char.swapcase() + after, after + char]
    wrong = text[:at] + rng.choice(edits) + text[at + 2 :]
    return wrong if "".join(wrong.split()) != "".join(text.split()) else mistyped(text, rng)


def outcome(scene: Scene, text: str) -> tuple[str, str]:
    try:
        ink, found = find_letters(Path("picture"), scene.picture, text)
    except InputError as error:
        return "refused", str(error)
    return "right" if is_right(scene, ink, found) else "wrong", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--every", type=int, default=1, help="use only every nth font")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the pictures that failed")
    options = parser.parse_args()
    counts = defaultdict(Counter)
    for font, group, texts, rng in cases(options.fonts, options.split, options.every, options.seed):
        for make in (picture_scenes.clean, picture_scenes.photo):
            text = str(rng.choice(texts))
            scene = make(font, text, rng)
            result, message = outcome(scene, text)
            counts[group, make.__name__][result] += 1
            if result != "right" and options.keep:
                name = f"{group}-{result}-{make.__name__}-{font.stem}"
                Image.fromarray(scene.picture).save(options.keep / f"{name}.png")
                (options.keep / f"{name}.txt").write_text(f"{text}\n{message}\n")
            if make is picture_scenes.clean:
                result, _ = outcome(scene, typo := mistyped(text, rng))
                counts[group, "clean, mistyped"]["refused" if result == "refused" else "wrong"] += 1
                if result != "refused" and options.keep:
                    print(f"{font.stem}: {typo!r} passed for {text!r}")
    print("| letters | pictures | count | right | refused | wrong |\n|" + " --- |" * 6)
    for (group, kind), count in sorted(counts.items()):
        shares = (f"{count[key] / count.total():.1%}" for key in ("right", "refused", "wrong"))
        print(f"| {group} | {kind} | {count.total()} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
