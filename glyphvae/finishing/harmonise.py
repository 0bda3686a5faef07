"""Makes predicted metrics agree exactly where a designer's would: on heights, and on pitch."""

import string
from collections.abc import Mapping
from statistics import median

from glyphvae.glyphs.glyph import Metrics

Font = Mapping[str, Metrics]

# Each zone has groups that end at one height. Round letters overshoot flat ones, and pointed ones
# do as they please. A group with no given member moves as far as the zone's others do.
_FLAT_CAPITALS = "BDEFHIJKLMNPRTUVWXYZÆÐÞŁŊ" + "БГДЖИКЛПУЦЧШЩЪЫЬЯЂЋЉЊЏҒҚҢҰҺ" + "ΓΞΠΣΨ"
_ROUND_CAPITALS = "CGOQSƏ" + "ЗЭЮЄӨ" + "ΘΩ"
_FLAT_SMALL = "vwxyz" + "вгджиклмнптцчшщъыьяљњџғқңүұ" + "ιμνπστ"
_ROUND_SMALL = "aceosæœ" + "зэюєө" + "ε"
_FLAT_FEET = (
    "ABDEFHIKLMPRTXYZÆÐÞŁfhiklmnrxzıłħ1247" + "БГЖИЙКПЧШЪЫЬЯҐЋЊҒҰҺвгжийкмнптчшъыьяґћњғ" + "ΓΔΛΞΠΣΨΩ"
)
_ROUND_FEET = "CGOSUŒƏƠƯaceosæœðơư035689" + "ЗЭЮЄӨбзэюєө" + "Θαδεθισυω"
_ZONES = (
    ("top", (_FLAT_CAPITALS, _ROUND_CAPITALS, "AΔΛ", "023689", "57", "14")),
    ("top", (_FLAT_SMALL, "uı", _ROUND_SMALL, "mnrŋαη", "pqρς", "g")),
    ("top", ("bdhklþđłħфђћ", "f", "ij", "βδθ", "ζλξ")),
    ("bottom", (_FLAT_FEET, _ROUND_FEET, "bdtuđτ", "NVWvwν")),
    ("bottom", ("pqþфүұβγημρφψ", "gjy", "ДЦЩЏҚҢ", "дцщџқң", "ζξς")),
)
# As a share of the letters' height. Farther from its group, a glyph has another design.
_REACH = 0.035
_PITCH_TOLERANCE = 0.002
_PITCH_EVIDENCE = 4
_LEAST_ADVANCE = 0.2


def harmonise(given: Font, made: Font) -> dict[str, Metrics]:
    """`made`, aligned with `given` and with itself."""
    reach = _REACH * median(box.height for box in {**given, **made}.values())
    # Negative bearings on both sides can add up to more than a narrow glyph's width.
    aligned = {
        char: box._replace(advance=max(box.advance, _LEAST_ADVANCE * box.width))
        for char, box in made.items()
    }
    for edge, groups in _ZONES:
        _align(given, aligned, edge, groups, reach)
    return aligned | _on_pitch(given, aligned)


def _align(
    given: Font, made: dict[str, Metrics], edge: str, groups: tuple[str, ...], reach: float
) -> None:
    def level(font: Font, group: str) -> float | None:
        edges = [getattr(font[char], edge) for char in group if char in font]
        return median(edges) if edges else None

    levels = {}
    for group in groups:
        real, predicted = level(given, group), level(made, group)
        if predicted is not None:
            levels[group] = (
                predicted,
                real if real is not None and abs(real - predicted) < 2 * reach else None,
            )
    shift = median([real - guess for guess, real in levels.values() if real is not None] or [0])
    for group, (predicted, real) in levels.items():
        target = predicted + shift if real is None else real
        if real is None and abs(target) < reach / 5:
            target = 0
        for char in made.keys() & set(group):
            if abs(getattr(made[char], edge) - predicted) < reach:
                made[char] = made[char]._replace(**{edge: target})


def _on_pitch(given: Font, made: Font) -> dict[str, Metrics]:
    """Gives every glyph of a monospaced font, or every digit of a tabular one, one advance."""
    pitch = _shared_advance(given)
    # Digits often share a width in a proportional font, so they are no evidence.
    evidence = sum(not char.isdigit() for char in given)
    letters = [box.advance for char, box in made.items() if char.isalpha()]
    if pitch and (evidence >= _PITCH_EVIDENCE or (letters and max(letters) < 1.3 * min(letters))):
        return {char: _centred(box, pitch) for char, box in made.items()}

    digits = {char: made[char] for char in string.digits if char in made}
    widths = [box.advance for box in digits.values()]
    given_digits = {char: given[char] for char in string.digits if char in given}
    if len(given_digits) > 1:
        pitch = _shared_advance(given_digits)
    elif widths and max(widths) < 1.08 * min(widths):
        pitch = _shared_advance(given_digits) or median(widths)
    else:
        pitch = None
    return {char: _centred(box, pitch) for char, box in digits.items()} if pitch else {}


def _shared_advance(font: Font) -> float | None:
    advances = [box.advance for box in font.values() if box.advance > 0]
    if advances and max(advances) <= (1 + _PITCH_TOLERANCE) * min(advances):
        return median(advances)
    return None


def _centred(box: Metrics, pitch: float) -> Metrics:
    """Pads a narrow glyph and squeezes a wide one."""
    scale = min(1.0, pitch / box.advance) if box.advance > 0 else 1.0
    shift = (pitch - scale * box.advance) / 2
    return box._replace(
        left=scale * box.left + shift, right=scale * box.right + shift, advance=pitch
    )
