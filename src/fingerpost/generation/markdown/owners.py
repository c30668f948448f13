"""Whether our Markdown of a page is at least as true to it as the owner's, in every part."""

import re

from selectolax.lexbor import LexborHTMLParser

from fingerpost.core.generators.markup import SOURCE_SYNTAX, TEMPLATE_SYNTAX
from fingerpost.generation.markdown.rendered import Rendered, as_inline, only_words, squeezed

#: What words alone do not show to be there.
_PARTS = (
    "table",
    "img[src]:not([src^='data:'], [src=''])",
    "code.language-mermaid",
    "code[class]:not(.language-text, .language-txt, .language-default, .language-plaintext)",
)
_PROSE = "p, li, td, h2, h3, h4, h5, h6"
_FRONT_MATTER = re.compile(r"---\r?\n\w[\w-]*:.*?\n---\r?\n", re.S)
#: What is no word of the author's: a table's stand-in, an icon's name, a directive, attributes,
#: and a line that points to the index.
_MARKUP = re.compile(
    r"\[TABLE\]|:[a-z][\w-]*:|^[ >]*(?::::|!!!|\?\?\?|===|@\[|@tab).*|\{[:#. ][^{}\n]*\}"
    r"|\[![A-Z]+\]|^.*llms(?:-full)?\.txt.*",
    re.M,
)
#: Stands where markup was. A phrase ends there, and at a number, which may only be out of date.
_GAP = "\ufffd"
_PHRASE_END = re.compile(rf"[\d{_GAP}]")


def front_matter_of(twin: str) -> str:
    """With the blank line that is to follow it."""
    found = _FRONT_MATTER.match(twin)
    return f"{found[0]}\n" if found else ""


def loses_to(ours: str, theirs: str, page_text: str) -> bool:
    """Theirs has a phrase, a link or the page's code that ours lacks, or more tables or images."""
    mine, other = Rendered(_body(ours)), Rendered(_body(theirs))
    if any(len(mine.tree.css(part)) < len(other.tree.css(part)) for part in _PARTS):
        return True
    kept, shown = _without_spaces(mine.spaced), squeezed(page_text)
    words = {squeezed(word) for node in other.tree.css(_PROSE) for word in node.text().split()}
    if any(word in shown and word not in mine.text for word in words if only_words(word)):
        return True
    lines = (line for node in other.tree.css("code") for line in node.text().split("\n"))
    if any(_without_spaces(line) not in kept and squeezed(line) in shown for line in lines):
        return True
    return _says_more(_body(theirs), mine)


def _says_more(theirs: str, mine: Rendered) -> bool:
    """An owner may have written it for agents, in words that the page does not have."""
    for syntax in (TEMPLATE_SYNTAX, SOURCE_SYNTAX, _MARKUP):
        theirs = syntax.sub(_GAP, theirs)
    other = Rendered(theirs).tree
    other.strip_tags(["code", "script", "style"], recursive=True)
    said = _GAP.join(node.text(separator=_GAP) for node in other.css(_PROSE))
    phrases = set(_PHRASE_END.split(squeezed(said)))
    return not (all(map(mine.has, phrases)) and _hosts(other) <= _hosts(mine.tree))


def _hosts(tree: LexborHTMLParser) -> set[str]:
    """A link within the site may lead to a twin in one, and to its page in the other."""
    addresses = (link.attrs.get("href") or "" for link in tree.css("a[href^='http']"))
    return {address.partition("//")[2].partition("/")[0].lower() for address in addresses}


def _body(twin: str) -> str:
    return twin[len(front_matter_of(twin)[:-1]) :]


def _without_spaces(text: str) -> str:
    return as_inline(text).replace(" ", "")
