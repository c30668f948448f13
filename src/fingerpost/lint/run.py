"""Choose the rules, and run them on a file or a site."""

from collections.abc import Iterable, Iterator, Sequence

from fingerpost.core import limits
from fingerpost.core.findings import Finding, Severity
from fingerpost.core.wording import counted, some
from fingerpost.lint.engine import PlacedFault, fold, locate
from fingerpost.lint.extent import weighed
from fingerpost.lint.registry import select
from fingerpost.lint.rule import Needs, Rule
from fingerpost.lint.settings import CheckSettings
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject
from fingerpost.lint.targets import LinkTarget, State, is_one_language, is_one_version
from fingerpost.lint.versions import versions_beside
from fingerpost.site.crawl import (
    LEFT_OUT,
)
from fingerpost.site.scope import NO_ADDRESS
from fingerpost.site.site import Site

_BY_DEFAULT = ("structure", "serving", "links", "drift")
#: A link that is refused or forbidden is as broken as a dead one to whoever asks about links.
_ALSO_LINKS = ("access-blocked robots-forbids needs-javascript invalid-url malformed-entry",)
#: What costs a reader something, and can be told from what a measurement has already fetched.
_FOR_READERS = (
    "dead-link soft-404 redirect-home redirect base-path wrong-origin child-index malformed-entry "
    "invalid-url bare-url placeholder access-blocked needs-javascript "
    "page-not-listed twin-empty"
)


def choose_rules(only: Sequence[str], settings: CheckSettings) -> list[Rule]:
    """A rule that the settings turn off runs only where `only` names it by its own id."""
    chosen = {rule.id: rule for rule in select(only or _BY_DEFAULT)}
    named = {name.lower() for listed in only for name in listed.replace(",", " ").split()}
    extra = ("index-missing", *(_ALSO_LINKS if "links" in named else ()))
    chosen |= {rule.id: rule for rule in select(extra)}
    return [
        rule
        for rule in chosen.values()
        if rule.id in named or settings.of(rule.id, rule.group).severity != "off"
    ]


def applies(rule: Rule, subject: Subject) -> bool:
    if rule.needs is Needs.INDEX:
        return subject.present
    # With no index, one finding says so. What else is wrong can wait until there is one.
    has_site = rule.needs is Needs.SITE and isinstance(subject, SiteSubject)
    return has_site and (subject.present or rule.group == "serving")


def run_rules(rules: Iterable[Rule], subject: Subject) -> list[PlacedFault]:
    return [
        found
        for rule in rules
        for found in locate(rule, weighed(rule, rule.check(subject), subject), subject)
    ]


def findings_for_readers(site: Site) -> list[Finding]:
    """The errors and warnings that a reader pays for. `Finding.urls` joins them to trials."""
    if not site.index.present:
        return []
    findings = fold(run_rules(select([_FOR_READERS]), SiteSubject(site, CheckSettings())))
    return [finding for finding in findings if finding.severity is not Severity.NOTE]


def notices_of(subject: SiteSubject, *, crawled: bool) -> Iterator[str]:
    """What was assumed and what was not looked at, so that a pass is not taken to cover it."""
    site = subject.site
    if site.base_url == NO_ADDRESS:
        yield "The folder does not say where it will live. For absolute links, give --base-url."
    elif site.base_inferred or site.scope.served_at:
        how = " (inferred; --base-url overrules)" if site.base_inferred else ""
        yield f"Checked as {site.base_url}{how}."
    if beside := versions_beside(site):
        named = some([f"{name}/" for name in beside])
        yield f"This may be one version of a site that has {named}. If so, give --base-url."
    links = [url for url in site.listed_urls if not site.scope.on_host(url)]
    if links and not subject.settings.external:
        yield f"Not tried: {counted(len(links), 'link')} to other sites. Add --external."
    if subject.present and (outside := _not_tried(subject)):
        yield f"Not tried: {counted(len(outside), 'link')} outside the folder. Check the live site."
    if len(site.listed_urls) > limits.PAGES:
        yield f"Only the first {limits.PAGES:,} links were tried."
    if not crawled:
        return
    yield from site.version_list_notes
    if site.pages.sampled_from:
        yield f"Only {len(site.pages):,} pages were compared with the index. Raise --max-pages."
    for why in LEFT_OUT:
        if left := site.pages.skipped.get(why):
            yield f"Not compared, as they {why}: {some(list(map(site.scope.relative, left)))}."


def _not_tried(subject: SiteSubject) -> list[LinkTarget]:
    """Above the folder of a version or a language, even a link with another base path may work."""
    if is_one_version(subject.site) or is_one_language(subject.site):
        return [target for target in subject.targets if target.state is State.OUTSIDE]
    return subject.in_state(State.OUTSIDE)
