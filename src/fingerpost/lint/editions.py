"""Signs that the index or the bundle is of another build or language than the pages."""

import re
from collections.abc import Iterable, Sequence

from fingerpost.core import urls
from fingerpost.formats.llms_txt import parse_llms_txt
from fingerpost.lint.bundle import InBundle
from fingerpost.lint.copies import Bundle
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import is_one_language, works
from fingerpost.lint.words import spread
from fingerpost.site.editions import FOLDER_NAMES
from fingerpost.site.origin import text_of

#: Cyrillic, Hebrew, Arabic, the scripts of India, Thai, kana, Han and Hangul.
_NOT_LATIN = re.compile("[\u0400-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
#: Paragraphs: how many are sampled, and the fewest that show a language.
_SAMPLED, _FEWEST = 2_000, 20


def in_another_script(subject: SiteSubject, bundle: Bundle, listed: Sequence[InBundle]) -> str:
    """The evidence, if any. English may be meant for agents, but not in a translation's folder."""
    blocks = (block for one in spread(listed, 200) for block in one.page.html.blocks)
    ours, pages = _not_latin(text for kind, text in blocks if kind == "paragraph")
    theirs, parts = _not_latin(bundle.cut.paragraphs)
    if ours >= max(_FEWEST, pages / 10) and not theirs and is_one_language(subject.site):
        return f"Of {pages:,} paragraphs tried, the pages have {ours:,} in a script that it lacks"
    is_absent = 5 * sum(one.is_absent for one in listed) > 4 * len(listed)
    if theirs >= max(_FEWEST, parts / 4) and pages >= _FEWEST and not ours and is_absent:
        return f"Of {parts:,} paragraphs tried, it has {theirs:,} in a script that the pages lack"
    return ""


def _not_latin(paragraphs: Iterable[str]) -> tuple[int, int]:
    """How many of a sample are in another script, and the size of the sample."""
    sample = spread([text for text in paragraphs if len(text) >= 30], _SAMPLED)
    starts = (text[:200] for text in sample if not text.isascii())
    return sum(4 * sum(map(len, _NOT_LATIN.findall(t))) > len(t) for t in starts), len(sample)


def newer_index(subject: SiteSubject) -> tuple[str, list[str]] | None:
    """Where llms.txt lists pages of no version: the current one's index, and what only that has."""
    site = subject.site
    top = site.scope.top_of(site.home.url) if site.scope.contains(site.home.url) else ""
    top = site.editions.chosen("version") or top
    if not FOLDER_NAMES["version"].fullmatch(top) or site.index.url != site.base_url + "llms.txt":
        return None
    own = [target.visit.url for target in subject.listings]
    if not own or any(FOLDER_NAMES["version"].fullmatch(site.scope.top_of(url)) for url in own):
        return None
    folder = f"{site.base_url}{top}/"
    if not works(site, url := folder + "llms.txt"):
        return None
    listed = set(map(urls.page_stem, site.listed_urls))
    links = parse_llms_txt(text_of(site.snapshot.visit(url).final), url).links
    current = {link.url: link.title for link in links if link.url.startswith(folder)}
    more = [at for at in current if urls.page_stem(site.base_url + at[len(folder) :]) not in listed]
    is_same_list = 2 * len(more) < len(current)
    return (url, [current[at] for at in more]) if more and is_same_list else None
