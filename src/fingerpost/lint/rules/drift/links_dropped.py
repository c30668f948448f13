"""The twins, or llms-full.txt, keep the words of links and drop their addresses.

A sentence that says to look "here" then leads nowhere. It is reported where the copies have next to
no links, and the same sentences on the pages do. It is a note where only one page loses links, and
where the words of each link name what it leads to.

Fix: have the converter write Markdown links, with absolute addresses.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.lint.damage import links_without_address
from fingerpost.lint.rule import Fault, rule
from fingerpost.lint.site_subject import SiteSubject


@rule("links-dropped", Severity.WARNING)
def check(subject: SiteSubject) -> Iterator[Fault]:
    twins = [twin for twin, _ in subject.comparable_twins]
    found = list(links_without_address(subject.site, twins))
    if subject.bundle and not found:
        found += links_without_address(subject.site, [subject.bundle])
    return (one.fault() for one in found)
