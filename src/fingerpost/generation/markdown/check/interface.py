"""What a twin has of a page's controls and layout, which means nothing without them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from selectolax.lexbor import LexborNode

from fingerpost.core.generators.markup import FOLD_LABEL, INTERFACE_WORDS, READ_MORE
from fingerpost.generation.markdown.check.doubts import (
    FULL_ADDRESS,
    ICON_NAME,
    LEVELS,
    YEAR,
    Doubt,
    Repeats,
    is_control,
    missing_runs,
    names_a_page,
)
from fingerpost.generation.markdown.check.shown import Shown
from fingerpost.generation.markdown.rendered import (
    LETTER,
    SHORT,
    Rendered,
    next_element,
    runs_of,
    squeezed,
)
from fingerpost.site.site import Site

#: How many different loose labels make a layout: in a row, and on a page.
_IN_A_ROW, _ON_A_PAGE = 3, 6
#: And how many that no title or picture above them explains.
_UNEXPLAINED = 3
_AGAIN = 3
#: Of the pages behind a card.
_COUNT = re.compile(r"\d{1,3}[^\W\d]{1,10}")
#: Beside a post's date, or under its title.
_READING_TIME = re.compile(r"\d(min|мин|分[钟鐘で]|분)")
#: From a footnote, or to the top.
_WAYS_BACK = "↩↑⤴⬆"
#: A sentence, a name with its value, a formula or a footnote's number needs no place to be read.
_STANDS_ALONE = re.compile(r".*[.!?。！？–—]|.+[:：].*|.*\$.+\$.*|[\[(]\w+[\])]|\^\{\d+\}.+")


def widgets(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """A form, a playground or a live demo leaves words that mean nothing without its controls."""
    for control in sorted(shown.controls - repeats.most - (shown.tools & repeats.some)):
        is_kept = twin.has(control) if control in shown.in_lines else f"\n{control}" in twin.blocks
        if not (is_kept or is_control(control)):
            yield Doubt("a control of its own", control)


def interface_text(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """A line that is no author's paragraph, and reads as a control or opens or ends most pages."""
    ends = {node.mem_id for node in twin.tree.css("h1 + p, body > p:nth-last-child(-n+2)")}
    for text, node in twin.lines:
        is_authors = text in shown.written or _ends_each_part(text, shown, twin)
        if not is_authors and node.css_first("strong, code") is None:
            is_everywhere = node.mem_id in ends and text in repeats.most and not _names_next(node)
            if is_everywhere or any(map(INTERFACE_WORDS.fullmatch, _labels_in(text, node))):
                yield Doubt("interface text", text)
    for text, node in twin.lines:
        is_byline = node.mem_id in ends and text not in shown.written
        if _READING_TIME.search(text) and (is_byline or YEAR.search(text)):
            yield Doubt("interface text", text)
    for markup, runs in shown.closing.items():
        if markup in repeats.many and runs[0] in twin.runs[-len(runs) - _AGAIN :]:
            yield Doubt("interface text", markup)
    # Over what a script will list, such as the results of a search.
    for heading in twin.tree.css("body > :is(h2, h3, h4):last-child"):
        text = squeezed(heading.text())
        if any(len(run) > ICON_NAME and run in text for run in repeats.most):
            yield Doubt("interface text", text)
    for text in sorted(shown.spoken):  # a shorter one may name an icon
        is_kept = len(text) > ICON_NAME and text in twin.text
        if is_kept and text not in squeezed("".join((*shown.runs, *twin.code))):
            yield Doubt("interface text", text)
    # Even in bold, a control's label gives itself away by coming again and again.
    for text, count in Counter(text for text, _ in twin.lines).items():
        is_label = count >= _AGAIN and FOLD_LABEL.fullmatch(text)
        if is_label and INTERFACE_WORDS.fullmatch(text) and not _ends_each_part(text, shown, twin):
            yield Doubt("interface text", text)


def odd_ends(shown: Shown, twin: Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """What opens or closes a twin and is no author's paragraph, where few other pages have it."""
    is_rare = bool(repeats.many) and shown.layout not in repeats.many
    for line in twin.tree.css("h1 + p, body > :is(p, ul):last-child"):
        runs, text = runs_of(line), squeezed(line.text())
        if not runs or runs[0] in shown.prose:
            continue
        is_button = all(run in shown.buttons for run in runs)
        is_byline = "·" in text and len(text) <= SHORT and text not in shown.written
        is_foot = "©" in text and next_element(line) is None
        is_loose = len(text) <= SHORT and shown.written.isdisjoint(runs) and text in shown.targets
        if is_button or (is_rare and is_loose) or ((is_byline or is_foot) and YEAR.search(text)):
            yield Doubt("interface text", text)


def unexplained_lines(
    site: Site, shown: Shown, twin: Rendered, repeats: Repeats
) -> Iterator[Doubt]:
    """What is no author's paragraph, and comes again on this page or on others, is a template's."""
    counts = Counter(text for text, _ in twin.lines)
    under_titles = cache(lambda: _under_titles(twin))
    for text, line in twin.lines:
        targets = min(len(shown.targets.get(label, ())) for label in _labels_in(text, line))
        again = min(counts[text], targets)
        if _ends_each_part(text, shown, twin):
            continue
        if again > 1 and text not in shown.prose and _is_link_over_heading(line):
            yield Doubt("interface text", text)
        if (
            _COUNT.fullmatch(text)
            and text in shown.runs
            and text not in shown.unlinked
            and not line.css_first("a")
        ):
            yield Doubt("interface text", text)
        if text in shown.written or not LETTER.search(text):
            continue
        if READ_MORE.fullmatch(text):
            is_odd = True
        elif line.css_first("strong, code") is not None or _STANDS_ALONE.fullmatch(text):
            continue
        elif line.css_first("a") is not None:
            is_odd = targets > 1 or text in repeats.most
            is_odd = again >= _AGAIN or (is_odd and not names_a_page(site, text))
        else:
            is_odd = (counts[text] > 1 or text in repeats.some) and not _names_next(line)
            is_odd = is_odd and (counts[text] >= _AGAIN or line.mem_id not in under_titles())
        if is_odd:
            yield Doubt("interface text", text)


def _labels_in(text: str, line: LexborNode) -> list[str]:
    """Its text, or that of each link in a row that has at most signs between them."""
    labels = [label for link in line.css("a") if (label := squeezed(link.text()))]
    return labels if labels and not LETTER.search(line.text(deep=False)) else [text]


def _ends_each_part(text: str, shown: Shown, twin: Rendered) -> bool:
    """Links with one text, such as to each sample's source. The last of them ends the page."""
    if twin.runs[-1] != text or twin.runs.count(text) < 2 or READ_MORE.fullmatch(text):
        return False
    return any(map(FULL_ADDRESS.match, shown.targets.get(text, ())))


def _is_link_over_heading(line: LexborNode) -> bool:
    """A style sheet may set it beside that heading. In a twin it ends the part before."""
    after = next_element(line)
    is_over = after is not None and after.tag in (*LEVELS, "h5")
    return is_over and not LETTER.search(line.text(deep=False)) and line.css_first("a") is not None


def dead_controls(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    """A switch, or a link within the page, is plain text in a twin and does nothing."""
    titles = {heading.text for heading in shown.headings if heading.is_written}
    for text in sorted(shown.contents - shown.unlinked.keys()):
        if READ_MORE.fullmatch(text) and text not in titles and f"{text}\n" in twin.blocks:
            yield Doubt("interface text", text)
        if len(text) == 1 and not text.isalnum() and text in twin.text:  # a permalink's sign
            is_kept = any(text in node.text() for node in twin.tree.css("h2, h3"))
            if is_kept and not any(text in run for run in shown.unlinked):
                yield Doubt("interface text", text)
        is_way_back = text[0] in _WAYS_BACK and text in twin.text
        if is_way_back and not any(text[0] in run for run in (*shown.unlinked, *twin.code)):
            yield Doubt("interface text", text)
    for text in sorted(shown.switches):
        if text in twin.text:
            yield Doubt("interface text", text)


def _under_titles(twin: Rendered) -> set[int]:
    titles = twin.tree.css("h1, h2, h3, h4, h5, h6, p:has(> :is(strong, a, img))")
    under = (next_element(title) for title in titles if title.tag != "p" or _is_one_part(title))
    return {node.mem_id for node in under if node}


def _loose_lines(shown: Shown, twin: Rendered) -> dict[int, str]:
    """Short lines that no author wrote as paragraphs. Their place on the screen is their sense."""
    return {
        node.mem_id: text
        for text, node in twin.lines
        if node.text(deep=False).strip()  # and not only a link, a name in code or a title
        if not (text in shown.written or _names_next(node) or _STANDS_ALONE.fullmatch(text))
        if node.parent is None or node.parent.attrs.get("class") != "footnote-definition"
    }


def layout(shown: Shown, twin: Rendered) -> Iterator[Doubt]:
    # Each would be read as the end of the part before its own.
    above = {text for text, title in shown.overlines if f"\n{text}\n{title}\n" in twin.blocks}
    if len(above) > 1:
        yield Doubt("labels above their headings", " ".join(sorted(above)))
    loose = _loose_lines(shown, twin)
    row: set[str] = set()
    for text, node in (line for line in twin.lines if line[1].mem_id in loose):
        row.add(text)
        if len(row) >= _IN_A_ROW:
            yield Doubt("labels in a row", " ".join(sorted(row)))
        if (after := next_element(node)) is None or after.mem_id not in loose:
            row = set()
    if len(set(loose.values())) >= _ON_A_PAGE:
        yield Doubt("a layout", " ".join(loose.values()))
    explained = _under_titles(twin) if loose else set()
    if len(left := {text for key, text in loose.items() if key not in explained}) >= _UNEXPLAINED:
        yield Doubt("a layout", " ".join(sorted(left)))


def _is_one_part(line: LexborNode) -> bool:
    return not line.text(deep=False).strip()


def landing(shown: Shown, twin: Rendered, repeats: Repeats, is_home: bool) -> Iterator[Doubt]:
    """Such pages are laid out by hand and say little, so only plain, whole text is trusted."""
    is_listing = not is_home and _is_listing(twin)
    if not (is_home or shown.has_hero or is_listing):
        return
    has_cards = not shown.home_cards.isdisjoint(twin.runs)  # and not only a theme's dialog
    if shown.has_hero or has_cards or is_listing:
        yield Doubt("a landing page", "a hero, cards, buttons or posts")
    for text in (*_loose_lines(shown, twin).values(), *sorted(filter(twin.has, shown.boxed))):
        if text not in twin.languages and text not in repeats.some:
            yield Doubt("a landing page", text)
    for text in sorted(missing_runs(shown, twin) - repeats.some - shown.contents):
        if not (is_control(text) or repeats.has_form_of(text)):
            yield Doubt("a landing page", text)


def _is_listing(twin: Rendered) -> bool:
    """Its headings are links to posts, each with a date. Or it is mostly links, and dates."""
    dates = sum(bool(YEAR.search(text)) for text, _ in twin.lines)
    if not dates:
        return False
    in_links = sum(len(squeezed(link.text())) for link in twin.tree.css("a"))
    if dates >= _AGAIN and 2 * in_links > len(twin.text):
        return True
    linked = twin.tree.css(":is(h2, h3, li > h4, li > h5):has(> a:only-child)")
    posts = [heading for heading in linked if not heading.text(deep=False).strip()]
    if not posts or (len(posts) == 1 and len(twin.tree.css("h2, h3")) > 1):
        return False
    return 2 * dates >= len(posts)


def _names_next(line: LexborNode) -> bool:
    after = next_element(line)
    return after is not None and after.tag in ("pre", "table", "ul", "ol")
