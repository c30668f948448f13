"""The language of each page, for translations that have no folder of their own."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable

from fingerpost.formats.passages import words_in
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.pages import Page, Pages

_MARKED = re.compile(rf"(.*/.+?)[._-](?P<code>{FOLDER_NAMES['language'].pattern})", re.I)
#: A translation has less than this share of its words in common with the rest of the site.
_FEW_SHARED = 0.5
#: In words: fewer do not show a language.
_ENOUGH = 40


def declared_language(page: Page) -> str:
    return re.split("[-_]", page.html.language)[0]


def page_languages(pages: Pages, listed: Collection[Page | None]) -> dict[Page, str]:
    """What `<html lang>` says, unless a name such as `setup.ja.html` knows better."""
    named = _by_name(pages, listed)
    # Beside translations, the pages that name no language still have one.
    usual = ("default" if "en" in named.values() else "en") if named else ""
    return {page: named.get(page) or declared_language(page) or usual for page in pages}


def _by_name(pages: Pages, listed: Collection[Page | None]) -> dict[Page, str]:
    """`get_id` beside `get` is no Indonesian, so the words must differ from the site's too.

    Where llms.txt lists both languages, the owner has made them one edition.
    """
    marked = {page: found for page in pages if (found := _MARKED.fullmatch(page.stem))}
    by_stem = {page.stem: page for page in pages} if marked else {}
    copies: defaultdict[str, list[Page]] = defaultdict(list)
    for page, found in marked.items():
        original = by_stem.get(found[1].removesuffix("/index"))
        if original and original.html.language == page.html.language:
            copies[found["code"][:2].lower()].append(page)
    several = {c: own for c, own in copies.items() if len(own) > 1 and not set(own) & {*listed}}
    known = set(_words(page for page in pages if page not in marked)) if several else set()
    foreign = (code for code, own in several.items() if _are_foreign(_words(own), known))
    return {page: code for code in foreign for page in several[code]}


def _are_foreign(words: list[str], known: Collection[str]) -> bool:
    return len(words) >= _ENOUGH and sum(w in known for w in words) < _FEW_SHARED * len(words)


def _words(pages: Iterable[Page]) -> list[str]:
    prose = (text for page in pages for kind, text in page.html.blocks if kind == "paragraph")
    return [word for word in words_in(" ".join(prose)) if not word.isdigit()]
