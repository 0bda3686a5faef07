from hypothesis import given
from hypothesis import strategies as st

from glyphvae.completion.controls import FAMILY, RANGES, Controls
from glyphvae.completion.family_range import with_room

FROM_A_BOLD_ITALIC = {
    "Regular": Controls(bolder=-35, slant=-12),
    "Bold": Controls(slant=-12),
    "Italic": Controls(bolder=-35),
    "Bold Italic": Controls(),
}


@given(
    st.integers(*RANGES["bolder"]),
    st.integers(*RANGES["slant"]),
    st.sampled_from([FAMILY, FROM_A_BOLD_ITALIC]),
)
def test_styles_stay_apart_and_one_of_them_is_what_was_asked(bolder, slant, changes):
    asked = Controls(bolder, 10, slant)
    controls, notes = with_room(asked, changes)
    styles = {style: controls + change for style, change in changes.items()}
    assert asked in styles.values() and bool(notes) == (controls != asked)
    assert styles["Bold"].bolder - styles["Regular"].bolder > 20
    assert styles["Italic"].slant - styles["Regular"].slant > 6
