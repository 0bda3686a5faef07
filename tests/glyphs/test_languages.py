import string

import pytest

from glyphvae.errors import InputError
from glyphvae.glyphs import languages


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("vi", "vi_Latn"),
        (" Ukrainian", "uk_Cyrl"),
        ("pt-BR", "pt_Latn"),
        ("es-419", "es_Latn"),
        ("sr", "sr_Cyrl"),
        ("sr-Latn", "sr_Latn"),
    ],
)
def test_a_language_is_found_by_its_tag_or_its_name(name, code):
    assert languages.named(name).code == code


def test_an_unknown_language_is_refused():
    with pytest.raises(InputError, match="unknown language 'elvish'"):
        languages.named("elvish")


def test_letters_come_in_both_cases_with_those_that_unicode_does_not_pair():
    assert set("İiIıĞğ") <= set(languages.named("tr").letters)
    assert set("ßẞ") <= set(languages.named("de").letters)


def test_a_language_is_set_only_with_every_letter_and_some_punctuation():
    def names(chars):
        return {language.name for language in languages.set_by(chars)}

    assert not names(string.ascii_letters)
    assert {"English", "Spanish"} & names(string.printable + "áéíóúüÁÉÍÓÚÜñ") == {"English"}
    assert "Spanish" in names(string.printable + "áéíóúüÁÉÍÓÚÜñÑ")
