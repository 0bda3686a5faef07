"""Times the reading of photos, each with its text and with none.

python benchmarks/picture_speed.py FOLDER [NAME ...]

FOLDER is as for picture_reading.py. Each picture is first saved as a JPEG of 12 megapixels. The
times include decoding it, but not loading the libraries and networks, which is timed once.
"""

import argparse
import csv
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from PIL import Image

from glyphvae.errors import InputError

PIXELS = 12_000_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only the files whose names hold one of these")
    options = parser.parse_args()
    start = time.perf_counter()
    from glyphvae.sources.pictures import decoding, kinds, ocr

    ocr.alphabet()
    print(f"loading {time.perf_counter() - start:.2f} s")
    table = (options.folder / "pictures.tsv").read_text(encoding="utf-8").splitlines()
    for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
        if options.names and not any(name in row["file"] for name in options.names):
            continue
        image, times = Image.fromarray(decoding.decode(options.folder / row["file"])), []
        zoom = (PIXELS / image.width / image.height) ** 0.5
        with tempfile.TemporaryDirectory() as scratch:
            size = [8 * round(zoom * side / 8) for side in image.size]
            image.resize(size).save(path := Path(scratch) / "photo.jpg", quality=90)
            for label, text in (("with its text", row["text"]), ("with none", None)):
                start, used = time.perf_counter(), time.process_time()
                with suppress(InputError):
                    kinds.read_pictures([path], [text])
                wall, used = time.perf_counter() - start, time.process_time() - used
                times.append(f"{wall:.2f} s ({used:.2f} CPU-s) {label}")
        print(row["file"], ", ".join(times), flush=True)


if __name__ == "__main__":
    main()
