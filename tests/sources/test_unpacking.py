from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from studio_samples import SVG, zipped

from glyphvae.errors import InputError
from glyphvae.sources import bundle, unpacking
from glyphvae.sources.unpacking import unpacked


@given(st.lists(st.sampled_from(["..", ".", "", "/", "\\", "C:", "con", "a b", "é"]), max_size=6))
def test_whatever_a_file_is_called_it_is_stored_inside_its_folder(tmp_path_factory, parts):
    root = tmp_path_factory.mktemp("bundle")
    heap = unpacked([("/".join([*parts, "a.ufo", "metainfo.plist"]), b"x")])
    (start,) = bundle.stored(heap, root / "in").starts
    assert (start.path / "metainfo.plist").resolve().is_relative_to(root / "in")
    assert (start.path / "metainfo.plist").read_bytes() == b"x"


def test_litter_goes_and_the_full_stop_stays():
    names = ["._A.svg", ".git/B.svg", "x/desktop.ini", "..svg"]
    assert list(unpacked((name, SVG) for name in names)) == [PurePosixPath("..svg")]


def test_two_photos_of_one_name_are_both_kept():
    assert list(unpacked([("a.jpg", b"1"), ("a.jpg", b"2"), ("a.jpg", b"1")]).values()) == [
        b"1",
        b"2",
    ]


def test_an_archive_that_would_swell_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_MEGABYTES", 1)
    with pytest.raises(InputError, match=r"big\.zip: holds more than the limit"):
        unpacked([("big.zip", zipped({"A.svg": bytes(2**21)}))])


def test_a_familys_folders_are_sets_to_choose_from_and_other_folders_are_one_set(tmp_path):
    family = unpacked((f"F-{style}/A.svg", SVG) for style in ("Bold", "Regular"))
    assert [s.name for s in bundle.stored(family, tmp_path / "1").starts] == ["F-Regular", "F-Bold"]
    cases = unpacked([("upper/A.svg", SVG), ("lower/a.svg", SVG)])
    assert [start.name for start in bundle.stored(cases, tmp_path / "2").starts] == ["2 letters"]
