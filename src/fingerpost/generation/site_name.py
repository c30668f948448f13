"""What a site is called."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from fingerpost.core import urls
from fingerpost.core.generators.markup import TEMPLATE_SYNTAX
from fingerpost.core.generators.names import GENERATOR_NAME, HERO_SLOGAN, STARTER_NAME, TITLE_BANNER
from fingerpost.core.generators.pages import UNTITLED
from fingerpost.formats.html import parse_tree
from fingerpost.formats.passages import fold
from fingerpost.generation.grouping import bare_name
from fingerpost.generation.labels import is_interface_text, is_way_in, names_no_site
from fingerpost.generation.markup import shorten, tidy
from fingerpost.generation.menus import clean_label
from fingerpost.generation.names import (
    A_NAME,
    GREETING,
    NAME_WORDS,
    SEPARATOR,
    TITLE_CHARS,
    agree,
    count_words,
    is_a_name,
    presentable,
    title_parts,
)
from fingerpost.generation.title_tags import TitleTags
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.scope import NO_ADDRESS
from fingerpost.site.site import Site

#: As a name is, and no slogan.
_IS_SHORT = re.compile(r"[^ ,，。!！?？]{1,30}( [^ ,，。!！?？]{1,30}){0,3}")
#: As a book's is, and no sentence.
_IS_A_TITLE = re.compile(r"[^ ,，。!！?？]{1,30}( [^ ,，。!！?？]{1,30}){0,5}(?<!\.)")
#: In words. More after a name are a slogan.
_A_SUBTITLE = 4
#: A release, as builders add it to a name. "Vue 3" and "OAuth 2.0" may be whole names.
_RELEASE = re.compile(
    r" ((v?\d+\.\d[\w.+-]*|(?-i:main|master|latest|stable|dev))"
    r" (doc\w*|dokument\w*|документация|ドキュメント|文[档檔]|문서)"
    r"|v\d+\.\d[\w.+-]*|\d+\.\d+\.\d[\w.+-]*|\(v?\d+\.\d[\w.+-]*\)|(?-i:main|master|latest))$",
    re.I,
)


def name_of_site(site: Site, home: Page | None, tags: TitleTags) -> str:
    witnesses = _Witnesses(site, home, tags)
    name = witnesses.without_slogan(witnesses.of_the_product(witnesses.uncut(witnesses.best())))
    plain = _RELEASE.sub("", GREETING.sub("", TEMPLATE_SYNTAX.sub("", name)))
    return shorten(presentable(plain), TITLE_CHARS) or name


def heading_of(page: Page) -> str:
    """Less a hero's slogan, which is a line of its own though no space sets it off."""
    heading, html = page.html.heading, text_of(page.response)
    if heading and heading not in page.html.title and TITLE_BANNER in html:
        banner = parse_tree(html).css_first(f".{TITLE_BANNER} h1")
        heading = tidy(banner.text()) if banner else heading  # the other heads only a section
    slogan = parse_tree(html).css_first(HERO_SLOGAN) if '<span class="name' in html else None
    return clean_label(heading.removesuffix(tidy(slogan.text())) if slogan else heading)


def properties_of(page: Page | None) -> dict[str, str]:
    """Its Open Graph tags."""
    nodes = parse_tree(text_of(page.response)).css("meta[property][content]") if page else []
    return {node.attrs["property"] or "": node.attrs["content"] or "" for node in nodes}


class _Witnesses:
    def __init__(self, site: Site, home: Page | None, tags: TitleTags) -> None:
        self._site, self._home, self._tags = site, home, tags
        self._properties = properties_of(home)
        shown = home or next(iter(site.pages), None)
        self._logos = [*_logo_texts(shown, site.base_url)] if shown else []
        self._heading = heading_of(home) if home else ""

    def best(self) -> str:
        """The first that a second witness bears out. A slogan or a page's title has none."""
        names = [name for name in dict.fromkeys(self._names()) if not self._is_a_default(name)]
        declared = tidy(self._properties.get("og:site_name", ""))
        heading = self._heading
        tag = tidy(self._tags.of(self._home)) if self._home else ""
        inner = next((page for page in self._site.pages if page is not self._home), None)
        address = fold(self._site.base_url.partition("//")[2])

        def bare(name: str) -> str:
            return " ".join(word for word in name.split() if not names_no_site(word))

        def is_borne_out(name: str) -> bool:
            words = [fold(word) for word in NAME_WORDS.findall(name) if not names_no_site(word)]
            own = "".join(words)
            # The home page's heading and its `<title>` are one witness: they often have one source.
            witnesses = [[declared], self._tags.template, self._logos, [heading]]
            agreeing = sum(any(agree(own, fold(each)) for each in w) for w in witnesses)
            agreeing += _is_shown(name, inner) or (name == tag and name != heading)
            telling = [word for word in words if len(word) > 3 and _IS_SHORT.fullmatch(name)]
            is_in_address = any(len(w) > 2 and w in address for w in (own, *words[:1], *telling))
            is_in_address |= own in map(fold, re.split(r"[./]", self._site.base_url))
            return is_in_address or agreeing > 1

        short = (
            n for n in names if _IS_SHORT.fullmatch(n) and (n != heading or is_a_name(bare(n)))
        )
        plain = self._site.base_url.partition("//")[2].removeprefix("www.").rstrip("/")
        plain = "" if self._site.base_url.startswith(NO_ADDRESS) else plain
        titles = [heading] if heading in names and _IS_A_TITLE.fullmatch(heading) else []
        found = chain(filter(is_borne_out, names), short, titles)
        return next(found, plain or (*names, "Documentation")[0])

    def uncut(self, name: str) -> str:
        """At `/queue/`, where titles end in "Acme - Job Queue", "Acme" alone is the company."""
        path = urls.path_of(self._site.base_url)
        words = {word for word in NAME_WORDS.findall(path.lower()) if not names_no_site(word)}
        if not self._home or fold(name) in fold(path):
            return name
        for part in filter(_IS_SHORT.fullmatch, self._tags.template):
            whole = re.search(rf"{re.escape(name)} [–—-] {re.escape(part)}", self._home.html.title)
            if whole and words.intersection(NAME_WORDS.findall(part.lower())):
                return whole[0]
        return name

    def of_the_product(self, name: str) -> str:
        """At `queue.acme.com`, a home page called "Acme Queue" outranks the company's name."""
        first, *domain = map(fold, urls.host_of(self._site.base_url).split("."))
        is_the_companys = bare_name(name) in domain[:-1] and not names_no_site(first)
        is_a_title = self._home and self._heading in title_parts(self._home.html.title)
        is_named = first in map(fold, NAME_WORDS.findall(self._heading))
        is_better = is_the_companys and is_a_title and is_named
        return self._heading if is_better and _IS_SHORT.fullmatch(self._heading) else name

    def without_slogan(self, name: str) -> str:
        """What follows a colon, or follows all that both the logo and the home page say."""
        start = self._heading if self._heading in self._logos else name.partition(": ")[0]
        slogan = re.fullmatch(rf"{re.escape(start)}:? (.+)", name)
        is_cut = slogan and is_a_name(start) and count_words(slogan[1]) > _A_SUBTITLE
        return start if is_cut else name

    def _is_a_default(self, name: str) -> bool:
        is_own = name in (self._heading, *self._logos) or fold(name) in fold(self._site.base_url)
        is_the_generators = GENERATOR_NAME.fullmatch(name) and not is_own
        return bool(is_the_generators or STARTER_NAME.fullmatch(name)) or names_no_site(name)

    def _names(self) -> Iterator[str]:
        """What the site may be called, the best first."""
        if declared := tidy(self._properties.get("og:site_name", "")):
            yield declared
        on_home = fold(self._home.html.title) if self._home else ""
        tag = self._tags.of(self._home) if self._home else ""
        address = set(map(fold, re.split(r"[./]", self._site.base_url))) - {""}
        if self._tags.counts[tag] > self._tags.most:  # a name and a slogan
            yield from (part for part in title_parts(tag) if fold(part) in address)
        # A reference that another tool built may have most of the pages, under its own name.
        if self._home and not any(fold(part) in on_home for part in self._tags.template):
            split = (SEPARATOR.split(tidy(title)) for title in self._tags.counts)
            ends = Counter(parts[-1] for parts in split if len(parts) > 1)
            own = title_parts(tag)
            yield from (part for part in own if ends[part] > 2)
        for part in sorted(self._tags.template, key=len):
            # Half of the titles may end in the name of the largest section.
            count = sum(n for title, n in self._tags.counts.items() if part in title)
            if fold(part) in on_home or count >= 0.8 * (self._tags.counts.total() - 1):
                yield self.without_slogan(part)
        if self._home:
            parts = title_parts(tag)
            named = [part for part in parts if fold(part) not in (*UNTITLED, "home")]
            yield from sorted(named, key=len)
        for page in sorted(self._site.pages, key=lambda page: page.stem.count("/"))[:3]:
            if len(parts := SEPARATOR.split(tidy(page.html.title))) > 1:
                yield parts[-1]
        if name := self._heading:
            # "Acme", ahead of "Introduction to Acme".
            yield from (n for n in self._logos if fold(n) in address and name.endswith(f" {n}"))
            yield name
        yield from self._logos
        if shared := tidy(self._properties.get("og:title", "")):
            yield min(title_parts(shared), key=len)


def _is_shown(name: str, page: Page | None) -> bool:
    """As a title bar does: in a top heading, on a page that has another for itself."""
    if page is None or name not in (html := text_of(page.response)):
        return False
    headings = [tidy(node.text()) for node in parse_tree(html).css("h1")]
    return len(headings) > 1 and name in headings


def _logo_texts(page: Page, base_url: str) -> Iterator[str]:
    """The words of the link to the home page at the top."""
    for link in parse_tree(text_of(page.response)).css("header a[href], nav a[href]")[:3]:
        if "href" not in link.attrs:  # the selector matches a drawing's `xlink:href` too
            continue
        target = urls.resolve(page.url, link.attrs["href"] or "") or ""
        is_home = urls.page_stem(target) in map(urls.page_stem, (page.url, base_url))
        is_home &= urls.host_of(target) == urls.host_of(base_url)
        text, is_anchor = tidy(link.text()), "#" in (link.attrs["href"] or "")
        is_a_label = is_interface_text(text) or (text.isascii() and is_way_in(text))
        if is_home and 0 < len(text.split()) <= A_NAME and not (is_anchor or is_a_label):
            yield text
