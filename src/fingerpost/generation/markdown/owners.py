"""An owner's Markdown of a page: whether ours is as good in all parts, and its form in a bundle."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser

from fingerpost.core.generators.markup import INTERFACE_WORDS, SOURCE_SYNTAX, TEMPLATE_SYNTAX
from fingerpost.formats.links import move_addresses
from fingerpost.generation.markdown.links import absolute
from fingerpost.generation.markdown.rendered import Rendered, as_inline, only_words, squeezed
from fingerpost.generation.markup import escape

#: What words alone do not show to be there.
_PARTS = (
    "table",
    "img[src]:not([src^='data:'], [src=''])",
    "code.language-mermaid",
    "code[class]:not(.language-text, .language-txt, .language-default, .language-plaintext)",
)
#: Other twins may link to them.
_ANCHORS = "a:is([id], [name]):not([href])"
#: The letters by which a heading is known again.
_OPENING = 20
#: What the page shows as text, and the owner's source may have as a list.
_ESCAPED_ITEM = re.compile(r"^[ >]*(?:\\[-*+]|\d+\\[.)]) ", re.M)
_PROSE = "p, li, td, h2, h3, h4, h5, h6"
_FRONT_MATTER = re.compile(r"---\r?\n\w[\w-]*:.*?\n---\r?\n", re.S)
#: What is no word of the author's: a table's stand-in, an icon's name, a directive, attributes,
#: and a line that points to the index.
_MARKUP = re.compile(
    r"\[TABLE\]|:[a-z][\w-]*:|^[ >]*(?::::|!!!|\?\?\?|===|@\[|@tab).*|\{[:#. ][^{}\n]*\}"
    r"|\[![A-Z]+\]|^.*llms(?:-full)?\.txt.*",
    re.M,
)
#: Blank lines at the top, and a quotation there that points to the index.
_POINTER = re.compile(r"\A\n*(?:(?=(?:>.*\n)*?>.*llms(?:-full)?\.txt)(?:>.*\n)+\n*)?")
_PERMALINK = re.compile(r"^(#{1,6} .*?) ?\[[\u200b¶#]?\]\(#.*\)$", re.M)
_TARGET = re.compile(r"\]\([^()]*\)")
#: The most characters in a label with its link.
_LINE = 150
_RELATIVE = re.compile(r"\]\((?![#<)]|[a-zA-Z][\w+.-]*:)")
#: Stands where markup was. A phrase ends there, and at a number, which may only be out of date.
_GAP = "\ufffd"
_PHRASE_END = re.compile(rf"[\d{_GAP}]")


def front_matter_of(twin: str) -> str:
    """With the blank line that is to follow it."""
    found = _FRONT_MATTER.match(twin)
    return f"{found[0]}\n" if found else ""


def has_controls(paragraphs: Iterable[str], page_text: str) -> bool:
    """Whether one is a control's label that is no part of the page's main text."""
    lines = (_TARGET.sub("", text).strip("#[]* ") for text in paragraphs if len(text) < _LINE)
    return any(
        INTERFACE_WORDS.fullmatch(squeezed(text)) and text not in page_text for text in lines
    )


def as_part_of_bundle(twin: str, url: str, title: str) -> str:
    """Under its title, without permalinks or a pointer to the index, and with whole addresses."""
    text = _POINTER.sub("", _body(twin).replace("\r\n", "\n").strip(), count=1)
    text = _PERMALINK.sub(r"\1", text)
    heading, _, rest = (text if text.startswith("# ") else f"# {escape(title)}\n{text}").partition(
        "\n"
    )
    text = f"{heading}\n\n{_POINTER.sub('', rest, count=1)}".rstrip() + "\n"
    if not _RELATIVE.search(text):
        return text
    code = "\n".join(node.text() for node in Rendered(text).tree.css("code"))

    def whole(written: str) -> str | None:
        link = f"]({written}"
        is_moved = _RELATIVE.match(link) and link in text and link not in code
        return (is_moved and absolute(url, written)) or None

    return move_addresses(text, whole)


def loses_to(ours: str, theirs: str, page_text: str) -> bool:
    """Theirs has a phrase, link, sample, table, image, heading, list or anchor that ours lacks."""
    mine, other = Rendered(_body(ours)), Rendered(_body(theirs))
    if any(len(mine.tree.css(part)) < len(other.tree.css(part)) for part in _PARTS):
        return True
    if other.tree.css_first(_ANCHORS) is not None or _loses_headings(mine, other):
        return True
    if len(_ESCAPED_ITEM.findall(ours)) > len(_ESCAPED_ITEM.findall(theirs)):
        return True
    kept, shown = _without_spaces(mine.spaced), squeezed(page_text)
    words = {squeezed(word) for node in other.tree.css(_PROSE) for word in node.text().split()}
    if any(word in shown and word not in mine.text for word in words if only_words(word)):
        return True
    lines = (line for node in other.tree.css("code") for line in node.text().split("\n"))
    if any(_without_spaces(line) not in kept and squeezed(line) in shown for line in lines):
        return True
    return _says_more(_body(theirs), mine)


def says_the_same(ours: str, theirs: str) -> bool:
    """Then nobody who reads them would feel a fault in theirs."""
    mine, other = Rendered(_body(ours)), Rendered(_body(theirs))
    has_links = len(other.tree.css("a[href]")) >= len(mine.tree.css("a[href]"))
    return has_links and mine.words == other.words and _code_lines(mine) == _code_lines(other)


def _code_lines(twin: Rendered) -> list[str]:
    return [line.rstrip() for code in twin.code for line in code.split("\n") if line.strip()]


def _loses_headings(mine: Rendered, other: Rendered) -> bool:
    """A comment in code that has lost its fence only looks like one."""
    ours, theirs = (
        [only_words(squeezed(node.text())) for node in each.tree.css("h1, h2, h3, h4, h5, h6")]
        for each in (mine, other)
    )
    kept = "\n".join([*ours, *(only_words(squeezed(code)) for code in mine.code)])
    return any(text[:_OPENING] not in kept and text[:_OPENING] in mine.words for text in theirs)


def _says_more(theirs: str, mine: Rendered) -> bool:
    """An owner may have written it for agents, in words that the page does not have."""
    for syntax in (TEMPLATE_SYNTAX, SOURCE_SYNTAX, _MARKUP):
        theirs = syntax.sub(_GAP, theirs)
    other = Rendered(theirs).tree
    other.strip_tags(["code", "script", "style"], recursive=True)
    said = _GAP.join(node.text(separator=_GAP) for node in other.css(_PROSE))
    phrases = set(_PHRASE_END.split(squeezed(said)))
    return not (all(map(mine.has, phrases)) and _hosts(other) <= _hosts(mine.tree))


def _hosts(tree: LexborHTMLParser) -> set[str]:
    """A link within the site may lead to a twin in one, and to its page in the other."""
    addresses = (link.attrs.get("href") or "" for link in tree.css("a[href^='http']"))
    return {address.partition("//")[2].partition("/")[0].lower() for address in addresses}


def _body(twin: str) -> str:
    return twin[len(front_matter_of(twin)[:-1]) :]


def _without_spaces(text: str) -> str:
    return as_inline(text).replace(" ", "")
