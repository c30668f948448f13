"""The shape of a name, and the last look at each one before it is written."""

import re
from urllib.parse import unquote

from fingerpost.core.generators.names import (
    ICON_SHORTCODE,
)
from fingerpost.generation.markup import tidy
from fingerpost.site.pages import Page

TITLE_CHARS = 100
#: In words. A heading that is longer may be a slogan.
A_NAME = 6
#: No title is cut between brackets.
_OUTSIDE_BRACKETS = r"(?![^(\[（【]*[)\]）】])"
SEPARATOR = re.compile(
    rf"( (?:[|·•–—›/:-]|::|«(?![^«]*»)|»(?! [|·•–—-] )) | ?｜ ?){_OUTSIDE_BRACKETS}"
)
NAME_WORDS = re.compile(r"[^\W_]+")
GREETING = re.compile(r"^welcome to (the )?(official )?", re.I)
_ACRONYM = re.compile(
    r"\b(api|cli|faq|sdk|ui|gui|ai|llm|mcp|adr|rfc|sql|https?|html|css|json|xml|ya?ml|url|aws|gcp"
    r"|ci|cd|js|php|gpu|ide)(s?)\b"
)
#: Chinese and Japanese have no spaces, so there two characters count as a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")
#: What is left at one end of a name when a part beside it is empty.
_LOOSE_MARK = re.compile(r"^(?:[|·•–—:/-] )+|(?: [|·•–—:/-]+)+$")
_DIRECTION = re.compile(
    r"(parent|up|next|prev(ious)?): .+|continue reading|(go )?back( to)? home|返?回到?[主首][页頁]"
    r"|(view|see|show|browse) (all|more)( \d.*)?",
    re.I,
)
_FRONT_FILE = re.compile(r"/(index|readme)(\.[\w-]+)?$", re.I)


def presentable(name: str) -> str:
    """Less an icon that was not drawn, and a separator with nothing beside it."""
    return _LOOSE_MARK.sub("", tidy(ICON_SHORTCODE.sub(" ", name)))


def humanise(segment: str) -> str:
    words = tidy(re.sub(r"[-_+]+", " ", re.sub(r"^\d{1,2}[-_](?=\D)", "", unquote(segment))))
    words = _ACRONYM.sub(lambda found: found[1].upper() + found[2], words)
    return words[:1].upper() + words[1:]


def title_parts(title: str) -> list[str]:
    return SEPARATOR.split(tidy(title))[::2]


def spells_the_file(name: str, page: Page) -> bool:
    """Whether it is the name of a page's file, which builders use for want of a title."""
    file = unquote(page.stem.rpartition("/")[2]).lower()
    return name.lower() in (file, re.sub(r"^\d+[-_]", "", file))


def by_its_file(page: Page) -> str:
    """A name as short as `zh` or `v2` says less than the whole address does."""
    name = humanise(_FRONT_FILE.sub("", page.stem).rpartition("/")[2])
    spelled = (part for part in title_parts(page.html.title) if part.lower() == name.lower())
    name = next((part for part in spelled if not part.islower()), name)
    is_a_word = re.search(r"[^\W\d_]{3}", name) and not re.search(r"(\d+[a-f]+){3}", name)
    return name if is_a_word or name.isupper() else unquote(page.path)


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def is_a_name(text: str) -> bool:
    return count_words(text) <= 2


def is_a_direction(label: str) -> bool:
    """Whether a link says where it leads from the page that it is on, and names nothing."""
    return _DIRECTION.fullmatch(label) is not None


def agree(one: str, other: str) -> bool:
    return min(len(one), len(other)) > 1 and (one in other or other in one)
