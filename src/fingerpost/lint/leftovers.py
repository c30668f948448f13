"""What a build leaves behind when a template was not rendered."""

import re
from collections.abc import Iterable

from fingerpost.core.generators.markup import NO_VALUE, SOURCE_SYNTAX, SYNTAX_MARKS, TEMPLATE_SYNTAX
from fingerpost.lint.prose import INLINE_CODE

#: A comment, a link definition that stands for one, and a formula, whose braces are TeX's.
_NO_PROSE = re.compile(
    r"^\[(?:comment|//)\]: [^\n]*|<!--(?!\s{0,4}@include).{0,5000}?-->"
    r"|\$\$.{1,2000}?\$\$|\$(?=[^$\n]{0,200}\\)[^$\n]{1,400}\$",
    re.M | re.S,
)
_CLOSED_COMPONENT = re.compile(r"</([A-Z][a-z]\w{0,60})>")
#: Imports, components, shortcodes and conditions, which may or may not put text on the page.
_MAY_ONLY_STYLE = re.compile(
    r"import |export |<[A-Z]|\$\{|\{\{ ?\w{1,40}:"
    r"|\{\{-? ?(?:if|else|end|with|range)\b"
    r"|\{(?:\{[<%]|%)(?!-? {0,4}(?:include\w*|(?:rel)?ref|link|post_url|param|var|meta)\b)"
)


def stands_for_text(leftover: str) -> bool:
    """Whether it is surely in the place of words or an address, as a variable or an include is."""
    return not _MAY_ONLY_STYLE.match(leftover)


def template_leftovers(prose: str) -> list[str]:
    """Template syntax in text that has had its code blanked out."""
    return TEMPLATE_SYNTAX.findall(prose) + [NO_VALUE] * (NO_VALUE in prose)


def source_leftovers(paragraphs: Iterable[str]) -> list[str]:
    """Templates, MDX and directives in Markdown paragraphs, outside their inline code."""
    found: list[str] = []
    for paragraph in paragraphs:
        if any(map(paragraph.__contains__, SYNTAX_MARKS)):
            prose = _NO_PROSE.sub("", INLINE_CODE.sub(" ", paragraph))
            found += template_leftovers(prose) + SOURCE_SYNTAX.findall(prose)
    return list(dict.fromkeys(found))


def wrapping_components(paragraphs: Iterable[str]) -> list[str]:
    prose = (INLINE_CODE.sub(" ", paragraph) for paragraph in paragraphs if "</" in paragraph)
    return list(
        dict.fromkeys(f"<{name}>" for text in prose for name in _CLOSED_COMPONENT.findall(text))
    )
