"""A page says something else when it is asked for as Markdown.

A server that converts pages on request can drop their tabs, or spell out a banner that people
are never shown, such as "this release is no longer supported". Five pages are tried, and judged
as a twin is. An answer that is the page's twin is left to the rules about twins.

Fix: have the Markdown hold all of the page's main text, and nothing that the page hides.
"""

import re
from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.formats.html import parse_tree, select
from fingerpost.formats.passages import fold
from fingerpost.lint.faithful import twin_faults
from fingerpost.lint.negotiated import asked_for_markdown, negotiated_pages
from fingerpost.lint.prose import is_statement, sentences, word_count
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.words import quote
from fingerpost.site.origin import text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

#: Less what opens on a click, such as an answer in a list of questions.
_HIDDEN = (
    ":is([hidden], [style*='display:none'], [style*='display: none'])"
    ":not([role=region], [aria-labelledby], [data-state], [hidden=until-found], script, style)"
)
_FOR_AGENTS = re.compile(r"llms(?:-full)?\.txt|\b(?:agents?|llms?|ai|markdown)\b|\.md\b", re.I)
_FEWEST_WORDS = 6


@rule("negotiated-drift", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    site = subject.site
    for page, answer in negotiated_pages(site):
        twin, text = site.twins.get(page.url), text_of(answer)
        faults = [
            f"It says what the page hides from people: {quote(said, 160)}"
            for said in _hidden_statements(site, page, text)[:1]
        ]
        # An empty answer is a fault of the negotiation itself.
        if text.strip() and not (twin and twin.final.content_hash == answer.content_hash):
            faults += twin_faults(site, page, text)
        if faults:
            yield Fault(
                f"Asked for Markdown, {page.url} does not say what the page does",
                url=page.url,
                evidence="\n".join(faults),
                cause=f"of {len(asked_for_markdown(site))} pages tried differ as Markdown",
            )


def _hidden_statements(site: Site, page: Page, markdown: str) -> list[str]:
    """Inactive tabs are main text, and a line that is addressed to agents is hidden on purpose."""
    hidden = select(parse_tree(text_of(page.response)), _HIDDEN)
    said = (" ".join(part.split()) for node in hidden for part in sentences(node.text()))
    shown, copy = fold(site.inspect(page.response).text), fold(markdown)
    return [
        text
        for text in said
        if is_statement(text) and word_count(text) >= _FEWEST_WORDS
        if not _FOR_AGENTS.search(text) and fold(text) in copy and fold(text) not in shown
    ]
