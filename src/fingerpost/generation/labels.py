"""Words that belong to a site's interface or template, and so name no page and no section."""

import re

from fingerpost.core.generators.names import STORAGE_FOLDER
from fingerpost.core.generators.pages import UNTITLED
from fingerpost.formats.passages import fold
from fingerpost.generation.languages import is_language_name, is_our_heading

_INTERFACE = re.compile(
    r"(toggle|collapse|expand|open|close|show|hide|skip to|back to|return to|switch to|choose"
    r"|select|change) (the |an? |main |site |child |color |light |dark )*(side ?bar|menu|content"
    r"|nav(igation)?|theme|mode|language|version|top|all|pages in|table of|search)\b.*"
    r"|((main|site|section|sidebar|docs|primary|mobile|page) )(navigation|menu)"
    r"|on this page|in this (article|section)|this page|other formats|quick search|ask ai"
    r"|(search|filter)( docs| documentation)?(\.\.\.|…| ?(ctrl|⌘)? ?\+? ?k)"
    r"|(previous|next) (topic|page|chapter)|related topics|click here\b.*"
    r"|part of|(powered|hosted|made|built|sponsored) (by|with)|[←‹⟵] ?\w.*|.*\w ?[→⟶]"
    r"|here|(read|learn) more|loading(\.\.\.|…)",
    re.I,
)
_VERSION = re.compile(
    r"((current )?version:? )?(v?\d+(\.(\d+|x))+|v\d+|latest|stable|nightly|default)( \(\w+\))?"
    r"|versions?|languages?",
    re.I,
)
#: What a starter project says until its owner gets round to it, folded.
_STARTER_TEXT = (
    "descriptionwillgointoametatag",
    "avitepresssite",
    "myawesomeproject",
    "dinosaursarecool",
    "getstartedbuildingyourdocssitewithstarlight",
    "generatedbycreatenextapp",
    "websitecreatedusingcreatereactapp",
    "justanotherwordpresssite",
    "writeanawesomedescriptionforyournewsite",
    "addyourcontentusingrestructuredtext",
    "forfulldocumentationvisitmkdocsorg",
    "rspackbasedstaticsitegenerator",
    "youcanopendocsandseethedocumentation",
    "thisfilewillbecomeyourreadme",
    "loremipsum",
)
_WAY_IN = re.compile(
    r"home( ?page)?|welcome\b.*|intro(duction)?|overview|start( here)?|get(ting)? started|about"
    r"|(what|why) .*|docs|documentation|readme|(front|main) page",
    re.I,
)
_FLAGGED = re.compile(r"[\U0001F1E6-\U0001F1FF]{2} ?[\w-]{0,5}")
_GENERIC = ("overview", "introduction", "intro", "index", "readme", "general")
#: What a menu calls the link to the home page.
_HOME = re.compile(
    "home( ?page)?|(main|front) page|首[页頁]|主[页頁]|ホーム|トップ(ページ)?|홈|главная|головна"
    "|startseite|accueil|in[ií]cio|página inicial|pagina iniziale|strona główna|ana sayfa|beranda"
    "|trang chủ|domů|hj?em|etusivu|الرئيسية|خانه|หน้าแรก",
    re.I,
)
_THE_WHOLE = ("doc", "docs", "documentation", "contents", "pages", "文档", "ドキュメント")
_ANY_SITE = ("main", "welcome", "site", "website", "blog", "gettingstarted", "llmstxt")
_THE_REST = re.compile(r"more|others?|misc(ellaneous)?", re.I)
#: A menu counts its items, so one new page would rename all that follow it.
_NUMBER = re.compile(r"^(\d{1,2}\.)+ +(?=\S)")
_CONTENTS = re.compile(
    r"(.* table of |(table of )?)contents|menu|目[录錄次]|목차|содержание|оглавление|sommaire"
    r"|inhalt(sverzeichnis)?|table des matières|(tabla de )?contenidos?|índice|sumário|spis treści",
    re.I,
)
_AUDIENCE = re.compile(r" \(?for (LLMs?|(AI|LLM|coding) (agents|assistants))\)?$", re.I)
_NO_NAMES = ("index", "placeholder", "summary", "toc", "tableofcontents")


def without_number(label: str) -> str:
    return _NUMBER.sub("", label)


def without_audience(title: str) -> str:
    """Less what an index says of itself, which is true of no page: "Acme Docs for LLMs"."""
    return _AUDIENCE.sub("", title)


def is_interface_text(text: str) -> bool:
    return _INTERFACE.fullmatch(text) is not None


def is_contents(text: str) -> bool:
    """As themes head any list of pages."""
    return _CONTENTS.fullmatch(text) is not None


def is_edition_name(text: str) -> bool:
    """As a switcher shows it: "English", "v1.2", "latest"."""
    return bool(_VERSION.fullmatch(text) or _FLAGGED.fullmatch(text)) or is_language_name(text)


def is_generic(title: str) -> bool:
    """Whether a title could stand over any page of any section."""
    return fold(title) in _GENERIC or is_home_name(title)


def is_of_the_whole(name: str) -> bool:
    """Whether a heading or a folder's name could stand over all of a site's pages."""
    return fold(name).removeprefix("tableof").removeprefix("all") in _THE_WHOLE


def names_no_site(name: str) -> bool:
    """Whether any site could go by it: "Home", "Docs", "Welcome"."""
    is_stock = fold(name) in (*UNTITLED, *_ANY_SITE) and fold(name) != ""
    return is_stock or is_generic(name) or is_of_the_whole(name) or is_language_name(name)


def says_nothing(name: str) -> bool:
    """Whether a heading or a folder's name would tell a reader nothing of what a file holds."""
    is_rest = _THE_REST.fullmatch(name) or STORAGE_FOLDER.fullmatch(name.lower())
    return bool(is_rest) or not name or is_of_the_whole(name) or is_our_heading(name)


def is_home_name(label: str) -> bool:
    return _HOME.fullmatch(re.sub(r"^\W+|\W+$", "", label)) is not None


def is_way_in(label: str) -> bool:
    """As a menu may call the page that a reader starts at."""
    return _WAY_IN.fullmatch(label) is not None or (label.isalpha() and not label.isascii())


def is_starter_text(text: str) -> bool:
    return fold(text).startswith(_STARTER_TEXT)


def is_no_name(title: str) -> bool:
    """A file's name or an address, which stands where nobody wrote a title."""
    is_as_a_file = title.islower() or title.isupper()
    return (is_as_a_file and fold(title) in _NO_NAMES) or bool(re.match(r"https?://\S+$", title))
