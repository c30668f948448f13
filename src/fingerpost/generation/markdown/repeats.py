"""Dropping from a page the text and pictures that other pages repeat."""

import re
from collections import Counter
from itertools import islice, takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.hashes import sample_key
from fingerpost.formats.main_text import words_of
from fingerpost.generation.markdown.blocks import is_callout
from fingerpost.generation.markdown.check.doubts import Repeats, is_field
from fingerpost.generation.markdown.check.things import name_of_file
from fingerpost.generation.markdown.nodes import (
    WRITTEN,
    ancestors,
    beside,
    children,
    is_within,
    letters,
    letters_outside,
    remove_all,
)
from fingerpost.generation.markdown.rendered import runs_of, squeezed
from fingerpost.generation.markdown.tabs import TAB
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: How many pages a site's theme is learned from.
_SAMPLE = 32
_STUB = re.compile(r"\n\n(#+ .*|[^\w\n`]+)\n\Z")
_BOXES = ":is(div, aside, section, a)[class]:not(:has(h1), p *, li *)"
_LEAVES = (
    ":is(p, div, li, h2, h3, h4, h5, h6, summary, label)"
    f":not(:has(p, div, li, pre, code, img, h1), p[{TAB}])"
)


def sample_of(site: Site) -> list[Page]:
    """What its theme is learned from. A new page takes the place of one other, at most."""
    return sorted(site.pages, key=lambda page: sample_key(page.path))[:_SAMPLE]


def without_stubs(text: str, repeats: Repeats) -> str:
    """A rule, a sign or a heading at the end, that set off what the theme had put below.

    And a rule right under the title.
    """
    while found := _STUB.search(text, max(0, len(text) - 200)):
        if found[1] != "---" and squeezed(found[1].lstrip("#")) not in repeats.most:
            break
        text = text[: found.start() + 1]
    title, _, rest = text.partition("\n")
    return f"{title}\n{rest[5:]}" if rest.startswith("\n---\n") else text


def drop_banners(main: LexborNode, repeats: Repeats) -> None:
    """A box above the title that most pages have, word for word."""
    node = main.css_first("h1")
    above = []
    while node is not None and (node := beside(node, before=True)) is not None:
        if node.tag in ("div", "aside") and {*runs_of(node)} <= repeats.most:
            above.append(node)
    remove_all(above)


def drop_usual_pictures(main: LexborNode, repeats: Repeats) -> None:
    """Pictures alone that open or end nearly every page, such as a banner or codes to scan."""
    closing = takewhile(lambda box: not letters(box), reversed(children(main)))
    opening = (box for box in main.css("h1 + *, p:has(+ h1)")[:2] if not letters(box))
    found = []
    for box in (*closing, *opening):
        names = {name_of_file(image.attrs.get("src") or "") for image in box.css("img")}
        if names and names <= repeats.nearly_all:
            found.append(box)
    remove_all(found)


def drop_surroundings(main: LexborNode, site: Site) -> None:
    """A page with no main element takes in the boxes that the others have outside theirs."""
    if around := site.derive("around the main element", lambda: _surroundings(site)):
        boxes = (box for box in main.css(_BOXES) if box.attrs["class"] in around)
        remove_all([box for box in boxes if letters(box) and {*runs_of(box)} <= around])


def _surroundings(site: Site) -> set[str]:
    """The texts and the classes that three pages all have outside their main elements."""
    found = []
    for page in islice((page for page in sample_of(site) if b"<main" in page.response.body), 3):
        tree = LexborHTMLParser(text_of(page.response))
        tree.strip_tags(["main", "script", "style"], recursive=True)
        if tree.body:
            names = (box.attrs["class"] or "" for box in tree.css(_BOXES))
            found.append({*runs_of(tree.body), *names})
    return set.intersection(*found) if len(found) == 3 else set()


def _is_authors(node: LexborNode, repeated: set[int]) -> bool:
    """Many pages may have one status, one first item, or one title over a text of their own."""
    if node.tag == "summary" or WRITTEN in node.attrs or is_within(node, "dd", "td", "blockquote"):
        return True
    if node.tag not in ("li", "p") or node.attrs.get("class"):
        return False
    if is_field(squeezed(node.text())) and node.css_first("a") is None:
        return True
    item = node.parent if node.tag == "p" else node
    if item is None or item.tag != "li" or item.parent is None:
        return False
    return any(part.mem_id not in repeated for part in item.parent.css(_LEAVES) if letters(part))


def _without_leads(main: LexborNode, repeated: list[LexborNode]) -> list[LexborNode]:
    """A heading or a plain paragraph stays if what stands under it does."""
    going = {node.mem_id: node for node in repeated}
    for node in reversed(repeated):
        if node.tag in ("div", "li", "label") or node.attrs.get("class"):
            continue
        boxes = takewhile(lambda box: box.mem_id != main.mem_id, (node, *ancestors(node)))
        under = next(filter(None, map(_next_with_words, boxes)), None)
        if under is None or under.css_first("h1") is not None:
            continue
        lost = sum(letters(part) for part in under.css(_LEAVES) if part.mem_id in going)
        # The links after a paragraph may be a pager's.
        if (letters_outside(under, "a") if node.tag == "p" else letters(under)) > lost:
            del going[node.mem_id]
    return list(going.values())


def _next_with_words(node: LexborNode) -> LexborNode | None:
    after = beside(node)
    while after is not None and not (after.is_element_node and letters(after)):
        after = beside(after)
    return after


def drop_repeats(main: LexborNode, site: Site, page: Page) -> None:
    """Those that the site's reading found around the title, and at the end."""
    whole, kept = site.inspect(page.response).blocks, page.html.blocks
    if len(whole) == len(kept):
        return
    gone = Counter(text for _, text in whole) - Counter(text for _, text in kept)
    last = max((n for n, block in enumerate(whole) if block.text not in gone), default=-1)
    closing = Counter(text for _, text in whole[last + 1 :]) & gone
    leaves = [(node, words) for node in main.css(_LEAVES) if (words := words_of(node)) in gone]
    chosen = set()
    for texts, nodes in ((closing, leaves[::-1]), (gone - closing, leaves)):
        for node, words in nodes:
            if texts[words] > 0:
                texts[words] -= 1
                chosen.add(node.mem_id)
    found = [node for node, _ in leaves if node.mem_id in chosen and not _is_authors(node, chosen)]
    found = _without_leads(main, found)
    # A callout's title may be the same on many pages, over a text that is not.
    for box in filter(is_callout, main.css("div[class], aside") if found else ()):
        inside = {node.mem_id: letters(node) for node in box.css(_LEAVES)}
        if letters(box) > sum(size for key, size in inside.items() if key in chosen):
            found = [node for node in found if node.mem_id not in inside]
    # A fold that has lost all of its text would leave the links beside its title.
    for fold in main.css("details"):
        held = {node.mem_id for node in fold.css(_LEAVES)}
        if held and held <= chosen and fold.css_first("pre, code, table, img") is None:
            found.append(fold)
    remove_all(found)
