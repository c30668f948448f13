"""What a theme sets before and after the text of its pages, learned from a sample of them.

A part is the theme's if it has the same place and markup on many pages, and says the same on each
but for dates, numbers and a few links. That holds in any language, whatever the part is called.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators.markup import RELATED_NAMES, SOURCE_ADDRESS, WRITTEN_LISTS
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.blocks import is_callout
from fingerpost.generation.markdown.nodes import (
    WRITTEN,
    ancestors,
    beside,
    children,
    in_a_sentence,
    is_within,
    letters,
    letters_outside,
    remove_all,
)
from fingerpost.generation.markdown.tabs import TAB

#: Markdown gives these, so with no class they are the author's.
_PLAIN = ("p", "ul", "ol", "h2", "h3", "h4", "h5", "h6", "a", "strong", "em", "code", "img")
_NEVER = ("pre", "dl", "blockquote", "figure")
_ANCHORED = ":is(h2, h3, h4, h5, h6):has(a[href^='#']):not(nav *)"
_CONTENT = ", ".join(("h1", f"[{TAB}]", f"[{WRITTEN}]", *_NEVER))
_BODY = ", ".join(("h2", "h3", "table", "li:not([class])", *_NEVER))
#: A part with more letters outside its links is text.
_LONGEST = 300
#: How many parts are looked at from each end, and how deep.
_PARTS, _DEEPEST = 16, 24
#: The share of pages that must have a part: less where a link or a date gives it away.
_MOST, _MANY, _FEWEST_PAGES = 0.6, 0.25, 3
#: As to the pages before, after and above.
_OWN_LINKS = 3
_WORD = re.compile(r"\d+(?:\.\d+)+|[^\W\d]+")
_YEAR = r"(?<!\d)(?:19|20)\d\d(?!\d)"
_DAY = r"(?<!\d)\d\d?(?!\d)"
_DATE = re.compile(rf"{_DAY}\D{{1,20}}{_YEAR}|{_YEAR}\D{{1,3}}{_DAY}")
_LONGEST_DATED = 100


class _Place(NamedTuple):
    is_at_end: bool
    markup: str
    holder: str


@dataclass(frozen=True, slots=True)
class _Part:
    words: frozenset[str]
    #: The words of each link that leads off the page.
    links: frozenset[str]
    is_dated: bool
    has_heading: bool
    #: Whether it is only a link or two, after the box that holds the author's text.
    may_be_pager: bool

    def is_formula(self, usual: frozenset[str]) -> bool:
        own_links = len(self.links - usual)
        if self.is_dated:
            return own_links <= _OWN_LINKS and not self.has_heading
        return self.words <= usual and own_links <= (0 if self.has_heading else _OWN_LINKS)


class Theme:
    def __init__(self, mains: Iterable[LexborNode]) -> None:
        found: defaultdict[_Place, list[_Part | None]] = defaultdict(list)
        used_in: defaultdict[_Place, set[str]] = defaultdict(set)
        layouts: Counter[str] = Counter()
        for main in mains:
            layouts[_markup(main, 1)] += 1
            parts = list(_at_the_ends(main))
            counts = Counter(place for place, _ in parts)
            for place, node in dict(parts).items():
                used_in[place].add(_markup(main, 1))
                found[place].append(_read(node) if counts[place] <= 2 else None)
        #: The words and links that each of the theme's parts usually has.
        self._usual: dict[_Place, frozenset[str]] = {}
        for place, seen in found.items():
            # A site's blog may have a layout of its own, which its manual says nothing about.
            pages = max(sum(layouts[name] for name in used_in[place]), layouts.total() // 2)
            read = [part for part in seen if part]
            said = Counter(text for part in read for text in part.words | part.links)
            usual = frozenset(text for text, n in said.items() if n >= max(2, len(seen) / 2))
            alike = [part for part in read if part.is_formula(usual)]
            is_telling = all(part.is_dated or (part.links and usual) for part in alike)
            least = max(_FEWEST_PAGES, (_MANY if is_telling else _MOST) * pages, 0.8 * len(seen))
            if place.is_at_end and all(part and part.may_be_pager for part in seen):
                least = _FEWEST_PAGES  # the pages that are in no menu have none
            if len(alike) >= least:
                self._usual[place] = usual

    def remove_from(self, main: LexborNode) -> None:
        if not self._usual:
            return
        known = ((self._usual.get(place), node) for place, node in _at_the_ends(main))
        found = [
            node
            for usual, node in known
            if usual is not None and (part := _read(node)) and part.is_formula(usual)
        ]
        # Many pages may have one text, which is still theirs.
        texts = [node for node in found if node.css_first("p:not([class])") is not None]
        if texts and all(_is_among(p, texts) for p in main.css(f"p:not([class]), {_BODY}")):
            found = [node for node in found if node.css_first("p:not([class])") is None]
        remove_all(found)


def mark_written(tree: LexborHTMLParser) -> None:
    """A heading that has an anchor, the list under it, and paragraphs like the one under it.

    So are the names that a class is related to. Pruning takes anchors, so this comes before it.
    """
    within = tree.css_first("main") or tree
    for box in within.css(RELATED_NAMES) if within.css_first(".xref") else ():
        for node in (box, *children(box)):
            node.attrs[WRITTEN] = ""
    usual = set()
    for heading in within.css(_ANCHORED):
        heading.attrs[WRITTEN] = ""
        if (under := beside(heading)) is not None and under.tag == "p":
            usual.add(under.attrs.get("class") or "")
        elif under is not None and under.tag in ("ul", "ol"):
            for node in (under, *children(under)):
                node.attrs[WRITTEN] = ""
    for line in within.css("p[class]") if usual - {""} else ():
        if line.attrs["class"] in usual:
            line.attrs[WRITTEN] = ""


def _is_among(node: LexborNode, parts: list[LexborNode]) -> bool:
    return any(part.mem_id == each.mem_id for each in (node, *ancestors(node)) for part in parts)


def _at_the_ends(main: LexborNode) -> Iterator[tuple[_Place, LexborNode]]:
    for is_at_end in (False, True):
        found: list[LexborNode] = []
        _walk(main, found, is_at_end, 0)
        for node in found:
            holder = _markup(node.parent, 1) if node.parent else ""
            yield _Place(is_at_end, _markup(node, 3), holder), node


def _walk(parent: LexborNode, found: list[LexborNode], is_at_end: bool, depth: int) -> bool:
    """Collect the parts up to where the author's text begins, and say whether it has."""
    has_lead = is_at_end  # one paragraph may stand between the title and a row of buttons
    for node in children(parent)[:: -1 if is_at_end else 1]:
        if node.tag == "h1" and not is_at_end:
            continue
        if not (size := letters(node)) or node.tag == "summary":  # it goes only with its fold
            continue
        is_written = _is_written(node)
        if is_written and is_at_end and size < _LONGEST_DATED and _is_dated(node):
            found.append(node)
        elif is_written and node.tag == "p" and not has_lead:
            has_lead = True
        elif is_written or len(found) >= _PARTS or depth >= _DEEPEST or _is_content(node, size):
            return True
        else:
            found.append(node)
            if not _is_small(node):
                if _walk(node, found, is_at_end, depth + 1):
                    return True
            elif any(child.tag == "p" for child in children(node)):  # a short page's whole text
                _walk(node, found, is_at_end, depth + 1)
    return False


def _is_written(node: LexborNode) -> bool:
    if WRITTEN in node.attrs or (node.tag in _PLAIN and not node.attrs.get("class")):
        return True
    return node.tag in ("ul", "ol") and node.css_first(WRITTEN_LISTS) is not None


def _is_content(node: LexborNode, size: int) -> bool:
    if node.tag in ("h1", "h2", *_NEVER) or is_callout(node) or in_a_sentence(node):
        return True
    if TAB in node.attrs or (node.tag == "table" and not _is_small(node)):
        return True
    code = node.css_first("pre")
    return code is not None and size - letters(code) < 40 and node.css_first("h1") is None


def _is_small(node: LexborNode) -> bool:
    """A table may lay out a menu, which has no words but its links'."""
    most = _LONGEST if node.css_first("table") is None else 0
    return node.css_first(_CONTENT) is None and letters_outside(node, "a") <= most


def _is_dated(node: LexborNode) -> bool:
    if letters_outside(node, "a") > _LONGEST_DATED:
        return False
    return bool(node.css_first("time, relative-time") or _DATE.search(node.text(separator=" ")))


def _markup(node: LexborNode, names: int) -> str:
    """Later classes often tell a state, or name the page."""
    return " ".join([node.tag or "", *(node.attrs.get("class") or "").split()[:names]])


def _read(node: LexborNode) -> _Part | None:
    """None for what is too much to be the theme's, or names something in code."""
    if not _is_small(node) or node.css_first("code:not(a *, :has(a))") is not None:
        return None
    text, links = node.text(separator=" "), set()
    for link in node.css("a[href]"):
        address = link.attrs.get("href") or ""
        # A name in code is the page's own, such as a base class, unless it names the source file.
        is_name = link.css_first("code") is not None or is_within(link, "code")
        if not is_name or SOURCE_ADDRESS.search(address):
            text = text.replace(link.text(separator=" "), " ", 1)
        elif is_within(link, "code"):  # the link around a name may be a pager's
            return None
        if not address.startswith("#"):
            links.add(f"[{words_of(link)}]")
    has_heading = node.css_first("h2, h3") is not None
    words = frozenset(_WORD.findall(text))
    is_pager = not words and 0 < len(links) <= 2 and _follows_the_text(node)
    return _Part(words, frozenset(links), _is_dated(node), has_heading, is_pager)


def _follows_the_text(node: LexborNode) -> bool:
    if node.tag != "div" or node.parent is None or beside(node) is not None:
        return False
    return any(
        box.tag == "div"
        and box.css_first("p:not([class]), h2")
        and 2 * letters(box) > letters(node.parent)
        for box in children(node.parent)[:-1]
    )
