"""Style sheets and `style` attributes, turned into the plain attributes that they amount to.

The curves and the renderer's picture both start from the result, so a mistake here would pass
the comparison of the two. What could change the drawing and is not understood is therefore refused.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

import cssselect2
import svgelements
import tinycss2

from glyphvae.sources.drawings import colours

_PAINTS = {"fill", "stroke", "color", "stop-color", "flood-color", "background-color"}
_OPACITIES = {"opacity", "fill-opacity", "stroke-opacity", "stop-opacity", "flood-opacity"}
_INHERITED = {
    *("fill", "fill-rule", "fill-opacity", "clip-rule", "color", "visibility", "paint-order"),
    *("stroke", "stroke-width", "stroke-opacity", "stroke-linecap", "stroke-linejoin"),
    *("stroke-miterlimit", "stroke-dasharray", "stroke-dashoffset", "font-size"),
    *("marker-start", "marker-mid", "marker-end"),
}
_GEOMETRY = {"x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "d"}
_ONLY_IN_STYLE = {"mix-blend-mode", "isolation"}
_UNSUPPORTED = {"translate", "rotate", "scale", "offset-path", "mask-image", "zoom", "all"}
_PROPERTIES = {
    *(_PAINTS | _OPACITIES | _INHERITED | _GEOMETRY | _ONLY_IN_STYLE | _UNSUPPORTED),
    *("display", "overflow", "clip-path", "mask", "mask-type", "filter", "vector-effect"),
    *("transform", "transform-origin", "transform-box"),
}
_ATTRIBUTES = _PROPERTIES - _GEOMETRY - _UNSUPPORTED
_SHORTHANDS = {
    "marker": ("marker-start", "marker-mid", "marker-end"),
    "background": ("background-color",),
}
_INITIAL = {"fill": "black", "color": "black", "stroke": "none", "visibility": "visible"}
_INITIAL |= {"fill-rule": "nonzero", "fill-opacity": "1", "stroke-opacity": "1"}
_INITIAL |= {"stroke-width": "1", "stroke-linecap": "butt", "stroke-linejoin": "miter"}
_INITIAL |= {"stroke-dasharray": "none", "paint-order": "normal"}
_TRANSFORMS = r"(\s*(matrix|rotate|(translate|scale|skew)[xy]?)\([^()%]*\))+"
_HARMLESS_RULES = ("font-face", "keyframes", "charset", "namespace", "page")
_VARIABLE = re.compile(r"var\(\s*(--[^\s,)]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)", re.IGNORECASE)
_LONGEST_VALUE = 10_000
# A drawing is read as it shows on a light screen of this size.
_SCREEN = {"width": 1000, "height": 1000}
_PREFERENCES = ("light", "no-preference", "none")

_Declaration = tuple[str, str, bool]  # A property, its value, and whether it is !important.


class Unsupported(Exception):
    """Its text ends the sentence "The file ...", and says what to do."""


def inherited(style: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in style.items() if name in _INHERITED}


def apply_styles(root: Element) -> None:
    """Leaves each element with only the attributes that win the cascade, and any `var()` unmet."""
    matcher = cssselect2.Matcher()
    for sheet in root.iter("style"):
        if _media_applies(sheet.get("media", "")):
            rules = tinycss2.parse_stylesheet(sheet.text or "", True, True)
            for selector, declarations in _selected(rules):
                matcher.add_selector(selector, declarations)
    # Selectors may test attributes, so none is changed until all are matched.
    matches = [
        (wrapper.etree_element, matcher.match(wrapper))
        for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    ]
    for element, matched in matches:
        own = [name for name in element.attrib if name in _ATTRIBUTES]
        plain = [(name, element.attrib.pop(name).strip(), False) for name in own]
        styled = [each for _, _, pseudo, rule in matched if not pseudo for each in rule]
        styled += _declarations(tinycss2.parse_blocks_contents(element.attrib.pop("style", "")))
        for name, value, _ in plain:
            _set(element, name, value, from_css=False)
        for name, value, _ in sorted(styled, key=lambda declaration: declaration[2]):
            _set(element, name, value, from_css=True)


def fill_in_variables(element: Element, variables: Mapping[str, str]) -> Mapping[str, str]:
    """Replaces each `var()` in one element, and returns the variables that it hands on."""
    own = {name: value for name, value in element.items() if name.startswith("--")}
    variables = {**variables, **own} if own else variables
    for name, value in [*element.items()]:
        if name in own:
            del element.attrib[name]
        elif "var(" in value and name in _PROPERTIES:
            del element.attrib[name]
            _set(element, name, _expanded(value, variables), from_css=True)
    if blending := [name for name in _ONLY_IN_STYLE if name in element.attrib]:
        element.set("style", ";".join(f"{name}:{element.attrib.pop(name)}" for name in blending))
    return variables


def _expanded(value: str, variables: Mapping[str, str]) -> str:
    """A variable with no value, or that is defined by itself, unsets the property."""
    for _ in range(20):
        if "var(" not in value:
            return value.strip()
        value = _VARIABLE.sub(lambda use: variables.get(use[1], use[2] or "unset"), value)
        if len(value) > _LONGEST_VALUE:
            break
    return "unset"


def _selected(rules: Iterable[Any]) -> Iterator[tuple[Any, list[_Declaration]]]:
    for rule in rules:
        if rule.type == "qualified-rule":
            declarations = _declarations(tinycss2.parse_blocks_contents(rule.content))
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude) if declarations else []
            except cssselect2.SelectorError as error:
                selector = " ".join(tinycss2.serialize(rule.prelude).split())
                raise _unsupported(f"the selector {selector}") from error
            yield from ((selector, declarations) for selector in selectors)
        elif rule.type == "at-rule":
            keyword, prelude = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
            if keyword == "media":
                if _media_applies(prelude):
                    yield from _selected(tinycss2.parse_rule_list(rule.content or [], True, True))
            elif keyword == "import":
                if "font" not in prelude.lower():
                    raise Unsupported("takes styles from another file, which is never opened")
            elif not keyword.endswith(_HARMLESS_RULES):
                raise _unsupported(f"@{keyword}")


def _declarations(contents: Iterable[Any]) -> list[_Declaration]:
    found = []
    for each in contents:
        if each.type in ("qualified-rule", "at-rule"):
            raise _unsupported("nested rules")
        if each.type == "declaration":
            name = each.name if each.name.startswith("--") else each.lower_name
            value = tinycss2.serialize(part for part in each.value if part.type != "comment")
            found += [
                (longhand, value.strip(), each.important)
                for longhand in _SHORTHANDS.get(name, (name,))
                if longhand in _PROPERTIES or longhand.startswith("--")
            ]
    return found


def _media_applies(queries: str) -> bool:
    def holds(term: str) -> bool:
        feature, _, value = (part.strip() for part in term.strip("()").partition(":"))
        bound, _, side = feature.partition("-")
        if side in _SCREEN and bound in ("min", "max"):
            excess = _SCREEN[side] - svgelements.Length(value).value(ppi=96, font_size=16)
            return excess >= 0 if bound == "min" else excess <= 0
        if feature.startswith(("prefers-", "forced-", "inverted-")):
            return value in _PREFERENCES
        if term.startswith("("):
            raise _unsupported(f"@media {term}")
        return term in ("all", "screen")

    for query in queries.lower().split(","):
        terms = re.findall(r"\([^)]*\)|[\w-]+", query)
        if all(holds(t) for t in terms if t not in ("not", "only", "and")) != ("not" in terms):
            return True
    return False


def _set(element: Element, name: str, value: str, from_css: bool) -> None:
    """A value that a browser would find invalid leaves the earlier one standing."""
    if name.startswith("--") or "var(" in value:
        element.set(name, value)
    elif name in ("x", "y", "width", "height") and element.tag == "svg":
        return
    elif (plain := _plain(name, value, from_css)) == "":
        element.attrib.pop(name, None)
    elif plain is not None:
        element.set(name, plain)


@functools.lru_cache(maxsize=1024)
def _plain(name: str, value: str, from_css: bool) -> str | None:
    """A value in SVG 1.1's words: empty to leave the attribute out, and None if it is invalid."""
    keyword = value.lower()
    if keyword == "initial" or not value:
        return _INITIAL.get(name, "") if value else None
    if keyword in ("unset", "revert") or (keyword == "inherit" and name in _INHERITED):
        return ""
    if keyword == "inherit":
        return keyword
    if name in _UNSUPPORTED:
        if keyword not in ("none", "normal", "1"):
            raise _unsupported(f"{name}: {value}")
        return ""
    if link := re.match(r"""url\(\s*["']?([^"')]*)["']?\s*\)(.*)""", value, re.I | re.S):
        fallback = _paint(link[2].strip()) if name in _PAINTS else link[2].strip()
        return f"url({link[1].strip()}) {fallback or ''}".strip()
    if name in _PAINTS:
        return _paint(value)
    if name == "transform":
        return "" if keyword == "none" else _transform(keyword) if from_css else value
    if name == "d" and (data := re.fullmatch(r"""path\(\s*["'](.*)["']\s*\)""", value, re.S)):
        return data[1].replace("\\\n", " ")
    if "(" in value and name != "filter":
        raise _unsupported(f"{name}: {value}")
    if name in _OPACITIES:
        number = tinycss2.parse_one_component_value(value)
        scale = {"number": 1, "percentage": 100}.get(number.type)
        return str(min(max(number.value / scale, 0), 1)) if scale else None
    return keyword


def _paint(value: str) -> str | None:
    # Print colours follow their sRGB stand-in.
    value = re.sub(r"\s+(icc|device)-[\w-]+\(.*", "", value)
    if value.lower() in ("none", "context-fill", "context-stroke"):
        return value.lower()
    if value.lower() == "currentcolor":
        return "currentColor"
    if colour := colours.parsed(value):
        return colours.as_hex(colour)
    if "(" in value:
        raise _unsupported(f"the colour {value}")
    return None


def _transform(value: str) -> str:
    if not re.fullmatch(_TRANSFORMS, value):
        raise _unsupported(f"transform: {value}")
    matrix = svgelements.Matrix(value).render(ppi=96, font_size=16)
    return f"matrix({' '.join(str(float(getattr(matrix, entry))) for entry in 'abcdef')})"


def _unsupported(what: str) -> Unsupported:
    what = " ".join(what.split())[:60]
    return Unsupported(f"has CSS that cannot be read ({what}); save it as a plain SVG")
