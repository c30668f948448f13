"""Template syntax was copied into the file instead of being filled in.

Agents get a placeholder where people get the value. In an address that is an error. Elsewhere it is
a warning. So are MDX imports and comments, callout marks and layout tags in an entry or a heading.
Code is never reported, nor is what the entry's page shows in the same way, or for other text any
page. An HTML tag or a heading's id among the words of a description is a note unless several have
one. A shell variable in running text is for the reader to fill in, and is a note, as is a plain
`{{ name }}` in a file that is mostly prose. `undefined` as a heading, the summary or the text after
a label is a value that the template was never given, and a warning.
So is a title such as `| Widget`, whose first part is empty.

Fix: put the text that it stands for in its place. If the braces are meant, put them in backticks.
"""

import re
from collections.abc import Iterable, Iterator

from fingerpost.core.findings import Severity
from fingerpost.core.generators.markup import NO_VALUE
from fingerpost.formats.llms_txt import Link, LlmsTxt
from fingerpost.lint import slips
from fingerpost.lint.copies import unshown
from fingerpost.lint.entries import has_words, is_its_own_text
from fingerpost.lint.leftovers import template_leftovers
from fingerpost.lint.rule import Fault, Needs, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject
from fingerpost.lint.words import quote
from fingerpost.site.pages import Page

#: Pandoc's spans and MkDocs' attribute lists, and the first line of an MDX file taken for notes.
_SOURCE = re.compile(
    r"\{:? ?[.#][A-Za-z][\w .#-]{0,80}\}|\bimport [^\n]{1,80} from ['\"]\S{1,80}"
    r"|(?<=: )(?:::: ?|!!! )[a-z]{3,20}|\{/\*[^\n]{0,80}"
)
_UNSET = re.compile(r"(?:^>|^#{1,2}|:) undefined$")
#: In the reference of a JavaScript library, the word may be meant.
_OF_A_VALUE = ("default", "return", "type", "value")
_SHELL_VARIABLE = re.compile(r"\$\{[A-Z_]+\}")
#: In a file that was written to be read, it may show how the product's own templates look.
_A_NAME = re.compile(r"\$?\{\{ ?\w{1,40} ?\}\}")
#: An HTML tag or a heading's id, which leaves the words around it as they were.
_A_MARK = re.compile(r"<[a-z]|\{:? ?#")
#: Characters.
_A_DESCRIPTION = 1000
_TAG = re.compile(r"<(?:span|div|small|sup|svg|img|i|p|font)[\s>]|<[A-Z][a-z]\w{0,40}(?:\s|/>)")


@rule("unrendered-template", Severity.WARNING, Needs.INDEX)
def check(subject: Subject) -> Iterator[Fault]:
    for index in subject.indexes:
        entries = {entry.line: entry.link for entry in index.entries}
        found, lines = list(_leftovers(index)), index.text.split("\n")
        yield from _unset(index, lines)
        in_prose = [leftover for leftover, line, _ in found if not entries.get(line)]
        on_no_page = set(unshown(in_prose, _pages_for(subject, None))) if in_prose else set()
        for leftover, line, severity in found:
            link = entries.get(line)
            is_unshown = (
                unshown([leftover], _pages_for(subject, link)) if link else leftover in on_no_page
            )
            is_markup = bool(_TAG.match(leftover) or _SOURCE.match(leftover) or leftover[0] in ":!")
            if is_unshown and link and is_markup and leftover in lines[line - 1].partition("](")[2]:
                yield Fault(
                    f"The description has the markup {quote(leftover)}",
                    line,
                    evidence=_too_long(link.description),
                    fix=slips.DESCRIBE,
                    cause="descriptions have the markup of their pages' sources",
                    index=index,
                    is_slight=_is_readable(link.description) and bool(_A_MARK.match(leftover)),
                    slip=slips.RAW_DESCRIPTIONS,
                )
            elif severity or is_unshown:
                cause = "lines have template syntax that was never rendered"
                message = f"{quote(leftover)} was never rendered"
                fix = "Have the generator write plain text here." if is_markup else ""
                slip = "" if is_markup or severity else slips.UNRENDERED
                yield Fault(
                    message, line, fix=fix, severity=severity, cause=cause, index=index, slip=slip
                )


def _is_readable(description: str) -> bool:
    return has_words(description) and not _too_long(description)


def _too_long(description: str) -> str:
    is_long = len(description) > _A_DESCRIPTION
    return f"It is {len(description):,} characters long: {quote(description, 120)}" * is_long


def _unset(index: LlmsTxt, lines: list[str]) -> Iterator[Fault]:
    if (title := index.title or "").startswith("| ") or title.endswith(" |"):
        line = next(heading.line for heading in index.headings if heading.level == 1)
        fix = "Give the generator the missing part of the title, or take the bar out."
        yield Fault(f"A part of the title {quote(title)} is empty", line, fix=fix, index=index)
    for passage in index.passages if "undefined" in index.text else ():
        is_named = passage.kind in ("item", "heading") or passage.quoted
        is_detail = passage.kind == "item" and passage.prose.lower().startswith(_OF_A_VALUE)
        is_detail |= bool(passage.anchors)  # see `description-missing`
        if is_named and not is_detail and _UNSET.search(lines[passage.line - 1].rstrip()):
            yield Fault(
                "The line has “undefined” in place of its text",
                passage.line,
                fix="Give the generator this text, or have it write nothing where there is none.",
                cause="lines have “undefined” in place of their text",
                index=index,
            )


def _pages_for(subject: Subject, link: Link | None) -> Iterable[Page]:
    if not isinstance(subject, SiteSubject):
        return ()
    return filter(None, [subject.site.pages.find(link.url)]) if link else subject.site.pages


def _leftovers(index: LlmsTxt) -> Iterator[tuple[str, int, Severity | None]]:
    grave = {
        link.line: found[0] for link in index.links if (found := template_leftovers(link.href))
    }
    for line, leftover in grave.items():
        yield leftover, line, Severity.ERROR
    is_prose = is_its_own_text(index)
    for passage in index.passages:
        if passage.kind == "front-matter":
            continue
        is_named = passage.kind == "heading" or (passage.kind == "item" and passage.anchors)
        if is_named and NO_VALUE in passage.tags and NO_VALUE not in passage.prose:
            yield NO_VALUE, passage.line, None
        elif is_named and (tag := next(filter(_TAG.match, passage.tags), None)):
            yield tag, passage.line, None
        for line, text in enumerate(passage.prose.split("\n"), passage.line):
            if line in grave:
                continue
            if (found := template_leftovers(text)) or (
                (is_named or passage.quoted) and (found := _SOURCE.findall(text))
            ):
                is_blank = (is_prose and _A_NAME.match(found[0])) or _SHELL_VARIABLE.match(found[0])
                is_sample = is_blank and not (is_named or passage.quoted)
                yield found[0], line, Severity.NOTE if is_sample else None
