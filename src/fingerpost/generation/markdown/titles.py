"""A page's title, what stands above it, and the lesser titles that only a style sheet sets off."""

import re
from html import escape
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators.markup import TITLE_WITHOUT_HEADING
from fingerpost.formats.html import select
from fingerpost.formats.main_text import words_of
from fingerpost.formats.passages import fold
from fingerpost.generation.markdown.blocks import is_callout
from fingerpost.generation.markdown.nodes import (
    HEADINGS,
    ancestors,
    beside,
    children,
    classes,
    in_a_sentence,
    is_within,
    letters,
    letters_outside,
    put_before,
    remove_all,
    rewrite,
)
from fingerpost.generation.menus import clean_label
from fingerpost.generation.names import agree

#: A first-level heading after more letters than this, links aside, opens a part of the page.
_ABOVE = 200
#: Above the title, fewer letters than this are a label or a trail, and not a sentence.
_SENTENCE = 60
_PROSE = "p:not([class]), pre, table, h2, h3"
_NOT_IN_A_ROW = f"p, li, dl, pre, table, img[alt]:not([alt='']), {HEADINGS}"
_LABELLED = (
    ":is(article, section, div, li, a, header) > :is(span, small, p, div)[class]:first-child"
    " + :is(h2, h3, h4)"
)
_OF_A_NOTICE = ":is(blockquote, [role=alert], [role=note]) > h1:has(+ p)"
_TITLE_PARTS = re.compile(r" [-|–—·] ")
_TITLE = re.compile(r"(?:^|[\s-])(?:title|rubric)(?:\s|$)")


def take_in_hero(tree: LexborHTMLParser) -> None:
    """A home page's name and slogan may stand above its main element."""
    main = tree.css_first("main")
    if main is None or main.first_child is None or main.css_first("h1") is not None:
        return
    above, node = "", beside(main, before=True)
    while node is not None and node.is_element_node and node.tag != "nav":
        above = f"<div>{node.inner_html}</div>{above}"
        if "hero" in classes(node) and node.css_first("h1"):
            put_before(main.first_child, above)
            return
        node = beside(node, before=True)


def article_of(main: LexborNode) -> LexborNode:
    """With no main element, a short post is outweighed by the cards around it."""
    articles = main.css("article") if main.tag == "body" else []
    if len(articles) != 1 or articles[0].first_child is None:
        return main
    article = articles[0]
    if not 0 < len(article.css(_PROSE)) == len(main.css(_PROSE)):
        return main
    if article.css_first("h1") is None and (heading := main.css_first("h1")):
        put_before(articles[0].first_child, heading.inner_html or "", "h1")
    return article


def drop_logo(main: LexborNode, page_title: str) -> None:
    """A first heading that leads to another page, above the one that the browser's tab says."""
    headings = main.css("h1")
    if len(headings) < 2:
        return
    logo, title = headings[:2]
    around = next((box for box in ancestors(logo) if box.tag == "a"), logo)
    link = around.css_first("a[href]:not([href*='#'])")
    if link is None or words_of(link) != words_of(logo):
        return
    bar = next((box for box in ancestors(link) if box.tag == "header"), None)
    is_titled = clean_label(title.text()) in _TITLE_PARTS.split(page_title)
    if is_titled or (bar and link.attrs.get("href") == "/"):
        rewrite(logo, logo.inner_html or "")
        # The logo's bar may say the title again, for when the page has scrolled.
        echoes = bar.css("h2, h3") if bar else []
        remove_all([echo for echo in echoes if words_of(echo) == words_of(title)])


def find_title(main: LexborNode, page_title: str) -> None:
    """Where no heading is of the first level, the first may yet be what the browser's tab says."""
    for notice in reversed(main.css(_OF_A_NOTICE)):
        if words_of(notice) not in page_title:
            rewrite(notice, f"<strong>{escape(words_of(notice))}</strong>", "p")
    if main.css_first("h1") is None:
        named = main.css_first(TITLE_WITHOUT_HEADING)
        first = named or main.css_first("h2, h3")
        words = clean_label(first.text()) if first else ""
        is_first = words in _TITLE_PARTS.split(page_title) and words in words_of(main)[:_ABOVE]
        is_title = first and (named or (is_first and not _follows_text(main)))
        if first and words and is_title and first.mem_id != main.mem_id:
            rewrite(first, first.inner_html or "", "h1")


def _follows_text(main: LexborNode) -> bool:
    """Whether its first heading does. That opens a section, though the tab may be named for it."""
    parts = main.css(
        ":is(h2, h3, pre, p:not([class], blockquote *, [role=alert] *, [role=note] *))"
    )
    above = takewhile(lambda part: part.tag in ("p", "pre"), parts)
    return any(letters_outside(part, "a") >= _SENTENCE // 3 for part in above)


def drop_above_title(main: LexborNode) -> None:
    """Trails, labels, logos and menus. A sentence, a callout or what the author wrote stays."""
    heading = main.css_first("h1")
    if heading is None:
        return
    above: list[LexborNode] = []
    for node in (heading, *ancestors(heading)):
        if node.mem_id == main.mem_id:
            break
        while (before := beside(node, before=True)) is not None:
            above.append(node := before)
    kept = [node for node in above if _is_text(node)]
    if sum(map(letters, kept)) <= _ABOVE:
        remove_all([node for node in above if not _is_text(node)])


def _is_text(node: LexborNode) -> bool:
    if node.is_text_node:
        return letters(node) >= _SENTENCE
    if words_of(node).lower() in ("contents", "table of contents"):  # pruning took the list
        return False
    if node.tag in ("p", "blockquote") and not node.attrs.get("class"):
        return True
    if node.css_first("pre, table, h2, blockquote") or any(map(is_callout, node.css("div, aside"))):
        return True
    return letters_outside(node, "a") >= max(_SENTENCE, letters(node) // 3)


def join_byline(main: LexborNode) -> None:
    """Tags, or an author and a date, stand in one row of boxes under the title."""
    row = main.css_first("h1 + div:has(> div + div)")
    if row is None or letters(row) > 2 * _SENTENCE or row.css_first(_NOT_IN_A_ROW) is not None:
        return
    boxes = children(row)
    if not all(map(letters, boxes)):  # a card, under a link that covers it
        return
    are_tags = len({box.attrs.get("class") for box in boxes}) == 1
    if row.css_first("[class*=card]") is not None:
        return
    for picture in reversed(row.css("a:has(> img:only-child), img")):
        if not letters(picture):
            picture.remove()
    for box in boxes[:-1] if are_tags else ():
        box.inner_html = f"{(box.inner_html or '').strip()},"
    rewrite(row, re.sub(r"(\s|</?div\b[^>]*>)+", " ", row.inner_html or ""), "p")


def take_title(main: LexborNode, name: str, site_name: str | None) -> str:
    """The heading that opens the page, or else `name`. Other first-level headings go down by one.

    The home page has no `site_name`, since any heading may be its title.
    """
    is_named = site_name is None or not _heads_another_thing(main, name, site_name)
    title = (_take_heading(main) if is_named else "") or name
    for heading in select(main, HEADINGS)[:1]:
        if clean_label(heading.text()).lower() != title.lower():
            break
        if heading.tag == "h1" or _opening(main, heading).startswith(words_of(heading)):
            heading.remove()
    for heading in reversed(main.css("h1")):
        if not words_of(heading):  # a logo
            rewrite(heading, heading.inner_html or "", "p")
    if main.css_first("h1") is not None:
        for heading in reversed(select(main, "h1, h2, h3, h4, h5")):
            rewrite(heading, heading.inner_html or "", f"h{int((heading.tag or 'h1')[1]) + 1}")
    return title


def _heads_another_thing(main: LexborNode, name: str, site_name: str) -> bool:
    """Whether the first `<h1>` is the site's name or that of one section, and not the page's."""
    headings = main.css("h1")
    said = [fold(clean_label(heading.text())) for heading in headings[:2]]
    if not said or not said[0] or fold(name) in said or agree(said[0], fold(name)):
        return False
    if said[0] == fold(site_name):
        return True
    if any(fold(clean_label(later.text())) == fold(name) for later in headings[2:]):
        return False  # the browser's tab is named for a later section
    return len(said) > 1 or main.css_first(HEADINGS) != headings[0]


def _opening(main: LexborNode, heading: LexborNode) -> str:
    """Enough of its words to hold the heading, if that stands at the top."""
    count = _ABOVE + len(heading.text())
    return " ".join(main.text().split(maxsplit=count)[:count])


def _take_heading(main: LexborNode) -> str:
    heading = main.css_first("h1")
    if heading is None or not words_of(heading):
        return ""
    if not 0 <= _opening(main, heading).find(words_of(heading)) <= _ABOVE:
        return ""
    for line_break in heading.css("br"):
        line_break.replace_with(" ")
    # A style sheet puts a slogan on a line of its own, after the name.
    for part in reversed(heading.css("span + span")):
        name = beside(part, before=True)
        if name is not None and name.is_element_node and re.search(r"\bname\b", classes(name)):
            if " " in words_of(part) and beside(part) is None:
                put_before(heading, escape(words_of(part)), "p")
                part.remove()
        elif re.match(r"\w+ ", part.text()) and part.text()[0].isupper():
            part.insert_before(" ")
    words = words_of(heading)
    heading.remove()
    return clean_label(words)


def lower_labels(main: LexborNode) -> None:
    """A label above a card's heading would read as the end of the card before."""
    cards = [h for h in select(main, _LABELLED) if _is_one_of_several(h.parent or h)]
    for heading in reversed(cards):
        label = beside(heading, before=True)
        if label is None or not label.is_element_node or not 0 < letters(label) < _SENTENCE:
            continue
        is_line = label.css_first(f"li, dl, pre, table, p + p, {HEADINGS}") is None
        if is_line and any(map(str.isalpha, label.text())) and not is_callout(label):
            put_before(label, heading.inner_html or "", heading.tag or "h3")
            heading.remove()


def lower_floated_links(main: LexborNode) -> None:
    """One that is drawn beside the next heading would read as the end of the part before."""
    for link in main.css("p > a[style*=float]:only-child"):
        line = link.parent or link
        after = next(filter(None, map(beside, (line, *ancestors(line)))), None)
        heading = after.css_first("h2, h3, h4") if after and after.is_element_node else None
        if heading and not in_a_sentence(link) and words_of(after).startswith(words_of(heading)):
            heading.insert_after(line)
            line.remove()


def _is_one_of_several(card: LexborNode) -> bool:
    others = (beside(card, before=True), beside(card))
    return len(select(card, HEADINGS)) == 1 and any(
        other and other.tag == card.tag and other.css_first(_LABELLED) for other in others
    )


def mark_titles(main: LexborNode) -> None:
    """A card's title would read as one more line of its text."""
    for node in reversed(select(main, ":is(p, div):is([class*=title i], .rubric)")):
        is_line = len(select(node, f"p, div, strong, b, pre, {HEADINGS}")) == 1
        if not (is_line and _TITLE.search(classes(node)) and 0 < letters(node) < _SENTENCE):
            continue
        if (before := beside(node, before=True)) and words_of(before) == words_of(node):
            node.remove()
        elif beside(node) is not None and not is_within(node, "td", "th", "summary"):
            node.inner_html = f"<strong>{node.inner_html}</strong>"
