"""Writes glyphvae/glyphs/languages.tsv from gflanguages, whose own files are slow to load.

python benchmarks/language_table.py
"""

import importlib.metadata
import unicodedata

import gflanguages

from glyphvae.glyphs.languages import ALPHABETS, TABLE


def spelled_out(exemplars):
    """The data puts spaces between characters, and braces around a letter of several."""
    words = [word if len(word) == 1 else word.strip("{}") for word in exemplars.split()]
    chars = "".join(unicodedata.normalize("NFC", word) for word in words)
    return "".join(c for c in dict.fromkeys(chars) if c != "◌" and c.isprintable())


def row(language):
    exemplars, letters, signs = language.exemplar_chars, "", ""
    if language.script in ALPHABETS:
        # Capitals follow from the small letters, but for such as İ and ẞ.
        small = (c.lower() if c.lower().upper() == c else c for c in spelled_out(exemplars.base))
        letters, signs = "".join(dict.fromkeys(small)), spelled_out(exemplars.punctuation)
    return "\t".join([language.id, language.name, letters, signs])


def main():
    known = [each for each in gflanguages.LoadLanguages().values() if each.exemplar_chars.base]
    known.sort(key=lambda language: (-language.population, language.id))
    version = importlib.metadata.version("gflanguages")
    heading = (
        f"# Code, name, letters and punctuation, most spoken first. From gflanguages {version} "
        "(Apache License 2.0), by benchmarks/language_table.py."
    )
    TABLE.write_text("\n".join([heading, *map(row, known)]) + "\n", "utf-8")


if __name__ == "__main__":
    main()
