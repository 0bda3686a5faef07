"""Sets each language's sample text with HarfBuzz, in a font that was asked for every language.

    python benchmarks/language_shaping.py examples/Partial.ttf

The texts are gflanguages', mostly from the Universal Declaration of Human Rights.
"""

import argparse
import io
import unicodedata
from collections import Counter

import gflanguages
import uharfbuzz as hb

import glyphvae
from glyphvae import modelfile
from glyphvae.completion import repertoire


def without_a_glyph(font, text):
    buffer = hb.Buffer()
    buffer.add_codepoints([ord(char) for char in text])
    buffer.guess_segment_properties()
    buffer.cluster_level = hb.BufferClusterLevel.CHARACTERS
    hb.shape(font, buffer)
    return {text[info.cluster] for info in buffer.glyph_infos if not info.codepoint}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    offered = repertoire.offered(modelfile.inspect(None).charset)
    codes = [language.code for language in offered]
    result = glyphvae.complete(parser.parse_args().source, languages=["default", *codes])
    result.tables().save(data := io.BytesIO())
    font, known = hb.Font(hb.Face(data.getvalue())), gflanguages.LoadLanguages()
    unset = {language.name for language in offered} - set(result.languages)
    print(f"{len(offered)} languages offered; not set: {sorted(unset)}; lacks {result.missing!r}")
    for form in ("NFC", "NFD"):
        missing, texts, whole = Counter(), 0, 0
        for code in codes:
            sample = known[code].sample_text
            text = " ".join(f"{sample.specimen_16} {sample.specimen_21} {sample.tester}".split())
            if text:
                absent = without_a_glyph(font, unicodedata.normalize(form, text))
                missing.update(absent)
                texts, whole = texts + 1, whole + (not absent)
        print(f"{form}: {whole} of {texts} texts have every glyph; lacking {dict(missing)}")


if __name__ == "__main__":
    main()
