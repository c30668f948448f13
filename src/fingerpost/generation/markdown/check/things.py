"""What a page has among its text that is no text: frames, pictures, icons, and empty places."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from fingerpost.core.generators.markup import API_DESCRIPTION, API_VIEWERS, WIDGET_DATA
from fingerpost.generation.markdown.check.flow import among_text
from fingerpost.generation.markdown.rendered import Rendered, next_element, squeezed

_PRESSED = "summary *, label *, [role=tab] *, a[href^='#'] *"
_FILES = (
    ":is(iframe, canvas, object, embed, video, audio, progress, meter, img)"
    f":not(object *, video *, h1 img, button [src$=svg], {_PRESSED})"
)
_DRAWINGS = (
    ":is(svg, iconify-icon, i[class]:empty, span[class*=icon]:empty)"
    f":not(svg *, a *, pre *, button *, {_PRESSED})"
)
_SAYS_SOMETHING = "img, iframe, svg, video, audio, object, embed, hr, a[href], input, button, pre"
_BOXES = (
    ":is(p, h1, h2, h3, h4, pre, ul, table) + :not(p, pre, ul, ol, dl, h2, h3, a, br, span, link)"
    f":not(a *, {API_VIEWERS})"
)
_LEADS = ":is(p:has(+ :is(p, h2, h3)), h2:has(+ h2), h3:has(+ :is(h2, h3)), p:last-child)"
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LINES = ("p", "li", "dd", "td")
#: A picture that says by its class that it is for the eye, or is another's copy in dark colours.
_ORNAMENT = re.compile(r"logo|icon|avatar|emoji|dark(?!:(?!block))", re.I)
_VERDICT = re.compile(r"\b(check|checkmark|tick|x|xmark|times|cross|close|ban)\b")
_SIZE = re.compile(r"\d{3,}(?![\d.]*%)|[5-9]\d(?![\d.]*%)")
#: What a script reads to draw there, and not a framework's own marks.
DATA = re.compile(r"data-(?!v-|astro|state|orientation|slot|md-|testid)")
#: More shapes than an icon has.
_SHAPES = 12
#: Longer data is more than the name of a state or a style.
_NAME = 24
#: What stands in a twin for a drawing.
_DRAWN = "(diagram"


class Thing(NamedTuple):
    #: The same for one thing of the theme's on every page.
    markup: str
    #: What a twin that has it would hold: its file's name, or its own. Empty if nothing can.
    trace: str = ""
    #: Whether a line says something else without it.
    is_word: bool = False


def below_title(main: LexborNode, selectors: str) -> list[LexborNode]:
    """Above it stand a theme's bars and trails."""
    if main.css_first(selectors) is None:
        return []
    start = "h1" if main.css_first("h1") is not None else "p, pre"
    first, found = main.css_first(start), main.css(f":is({start}, {selectors})")
    at = next((n for n, node in enumerate(found) if first and node.mem_id == first.mem_id), 0)
    return [node for node in found[at:] if node.tag not in ("h1", "p", "pre")]


def things_in(main: LexborNode) -> list[Thing]:
    return [*_files(main), *_drawings(main), *_places(main)]


def lost_things(things: list[Thing], twin: Rendered) -> Iterator[Thing]:
    nodes = twin.tree.css("img, a") if things else []
    names = {name_of_file(node.attrs.get("src") or node.attrs.get("href") or "") for node in nodes}
    drawn = twin.text.count(_DRAWN)
    for thing in things:
        if thing.trace == _DRAWN:
            drawn -= 1
            if drawn < 0:
                yield thing
        elif not thing.trace or not (thing.trace in names or f"({thing.trace}" in twin.text):
            yield thing


def name_of_file(address: str) -> str:
    path = address.partition("#")[0].partition("?")[0].strip().removesuffix("index.html")
    return unquote(path.rstrip("/").rpartition("/")[2]).lower()


def _markup(node: LexborNode, more: str = "") -> str:
    return f"<{node.tag} {node.attrs.get('class') or ''} {more}>"


def _files(main: LexborNode) -> Iterator[Thing]:
    for node in below_title(main, _FILES):
        attrs = (node.css_first("[src], [data-src], [data]") or node).attributes
        address = attrs.get("data-src") or attrs.get("src") or attrs.get("data") or ""
        is_held = address.startswith("data:")
        if node.tag == "img":
            named = f"{attrs.get('class')} {address.partition('#')[2]}"
            if is_held or _ORNAMENT.search(named) or attrs.get("role") == "presentation":
                continue
        if not address.startswith("javascript:"):  # a theme's frame for the results of a search
            name = "" if is_held else name_of_file(address)
            yield Thing(_markup(node, name), name)


def _drawings(main: LexborNode) -> Iterator[Thing]:
    for node in below_title(main, _DRAWINGS):
        if node.tag == "svg" and _is_figure(node):
            yield Thing(_markup(node, node.attrs.get("viewBox") or ""), _DRAWN)
        elif _is_a_word(node):
            yield Thing(_markup(node, squeezed((node.parent or node).text())), is_word=True)


def _is_figure(drawing: LexborNode) -> bool:
    is_large = any(_SIZE.match(drawing.attrs.get(side) or "") for side in ("width", "height"))
    if drawing.css_first("symbol") is not None or drawing.attrs.get("aria-hidden") == "true":
        return False
    box = (drawing.attrs.get("viewBox") or "").split()[2:]
    is_wide = len(set(box)) == 2 and all(map(_SIZE.match, box)) and "width" not in drawing.attrs
    names = "".join(node.attrs.get("class") or "" for node in (drawing, drawing.parent or drawing))
    is_large = is_large or (is_wide and not _ORNAMENT.search(names))
    return is_large or drawing.css_first("text") is not None or len(drawing.css("*")) > _SHAPES


def _is_a_word(icon: LexborNode) -> bool:
    """One beside a link or before a name is an ornament. So is a bullet, but for yes or no."""
    part, names = icon, icon.attrs.get("class") or ""
    while part.parent is not None and part.parent.tag not in _LINES:
        if part.parent.tag in ("div", *_HEADINGS):
            return False
        if part.parent.text().strip() and part.prev and part.prev.text().strip():
            break
        part = part.parent
    line = part.parent
    if line is None or not line.text().strip():  # a cell's only icon is judged with its table
        return False
    before, after = _worded(part, before=True), _worded(part, before=False)
    if before is None:
        return line.tag != "p" and bool(_VERDICT.search(names))
    is_named = after and (after.tag in ("a", "strong", "b") or after.text().lstrip()[0].isupper())
    return not (is_named or before.tag == "a") and line.tag in (*_LINES, "strong", "em")


def _worded(node: LexborNode, *, before: bool) -> LexborNode | None:
    other = node.prev if before else node.next
    while other is not None and (other.is_comment_node or not other.text().strip()):
        if other.tag == "br":
            return None
        other = other.prev if before else other.next
    return other


def _places(main: LexborNode) -> Iterator[Thing]:
    """An empty box may only make room. One that has data or a size, or is announced, is filled."""
    for box in main.css(_BOXES):
        if box.css_first(_SAYS_SOMETHING) is not None or box.text().strip():
            continue
        if any(map(_is_mount, box.css("*"))) or _is_announced(box):
            yield Thing(_markup(box, box.id or ""))
    for box in below_title(main, "div:empty:not(pre *, a *, button *, svg *)"):
        data = (value for key, value in box.attributes.items() if value and DATA.match(key))
        if any(len(value) > _NAME for value in data):
            yield Thing(_markup(box, box.id or ""))
    # An empty comment keeps the place of a component that runs only in the browser.
    for lead in main.css(_LEADS):
        after = lead.next
        is_kept = after is not None and after.is_comment_node and after.html == "<!---->"
        if is_kept and (lead.tag != "p" or _ends_in_colon(lead)):
            yield Thing(_markup(lead, squeezed(lead.text())))


def scripts_in(main: LexborNode) -> list[Thing]:
    """Those that stand in the text, and so write there, or draw in an empty box that they name."""
    found = main.css(":is(p, h1, h2, h3, h4) + script[src]")
    things = [Thing(_markup(node, name_of_file(node.attrs.get("src") or ""))) for node in found]
    things += (Thing(_markup(n, n.attrs["data-for"] or "")) for n in main.css(WIDGET_DATA))
    if viewer := main.css_first(API_VIEWERS):
        names = [*map(name_of_file, API_DESCRIPTION.findall(main.parser.html or ""))] or [""]
        things += (Thing(_markup(viewer, name), name, is_word=True) for name in names)
    if code := " ".join(script.text() for script in main.css("script:not([src], [type*=json])")):
        for box in among_text(main, f"div[id]:not(:has(*), {API_VIEWERS})"):
            if box.tag == "div" and not box.text().strip() and _is_named_in(code, box):
                things.append(Thing(_markup(box, box.id or "")))
    return things


def _is_named_in(script: str, box: LexborNode) -> bool:
    return any(f"{box.id}{quote}" in script for quote in "'\"") if box.id else False


def _ends_in_colon(lead: LexborNode) -> bool:
    return lead.text().rstrip().endswith((":", "："))


def _is_mount(node: LexborNode) -> bool:
    attrs = node.attributes
    has_size = re.search(r"(height|width):\s*(\d{3}|\d+%)", attrs.get("style") or "")
    has_data = any(DATA.match(name) and value for name, value in attrs.items())
    return bool(has_size or has_data or "-" in (node.tag or ""))


def _is_announced(box: LexborNode) -> bool:
    """It follows a colon, is all that stands under a heading, or has an id and is no anchor."""
    lead, after = _worded(box, before=True), next_element(box)
    if lead is None or lead.tag == "h1":
        return False
    if box.id and lead.tag == "p" and (after is None or after.tag not in (*_HEADINGS, "section")):
        return True
    if after is not None and after.tag in ("pre", "ul", "ol", "table", "div"):
        return False
    if lead.tag == "p":
        return _ends_in_colon(lead)
    is_bare = after is None or (after.tag in _HEADINGS and str(after.tag) <= str(lead.tag))
    # A name in a reference may have no summary, and yet the box for one.
    is_name = lead.css_first("code, a[href]:not([href^='#'])") is not None
    return lead.tag in _HEADINGS and is_bare and not is_name
