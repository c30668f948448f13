"""What the checks of a twin share: a doubt, and what tells a theme's text from a page's own."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from fingerpost.core.generators.markup import FOLD_LABEL, INTERFACE_WORDS, READ_MORE
from fingerpost.generation.markdown.check.shown import Shown
from fingerpost.generation.markdown.rendered import (
    SHORT,
    Rendered,
    only_words,
    squeezed,
)
from fingerpost.site.site import Site

#: In characters: a shorter text may be a label.
SENTENCE = 30
ICON_NAME = 14
NUMBER = re.compile(r"\d+")
_MONTH = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?"
    r"|(nov|dec)(ember)?|(mon|tues|wednes|thurs|fri|satur|sun)day"
)
YEAR = re.compile(r"(?:19|20)\d\d")
_FIELD = re.compile(r"[^\W\d_]{2,20}[:：][^:：]{1,30}")
FULL_ADDRESS = re.compile(r"https?://[ -~]*\Z")
_SPELLING = re.compile(r":(?:80|443)(?![^/?#])|\.{0,2}/|[\s?#]")
LEVELS = ("h2", "h3", "h4")


class Doubt(NamedTuple):
    reason: str
    #: What was found, as it was compared. It is for a developer who asks why.
    evidence: str = ""
    #: Whether all that is wrong is that it lacks what is no text, such as a picture.
    has_all_text: bool = False

    @property
    def is_of_markup(self) -> bool:
        """Whether the page was misread, and is not just of a kind that gets no twin."""
        return self.reason not in ("no text", "says what other pages say", "a landing page")


class Repeats:
    """What the pages of a sample have in common, which is mostly the theme's."""

    def __init__(self, sample: Iterable[Shown]) -> None:
        pages = [_texts_of(each) for each in sample]
        counts = Counter(text for page in pages for text in page)
        self.some = {text for text, count in counts.items() if count > 1}
        self.most = {text for text in self.some if counts[text] >= max(3, len(pages) / 2)}
        self.nearly_all = {text for text in self.most if counts[text] >= 0.8 * len(pages)}
        self.many = {text for text in self.some if counts[text] >= max(3, len(pages) / 4)}
        self._pages = pages

    def has_form_of(self, text: str) -> bool:
        """Whether half of the pages have it, with another date or number."""
        return bool(form := _form(text)) and self._forms[form] >= max(2, len(self._pages) / 2)

    @cached_property
    def _forms(self) -> Counter[str]:
        return Counter(form for page in self._pages for form in set(map(_form, page)))


def _texts_of(page: Shown) -> set[str]:
    texts = {*page.runs, *page.templates, *page.empty_folds, *page.controls, *page.outside}
    texts.add(page.layout)
    things = (thing.markup for thing in page.things)
    return texts.union(
        things, page.pictures, page.hidden, page.closing, page.menus, *page.menus.values()
    )


def _form(text: str) -> str:
    if len(text) > 2 * SHORT or not NUMBER.search(text):
        return ""
    return NUMBER.sub("0", _MONTH.sub("0", text))


def plain_address(address: str) -> str:
    """Without what two spellings of one address differ in."""
    return _SPELLING.sub("", unquote(address).lower())


def is_field(text: str) -> bool:
    """A name with its value, such as a status. Many pages may have the same, each as its own."""
    return bool(_FIELD.fullmatch(text)) and not (YEAR.search(text) or is_control(text))


def missing_runs(shown: Shown, twin: Rendered) -> set[str]:
    runs = {*shown.runs, *shown.outside} - {*twin.runs} - twin.languages
    return {run for run in runs if not twin.has(run)}


def is_control(text: str) -> bool:
    """A date may be the document's own, so its words alone do not show whose it is."""
    is_named = any(words.fullmatch(text) for words in (INTERFACE_WORDS, FOLD_LABEL, READ_MORE))
    return bool(is_named) and not (text.startswith("last") and YEAR.search(text))


def names_a_page(site: Site, text: str) -> bool:
    """Or a folder, as a trail or a pager does."""
    names = site.derive(
        "names of pages",
        lambda: "\n".join(only_words(squeezed(f"{p.path}{p.html.title}")) for p in site.pages),
    )
    return len(text) <= SHORT and only_words(text) in names
