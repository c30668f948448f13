"""Markdown as a CommonMark parser gives it back, in the forms in which texts are compared."""

import re
from functools import cached_property

import pyromark
from selectolax.lexbor import LexborHTMLParser, LexborNode

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_FOOTNOTES
)
_LEAVES = ":is(p, pre, tr, h2, h3, h4, h5, h6, li:not(:has(p)))"
_NOT_A_WORD = re.compile(r"[\W_]+")
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_SPACES = re.compile(r"[ \t\n\r\f]{2,}|[\t\n\r\f]")
LETTER = re.compile(r"[^\W\d_]")
#: Stands between two runs of text.
END = "\0"
#: The most characters in a line that may be a label.
SHORT = 50


def without_spaces(text: str) -> str:
    if len(text) > SHORT:  # as bytes, the common ones go without a string being made of each word
        text = text.encode("utf-8", "ignore").translate(None, b" \n").decode()
    return "".join(text.split())


def squeezed(text: str) -> str:
    return without_spaces(text).lower()


def only_words(text: str) -> str:
    # Most signs are ASCII, and go many times faster as bytes.
    rest = text.encode(errors="ignore").translate(None, _SIGNS).decode()
    return rest if rest.isascii() else _NOT_A_WORD.sub("", rest)


def runs_of(main: LexborNode) -> list[str]:
    return list(filter(None, squeezed(main.text(separator=END)).split(END)))


def as_inline(code: str) -> str:
    """A browser joins plain spaces in a line. Every other character counts, no-break spaces too."""
    return _SPACES.sub(" ", code.strip())


def next_element(node: LexborNode) -> LexborNode | None:
    after = node.next
    while after is not None and not after.is_element_node:
        after = after.next
    return after


class Rendered:
    def __init__(self, markdown: str) -> None:
        html = pyromark.html(markdown, options=_OPTIONS)
        self.tree = LexborHTMLParser(html.replace("</t", " </t"))  # a space between cells
        self.runs = runs_of(self.tree.body) if self.tree.body else []
        self.text = "".join(self.runs)
        self.code = [block.text() for block in self.tree.css("pre")]
        #: The short paragraphs, by their text.
        self.lines = [
            (text, node)
            for node in self.tree.css("p")
            if 0 < len(text := squeezed(node.text())) <= SHORT
        ]

    @cached_property
    def spaced(self) -> str:
        """Its text with the spaces and the capitals."""
        return self.tree.body.text() if self.tree.body else ""

    @cached_property
    def words(self) -> str:
        return only_words(self.text)

    @cached_property
    def blocks(self) -> str:
        """Each between line ends."""
        texts = (squeezed(node.text()) for node in self.tree.css(_LEAVES))
        return "\n".join(["", *texts, ""])

    @cached_property
    def languages(self) -> set[str]:
        named = self.tree.css("pre > code[class]")
        return {(code.attrs["class"] or "").removeprefix("language-") for code in named}

    def has(self, text: str) -> bool:
        return text in self.text or only_words(text) in self.words
