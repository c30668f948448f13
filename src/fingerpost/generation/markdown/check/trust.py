"""Whether a page's Markdown can stand for it.

The Markdown is rendered back by a CommonMark parser and compared with what the page shows. Nothing
here asks the converter what it did, so a theme that it misreads costs a twin and not a wrong one.
"""

from collections import Counter
from collections.abc import Iterator

from fingerpost.generation.markdown.check.changes import (
    changed_links,
    damaged_code,
    damaged_values,
    joined_words,
    misplaced_labels,
    odd_markdown,
    unnamed_panels,
)
from fingerpost.generation.markdown.check.doubts import Doubt, Repeats
from fingerpost.generation.markdown.check.interface import (
    dead_controls,
    interface_text,
    landing,
    layout,
    odd_ends,
    unexplained_lines,
    widgets,
)
from fingerpost.generation.markdown.check.losses import (
    lost_cards,
    lost_examples,
    lost_folded,
    lost_pictures,
    lost_prose,
    lost_text,
    lost_though_repeated,
    unfilled,
)
from fingerpost.generation.markdown.check.shown import Shown
from fingerpost.generation.markdown.rendered import (
    Rendered,
    only_words,
    squeezed,
)
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: Fewer characters that are a page's own are no text.
_TEXT = 200
#: Text that stands on so many pages is none's own.
_MANY_PAGES = 4
#: Several products may each have a page with one title, but not this share of a site.
_OF_A_BANNER = 0.2


def doubt_about(
    site: Site, page: Page, markdown: str, shown: Shown, repeats: Repeats, *, is_home: bool
) -> Doubt | None:
    """The first reason why it cannot, those about its text before the others."""
    twin = Rendered(markdown)
    doubts = (
        _not_its_own(site, page, twin),
        damaged_code(shown, twin, repeats),
        misplaced_labels(shown, twin),
        unnamed_panels(shown, twin),
        damaged_values(shown, twin),
        changed_links(shown, twin),
        unfilled(shown, twin, repeats),
        lost_examples(shown, twin),
        lost_cards(page.url, shown, twin),
        lost_though_repeated(shown, twin, repeats),
        lost_text(site, shown, twin, repeats),
        lost_prose(shown, twin, repeats),
        lost_folded(shown, twin, repeats),
        joined_words(shown, twin),
        widgets(shown, twin, repeats),
        interface_text(shown, twin, repeats),
        unexplained_lines(site, shown, twin, repeats),
        odd_ends(shown, twin, repeats),
        dead_controls(shown, twin),
        odd_markdown(twin, repeats),
        _shared_title(site, page, twin),
        layout(shown, twin),
        landing(shown, twin, repeats, is_home),
        lost_pictures(shown, twin, repeats),
    )
    return next((doubt for each in doubts for doubt in each), None)


def _not_its_own(site: Site, page: Page, twin: Rendered) -> Iterator[Doubt]:
    title = twin.tree.css_first("h1")
    size = len(twin.text) - len(squeezed(title.text()) if title else "")
    if size == 0:
        yield Doubt("no text")
    pages = site.derive(
        "pages by block",
        lambda: Counter(text for each in site.pages for text in {b.text for b in each.html.blocks}),
    )
    texts = [text for _, text in page.html.blocks if text != page.html.heading]
    own = sum(len(text) for text in texts if pages[text] < _MANY_PAGES)
    if own < _TEXT and 4 * own < sum(map(len, texts)):
        yield Doubt("says what other pages say")
    # Labels and links with no title stand around a list that a script fills.
    if b"<h1" not in page.response.body and twin.tree.css_first("pre, table") is None:
        linked = sum(len(squeezed(link.text())) for link in twin.tree.css("a"))
        has_prose = len(twin.tree.css("p")) > len(twin.lines)
        if linked and size - linked < _TEXT and not has_prose:
            yield Doubt("only widgets")


def _shared_title(site: Site, page: Page, twin: Rendered) -> Iterator[Doubt]:
    """A heading over pages that the browser's tab names otherwise is a banner's."""

    def gather() -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for each in site.pages:
            found.setdefault(only_words(squeezed(each.html.heading)), set()).add(each.html.title)
        return found

    title = twin.tree.css_first("h1")
    words = only_words(squeezed(title.text())) if title else ""
    others = site.derive("titles by heading", gather).get(words, ())
    is_shared = len(others) >= max(_MANY_PAGES, _OF_A_BANNER * len(site.pages))
    if is_shared and words not in only_words(squeezed(page.html.title)):
        yield Doubt("a title that other pages have", words)
