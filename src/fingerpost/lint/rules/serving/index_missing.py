"""The site serves no llms.txt.

A 200 is not enough: an HTML page, an empty body, a login form or a bot challenge is no index,
and the finding says which it was. This rule runs whatever `--only` says, since no other can
pass on a file that is not there.

Fix: publish llms.txt at the site's root. `fingerpost generate SITE` writes a first draft.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.core.responses import Visit
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import State, state_of
from fingerpost.lint.words import quote
from fingerpost.site.site import Site


@rule("index-missing", Severity.ERROR)
def check(subject: SiteSubject) -> Iterator[Fault]:
    site, located = subject.site, subject.site.index
    if not located.present:
        page = site.inspect(located.response)
        is_shown = page.title and located.response.status != 404
        yield Fault(
            f"{located.url} {located.absence}",
            url=located.url,
            evidence=f"The page is titled {quote(page.title)}" if is_shown else "",
            fix=_fix(site, located.visit),
        )
    elif "/.well-known/" in located.url and not site.names_index:
        yield Fault(
            f"The index is only at {located.url}, where the proposal does not look for it",
            url=located.url,
            fix=f"Publish it at {site.base_url}llms.txt as well.",
            severity=Severity.WARNING,
            key="well-known",
        )


def _fix(site: Site, visit: Visit) -> str:
    state = state_of(site, visit)
    if state is State.FORBIDDEN:
        return "Allow it in robots.txt. To check the file all the same, add --ignore-robots."
    if state is State.BLOCKED:
        return "Exempt it from the login or the bot protection. To get past them, use --header."
    if state is State.UNVERIFIED or visit.final.status >= 500:
        return "Try again later. If it lasts, look in the server's log."
    return ""
