"""Whether a page's Markdown can stand for it.

The Markdown is rendered back by a CommonMark parser and compared with what the page shows. Nothing
here asks the converter what it did, so a theme that it misreads costs a twin and not a wrong one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import pyromark
from selectolax.lexbor import LexborHTMLParser, LexborNode

from fingerpost.core.generators import FOLD_LABEL, INTERFACE_WORDS
from fingerpost.generation.markdown.shown import (
    SHORT,
    Shown,
    only_letters,
    runs_of,
    squeezed,
    worded_lines,
)
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
#: In characters: a shorter text may be a label, and less that is a page's own is no text.
_SENTENCE, _TEXT = 30, 200
#: Text that stands on so many pages is none's own.
_MANY_PAGES = 4
#: How many different loose labels make a layout: in a row, on a page, and on the home page.
_IN_A_ROW, _ON_A_PAGE, _AT_HOME = 3, 6, 3
_AGAIN = 3
_LEAVES = ":is(p, pre, tr, h2, h3, h4, h5, h6, li:not(:has(p)))"
_NOT_A_WORD = re.compile(r"[\W_]+")
_LINE_NUMBER = re.compile(r"^ *(\d+)(?![\d.):,])", re.M)
#: A sentence, a name with its value, a formula or a footnote's number needs no place to be read.
_STANDS_ALONE = re.compile(r".*[.!?。！？–—]|.+[:：].*|\$.+\$|\[\w+\]|\^\d+\^.+")


class Doubt(NamedTuple):
    reason: str
    #: What was found, as it was compared. It is for a developer who asks why.
    evidence: str = ""
    #: False where what the Markdown does say is true of the page.
    misleads: bool = False


class Repeats:
    """What the pages of a sample have in common, which is mostly the theme's."""

    def __init__(self, sample: Iterable[Shown]) -> None:
        pages = [
            {*each.runs, *each.templates, *each.empty_folds, *each.controls} for each in sample
        ]
        counts = Counter(text for page in pages for text in page)
        self.some = {text for text, count in counts.items() if count > 1}
        self.most = {text for text in self.some if counts[text] >= max(3, len(pages) / 2)}


class _Rendered:
    def __init__(self, markdown: str) -> None:
        self.tree = LexborHTMLParser(pyromark.html(markdown, options=_OPTIONS))
        self.runs = runs_of(self.tree.body) if self.tree.body else []
        self.text = "".join(self.runs)
        self.code = [block.text() for block in self.tree.css("pre")]
        self.headings = squeezed(" ".join(h.text() for h in self.tree.css("h1, h2, h3, h4")))
        named = self.tree.css("pre > code[class]")
        self.languages = {(code.attrs["class"] or "").removeprefix("language-") for code in named}
        #: The short paragraphs, by their text.
        self.lines = [
            (text, node)
            for node in self.tree.css("p")
            if 0 < len(text := squeezed(node.text())) <= SHORT
        ]

    @cached_property
    def words(self) -> str:
        return _NOT_A_WORD.sub("", self.text)

    @cached_property
    def blocks(self) -> str:
        """Each between line ends."""
        texts = (squeezed(node.text()) for node in self.tree.css(_LEAVES))
        return "\n".join(["", *texts, ""])

    def has(self, text: str) -> bool:
        return text in self.text or _NOT_A_WORD.sub("", text) in self.words


def doubt_about(
    site: Site, page: Page, markdown: str, shown: Shown, repeats: Repeats, *, is_home: bool
) -> Doubt | None:
    """The first reason why it cannot, those that would mislead a reader before the others."""
    twin = _Rendered(markdown)
    doubts = (
        _not_its_own(site, page, twin),
        _damaged_code(shown, twin),
        _unnamed_panels(shown, twin),
        _damaged_values(shown, twin),
        _lost_text(shown, twin, repeats),
        _widgets(shown, twin, repeats),
        _interface_text(shown, twin, repeats),
        _layout(shown, twin, is_home),
    )
    return next((doubt for each in doubts for doubt in each), None)


def _not_its_own(site: Site, page: Page, twin: _Rendered) -> Iterator[Doubt]:
    title = twin.tree.css_first("h1")
    size = len(twin.text) - len(squeezed(title.text()) if title else "")
    if size == 0:
        yield Doubt("no text", misleads=True)
    pages = site.derive(
        "pages by block",
        lambda: Counter(text for each in site.pages for text in {b.text for b in each.html.blocks}),
    )
    texts = [text for _, text in page.html.blocks if text != page.html.heading]
    own = sum(len(text) for text in texts if pages[text] < _MANY_PAGES)
    if own < _TEXT and 4 * own < sum(map(len, texts)):
        yield Doubt("says what other pages say", misleads=True)
    # Labels and links with no title stand around a list that a script fills.
    if b"<h1" not in page.response.body and twin.tree.css_first("pre, table") is None:
        linked = sum(len(squeezed(link.text())) for link in twin.tree.css("a"))
        has_prose = len(twin.tree.css("p")) > len(twin.lines)
        if linked and size - linked < _TEXT and not has_prose:
            yield Doubt("only widgets", misleads=True)


def _damaged_code(shown: Shown, twin: _Rendered) -> Iterator[Doubt]:
    lines: defaultdict[str, set[int]] = defaultdict(set)
    for code in twin.code:
        lines[only_letters(code)].add(worded_lines(code))
        numbers = _LINE_NUMBER.findall(code)
        is_counted = len(numbers) == code.count("\n") > 2
        if is_counted and numbers == [str(n + 1) for n in range(len(numbers))]:
            yield Doubt("line numbers in code", code, misleads=True)
    for letters, least in shown.code:
        if letters in lines:
            if least > 1 and least not in lines[letters]:
                yield Doubt("lines of code joined or broken", letters, misleads=True)
        elif not any(letters in other for other in lines) and (
            least > 1 or letters not in only_letters(twin.text)
        ):
            yield Doubt("code changed or lost", letters, misleads=True)


def _unnamed_panels(shown: Shown, twin: _Rendered) -> Iterator[Doubt]:
    """Each of several panels needs its label, and no label may stand over another."""
    left = Counter(text for text, _ in twin.lines)
    for labels, panels in shown.choices:
        named = [label for label in labels if left[label] > 0]
        is_row = panels and re.search("\n" + "\n?".join(map(re.escape, labels)) + "\n", twin.blocks)
        if is_row or (panels > 1 and len(named) < panels):
            yield Doubt("tabs without their labels", " ".join(labels), misleads=True)
        left.subtract(named if panels > 1 else ())
    # As the titles of two columns, which a style sheet puts over their blocks.
    for second in twin.tree.css("p:has(> strong) + p:has(> strong):has(+ pre + pre)"):
        text = squeezed(second.text())
        if text in shown.boxed and not any(text in choice.labels for choice in shown.choices):
            yield Doubt("tabs without their labels", text, misleads=True)


def _damaged_values(shown: Shown, twin: _Rendered) -> Iterator[Doubt]:
    if "](" in twin.text:
        prose = "".join(node.text(deep=False) for node in twin.tree.css("p, li, td, a"))
        if "](" in prose and not any("]" in run for run in shown.runs):
            yield Doubt("a link that does not render", misleads=True)
    if shown.has_odd_numbers:
        yield Doubt("a list's numbers", misleads=True)
    filled: dict[str, int] = {}
    for row in twin.tree.css("tr") if shown.icon_rows else ():
        texts = [text for cell in row.iter() if (text := squeezed(cell.text()))]
        filled[texts[0] if texts else ""] = len(texts)
    for name, count in shown.icon_rows:
        if filled.get(name, count) < count:
            yield Doubt("icons lost from a table", name, misleads=True)


def _lost_text(shown: Shown, twin: _Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """Between the first and the last sentence kept, only a theme's labels may be missing."""
    for title in shown.empty_folds - repeats.some:
        if twin.has(title):
            yield Doubt("a fold that a script fills", title)
    for markup in shown.blanks:
        yield Doubt("words that a style sheet or a script supplies", markup)
    for text in shown.templates - repeats.some:
        if not twin.has(text):
            yield Doubt("text that a script places", text)
    missing = {run for run in {*shown.runs} - {*twin.runs} if not twin.has(run)} - twin.languages
    missing -= {label for choice in shown.choices for label in choice.labels}  # judged as tabs
    kept = [
        number
        for number, run in enumerate(shown.runs if missing else ())
        if len(run) >= _SENTENCE and run in shown.unlinked
        if run not in missing and run not in twin.headings
    ]
    for number, run in enumerate(shown.runs if missing else ()):
        if run not in missing or run in repeats.most:
            continue
        if INTERFACE_WORDS.fullmatch(run) or FOLD_LABEL.fullmatch(run):
            continue
        if kept and kept[0] < number < kept[-1]:
            if len(run) >= _SENTENCE or run not in repeats.some:
                yield Doubt("text lost", run)
        elif len(run) > SHORT and run in shown.unlinked and run not in repeats.some:
            yield Doubt("text lost at an end", run)


def _widgets(shown: Shown, twin: _Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """A form, a playground or a live demo leaves words that mean nothing without its controls."""
    for control in sorted(shown.controls - repeats.some):
        if not (INTERFACE_WORDS.fullmatch(control) or f"\n{control}" in twin.blocks):
            yield Doubt("a control of its own", control)


def _interface_text(shown: Shown, twin: _Rendered, repeats: Repeats) -> Iterator[Doubt]:
    """A line that is no author's paragraph, and reads as a control or opens or ends most pages."""
    ends = {node.mem_id for node in twin.tree.css("h1 + p, body > p:nth-last-child(-n+2)")}
    for text, node in twin.lines:
        if text not in shown.written and node.css_first("strong, code") is None:
            is_everywhere = node.mem_id in ends and text in repeats.most and not _names_next(node)
            if is_everywhere or INTERFACE_WORDS.fullmatch(text):
                yield Doubt("interface text", text)
    # Even in bold, a control's label gives itself away by coming again and again.
    for text, count in Counter(text for text, _ in twin.lines).items():
        if count >= _AGAIN and INTERFACE_WORDS.fullmatch(text) and FOLD_LABEL.fullmatch(text):
            yield Doubt("interface text", text)


def _layout(shown: Shown, twin: _Rendered, is_home: bool) -> Iterator[Doubt]:
    """Short lines that no author wrote as paragraphs. Their place on the screen is their sense."""
    loose = {
        node.mem_id: text
        for text, node in twin.lines
        if node.text(deep=False).strip()  # and not only a link, a name in code or a title
        if not (text in shown.written or _names_next(node) or _STANDS_ALONE.fullmatch(text))
    }
    row: set[str] = set()
    for text, node in (line for line in twin.lines if line[1].mem_id in loose):
        row.add(text)
        if len(row) >= _IN_A_ROW:
            yield Doubt("labels in a row", " ".join(sorted(row)))
        if (after := _next(node)) is None or after.mem_id not in loose:
            row = set()
    if len(set(loose.values())) >= (_AT_HOME if is_home else _ON_A_PAGE):
        yield Doubt("a layout", " ".join(loose.values()))
    if is_home and len(boxed := sorted(filter(twin.has, shown.boxed))) >= _ON_A_PAGE:
        yield Doubt("a layout", " ".join(boxed))


def _names_next(line: LexborNode) -> bool:
    after = _next(line)
    return after is not None and after.tag in ("pre", "table", "ul", "ol")


def _next(node: LexborNode) -> LexborNode | None:
    after = node.next
    while after is not None and not after.is_element_node:
        after = after.next
    return after
