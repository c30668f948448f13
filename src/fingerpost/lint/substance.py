"""Whether a difference between a page and its copy is one of substance.

`parity` finds every passage that differs, quickly. Most differ for a harmless reason, so a page
that has any is read again, more closely. What a converter may spell in its own way, such as a
formula or the words of a link, becomes a gap that anything may fill. Code is read a line at a
time, and a table a row at a time.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from fingerpost.core.generators import markup
from fingerpost.formats.html import inspect_html, parse_tree, select
from fingerpost.formats.links import rewrite_links
from fingerpost.formats.main_text import BREAK, main_of, words_of
from fingerpost.formats.passages import fold
from fingerpost.lint.certainty import has_value
from fingerpost.lint.parity import (
    FURNITURE,
    MOST_UNHELD,
    Haystack,
    Piece,
    code_pieces,
    page_haystack,
)
from fingerpost.lint.prose import COLOUR_CODE, readable, sentences, word_count
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_GAP = "\ufffc"
_STOPS = tuple(".!。！")
#: Words: the fewest in a sentence, in a passage with no full stop, and in one beside a gap.
_SENTENCE, _PASSAGE, _FRAGMENT = 4, 12, 3
#: A link with more words than this is a card, whose text counts.
_LINK_WORDS = 14
_LEAST_CODE = 8
_TEX = r"\$\$.{1,2000}?\$\$|\$[^\s$][^$]{0,500}\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]"
_RESPELLED = re.compile(
    _TEX + r"|:?\{[a-z:-]{1,30}\}`[^`]{1,300}`|:[a-z:-]{1,30}:`[^`]{1,300}`"  # roles
    r"|`[a-z]{1,4}:[^`\s/]{2}[^`\s]{0,300}`"  # a cross-reference that says what kind it is
    r"|::[\w-]{1,40}:[\w-]{1,60}::|\\?\[\d{1,3}\\?\]"  # an icon's name, a footnote's number
    r"|\{\{.{1,200}?\}\}|\{%.{1,200}?%\}|\{[^{}\n]{1,200}\}"  # templates and attributes
    r"|\[[^\[\]\n]{0,200}\]\[[^\[\]\n]{0,200}\]|\[\[[^\]\n]{1,200}\]\]|\[[@^][^\]\n]{1,200}\]:?"
    r"|(?<!\w):[a-z][\w+-]{1,60}:(?!\w)|\+\+[\w+-]{1,40}\+\+|<[A-Z][^<>]{0,500}/>"
    r"|\^\\?\[[^\]\n]{1,300}\]|<(kbd|sup)>.{1,100}?</\1>|https?://[^\s<>`]{1,2000}",
    re.S,
)
#: Lines that open a callout or a tab, a task's box, and the fields of front matter.
_MARKS = re.compile(
    r"^[ \t>]{0,20}(?::::|!!!|\?\?\?|===|///|\[![A-Za-z]{3,12}\]|\[[^\]\n]{1,200}\]: ).*"
    r"|(?<=[-*+.] )\\?\[[ xX]\\?\]|^[a-z][\w-]{1,30}: .*",
    re.M,
)
_NOT_SHOWN = re.compile(
    r"<!--.{0,20000}?-->|\{/\*.{0,20000}?\*/\}|<(llm-only|script|style)\b.{0,20000}?</\1>", re.S
)
#: A sample that hides some of its lines, or takes them from a file.
_PARTLY_SHOWN = re.compile(r"---cut|^\s*(?:// @\w|#(?: fn| use| let|\s*$))|\bhide\b|8<--", re.M)
#: What an embedded video says where it cannot run, and what a theme says of a page's age.
_NOT_THE_AUTHORS = re.compile(
    r"(?:enable|execute) javascript|browser (?:does not|doesn.t) support|"
    + "|".join(markup.LAST_UPDATED),
    re.I,
)
#: The number of an item that the page shows within a paragraph. A converter numbers it afresh.
_RUN_IN_NUMBER = re.compile(r"(?:^|(?<=[.:!] ))\d{1,2}\)(?= )")
_FILE_NAME = re.compile(r"[\w./~-]{1,200}\.\w{1,10}")
_COMMENT = re.compile(r"#|//|/\*|<!--|--|\{/\*")
#: Themes write one command out for every package manager.
_VARIANT = re.compile(r"\W{0,3}(?:yarn|pnpm|pnpx|bunx?|deno|ni|nlx) ")


def lost_substance(site: Site, page: Page, copy: Haystack) -> list[Piece]:
    """The statements, lines of code and values of a page that its copy does not have."""
    shown = Haystack(lambda: page.html.text)
    absent = _absent(_page_substance(site, page), copy)
    if not absent:
        return []
    openings = site.derive("openings", lambda: " ".join(map(_opening, site.pages)))
    own = _opening(page)

    def is_own(piece: Piece) -> bool:
        """As opposed to what the whole site repeats, or a card's quote from another page."""
        words = max(map(fold, piece.text.split(_GAP)), key=len)
        return _is_held(piece, shown) and openings.count(words) <= own.count(words)

    return [_filled(piece) for piece in absent if piece.is_code or is_own(piece)]


def _opening(page: Page) -> str:
    first = next((text for kind, text in page.html.blocks if kind == "paragraph"), "")
    return fold(f"{page.html.meta.get('description', '')} {first[:500]}")


def added_substance(paragraphs: Iterable[str], code: Iterable[str], page: Page) -> list[Piece]:
    """The statements and lines of code, among these parts of a copy, that the page lacks."""
    anywhere, shown = page_haystack(page), Haystack(lambda: page.html.text)
    added = _absent((piece for text in paragraphs for piece in _copy_substance(text)), anywhere)
    for block in code:
        if not _PARTLY_SHOWN.search(block):
            lines = code_pieces(COLOUR_CODE.sub("", block))
            # A block that the page does not show as code may be a diagram's source.
            if 2 * sum(shown.contains(line.text) for line in lines) >= len(lines):
                added += _absent(
                    (line for line in lines if not _COMMENT.match(line.text)), anywhere
                )
    return [_filled(piece) for piece in added]


def unshown_parts(markdown: str) -> str:
    """Comments, scripts, and what is marked as being for agents alone."""
    return "\n".join(found[0] for found in _NOT_SHOWN.finditer(markdown))


def has_unsent_parts(page: Page) -> bool:
    """Whether the page has tabs or folded parts whose text comes only when they are opened."""
    tree = parse_tree(text_of(page.response))
    panels = select(tree, markup.OPENED_BY_SCRIPT)
    return len(tree.css("[role=tab]")) > len(panels) or not all(map(words_of, panels))


def code_lines(pre: LexborNode) -> list[str]:
    """As they are shown. The node is changed."""
    for node in pre.css("br"):
        node.replace_with("\n")
    for node in select(pre, "div, .line, .token-line, .code-line"):
        node.insert_after("\n")
    return [line for line in pre.text().replace(BREAK, _GAP).split("\n") if line.strip()]


def _page_substance(site: Site, page: Page) -> Iterator[Piece]:
    tree = parse_tree(text_of(page.response))
    for node in reversed(select(tree, f"pre :is({markup.POP_UPS}, {markup.CODE_REMARKS})")):
        node.replace_with(_GAP)
    main = main_of(tree, site.leave_out)
    if main is None:
        return
    for node in reversed(select(main, markup.INCIDENTAL)):
        # A box that only says it has a title is not that title.
        is_box = "-titled" in (node.attrs.get("class") or "")
        if node.mem_id != main.mem_id and not is_box and node.css_first("h1, h2") is None:
            node.replace_with(BREAK)
    for card in reversed(select(main, "a[href^=http]:has(p, div)")):
        if not site.scope.on_host(card.attrs.get("href") or ""):  # a sponsor, or a friend's site
            card.replace_with(BREAK)
    links = select(main, "a:not(pre a, :has(p, div, h2, h3, h4))")
    for node in reversed([link for link in links if word_count(link.text()) <= _LINK_WORDS]):
        node.replace_with(_GAP)
    for node in reversed(select(main, markup.RESPELLED)):
        node.replace_with(_GAP)
    code: list[Piece] = []
    for pre in reversed(select(main, "pre:not(pre pre)")):
        lines = list(_code_substance(code_lines(pre)))
        code[:0] = (line._replace(counts_alone=len(lines) == 1) for line in lines)
        pre.replace_with(BREAK)
    values = [piece for row in main.css("tr") for piece in _row_substance(row)]
    heading = ""
    for kind, text in inspect_html(f"<main>{main.html}</main>", page.url).blocks:
        if kind == "heading":
            heading = text.strip(f"¶¤#§ \u200b{_GAP}")
        elif fold(text) != fold(page.html.meta.get("description", "")):
            said = _RUN_IN_NUMBER.sub(_GAP, re.sub(_TEX, _GAP, text))
            yield from _statements(said, heading, prose=kind == "paragraph")
    yield from (*code, *values)


def _code_substance(lines: list[str]) -> Iterator[Piece]:
    if len(lines) == 1 and _FILE_NAME.fullmatch(lines[0].strip()):
        return  # the label of the sample below it
    numbers = [re.match(r"\s*(\d{1,4})", line) for line in lines]
    for line, number in zip(lines, numbers, strict=True):
        text = line[number.end() :] if number and all(numbers) else line
        text = re.sub(r"\(\d{1,2}\)!?\s*$", "", text).strip()
        if len(fold(text)) >= _LEAST_CODE and not _VARIANT.match(text):
            yield Piece(text, True, True)


def _row_substance(row: LexborNode) -> Iterator[Piece]:
    """A short value means something only beside the cell before it."""
    cells = [words_of(cell) for cell in row.iter() if cell.tag == "td"]
    for before, text in pairwise(cells):
        is_value = word_count(text) < _SENTENCE and any(map(str.isdigit, text))
        if is_value and _GAP not in text and (name := before.rpartition(_GAP)[2].split()[-3:]):
            yield Piece(" ".join([*name, text]), True, counts_alone=True)


def _copy_substance(paragraph: str) -> Iterator[Piece]:
    text = rewrite_links(_NOT_SHOWN.sub("", paragraph), lambda _: _GAP)
    # Pandoc numbers the items of a list that starts past 1 within their paragraph.
    text = re.sub(r"(?m)^ {0,8}\d{1,3}[.)] ", "\n- ", _RESPELLED.sub(_GAP, _MARKS.sub("", text)))
    for said in readable(text):
        for cell in said.split(" | "):
            yield from _statements(unquote(cell), "", prose=False)


def _statements(text: str, heading: str, *, prose: bool) -> Iterator[Piece]:
    for sentence in (
        () if FURNITURE.search(text) or _NOT_THE_AUTHORS.search(text) else sentences(text)
    ):
        words = word_count(sentence)
        is_whole = sentence.rstrip("\"'”’) ").endswith(_STOPS) and words >= _SENTENCE
        if is_whole or (prose and words >= _PASSAGE):
            yield Piece(sentence, True, heading=heading, counts_alone=prose)


def _absent(pieces: Iterable[Piece], haystack: Haystack) -> list[Piece]:
    found: dict[str, Piece] = {}
    for piece in pieces:
        if piece.text not in found and not _is_held(piece, haystack):
            found[piece.text] = piece
            if len(found) == MOST_UNHELD:
                break
    return list(found.values())


def _is_held(piece: Piece, haystack: Haystack) -> bool:
    parts = piece.text.split(_GAP)
    if piece.is_code:
        return all(
            haystack.bears_out(part) or haystack.bears_out(re.sub(r"[<>\[\]]", " ", part))
            for part in parts
            if len(fold(part)) >= _LEAST_CODE
        )
    return all(
        haystack.bears_out(part) or any(map(haystack.contains, _less_a_label(part)))
        for part in parts
        if len(parts) == 1 or word_count(part) >= _FRAGMENT
    )


def _less_a_label(sentence: str) -> Iterator[str]:
    """The sentence without a word or two that a theme may have put in, such as "Note" or "beta"."""
    label, colon, rest = sentence.partition(":")
    if colon and word_count(label) <= _FRAGMENT < word_count(rest):
        yield rest
    words = sentence.split()
    for start in range(2, len(words) - 2) if 2 * _SENTENCE <= len(words) <= 60 else ():
        for end in range(start + 1, min(start + 3, len(words) - 1)):
            if not has_value(" ".join(words[start:end])):
                yield " ".join(words[:start] + words[end:])


def _filled(piece: Piece) -> Piece:
    return piece._replace(text=piece.text.replace(_GAP, "…"))
