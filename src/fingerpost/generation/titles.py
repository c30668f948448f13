"""What to call each page: what a person sees in its heading or in the menu, else its `<title>`."""

import re
from collections import Counter
from functools import cache, cached_property

from fingerpost.core.generators.markup import TEMPLATE_SYNTAX
from fingerpost.core.generators.names import FILE_OF_A_DOT, STARTER_NAME
from fingerpost.core.generators.pages import UNTITLED
from fingerpost.formats.html import parse_tree
from fingerpost.formats.passages import fold
from fingerpost.generation.grouping import bare_name
from fingerpost.generation.labels import (
    is_generic,
    is_interface_text,
    is_no_name,
    is_of_the_whole,
    is_way_in,
    without_number,
)
from fingerpost.generation.languages import language_of
from fingerpost.generation.markup import shorten, tidy
from fingerpost.generation.menus import clean_label
from fingerpost.generation.names import (
    A_NAME,
    NAME_WORDS,
    SEPARATOR,
    TITLE_CHARS,
    agree,
    by_its_file,
    humanise,
    is_a_direction,
    is_a_name,
    presentable,
    spells_the_file,
)
from fingerpost.generation.sentences import Sentences
from fingerpost.generation.site_name import heading_of, name_of_site
from fingerpost.generation.title_tags import TitleTags
from fingerpost.generation.writing import (
    has_other_script,
    is_foreign,
    is_traditional,
    language_shown_by,
)
from fingerpost.site.content import front_page, is_housekeeping, why_not_content
from fingerpost.site.locks import is_locked
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: In characters.
_AN_OPENING = 300
_BAR = re.compile(r" \| (?![^(\[（【]*[)\]）】])")
_RELEASE = re.compile(r"\W*(v?\d+\.\d|unreleased)", re.I)
_ONLY_A_RELEASE = re.compile(r"v?\d+(\.\d+)+( [\d ()/–-]+)?")
_IDENTIFIER = re.compile(r"[\w.%:]+(-\w+)?")
_BADGE = r"<[^<>]*class=[^<>]*(?i:badge|chip|pill)[^<>]*>\s*{}\s*<"
#: What a file is called that is a chapter like any other, though a site may start at it.
_A_CHAPTER = re.compile(r"(?<!index)(?<!readme)\.html$", re.I)


def titles_of(site: Site) -> "Titles":
    return site.derive("titles", lambda: Titles(site))


class Titles:
    def __init__(self, site: Site) -> None:
        self._site = site
        # A page for printing repeats all the others, which would leave none a sentence of its own.
        pages = [page for page in site.pages if not why_not_content(site, page)] or site.pages.all
        self._pages = pages
        self.home = front_page(site)
        self._tags = TitleTags(self.home, pages)
        self._heading_of = cache(heading_of)
        self._headings = Counter(clean_label(page.html.heading) for page in pages)
        #: A translation with no folder of its own starts at the home page of the original.
        self._is_home_foreign = bool(self.home and why_not_content(site, self.home))
        declared = self.home.html.language if self.home else ""
        declared = pages[0].html.language if self._is_home_foreign else declared
        self._written_in = language_shown_by(pages)
        self.language = language_of(declared, " ".join(self._headings))
        if self.language[:2] in ("", "en") and self._written_in not in ("", "en"):
            self.language = self._written_in  # a theme may say `en` of any site
        elif self._written_in == "en" and is_foreign(self._home_text(), self.language[:2]):
            self.language = "en"  # a translation may keep the original's settings
        if self.language == "zh" and is_traditional(" ".join(self._headings)):
            self.language = "zh-hant"
        self.name = name_of_site(site, self.home, self._tags)

    def _home_text(self) -> str:
        return self.home.html.text[:_AN_OPENING] if self.home else ""

    @cached_property
    def _sentences(self) -> Sentences:
        # An edition may have only its home page translated so far.
        written_in = self._written_in if self._written_in == self.language[:2] else ""
        return Sentences(self._site, self._pages, self.name, written_in)

    @cached_property
    def summary(self) -> str:
        if (home := self.home) is None or self._is_home_foreign or is_locked(self._site, home.url):
            return ""
        return self._sentences.summary(home)

    def description(self, page: Page) -> str:
        said = self._sentences.description(page, self._tags.own_part(page, self.name))
        return "" if said == self.summary and page is not self.home else said

    def options(self, page: Page, label: str = "") -> list[str]:
        """The names that a page goes by, the best first. `label` is its name in a menu."""
        heading = presentable(self._heading_of(page)).removesuffix(f" ({self.name})")
        heading = heading.removesuffix(f" ({''.join(self._tags.template[:1])})")
        is_everywhere = self._headings[clean_label(page.html.heading)] > self._tags.most
        if is_everywhere or fold(heading) == fold(self.name):
            heading = ""  # the site's logo
        tag, label = self._tag_of(page, heading), presentable(label)
        is_a_file = label.endswith(".html") and page.path.endswith(f"/{label}")
        label = "" if is_a_file or is_a_direction(label) else label
        heading = _without_badge(page, heading, tag)
        heading = tag if tag == f"{heading}#" else heading  # a sharp, mistaken for a permalink
        ranked = self._of_the_home if page is self.home else self._of_a_page
        found = [shorten(name, TITLE_CHARS) for name in ranked(page, heading, tag, label) if name]
        found = [name for name in found if not fold(name) or fold(name) not in UNTITLED]
        is_typed = page.html.heading.endswith(":")  # no file is called `index:`
        found = [name for name in found if (is_typed and name == heading) or not is_no_name(name)]
        # "Hide content from guests" may be what a page is about.
        found = [name for name in found if name == heading == tag or not is_interface_text(name)]
        found.sort(key=lambda name: name == page.path.rpartition("/")[2] and "." in name)
        return list(dict.fromkeys(found)) or [by_its_file(page)]

    def entry_title(self, page: Page, label: str) -> str:
        """A reference page whose heading is a sentence gets the name that one looks it up by."""
        title, heading = self.options(page, label)[0], tidy(page.html.heading)
        *said, name = SEPARATOR.split(self._tags.own_part(page, self.name))
        file = page.stem.rpartition("/")[2]
        files = (fold(file), fold(file.removeprefix(FILE_OF_A_DOT)))
        is_named = _IDENTIFIER.fullmatch(name) and fold(name) in files
        if said and is_named and not label and fold("".join(said)) == fold(heading) != "":
            is_there = re.search(rf"(?<!\w){re.escape(name.partition('-')[0])}\b", title)
            return title if is_there or " " not in title else f"{name}: {title}"
        return title

    def _tag_of(self, page: Page, heading: str) -> str:
        """Nothing, where the `<title>` is a template's."""
        times, tag = self._tags.counts[self._tags.of(page)], self._tags.own_part(page, self.name)
        is_shared = times > 2 and self._headings[heading] == 1 and heading != ""
        if times > self._tags.most or (is_shared and not agree(fold(tag), fold(heading))):
            return ""
        if not heading and TEMPLATE_SYNTAX.fullmatch(tag):
            return ""
        return presentable(tag).removesuffix(f" ({self.name})")

    def _of_the_home(self, page: Page, heading: str, tag: str, label: str) -> list[str]:
        """Its heading is often a slogan or a greeting."""
        is_a_chapter = _A_CHAPTER.search(page.path) and not agree(fold(heading), fold(self.name))
        is_named = heading == tag and bool(is_a_name(heading) or is_a_chapter)
        is_named &= not STARTER_NAME.fullmatch(heading)
        # A byline or a logo's slogan may link to the home page too.
        is_its_own = fold(label) in map(fold, (heading, tag, self.name)) or (
            len(label.split()) > 1 and label.casefold() in page.html.title.casefold()
        )
        # The menu at the top calls a whole manual "Docs", and links to its first page.
        is_fit = (is_its_own or is_way_in(label)) and not is_of_the_whole(label)
        is_fit &= not is_no_name(label.lower())
        has_release = bare_name(label) == bare_name(self.name) and re.search(r"\d\.\d", label)
        # A logo's name and slogan are two elements, with no space between them.
        is_glued = re.match(rf"{re.escape(self.name)}[A-Z]", label) and label not in page.html.title
        label = self.name if has_release or is_glued else label
        return [label * is_fit, heading * is_named, self.name]

    def _of_a_page(self, page: Page, heading: str, tag: str, label: str) -> list[str]:
        if tag and not page.html.heading and self._is_a_makeshift(page, tag, label):
            tag = ""
        if heading and fold(tag) != fold(label) and _is_the_last_h1(page, tag):
            return [heading] if is_of_the_whole(label) else [label, heading]
        if is_of_the_whole(label) and fold(self._heading_of(page)) == fold(self.name):
            label = ""  # the tab that opens the manual at this page
        first = SEPARATOR.split(tag)[0]
        is_a_file = spells_the_file(tag, page) and (tag.islower() or "_" in tag)
        if is_a_file and not (tag == label or tag in heading.replace(".", " ").split()):
            # Alone, a word with no hyphen may be a name in code.
            tag = first = "" if heading or label or "-" in tag else tag
        # Without a heading, the `<title>` is fuller than the menu's label, unless it is untidy.
        is_untidy = SEPARATOR.search(tag) or without_number(tag) != tag or is_no_name(tag)
        is_label_better = fold(first) == fold(label) or (is_untidy and not is_of_the_whole(label))
        others = [label, tag] if is_label_better else [tag, label]
        is_name = self._is_its_name(page, heading, tag, label)
        names = [heading, *others] if is_name else [others[0], heading, others[1]]
        is_a_word = names[0].isalpha() and names[0][1:].islower()  # and no name in code
        if is_a_word and has_other_script(label) and spells_the_file(names[0], page):
            names.insert(0, label)  # the site's own language, ahead of the address's
        if label and fold(names[0]) == fold(self.name):
            names.insert(0, label)
        if fold(self._heading_of(page)) == fold(self.name):  # as the element `<acme-grid>` is
            names.append(tidy(page.html.heading) if "<" in page.html.heading else self.name)
        names = [_BAR.split(name)[0] for name in names]
        if label and fold(label) != fold(heading):  # "Acme", on a page of "Acme Job Queue"
            names.sort(key=lambda name: self.name.startswith(f"{name} "))
        file = page.stem.rpartition("/")[2]
        is_a_log = is_housekeeping(file) or _lists_releases(page, names[0], file)
        if is_a_log and _RELEASE.match(heading):  # its newest entry's
            names.insert(0, humanise(file))
        return names

    def _is_a_makeshift(self, page: Page, tag: str, label: str) -> bool:
        """For want of an `<h1>`, a builder makes a `<title>` of a file's name or a subheading.

        Or of the site's name alone.
        """
        if label:
            if agree(fold(tag), fold(label)) or is_generic(label) or is_of_the_whole(label):
                return False
            is_the_sites = bare_name(tag) == bare_name(self.name)
            return is_the_sites or fold(tag) == fold(by_its_file(page)) or _heads_a_part(page, tag)
        # Where few pages have an `<h1>`, the theme may set their titles as it does subheadings.
        file = by_its_file(page)
        if self._headings[""] > self._tags.most or not file.replace(" ", "").isalpha():
            return False
        is_related = any(agree(fold(word)[:4], fold(tag)) for word in NAME_WORDS.findall(file))
        return not (is_related or is_generic(file)) and _heads_a_part(page, tag)

    def _is_its_name(self, page: Page, heading: str, tag: str, label: str) -> bool:
        """A heading may be a slogan, that of the first section, or have a badge or a kind added."""
        first = SEPARATOR.split(tag)[0]
        if is_generic(tag):  # the heading may say what it is an overview of
            # Of several, the first may be a demo's.
            is_sure = text_of(page.response).count("<h1") < 2 or fold(tag) != fold(label)
            is_sure |= any(fold(word) in fold(page.stem) for word in heading.split())
            return is_sure and len(heading.split()) <= A_NAME
        if fold(heading) == fold(label):
            badge = heading.removeprefix(first).strip()
            return badge in (heading, "") or f">{badge}<" not in text_of(page.response)
        is_numbered = tag[-1:].isdigit() and heading.startswith((f"{tag}: ", f"{tag} - "))
        if not fold(tag) or fold(heading) in fold(tag) or is_numbered:
            return True
        return not (
            fold(tag) in fold(heading)
            or fold(first) in (fold(label), fold(page.stem.rpartition("/")[2]))
            or heading.endswith((".", "!", "。"))
            or len(heading.split()) > 2 * A_NAME
            or (self._headings[heading] > 1 and first == tag)
            or has_other_script(tag) > has_other_script(heading)
            or text_of(page.response).count("<h1") > 1
        )


def _without_badge(page: Page, heading: str, tag: str) -> str:
    badge = heading.removeprefix(tag).strip()
    if badge in (heading, ""):
        return heading
    return tag if re.search(_BADGE.format(re.escape(badge)), text_of(page.response)) else heading


def _is_the_last_h1(page: Page, tag: str) -> bool:
    """Of several, a builder may make the last one the `<title>`, though it heads only a part."""
    own, said = fold(tag), [text for kind, text in page.html.blocks if kind == "heading"]
    if own in fold(page.html.heading) or own not in map(fold, said[1:]):
        return False
    tops = [fold(node.text()) for node in parse_tree(text_of(page.response)).css("h1")]
    return tops[-1:] == [own] and tops.count(own) == 1 and not spells_the_file(tag, page)


def _lists_releases(page: Page, name: str, file: str) -> bool:
    """Whether each release has an `<h1>`, in a file that is named for none of them."""
    if not _ONLY_A_RELEASE.fullmatch(name) or re.search(r"\d", file) or is_generic(file):
        return False
    tops = parse_tree(text_of(page.response)).css("h1")
    return sum(bool(_RELEASE.match(node.text())) for node in tops) > 1


def _heads_a_part(page: Page, name: str) -> bool:
    """Whether it is the first heading, and the text has others of its rank."""
    said = [fold(text) for kind, text in page.html.blocks if kind == "heading"]
    if len(said) < 2 or said[0] != fold(name):
        return False
    nodes = parse_tree(text_of(page.response)).css("h2, h3, h4")
    ranks = {fold(node.text()): node.tag or "" for node in nodes}
    own = ranks.get(said[0])
    return own is not None and any(ranks.get(other, "h6") <= own for other in said[1:])
