from hypothesis import given
from hypothesis import strategies as st

from glyphvae.completion.controls import FAMILY, RANGES, Controls
from glyphvae.completion.family_range import styled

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
    styles, notes = styled(asked, changes)
    unchanged = next(style for style in changes if changes[style] == Controls())
    assert asked in styles.values() and bool(notes) == (styles[unchanged] != asked)
    assert (100 + styles["Bold"].bolder) / (100 + styles["Regular"].bolder) > 1.28
    assert styles["Italic"].slant - styles["Regular"].slant >= 6
