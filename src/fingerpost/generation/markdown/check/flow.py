"""Which parts of a page's text its author wrote, and how they stand to each other."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from fingerpost.generation.markdown.rendered import (
    END,
    LETTER,
    SHORT,
    next_element,
    runs_of,
    squeezed,
)

_MENUS = "nav, footer, [role=navigation]"
_BOXES = ":is(:is(span, a)[class], time, small, label, * + span, a > div, span > div):not(code *)"
_STRESSED = (
    ":is(strong, b, dt, summary, [class*=title i], input + label:only-of-type)"
    ":not([role=tab], [role=tab] *, tr *)"
)
_WRITTEN = "p, li, dt, dd, td, th, summary, caption, figcaption, blockquote, h4, h5, h6"
#: Two words that meet, of which the second is no ending such as "ing".
_JOINT = re.compile(r"([0-9A-Za-z]{2}|\d\w)\0(?![a-z]{1,3}\b)([0-9A-Za-z]{2}|\d\s)")
#: Beside a heading or a block of code, and under a term, a theme puts only boxes.
#: The parser takes `:is(a, b) ~ c` for `+`, so each sibling is written out.
_AUTHORS = (
    ":is(:is(p, ul, ol, dl, table, h2, h3, h4):is(h1 ~ *, h2 ~ *, h3 ~ *, pre ~ *),"
    "dd > p, blockquote > p):not([class])"
)
_AT_AN_END = (
    ":is(summary, :is(ul, ol):not([class]) > li:is(:first-child, :last-child):not([class]),"
    "div > :is(p, div):first-child:nth-last-child(2):has(+ p:not([class]), + div > p:not([class])))"
    ":not(:has(a, li))"
)
_LAST_PARTS = (
    ":is(:is(ul, ol):not([class]) > li, dd > *, blockquote > p, tr, div:has(+ h1) > p):last-child"
)
#: The fewest characters in a paragraph of prose.
LONG = 80
_OF_THE_TEXT = (
    ":is(h1, pre, table, dl, blockquote, figure, details, h2[id], h3[id], h4[id], section[id],"
    "a[href^='#'], p:not([class], a *), li:not([class], :has(a)))"
)
_LABELS = ":is(div, span, p, h2, h3, h4, h5, strong, b):not(a *)"
_OPENING = re.compile(r"[\d:：]")
#: How many boxes are looked at, and how many of their first characters are compared.
_CLOSING, _ALIKE = 6, 12


class Heading(NamedTuple):
    #: Its longest run, and the first of the text under it.
    text: str
    under: str
    is_written: bool


def among_text(main: LexborNode, selectors: str) -> list[LexborNode]:
    """From the first paragraph to the last part of the text."""
    found = main.css(f":is(p, pre, h2, {selectors})")
    texts = [n for n, node in enumerate(found) if node.tag in ("p", "pre", "h2")] or [0]
    return found[texts[0] : texts[-1] + 1]


def layout_of(title: LexborNode | None) -> str:
    names = []
    while title is not None and (title := title.parent) is not None and title.tag != "body":
        names.append(f"{title.tag}.{(title.attrs.get('class') or '').partition(' ')[0]}")
    return f"<{' '.join(names)}>"


def anchored_headings(main: LexborNode) -> list[LexborNode]:
    """A generator gives an anchor to each of the author's, and to none of its theme's."""
    return main.css(":is(h2, h3, h4, h5, h6):has(a[href^='#'])")


def prose_in(main: LexborNode, anchored: list[LexborNode]) -> set[str]:
    """A theme may give every paragraph a class. The author's have that of one under a heading."""
    under = filter(None, map(next_element, anchored))
    usual = {node.attrs.get("class") for node in under if node.tag == "p"} - {None}
    parts = main.css(_AUTHORS)
    parts += (p for p in main.css("p[class]") if p.attrs["class"] in usual) if usual else ()
    return set(squeezed(END.join(part.text(separator=END) for part in parts)).split(END))


def closing_boxes(main: LexborNode) -> dict[str, list[str]]:
    """Those after the author's last part: the runs of each, by its markup and first letters."""
    found: dict[str, list[str]] = {}
    parts = list(main.iter())
    while parts and len(found) < _CLOSING:
        box = parts.pop()
        if not box.is_element_node or not LETTER.search(box.text()):
            continue
        if box.tag not in ("div", "aside", "section", "article"):
            break
        name = box.id or (box.attrs.get("class") or "").partition(" ")[0]
        if box.css_first(_OF_THE_TEXT) is not None or not name:
            parts = list(box.iter())
        elif box.text(deep=False).strip() or box.css_first(_LABELS) is not None:
            runs = runs_of(box)
            linked = sum(len(squeezed(link.text())) for link in box.css("a"))
            if not 0 < sum(map(len, runs)) - linked <= LONG:
                break
            found[f"<{box.tag} {name} {_OPENING.split(runs[0])[0][:_ALIKE]}>"] = runs
    return found


def written_in(main: LexborNode) -> set[str]:
    """A theme may give every paragraph a class. The author's then have that of the long ones."""
    lines = [
        (node.attrs.get("class") if node.tag == "p" else None, node.text(separator=END))
        for node in main.css(_WRITTEN)
    ]
    usual = {None, "", *(name for name, text in lines if len(text) >= LONG)}
    # Whole, and run by run, since a line break or a block within may split one.
    texts = {text for name, text in lines if name in usual}
    parts = END.join(texts)
    wholes = (text.replace(END, "") for text in texts if END in text and len(text) < 400)
    return set(squeezed(END.join([parts, *wholes])).split(END))


def stressed_in(main: LexborNode) -> set[str]:
    """Not the bold words of a sentence, which would never be a line of their own."""
    found = ((n, n.tag in ("strong", "b") and n.parent) for n in main.css(_STRESSED))
    return {squeezed(n.text()) for n, line in found if not (line and line.text(deep=False).strip())}


def pairs_in(main: LexborNode) -> list[tuple[str, str]]:
    found = []
    for node in main.css(_AT_AN_END):
        others = (other for other in (node.parent or node).iter() if other.mem_id != node.mem_id)
        own, other = runs_of(node), next((runs for n in others if (runs := runs_of(n))), None)
        if own and other:
            found.append((own[0], max(other, key=len)))
    return found


def ends_in(main: LexborNode) -> list[tuple[str, str, bool]]:
    found = []
    for last in main.css(_LAST_PARTS):
        before = last.prev
        while before is not None and not before.is_element_node:
            before = before.prev
        if before is not None and (own := runs_of(last)) and (other := runs_of(before)):
            found.append((max(own, key=len), max(other, key=len), last.tag == "li"))
    return found


def headings_in(main: LexborNode, anchored: list[LexborNode]) -> list[Heading]:
    found, written = [], {heading.mem_id for heading in anchored}
    for heading in main.css("h2, h3, h4"):
        under = next_element(heading)
        if under is not None and (own := runs_of(heading)):
            first = under.text(separator=END)[: 4 * LONG].strip(f"{END} \n\t").partition(END)[0]
            found.append(Heading(max(own, key=len), squeezed(first), heading.mem_id in written))
    return found


def overlines_in(main: LexborNode) -> list[tuple[str, str]]:
    found = []
    for heading in main.css("[class]:first-child:is(span, small, p, div) + :is(h3, h4)"):
        text = squeezed(next((heading.parent or heading).iter()).text())
        if len(text) <= SHORT and LETTER.search(text):
            found.append((text, squeezed(heading.text())))
    return found


def targets_in(main: LexborNode) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for link in main.css("a[href]"):
        found.setdefault(squeezed(link.text()), set()).add(link.attrs.get("href") or "")
    return found


def cards_in(main: LexborNode) -> dict[str, str]:
    return {
        squeezed(heading.text()): link.attrs.get("href") or ""
        for link in main.css("a:has(h2, h3, h4, h5)")
        for heading in link.css("h2, h3, h4, h5")[:1]
    }


def wordless_links(main: LexborNode) -> set[str]:
    links = main.css("p a[href^=http]:empty:not([class], [id], [name], [aria-hidden])")
    spaced = (a for a in links if a.prev and a.prev.is_text_node and a.prev.text().strip())
    covers = main.css("article:not(:has(h1)) > a[href]:empty:not([href*='#'])")
    return {link.attrs.get("href") or "" for link in (*spaced, *covers)}


def joints_in(main: LexborNode) -> set[str]:
    found = set()
    for box in main.css(_BOXES):
        for left, right in ((box.prev, box), (box, box.next)):
            if left is None or right is None or not (after := right.text())[:1].isalnum():
                continue
            before = left.text()
            if _JOINT.match(f"{before[-2:]}{END}{after[:5]}"):
                found.add(before.split()[-1] + after.split()[0])
    return found


def take_menus(main: LexborNode) -> dict[str, list[str]]:
    """One that stands amid the text stays, and is judged as text."""
    if main.css_first(_MENUS) is None:
        return {}
    found = main.css(f":is({_MENUS}, h1, :is(p, pre):not(nav *, footer *, [role=navigation] *))")
    texts = [n for n, node in enumerate(found) if node.tag in ("h1", "p", "pre")] or [0]
    first = next((n for n in texts if found[n].tag == "h1"), texts[0])
    menus: dict[str, list[str]] = {}
    for number in reversed([*range(first), *range(texts[-1], len(found))]):
        node = found[number]
        if node.tag in ("h1", "p", "pre") or node.mem_id == main.mem_id:
            continue
        if number > first:  # above the title stand trails and sidebars
            name = (node.attrs.get("class") or "").partition(" ")[0]
            menus[f"<{node.tag} {name}>"] = runs_of(node)
        node.remove()
    return menus
