"""An entry's title is not what its page is called.

The page was renamed or replaced, or the entry points at the wrong one. It is a warning where the
index is shown to copy its titles, as nine in ten of the other entries have their pages' letter for
letter, and this one has no word of any heading on its page. Otherwise it is a note. A title that is
the page's label in the site's menu always passes. For the home page, a page in another language, a
file name, a title in the twin's front matter, a title whose words are all in the page's opening,
and a label that says what the link is, such as "Start here" or "Guide as Markdown", it is a note.

Fix: use the page's present title, or correct the address.
"""

import re
from collections.abc import Iterator
from html import unescape
from urllib.parse import unquote

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.core.generators.pages import UNTITLED
from fingerpost.formats.passages import fold
from fingerpost.formats.stems import stems
from fingerpost.lint.entries import is_untitled
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.twin import Twin
from fingerpost.lint.words import quote
from fingerpost.site.editions import same_language
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page

_COPIES_TITLES = 0.9
#: Says what the link is for, or what kind of file it leads to.
_NAMES_THE_LINK = re.compile(
    r"\w\.(?:mdx?|txt|html?|json|ya?ml)\b|\b(?:markdown|plain text|home(?:page)?|start here"
    r"|(?:full|complete|all) (?:docs|documentation|text)|(?:for|to) (?:agents|llms))\b"
    r"|^(?:docs|documentation|overview|introduction|index|readme|website)$",
    re.I,
)
_SAMPLE = re.compile(r"<pre[\s>].*?(?:</pre>|\Z)", re.S)


@rule("stale-title", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    twins = {twin.url: twin for twin in subject.twins}
    home = subject.site.pages.find(subject.site.home_url)
    judged = []
    exact = 0
    for target in subject.listings:
        page, twin = subject.page_of(target), twins.get(target.visit.url)
        names = _names(page, twin, subject.index.title or "")
        has_title = stems(target.link.title) and not is_untitled(target.link)
        if names and has_title and "#" not in target.link.url:
            title = fold(target.link.title)
            agrees = any(title in fold(name) or fold(name) in title for name in names)
            exact += title in map(fold, [*names, page.html.title if page else ""])
            judged.append((target, page, twin, names[0], agrees))
    agreeing = sum(agrees for *_, agrees in judged)
    copies = agreeing >= max(2, _COPIES_TITLES * (len(judged) - 1))
    is_generated = exact >= max(2, _COPIES_TITLES * (len(judged) - 1))
    for target, page, twin, name, agrees in judged:
        title = target.link.title
        names_site = page is home and fold(title) == fold(subject.index.title or "")
        if agrees or names_site or _is_label(title, page):
            continue
        opening = _opening(page, twin)
        related = name if copies else f"{name} {urls.path_of(target.url)} {opening}"
        shared = stems(title) & stems(related)
        if not shared or (copies and 2 * len(shared) <= len(stems(title))):
            text = page.html.text if page else " ".join(twin.cut.paragraphs if twin else ())
            is_near = stems(title) & stems(_headings(page) if copies else text)
            file_name = urls.page_name(target.url)
            is_minor = page is None or page is home or title == unquote(file_name)
            is_minor |= not is_generated or bool(_NAMES_THE_LINK.search(title))
            is_minor |= _is_translation(subject, page) or title.isascii() != name.isascii()
            is_minor |= stems(title) <= stems(opening)
            is_minor |= twin is not None and _is_in_front_matter(title, twin)
            yield target.place.fault(
                f"The entry is titled {quote(title)}, but its page is {quote(name)}",
                severity=Severity.NOTE if shared or is_near or is_minor else None,
                cause="entries are not titled as their pages are",
            )


def _is_in_front_matter(title: str, twin: Twin) -> bool:
    """A source may have one title for menus and lists, and another as its heading."""
    head = twin.read()[:1000]
    return head.startswith("---") and fold(title) in fold(head.partition("\n---")[0])


def _is_translation(subject: SiteSubject, page: Page | None) -> bool:
    """A page in another language than the site's shares no word with a title that may be right."""
    languages = (
        page.html.language if page else "",
        subject.site.inspect(subject.site.home.final).language,
    )
    return all(languages) and not same_language(*languages)


def _names(page: Page | None, twin: Twin | None, site_name: str) -> list[str]:
    """The page's own word comes first: a twin may be as stale as the entry."""
    if page:
        names = [page.html.heading, re.split(r" [|·•–—-] ", page.html.title)[0]]
        # Where a page is headed by the site's name, the next heading is its own.
        if {fold(name) for name in names} - {""} == {fold(site_name)}:
            headings = (text for kind, text in page.html.blocks if kind == "heading")
            names = [*[text for text in headings if fold(text) != fold(site_name)][:1], *names]
    else:
        opening = twin.cut.paragraphs[:4] if twin else ()
        names = [text.partition("\n")[0][2:] for text in opening if text.startswith("# ")][:1]
    return [
        name.strip("¶¤# \u200b")
        for name in names
        if fold(name) not in (*UNTITLED, "placeholder", "index")
    ]


def _is_label(title: str, page: Page | None) -> bool:
    """Whether some element of the page, a menu item or a name in code, reads just so."""
    if page is None:
        return False
    wanted = fold(title)
    texts = re.findall(r">([^<>]{1,300})<", _SAMPLE.sub("", text_of(page.response)))
    is_code = re.search(r"\w_\w|\(\)", title) and wanted in fold(page.html.text)
    return bool(is_code) or any(fold(unescape(text)) == wanted for text in texts if text.strip())


def _opening(page: Page | None, twin: Twin | None) -> str:
    if page:
        return " ".join(
            [page.html.meta.get("description", ""), _headings(page), page.html.text[:1000]]
        )
    texts = twin.cut.paragraphs if twin else ()
    return " ".join([*texts[:4], *(text for text in texts if text[0] == "#")])


def _headings(page: Page | None) -> str:
    return " ".join(text for kind, text in page.html.blocks if kind == "heading") if page else ""
