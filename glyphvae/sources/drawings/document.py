"""An SVG file as a small, self-contained tree of just what it shows.

The tree is built anew from the elements that are drawn, so it holds no link to another file or
address, no style sheet and no bitmap, and the renderer is never given the file itself.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import svgelements

from glyphvae.sources.drawings import css
from glyphvae.sources.drawings.css import Unsupported

MAX_ELEMENTS, MAX_DEPTH = 20_000, 100
SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}

_NAMESPACES = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}"
_GROUPS = {"g", "a", "switch", "svg"}
_TEXTS = {"text", "flowRoot", "foreignObject"}
_LINKS = "fill", "stroke", "clip-path", "mask", "filter", "marker-start", "marker-mid", "marker-end"
_RESOURCES = {"linearGradient", "radialGradient", "pattern", "clipPath", "mask", "filter", "marker"}
_DROPPED = "id", "href", "shape-rendering", "systemLanguage", "requiredFeatures"
_ELSEWHERE = "refers to another file, which is never opened; embed that part as outlines"

Box = tuple[float, float, float, float]  # Left, top, width and height, with y downwards.


class Document(NamedTuple):
    """`root` is in the units of `canvas`, which is None if the file states no size.

    `named` finds an element by a link to it, such as `#a`. Each `use` has its own copy of what it
    shows. `pixel` is the length of a screen's pixel.
    """

    root: Element
    named: dict[str, Element]
    canvas: Box | None
    pixel: float
    title: str


def parse(data: bytes) -> Document:
    source = ElementTree.fromstring(data)
    for number, element in enumerate(source.iter()):
        if number == MAX_ELEMENTS:
            raise _too_many()
        element.tag = element.tag.removeprefix(_NAMESPACES[0])
        if (link := element.attrib.pop(f"{_NAMESPACES[1]}href", None)) is not None:
            element.attrib.setdefault("href", link)
    if source.tag != "svg":
        raise Unsupported("is not an SVG")
    if re.search(rb"<\?xml-stylesheet[^>]*href=.(?!#)", data):
        raise Unsupported("takes styles from another file, which is never opened")
    css.apply_styles(source)
    copier = _Copier(source)
    page = Element("svg")
    copier.copy_drawn(source, page, {}, 0)
    top = page[0] if len(page) else SubElement(page, "svg", _plain_attributes(source))
    canvas, pixel = _set_in_own_units(top, page)
    page.append(copier.definitions)
    return Document(page, copier.named, canvas, pixel, source.findtext("title", ""))


def link_in(value: str | None) -> str | None:
    found = re.match(r"url\((.*?)\)", value or "")
    return found[1] if found else None


def length(text: str | None, whole: float = 0, default: float = 0) -> float:
    """In user units. A percentage is of `whole`."""
    if not text or not re.match(r"\s*[-+.\d]", text):
        return default
    units = {"ppi": 96, "font_size": 16, "font_height": 8, "relative_length": float(whole)}
    return float(svgelements.Length(text).value(**units))


def view_box(element: Element) -> Box | None:
    numbers = element.get("viewBox", "").replace(",", " ").split()
    if len(numbers) != 4:
        return None
    left, top, width, height = map(length, numbers)
    return (left, top, width, height) if width > 0 and height > 0 else None


def _set_in_own_units(top: Element, page: Element) -> tuple[Box | None, float]:
    """Makes the outermost `svg` a viewport that scales nothing and crops nothing."""
    width, height = length(top.get("width")), length(top.get("height"))
    is_sized, pixel = width > 0 and height > 0, 1.0
    if canvas := view_box(top):
        x, y, across, down = canvas
        pixel = max(across / width, down / height) if is_sized else 1
        if is_sized and top.get("preserveAspectRatio", "").strip() == "none":
            stretch = width / height * down / across
            canvas = x * stretch, y, across * stretch, down
    elif is_sized:
        canvas = 0, 0, width, height
    place = dict(
        zip(("x", "y", "width", "height"), map(str, canvas or (0, 0, 1000, 1000)), strict=True)
    )
    top.attrib |= place | {"overflow": "visible"}
    if canvas and "transform" in top.attrib:
        # A browser turns the outermost element about its centre.
        x, y = canvas[0] + canvas[2] / 2, canvas[1] + canvas[3] / 2
        top.set("transform", f"translate({x} {y}) {top.get('transform')} translate({-x} {-y})")
    if canvas and "background-color" in top.attrib:
        page.insert(0, Element("rect", place, fill=top.attrib.pop("background-color")))
    return canvas, pixel


class _Copier:
    """Copies what is drawn, and whatever that links to."""

    def __init__(self, source: Element) -> None:
        self.definitions = Element("defs")
        self.named: dict[str, Element] = {}
        self._source = source
        self._originals = {f"#{each.get('id')}": each for each in [*source.iter()][::-1]}
        self._parents = {child: parent for parent in source.iter() for child in parent}
        self._weights: dict[str, int] = {}
        self._count = 0

    def copy_drawn(
        self, element: Element, parent: Element, variables: Mapping[str, str], depth: int
    ) -> None:
        if depth > MAX_DEPTH:
            raise Unsupported(f"contains itself, or is nested past the limit of {MAX_DEPTH} levels")
        self._add(1)
        copy, variables = _copied(element, variables)
        is_clear = copy.get("opacity") == "0.0" and parent.tag != "clipPath"
        if copy.get("display") == "none" or is_clear or not _is_offered(element):
            return
        if element.tag == "image" or (element.tag in _TEXTS and _has_words(element)):
            if copy.get("visibility") in ("hidden", "collapse"):
                return
            kind = "a bitmap" if element.tag == "image" else "live text"
            raise Unsupported(f"holds {kind}; hide it, or convert it to outlines")
        is_shown_symbol = element.tag == "symbol" and parent.tag == "g" and "id" in parent.attrib
        if element.tag not in {*SHAPES, *_GROUPS, "use"} and not is_shown_symbol:
            return
        _refuse_what_the_renderer_ignores(copy)
        parent.append(copy)
        self._follow_links(copy, depth)
        if element.tag == "use":
            self._copy_shown(element.get("href", "#"), copy, variables, depth)
        elif element.tag not in SHAPES:
            copy.tag = "svg" if element.tag in ("svg", "symbol") else "g"
            for child in _children(element):
                self.copy_drawn(child, copy, variables, depth + 1)

    def _copy_shown(
        self, link: str, use: Element, variables: Mapping[str, str], depth: int
    ) -> None:
        if (shown := self._original(link)) is None:
            return
        holder = Element("g", id=f"shown{self._count}")
        self.copy_drawn(shown, holder, variables, depth + 1)
        for copy in holder:
            if copy.tag == "svg":
                copy.attrib |= {key: use.attrib[key] for key in ("width", "height") if use.get(key)}
            copy.set("id", holder.attrib["id"])
            use.set("href", f"#{copy.get('id')}")
            self.named[use.attrib["href"]] = copy
            self.definitions.append(copy)

    def _follow_links(self, element: Element, depth: int) -> None:
        for name in _LINKS:
            if (link := link_in(element.get(name))) is not None:
                rest = element.attrib[name].partition(")")[2]
                if "url(" in rest.lower():
                    raise Unsupported("has a chain of filters; flatten it to outlines")
                if own_link := self._copy_resource(link, depth):
                    element.set(name, f"url({own_link}){rest}")
                elif name in ("fill", "stroke"):
                    element.set(name, rest.strip() or "none")
                else:
                    del element.attrib[name]

    def _copy_resource(self, link: str, depth: int) -> str | None:
        """A gradient, clipping path or the like is copied once, but counts each time it is used."""
        original = self._original(link)
        if original is None or original.tag not in _RESOURCES:
            return None
        if link in self._weights:
            self._add(self._weights[link])
            return self._renamed(original)
        if depth > MAX_DEPTH:
            raise Unsupported(f"contains itself, or is nested past the limit of {MAX_DEPTH} levels")
        before, (style, variables) = self._count, self._surroundings(original)
        copy, variables = _copied(original, variables)
        copy.attrib = style | copy.attrib | {"id": self._renamed(original)[1:]}
        self._follow_links(copy, depth + 1)
        if "href" in original.attrib and (
            template := self._copy_resource(original.attrib["href"], depth + 1)
        ):
            copy.set("href", template)
        if copy.tag.endswith(("Gradient", "filter")):
            _copy_settings(original, copy, variables)
        else:
            for child in original:
                self.copy_drawn(child, copy, variables, depth + 1)
        self._weights[link] = self._count - before
        self.named[self._renamed(original)] = copy
        self.definitions.append(copy)
        return self._renamed(original)

    def _surroundings(self, element: Element) -> tuple[dict[str, str], Mapping[str, str]]:
        """The style and the variables that an element inherits where it is defined."""
        if element not in self._parents:
            return {}, {}
        style, variables = self._surroundings(self._parents[element])
        parent, variables = _copied(self._parents[element], variables)
        plain = {k: v for k, v in css.inherited(parent.attrib).items() if link_in(v) is None}
        return style | plain, variables

    def _original(self, link: str) -> Element | None:
        if not link.strip().startswith("#"):
            raise Unsupported(_ELSEWHERE)
        return self._originals.get(link.strip())

    def _renamed(self, original: Element) -> str:
        return f"#resource{id(original)}"

    def _add(self, count: int) -> None:
        self._count += count
        if self._count > MAX_ELEMENTS:
            raise _too_many()


def _copied(element: Element, variables: Mapping[str, str]) -> tuple[Element, Mapping[str, str]]:
    copy = Element(element.tag, _plain_attributes(element))
    return copy, css.fill_in_variables(copy, variables)


def _plain_attributes(element: Element) -> dict[str, str]:
    return {key: value for key, value in element.items() if key not in _DROPPED and key[0] != "{"}


def _copy_settings(original: Element, copy: Element, variables: Mapping[str, str]) -> None:
    """A gradient's stops, or a filter's steps."""
    for child in original:
        if child.tag == "feImage":
            raise Unsupported("holds a bitmap in a filter; remove the filter")
        if child.tag == "stop" or child.tag.startswith("fe"):
            copy.append(_copied(child, variables)[0])
            _copy_settings(child, copy[-1], variables)


def _children(element: Element) -> Iterator[Element]:
    for child in element:
        if element.tag != "switch":
            yield child
        elif child.tag in {*SHAPES, *_GROUPS, *_TEXTS, "use", "image"} and _is_offered(child):
            yield child
            return


def _is_offered(element: Element) -> bool:
    """Whether a viewer that has no extensions, and is set to English, draws the element."""
    languages = re.split(r"[\s,]+", element.get("systemLanguage", "en").lower())
    is_english = any(language.partition("-")[0] == "en" for language in languages)
    return is_english and "requiredExtensions" not in element.attrib


def _has_words(element: Element) -> bool:
    return any(text.strip() for text in element.itertext())


def _refuse_what_the_renderer_ignores(element: Element) -> None:
    """The comparison with its picture cannot catch these."""
    is_moved = "transform" in element.attrib
    if is_moved and element.get("transform-box", "view-box") != "view-box":
        raise Unsupported("uses transform-box; save it as a plain SVG")


def _too_many() -> Unsupported:
    return Unsupported(f"has more than the limit of {MAX_ELEMENTS} elements")
