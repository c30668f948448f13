"""What a site, or one of its pages, says of itself in a sentence."""

import re
from collections import Counter
from collections.abc import Sequence
from html import unescape
from itertools import islice, pairwise, takewhile

from fingerpost.core.generators.names import HERO_LINE, HERO_SLOGAN, NOTICE_BOX, OF_A_GENERATOR
from fingerpost.core.generators.pages import UNTITLED
from fingerpost.formats.html import parse_tree
from fingerpost.formats.passages import fold
from fingerpost.generation.grouping import bare_name
from fingerpost.generation.labels import (
    is_starter_text,
    is_way_in,
)
from fingerpost.generation.markup import first_sentence, shorten, tidy
from fingerpost.generation.menus import clean_label
from fingerpost.generation.names import (
    GREETING,
    NAME_WORDS,
    SEPARATOR,
    TITLE_CHARS,
    agree,
    count_words,
    is_a_name,
    title_parts,
)
from fingerpost.generation.site_name import properties_of
from fingerpost.generation.writing import is_foreign
from fingerpost.site.content import is_housekeeping
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: A copyright line, or a remark that is all in brackets.
_NOTICE = re.compile(r"©|copyright (©|\(c\)|\d{4})|\[[^\[\]]*\]$|\([^()]*\)$", re.I)
_ROW_OF_LINKS = re.compile(r"[·•|][^·•|]{1,40}[·•|]")
#: What shows a text to be an aside, source or code, and no sentence about its page.
_NO_SENTENCE = re.compile(
    r"^(\W{0,3}(note|warning|caution|important|tip|todo|source|bases|defined in)\b ?[:\]]|⚠)"
    r"|^\W{0,3}(hello|hi|first off|first of all|thanks?|go to the end|click here)\b"
    r"|^((you can )?also|alternatively|see also)\b|^(你?也可以|另外|或者)"
    r"|^(?-i:[Aa]nd|[Bb]ut|[Oo]r|[Uu]nd|[Ee]t|[Ии]) |^(以及|并且)"
    r"|^(licen[cs]e|version|authors?|maintainers?|date|status|release):"
    r"|^((created|made|written|maintained) by|by|par|von|por) (?-i:[A-Z])"
    r"|\b(the following( \w+){0,2}|as follows)$|\bmore(\.\.\.|…)$"
    r"|\]\(|\\[(\[]|\{[{%]|:\w+:|:::|https?://|\*\*|[,;]$| = | , ",
    re.I,
)
#: How far along the docs are, or a plea for help with them, which says nothing of their subject.
_OF_ITS_STATE = re.compile(
    r"work.in.progress|under (active |heavy )?(construction|development)|coming soon|feel free"
    r"|no longer (actively )?maintained|(has|have) (been )?moved|(建设|施工|开发)中[。！]?$",
    re.I,
)
#: An element, where a description was filled from a setting that holds HTML.
_ELEMENT = re.compile(r"<(\w+)(?: [^<>]*)?>([^<>]*)</\1>")
#: As a byline or an address is.
_NAMES_AND_PLACES = re.compile(r"(?=.*,)[A-Z][^ ]*( ([A-Z][^ ]*|of|and|&))*")
_STEM = re.compile(r"(?=([\u3040-\u9fff]{2}|(?<![^\W_])[^\W_]{4}|\b[A-Z]{2,3}\b))")
_THIS_PAGE = re.compile(r"(in )?this \w+|learn\b", re.I)
_THIS_SITE = re.compile(
    r"this (open-source )?(site|book|package|library|project|software|plugin|tool) "
    r"(documents|describes|provides|implements|includes|covers|is an?)\b|本书(涵盖|介绍|是)",
    re.I,
)
_BEFORE_A_NAME = re.compile(r"^documenta(tion|ción|ção|zione) ((de|d[oa]|di|for|of) )?", re.I)
#: What follows a name in the sentence that says what it is, folded.
_IS_A = "(is(an?|the)|estun|esun|éum|istein|èun|是一|это)"
#: A year or a version, as news and bylines have.
_DATED = re.compile(r"\b(19|20)\d\d\b|\bv?\d+\.\d")
_NEWS = re.compile(r"^(\S+ ){1,3}(had|was|has been|is now)\b")
_WHOLE_SENTENCE = re.compile(r"[.!?。！？][\"'”’)]?$")
_SUMS_UP = re.compile(
    r"\b(overview|introduction|description|summary|synopsis|abstract|purpose|goals?)\b", re.I
)
#: With a site's name, these make a sentence that any site could have.
_STOCK_WORDS = re.compile(
    r"\b(welcome|to|the|this|is|official|api|docs?|documentation|reference|manual|for|of|our"
    r"|(web)?site|home|page|bienvenue|sur|dans|la|de|willkommen|zur|in|der|f[üu]r|dokumentation"
    r"|bienvenidos?|a|documentaci[óo]n|documenta[çc][ãa]o|документация|добро|пожаловать|в"
    r"|bem|vind[oa]s?|à|d[oa]|developers?|demo|v?\d+(\.\d+)+"
    r"|overview|officielle|oficial|offiziellen?)\b"
    r"|欢迎(来到|使用|访问)?|官方|文[档檔]|へようこそ|公式|の|ドキュメント|공식|문서",
    re.I,
)
_TAGLINE = "header h1 + p, h1 ~ p[class*=tagline], [class*=hero] h1 + p"
#: Texts that open with this many characters alike, on more than two pages, are a template's.
_SAME_START = 40
_DESCRIPTION_CHARS, _SUMMARY_CHARS = 200, 200
#: In bytes. A first sentence that is shorter is a greeting or a name.
_A_SENTENCE = 30
#: In bytes. Fewer may end a description and fill an element by chance.
_A_PHRASE = 24
#: In words. A longer line with no full stop, ahead of a list, goes on in that list.
_A_TAGLINE = 8
#: In words. Fewer beside a site's name are a page's title, as "User Guide" is.
_A_SLOGAN = 4
#: In characters.
_A_FEW_LABELS = 300


def is_housekeeping_page(page: Page) -> bool:
    return any(map(is_housekeeping, (page.stem.rpartition("/")[2], clean_label(page.html.heading))))


def has_text(page: Page) -> bool:
    """More than a title and a few labels, as a list that a script fills has."""
    return bool(_openings(page)) or len(page.html.text) > _A_FEW_LABELS


class Sentences:
    def __init__(self, site: Site, pages: Sequence[Page], name: str, written_in: str) -> None:
        """`written_in` is the language that the pages' text shows, if any."""
        self._site, self._name, self._written_in = site, name, written_in
        #: "Acme", of "Acme Docs" and of "Documentación de Acme".
        self._subject = bare_name(_BEFORE_A_NAME.sub("", name))
        self._metas = Counter(page.html.meta.get("description", "") for page in pages)
        self._openings = Counter(text for page in pages for text in set(_openings(page)))
        self._starts = Counter(text[:_SAME_START] for text in self._openings)

    def summary(self, home: Page) -> str:
        meta = home.html.meta.get("description") or properties_of(home).get("og:description")
        # A blog's home page opens with its latest post, which says nothing of the blog.
        own = (text for text in _openings(home) if self._openings[text] == 1 or self._defines(text))
        own = (text for text in own if not _NAMES_AND_PLACES.fullmatch(text))
        own = (text for text in own if self._is_of_the_site(text, home))
        own = (text for text in own if self._defines(text) or not _is_in_a_notice(text, home))
        written = [meta] if meta and not _is_scraped(meta, home) else []
        written = [text for text in written if self._is_written(text, home)]
        in_heading, slogans = self._slogans(home)
        for text in (*written, *_tagline(home), *in_heading, *own, *slogans):
            said = _whole(_ELEMENT.sub(r"\2", text), home)
            if (short := shorten(said, _SUMMARY_CHARS)).endswith("…"):
                short = shorten(first_sentence(said), 2 * _SUMMARY_CHARS)
            is_whole = not short.endswith("…") and not self._is_of_another(text)
            is_a_notice = _OF_ITS_STATE.search(first_sentence(short)) and not self._defines(short)
            if is_whole and self._says_something(short) and not is_a_notice:
                return short
        return ""

    def _slogans(self, home: Page) -> tuple[list[str], list[str]]:
        """What follows the site's name in the heading, and what its `<title>` or hero adds."""
        heading = clean_label(home.html.heading).replace(": ", " - ", 1)
        name, *rest = SEPARATOR.split(heading, maxsplit=1)
        in_heading, others = list[str](), list[str]()
        if self._subject and bare_name(name) == self._subject:
            in_heading = rest[1:]
            others = [p for p in title_parts(home.html.title) if self._subject not in fold(p)]
        others += _texts_of(home, HERO_SLOGAN)
        return list(filter(_is_a_slogan, in_heading)), list(filter(_is_a_slogan, others))

    def _is_written(self, meta: str, home: Page) -> bool:
        """Whether more than its tag shows a description to be a person's, and of the site.

        Where nobody wrote one, a builder takes what it finds first: a picture's `alt`, headings.
        """
        if meta.isascii() and " " not in meta:
            return False
        if self._metas[meta] > 1 or fold(meta) in fold(home.html.title):
            return True  # it is in the site's settings
        if f">{meta}<" in (html := unescape(text_of(home.response))):
            return True
        prose = " ".join(text for kind, text in home.html.blocks if kind in ("paragraph", "other"))
        if f'alt="{meta}"' in html:
            return False
        lines = _texts_of(home, f"{_TAGLINE}, header[class*=hero] p")
        if any(meta.startswith(line) and not is_a_name(line) for line in lines):
            return True
        stems = {*_STEM.findall(meta.casefold())} - {*_STEM.findall(self._name.casefold())}
        is_echoed = 2 * len(stems & {*_STEM.findall(prose.casefold())}) > len(stems)
        names_it = len(stems) > 2 and bare_name(self._name) in fold(meta)
        return is_echoed or names_it or _is_a_sentence(meta)

    def _says_something(self, text: str) -> bool:
        """More than the site's name and a greeting, and in the language of its pages."""
        rest = fold(_STOCK_WORDS.sub("", text))
        name = fold(_STOCK_WORDS.sub("", self._name))
        is_empty = rest in name or fold(text) in (*UNTITLED, "none", "null")
        return not (is_empty or _NO_SENTENCE.search(text) or is_foreign(text, self._written_in))

    def _is_of_another(self, text: str) -> bool:
        """A theme's own description stays until the owner writes one."""
        found = OF_A_GENERATOR.match(text)
        is_foreign = found is not None and fold("".join(found.groups(""))) not in fold(self._name)
        return is_foreign or is_starter_text(text)

    def _is_of_the_site(self, text: str, home: Page) -> bool:
        """It is the one line under the site's name, or has the site for its subject."""
        name, said = self._subject, first_sentence(text)
        if text in (block.text for block in home.html.blocks[:2]):
            is_under_name = agree(name, fold(home.html.heading))
            if is_under_name and said == text and not _DATED.search(text):
                return True
        # "Acme" is as good as "Acme Job Queue", where the address has it too.
        words = map(fold, NAME_WORDS.findall(self._name)[:1])
        short = [word for word in words if len(word) > 2 and word in fold(self._site.base_url)]
        subject = fold(GREETING.sub("", said)).removeprefix("the")
        is_subject = any(each.startswith((name, *short)) for each in (subject, fold(said)))
        is_subject |= _THIS_SITE.match(said) is not None
        is_subject &= not _NEWS.search(said)
        is_about = self._defines(said) or (is_subject and _is_of_the_page(text, home))
        return is_about and name != "" and _is_a_sentence(text)

    def _defines(self, text: str) -> bool:
        start = fold(first_sentence(text))[:_SAME_START]
        return re.search(rf"{re.escape(self._subject)}{_IS_A}", start) is not None

    def description(self, page: Page, tag: str) -> str:
        """The page's own sentence: never one that a template gives to others too.

        `tag` is the page's own part of its `<title>`.
        """
        meta = page.html.meta.get("description", "")
        # Some builders escape it twice.
        meta = _ELEMENT.sub(r"\2", unescape(meta)) if self._metas[meta] == 1 else ""
        subtitle = [block.text for block in page.html.blocks[1:2]]
        # One that a builder took from the text is worth only what that text is.
        is_taken = meta not in subtitle and fold(meta)[:_SAME_START] in fold(page.html.text[:2000])
        is_whole = _is_a_sentence(meta) or len(meta) <= TITLE_CHARS
        own = [meta] if meta and is_whole and not (is_taken or _is_scraped(meta, page)) else []
        if not is_housekeeping_page(page):  # a licence opens with nothing that its title lacks
            first = (text for text in _openings(page) if self._is_its_own(text))
            first = (text for text in first if _is_of_the_page(text, page))
            name = f"{page.html.heading} {tag}".replace(self._name, "")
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
            if (said := shorten(_whole(said, page), _DESCRIPTION_CHARS)).endswith("…"):
                continue
            is_a_label = is_a_name(said) and not _is_a_sentence(said)
            if not (is_a_label or is_starter_text(said)) and self._says_something(said):
                return said
        return ""

    def _is_its_own(self, opening: str) -> bool:
        return self._openings[opening] == 1 and self._starts[opening[:_SAME_START]] <= 2


def _is_a_sentence(text: str) -> bool:
    return _WHOLE_SENTENCE.search(first_sentence(text)) is not None


def _is_a_slogan(text: str) -> bool:
    return count_words(text) >= _A_SLOGAN and not (text.isascii() and is_way_in(text))


def _speaks_of(text: str, name: str) -> bool:
    """Whether its first sentence has a word of a name, or says "this guide" or the like."""
    said = first_sentence(text).casefold()
    stems = _STEM.findall(name) or name.split()
    return bool(_THIS_PAGE.match(said)) or any(stem.casefold() in said for stem in stems)


def _texts_of(page: Page, selectors: str) -> list[str]:
    return [tidy(node.text()) for node in parse_tree(text_of(page.response)).css(selectors)]


def _tagline(page: Page) -> list[str]:
    """The line under the name in a hero, which stands above the main text."""
    node = parse_tree(text_of(page.response)).css_first(_TAGLINE)
    text = tidy(node.text()) if node else ""
    is_hero = node and (
        not page.html.heading or re.search(HERO_LINE, node.attrs.get("class") or "")
    )
    return [text] if is_hero and len(text.encode()) >= _A_PHRASE else []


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


def _whole(text: str, page: Page) -> str:
    """Less a last sentence that only leads to a list or a formula, even if nothing is left."""
    if _WHOLE_SENTENCE.search(text):
        return text
    end = re.match(r".*(?:[^\W\d_]{3}[.!?](?= )|[。！？])", text)
    sentences = end[0] if end else ""
    after = next((two for one, two in pairwise(page.html.blocks[:30]) if one.text == text), None)
    runs_on = after and (after.kind == "item" or after.text.startswith(("$$", "\\[")))
    leads_on = text.endswith((":", "：")) or (runs_on and count_words(text) > _A_TAGLINE)
    return sentences if leads_on or len(sentences) > len(text) / 2 else text


def _is_in_a_notice(text: str, page: Page) -> bool:
    boxes = parse_tree(text_of(page.response)).css(NOTICE_BOX)
    return any(fold(text) in fold(box.text()) for box in boxes)


def _openings(page: Page) -> list[str]:
    """What follows a subheading and its code is about one function, and not about the page."""
    blocks = page.html.blocks[:30]
    pairs = enumerate(pairwise(kind for kind, _ in blocks))
    end = next((n for n, kinds in pairs if n and kinds == ("heading", "code")), None)
    paragraphs = (text for kind, text in blocks[:end] if kind == "paragraph")
    long_enough = (text for text in paragraphs if len(text.encode()) >= 30)
    return [t for t in long_enough if not (_NOTICE.match(t) or _ROW_OF_LINKS.search(t))][:3]
