"""What to call a site and its pages, and what each says of itself in a sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import chain, islice, pairwise, takewhile
from urllib.parse import unquote

from fingerpost.core import urls
from fingerpost.core.generators.markup import TEMPLATE_SYNTAX
from fingerpost.core.generators.names import BRACKETS_ITS_NAME, OF_A_GENERATOR, STARTER_NAME
from fingerpost.core.generators.pages import UNTITLED
from fingerpost.formats.html import parse_tree
from fingerpost.formats.passages import fold
from fingerpost.generation.grouping import bare_name
from fingerpost.generation.labels import (
    is_generic,
    is_interface_text,
    is_no_name,
    is_of_the_whole,
    is_starter_text,
    is_way_in,
    names_no_site,
)
from fingerpost.generation.languages import language_of
from fingerpost.generation.markup import first_sentence, shorten, tidy
from fingerpost.generation.menus import clean_label
from fingerpost.site.content import front_page, is_housekeeping, why_not_content
from fingerpost.site.locks import is_locked
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.scope import NO_ADDRESS
from fingerpost.site.site import Site

#: No title is cut between brackets.
_OUTSIDE_BRACKETS = r"(?![^(\[（【]*[)\]）】])"
_SEPARATOR = re.compile(
    rf"( (?:[|·•–—›/:-]|::|«(?![^«]*»)|»(?! [|·•–—-] )) | ?｜ ?){_OUTSIDE_BRACKETS}"
)
_BAR = re.compile(rf" \| {_OUTSIDE_BRACKETS}")
_FRONT_FILE = re.compile(r"/(index|readme)(\.[\w-]+)?$", re.I)
#: A copyright line, or a remark that is all in brackets.
_NOTICE = re.compile(r"©|copyright (©|\(c\)|\d{4})|\[[^\[\]]*\]$|\([^()]*\)$", re.I)
_ROW_OF_LINKS = re.compile(r"[·•|][^·•|]{1,40}[·•|]")
_ACRONYM = re.compile(
    r"\b(api|cli|faq|sdk|ui|gui|ai|llm|mcp|adr|rfc|sql|https?|html|css|json|xml|ya?ml|url|aws|gcp"
    r"|ci|cd|js|php|gpu|ide)(s?)\b"
)
#: What shows a text to be an aside, source or code, and no sentence about its page.
_NO_SENTENCE = re.compile(
    r"^(\W{0,3}(note|warning|caution|important|tip|todo|source|bases|defined in)\b ?[:\]]|⚠)"
    r"|^\W{0,3}(hello|hi|first off|first of all|thanks?|go to the end|click here)\b"
    r"|^((you can )?also|alternatively|see also)\b|^(你?也可以|另外|或者)"
    r"|^(licen[cs]e|version|authors?|maintainers?|date|status|release):"
    r"|\]\(|\\[(\[]|\{[{%]|:\w+:|https?://|\*\*|[,;]$| = ",
    re.I,
)
#: As a byline or an address is.
_NAMES_AND_PLACES = re.compile(r"(?=.*,)[A-Z][^ ]*( ([A-Z][^ ]*|of|and|&))*")
#: Chinese and Japanese have no spaces, so there two characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
_STEM = re.compile(r"(?=([\u3040-\u9fff]{2}|(?<![^\W_])[^\W_]{4}|\b[A-Z]{2,3}\b))")
_NAME_WORDS = re.compile(r"[^\W_]+")
#: As a name is, and no slogan.
_IS_SHORT = re.compile(r"[^ ,，。!！?？]{1,30}( [^ ,，。!！?？]{1,30}){0,3}")
_THIS_PAGE = re.compile(r"(in )?this \w+|learn\b", re.I)
_OF_DOCS = re.compile(r"( API)? (documentation|docs)$", re.I)
#: A year or a version, as news and bylines have.
_DATED = re.compile(r"\b(19|20)\d\d\b|\bv?\d+\.\d")
_WHOLE_SENTENCE = re.compile(r"[.!?。！？][\"'”’)]?$")
_RELEASE = re.compile(r"\W*(v?\d+\.\d|unreleased)", re.I)
_SUMS_UP = re.compile(
    r"\b(overview|introduction|description|summary|synopsis|abstract|purpose|goals?)\b", re.I
)
_GREETING = re.compile(r"^welcome to (the )?(official )?", re.I)
#: Texts that open with this many characters alike, on more than two pages, are a template's.
_SAME_START = 40
_TITLE_CHARS, _DESCRIPTION_CHARS, _SUMMARY_CHARS = 100, 200, 200
#: In bytes. A first sentence that is shorter is a greeting or a name.
_A_SENTENCE = 30
#: In bytes. Fewer may end a description and fill an element by chance.
_A_PHRASE = 24
#: In characters.
_A_FEW_LABELS = 300
#: In words. A heading that is longer may be a slogan.
_A_NAME = 6
#: A part of `<title>` that this share of pages has at one end is the template's.
_TEMPLATE_SHARE = 0.5


def humanise(segment: str) -> str:
    words = tidy(re.sub(r"[-_+]+", " ", re.sub(r"^\d{1,2}[-_](?=\D)", "", unquote(segment))))
    words = _ACRONYM.sub(lambda found: found[1].upper() + found[2], words)
    return words[:1].upper() + words[1:]


def title_parts(title: str) -> list[str]:
    return _SEPARATOR.split(tidy(title))[::2]


def is_housekeeping_page(page: Page) -> bool:
    return any(map(is_housekeeping, (page.stem.rpartition("/")[2], clean_label(page.html.heading))))


def has_text(page: Page) -> bool:
    """More than a title and a few labels, as a list that a script fills has."""
    return bool(_openings(page)) or len(page.html.text) > _A_FEW_LABELS


def titles_of(site: Site) -> "Titles":
    return site.derive("titles", lambda: Titles(site))


class Titles:
    def __init__(self, site: Site) -> None:
        self._site = site
        # A page for printing repeats all the others, which would leave none a sentence of its own.
        pages = [page for page in site.pages if not why_not_content(site, page)] or site.pages.all
        self.home = front_page(site)
        self._prefix = _shared_prefix(self.home, pages)
        self._template = _template_parts(list(map(self._tag, pages)))
        self._headings = Counter(clean_label(page.html.heading) for page in pages)
        self._tags = Counter(map(self._tag, pages))
        self._tail = _shared_tail(pages)
        self._metas = Counter(page.html.meta.get("description", "") for page in pages)
        self._openings = Counter(text for page in pages for text in set(_openings(page)))
        self._starts = Counter(text[:_SAME_START] for text in self._openings)
        self._most = max(2, _TEMPLATE_SHARE * len(pages))
        self._properties = _properties(self.home)
        #: A translation with no folder of its own starts at the home page of the original.
        self._is_home_foreign = bool(self.home and why_not_content(site, self.home))
        declared = self.home.html.language if self.home else ""
        declared = pages[0].html.language if self._is_home_foreign else declared
        self.language = language_of(declared, " ".join(self._headings))
        shown = self.home or next(iter(pages), None)
        self._logos = [*_logo_texts(shown, site.base_url)] if shown else []
        name = self._best_name()
        self.name = shorten(_GREETING.sub("", TEMPLATE_SYNTAX.sub("", name)), _TITLE_CHARS) or name

    @property
    def summary(self) -> str:
        if (home := self.home) is None or self._is_home_foreign or is_locked(self._site, home.url):
            return ""
        meta = home.html.meta.get("description") or self._properties.get("og:description")
        # A blog's home page opens with its latest post, which says nothing of the blog.
        own = (text for text in _openings(home) if self._openings[text] == 1)
        own = (text for text in own if not _NAMES_AND_PLACES.fullmatch(text))
        own = (text for text in own if self._is_of_the_site(text, home))
        empty = (*UNTITLED, "none", "null", fold(self.name))
        written = [meta] if meta and not _is_scraped(meta, home) else []
        # One word may be all that a builder found, such as the `alt` text of a logo.
        written = [text for text in written if not (text.isascii() and text.isalpha())]
        texts = (*written, *_tagline(home), *own)
        said = (_whole(text) for text in texts if not self._is_of_another(text))
        good = (text for text in said if fold(text) not in empty and not _NO_SENTENCE.search(text))
        text = next(good, "")
        is_cut = shorten(text, _SUMMARY_CHARS).endswith("…")
        return shorten(first_sentence(text) if is_cut else text, _SUMMARY_CHARS * (1 + is_cut))

    def _is_of_another(self, text: str) -> bool:
        """A theme's own description stays until the owner writes one."""
        found = OF_A_GENERATOR.match(text)
        is_foreign = found is not None and fold("".join(found.groups(""))) not in fold(self.name)
        return is_foreign or is_starter_text(text)

    def _is_of_the_site(self, text: str, home: Page) -> bool:
        """It is the one line under the site's name, or has the site for its subject."""
        name, said = bare_name(self.name), first_sentence(text)
        if text in (block.text for block in home.html.blocks[:2]):
            is_under_name = _agree(name, fold(home.html.heading))
            if is_under_name and said == text and not _DATED.search(text):
                return True
        # "Acme" is as good as "Acme Job Queue", where the address has it too.
        words = map(fold, _NAME_WORDS.findall(self.name)[:1])
        short = [word for word in words if len(word) > 2 and word in fold(self._site.base_url)]
        subject = fold(_GREETING.sub("", said)).removeprefix("the")
        is_subject = any(each.startswith((name, *short)) for each in (subject, fold(said)))
        is_defined = re.search(rf"{re.escape(name)}is(an?|the)", fold(said)[:_SAME_START])
        is_about = bool(is_defined) or (is_subject and _is_of_the_page(text, home))
        return is_about and name != "" and _is_a_sentence(text)

    def options(self, page: Page, label: str = "") -> list[str]:
        """The names that a page goes by, the best first. `label` is its name in a menu."""
        heading = clean_label(page.html.heading).removesuffix(f" ({self.name})")
        if self._headings[heading] > self._most or fold(heading) == fold(self.name):
            heading = ""  # the site's logo
        tag = self._own_part(page) if self._tags[self._tag(page)] <= self._most else ""
        file = page.stem.rpartition("/")[2]
        is_a_file = tag.lower() == file.lower() and (not heading or "-" in tag)
        if "_" in tag and tag.lower() == file.lower():  # unless it is a name in code
            is_a_file |= fold(tag) not in fold(heading) and fold(tag) != fold(label)
        is_shared = self._tags[self._tag(page)] > 2 and self._headings[heading] == 1
        if is_shared and heading and not _agree(fold(tag), fold(heading)):
            tag = ""  # a template's, which says nothing of this page
        is_a_file |= tag == file and fold(label) not in ("", fold(tag))
        if is_a_file and fold(tag) != fold(heading):
            tag = heading or label or tag  # the file's name, for want of a title
        heading = tag if tag == f"{heading}#" else heading  # a sharp, mistaken for a permalink
        # A heading that the `<title>` does not open with is often a slogan. One that it does
        # open with is the title less what was added for search engines.
        plain = heading if fold(tag).startswith(fold(heading)) else ""
        first = _SEPARATOR.split(tag)[0]
        # What both add to the `<title>` may be a badge, such as "New".
        if fold(heading) == fold(label) and not (first and heading.startswith(first)):
            plain = plain or heading
        if label and fold(first) == fold(label):
            plain = plain or label
        if page is self.home:
            heading = "" if STARTER_NAME.fullmatch(heading) else heading
            is_a_name = heading == tag and _is_a_name(heading)
            # A byline or a logo's slogan may link to the home page too.
            is_its_own = fold(label) in map(fold, (heading, tag, self.name)) or (
                len(label.split()) > 1 and fold(label) in fold(page.html.title)
            )
            # The menu at the top calls a whole manual "Docs", and links to its first page.
            label = "" if is_a_name and heading and is_of_the_whole(label) else label
            names = [
                label if is_its_own or is_way_in(label) else "",
                heading if is_a_name else "",
                self.name,
            ]
        else:
            whole = heading if fold(heading) in fold(tag) else ""
            # "Overview" may stand in the `<title>` of a page whose heading says of what.
            telling = heading if is_generic(tag) and len(heading.split()) <= _A_NAME else ""
            names = [telling, plain, whole, tag, heading, label]
            names += [self.name] * (not tag and fold(page.html.heading) == fold(self.name))
            names = [_BAR.split(name)[0] for name in names]
            if label and fold(label) != fold(heading):  # "Acme", on a page of "Acme Job Queue"
                names.sort(key=lambda name: self.name.startswith(f"{name} "))
            if is_housekeeping(file) and _RELEASE.match(heading):  # its newest entry's
                names.insert(0, humanise(file))
        found = [shorten(name, _TITLE_CHARS) for name in names if tidy(name)]
        found = [name for name in found if not fold(name) or fold(name) not in UNTITLED]
        found = [name for name in found if not is_no_name(name) and not is_interface_text(name)]
        return list(dict.fromkeys(found)) or [_by_its_file(page)]

    def description(self, page: Page) -> str:
        """The page's own sentence: never one that a template gives to others too."""
        meta = page.html.meta.get("description", "")
        # Some builders escape it twice.
        meta = unescape(meta) if meta and self._metas[meta] == 1 else ""
        subtitle = [block.text for block in page.html.blocks[1:2]]
        # One that a builder took from the text is worth only what that text is.
        is_taken = meta not in subtitle and fold(meta)[:_SAME_START] in fold(page.html.text[:2000])
        is_whole = _is_a_sentence(meta) or len(meta) <= _TITLE_CHARS
        own = [meta] if meta and is_whole and not (is_taken or _is_scraped(meta, page)) else []
        if not is_housekeeping_page(page):  # a licence opens with nothing that its title lacks
            first = (text for text in _openings(page) if self._is_its_own(text))
            first = (text for text in first if _is_of_the_page(text, page))
            name = f"{page.html.heading} {self._own_part(page)}".replace(self.name, "")
            own += (
                text
                for text in islice(first, 1)
                if _is_a_sentence(text) and (text in subtitle or _speaks_of(text, name))
            )
        headings = (text for kind, text in page.html.blocks[:9] if kind == "heading")
        names = set(map(fold, (page.html.heading, page.html.title, *headings)))
        for text in (text for text in own if fold(text) not in names):
            sentence = first_sentence(text)
            said = sentence if len(sentence.encode()) >= _A_SENTENCE else text
            if (said := shorten(_whole(said), _DESCRIPTION_CHARS)).endswith("…"):
                continue
            is_a_label = _is_a_name(said) and not _is_a_sentence(said)
            if not (_NO_SENTENCE.search(said) or is_a_label or is_starter_text(said)):
                return said
        return ""

    def _is_its_own(self, opening: str) -> bool:
        return self._openings[opening] == 1 and self._starts[opening[:_SAME_START]] <= 2

    def _tag(self, page: Page) -> str:
        """Its `<title>`, with "Acme: Queues" turned into the usual "Queues | Acme"."""
        if page.html.meta.get("generator", "").startswith(BRACKETS_ITS_NAME):
            return page.html.title.partition(" (")[0]
        name, _, rest = page.html.title.partition(": ")
        return f"{rest} | {name}" if rest and name == self._prefix else page.html.title

    def _own_part(self, page: Page) -> str:
        pieces = _SEPARATOR.split(tidy(self._tag(page)))
        stock = {*self._template, self.name, *_SEPARATOR.split(self.name)[:1]}
        while pieces and pieces[-1] in stock:
            del pieces[-2:]
        while pieces and pieces[0] in stock:
            del pieces[:2]
        own, lead = "".join(pieces).removesuffix(self._tail), f"{self.name}: "
        return own if page.html.heading.startswith(lead) else own.removeprefix(lead)

    def _best_name(self) -> str:
        """The first that a second witness bears out. A slogan or a page's title has none."""
        said = (name for name in self._names() if not STARTER_NAME.fullmatch(name))
        names = [name for name in dict.fromkeys(said) if not names_no_site(name)]
        declared = tidy(self._properties.get("og:site_name", ""))
        heading = clean_label(self.home.html.heading) if self.home else ""
        tag = tidy(self._tag(self.home)) if self.home else ""
        inner = next((page for page in self._site.pages if page is not self.home), None)
        address = fold(self._site.base_url.partition("//")[2])

        def bare(name: str) -> str:
            return " ".join(word for word in name.split() if not names_no_site(word))

        def is_borne_out(name: str) -> bool:
            words = [fold(word) for word in _NAME_WORDS.findall(name) if not names_no_site(word)]
            own = "".join(words)
            # The home page's heading and its `<title>` are one witness: they often have one source.
            witnesses = [[declared], self._template, self._logos, [heading]]
            agreeing = sum(any(_agree(own, fold(each)) for each in w) for w in witnesses)
            agreeing += _is_shown(name, inner) or (name == tag and name != heading)
            telling = [word for word in words if len(word) > 3 and _IS_SHORT.fullmatch(name)]
            is_in_address = any(len(w) > 2 and w in address for w in (own, *words[:1], *telling))
            is_in_address |= own in map(fold, re.split(r"[./]", self._site.base_url))
            return is_in_address or agreeing > 1

        short = (
            n for n in names if _IS_SHORT.fullmatch(n) and (n != heading or _is_a_name(bare(n)))
        )
        plain = self._site.base_url.partition("//")[2].removeprefix("www.").rstrip("/")
        plain = "" if self._site.base_url.startswith(NO_ADDRESS) else plain
        return next(
            chain(filter(is_borne_out, names), short), plain or (*names, "Documentation")[0]
        )

    def _names(self) -> Iterator[str]:
        """What the site may be called, the best first."""
        if declared := tidy(self._properties.get("og:site_name", "")):
            yield declared
        on_home = fold(self.home.html.title) if self.home else ""
        if self.home and self._tags[self._tag(self.home)] > self._most:  # a name and a slogan
            address = set(map(fold, re.split(r"[./]", self._site.base_url))) - {""}
            yield from (part for part in title_parts(self._tag(self.home)) if fold(part) in address)
        # A reference that another tool built may have most of the pages, under its own name.
        if self.home and not any(fold(part) in on_home for part in self._template):
            split = (_SEPARATOR.split(tidy(title)) for title in self._tags)
            ends = Counter(parts[-1] for parts in split if len(parts) > 1)
            own = title_parts(self._tag(self.home))
            yield from (part for part in own if ends[part] > 2)
        for part in sorted(self._template, key=len):
            # Half of the titles may end in the name of the largest section.
            count = sum(n for title, n in self._tags.items() if part in title)
            if fold(part) in on_home or count >= 0.8 * (self._tags.total() - 1):
                yield part
        if self.home:
            parts = title_parts(self._tag(self.home))
            named = [part for part in parts if fold(part) not in (*UNTITLED, "home")]
            yield from sorted(named, key=len)
        for page in sorted(self._site.pages, key=lambda page: page.stem.count("/"))[:3]:
            if len(parts := _SEPARATOR.split(tidy(page.html.title))) > 1:
                yield parts[-1]
        if self.home and (name := clean_label(self.home.html.heading)):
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


def _agree(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 1 and (one in other or other in one)


def _by_its_file(page: Page) -> str:
    """A name as short as `zh` or `v2` says less than the whole address does."""
    name = humanise(_FRONT_FILE.sub("", page.stem).rpartition("/")[2])
    is_a_word = re.search(r"[^\W\d_]{3}", name) and not re.search(r"(\d+[a-f]+){3}", name)
    return name if is_a_word or name.isupper() else unquote(page.path)


def _is_a_name(text: str) -> bool:
    return len(_WORD.findall(text)) <= 2


def _is_a_sentence(text: str) -> bool:
    return _WHOLE_SENTENCE.search(first_sentence(text)) is not None


def _speaks_of(text: str, name: str) -> bool:
    """Whether its first sentence has a word of a name, or says "this guide" or the like."""
    said = first_sentence(text).casefold()
    stems = _STEM.findall(name) or name.split()
    return bool(_THIS_PAGE.match(said)) or any(stem.casefold() in said for stem in stems)


def _logo_texts(page: Page, base_url: str) -> Iterator[str]:
    """The words of the link to the home page at the top."""
    for link in parse_tree(text_of(page.response)).css("header a[href], nav a[href]")[:3]:
        target = urls.resolve(page.url, link.attrs["href"] or "") or ""
        is_home = urls.page_key(target) in map(urls.page_key, (page.url, base_url))
        is_home &= urls.host_of(target) == urls.host_of(base_url)
        text, is_anchor = tidy(link.text()), "#" in (link.attrs["href"] or "")
        is_a_label = is_interface_text(text) or (text.isascii() and is_way_in(text))
        if is_home and 0 < len(text.split()) <= _A_NAME and not (is_anchor or is_a_label):
            yield text


def _tagline(page: Page) -> list[str]:
    """The line under the name in a hero, which stands above the main text."""
    node = parse_tree(text_of(page.response)).css_first("header h1 + p")
    text = tidy(node.text()) if node and not page.html.heading else ""
    return [text] if len(text.encode()) >= _A_SENTENCE else []


def _is_scraped(meta: str, page: Page) -> bool:
    """Whether a builder took a description from the top of the page, wherever that stopped."""
    said, blocks = fold(meta), [fold(block.text) for block in page.html.blocks[:9]]
    if said in blocks:
        return False
    is_cut = any(block.startswith(said) for block in blocks) and not _WHOLE_SENTENCE.search(meta)
    is_run_together = any(one and two and one + two[:20] in said for one, two in pairwise(blocks))
    is_prose = any(said in block for block in blocks)
    is_pieced = not is_prose and _ends_as_an_element(meta, page)
    return is_cut or is_run_together or is_pieced or meta.endswith(("...", "…"))


def _ends_as_an_element(meta: str, page: Page) -> bool:
    """Whether its last words are all that some element says, as a form's or a footer's may be."""
    starts = range(len(meta) // 2, min(len(meta), _DESCRIPTION_CHARS))
    ends = (meta[n + 1 :].strip() for n in starts if meta[n] == " ")
    long = [re.escape(end) for end in ends if len(end.encode()) >= _A_PHRASE]
    return bool(long and re.search(rf">\s*(?:{'|'.join(long)})\s*<", text_of(page.response)))


def _is_of_the_page(opening: str, page: Page) -> bool:
    """Under one of several subheadings, a paragraph speaks only for that part."""
    blocks = page.html.blocks
    above = takewhile(lambda block: block.text != opening, blocks)
    headings = [clean_label(text) for kind, text in above if kind == "heading"]
    parts = [name for name in headings[1:] if fold(name) not in fold(page.html.heading)]
    if len(parts) != 1:
        return not parts
    is_only = sum(kind == "heading" for kind, _ in blocks) == len(headings)
    return is_only or is_way_in(parts[0]) or _SUMS_UP.search(parts[0]) is not None


def _whole(text: str) -> str:
    """Less a last sentence that only leads to a list."""
    end = re.match(r".*(?:[^\W\d_]{3}[.!?](?= )|[。！？])", text)
    is_open = end and not _WHOLE_SENTENCE.search(text) and len(end[0]) > len(text) / 2
    return end[0] if end and is_open else text.rstrip(":：")


def _shared_prefix(home: Page | None, pages: Sequence[Page]) -> str:
    """What stands ahead of a colon in most titles. The home page has no "Class: " or "Part 1: "."""
    name = home.html.title.partition(": ")[0] if home else ""
    count = sum(page.html.title.startswith(f"{name}: ") for page in pages)
    return name if count >= max(2, _TEMPLATE_SHARE * len(pages)) and name[-1:] != ":" else ""


def _shared_tail(pages: Sequence[Page]) -> str:
    """As " API documentation" is, where most titles end so with no mark before it."""
    plain = (page.html.title for page in pages if not _SEPARATOR.search(page.html.title))
    ends = Counter(found[0] for found in map(_OF_DOCS.search, plain) if found)
    return next((end for end, n in ends.items() if n > max(2, _TEMPLATE_SHARE * len(pages))), "")


def _template_parts(titles: list[str]) -> list[str]:
    """The site's name and slogan, as they stand at one end of most titles."""
    split = [parts for title in titles if len(parts := title_parts(title)) > 1]
    least = max(2, _TEMPLATE_SHARE * len(titles))
    found: list[str] = []
    for ends in ([parts[:0:-1] for parts in split], [parts[:-1] for parts in split]):
        for place in range(3):
            counts = Counter(parts[place] for parts in ends if len(parts) > place)
            # Further in than the very end, a common part may be a large section's name.
            needed = max(least, 0.9 * len(split)) if place else least
            found += (part for part, count in counts.items() if count >= needed)
        if found:
            break
    return list(dict.fromkeys(found))


def _properties(page: Page | None) -> dict[str, str]:
    nodes = parse_tree(text_of(page.response)).css("meta[property][content]") if page else []
    return {node.attrs["property"] or "": node.attrs["content"] or "" for node in nodes}


def _openings(page: Page) -> list[str]:
    """What follows a subheading and its code is about one function, and not about the page."""
    blocks = page.html.blocks[:30]
    pairs = enumerate(pairwise(kind for kind, _ in blocks))
    end = next((n for n, kinds in pairs if n and kinds == ("heading", "code")), None)
    paragraphs = (text for kind, text in blocks[:end] if kind == "paragraph")
    long_enough = (text for text in paragraphs if len(text.encode()) >= 30)
    return [t for t in long_enough if not (_NOTICE.match(t) or _ROW_OF_LINKS.search(t))][:3]
