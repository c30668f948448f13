"""What a folder cannot show, where its address is only inferred and it may be one version of many.

Each version's pages may give the address of the whole site, or of the released version, as their
own. A link to another version then looks like a dead link, or like one with a wrong base path.
"""

from dataclasses import replace

from fingerpost.core import urls
from fingerpost.core.findings import Severity
from fingerpost.lint import slips
from fingerpost.lint.rule import Fault, Rule
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.subject import Subject
from fingerpost.lint.targets import has_guessed_address, is_one_version, works
from fingerpost.site.base_url import is_absent_version, is_version_name, names_at_top
from fingerpost.site.site import Site

#: They say that an address leads nowhere.
_OF_AN_ADDRESS = ("base-path", "child-index", "copy-link", "dead-link", "discovery-link")


def doubted(rule: Rule, fault: Fault, subject: Subject) -> Fault:
    """The fault, or a note in its place where its address may be another version's."""
    address = fault.leads_to or fault.url
    if rule.id not in _OF_AN_ADDRESS or not address or not isinstance(subject, SiteSubject):
        return fault
    site = subject.site
    if fault.severity is Severity.NOTE or not (_is_unplaced(site) and site.scope.on_host(address)):
        return fault
    above = urls.folder_of(site.base_url.rstrip("/"))
    is_above = address.startswith(above) and not site.scope.contains(address)
    is_unversioned = is_above and fault.slip == slips.BASE_PATH and is_one_version(site)
    if not (is_unversioned or _is_of_another_version(site, address)):
        return fault
    return replace(
        fault,
        message=f"{address} is not in this folder, which may be one version of a larger site",
        evidence=f"The link is in {fault.url}" if fault.leads_to else "",
        fix="Give this folder's own address as --base-url, or check the live site.",
        severity=Severity.NOTE,
        cause="links are not in this folder, which may be one version of a larger site",
        slip="",
    )


def versions_beside(site: Site) -> list[str]:
    """The versions that the home page links to below the inferred address, and the folder lacks."""

    def find() -> list[str]:
        links = (url for url in site.inspect(site.home.final).links if site.scope.contains(url))
        tops = dict.fromkeys(map(site.scope.top_of, links))
        return [top for top in tops if is_absent_version(site, top)]

    return site.derive("versions beside", find) if _is_unplaced(site) else []


def _is_unplaced(site: Site) -> bool:
    """A folder with a CNAME file, or with the list of the versions, is the top of its site."""
    return has_guessed_address(site) and names_at_top(site).isdisjoint(("CNAME", "versions.json"))


def _is_of_another_version(site: Site, url: str) -> bool:
    own, path = urls.path_of(site.base_url).split("/")[:-1], urls.path_of(url).split("/")
    if not site.scope.contains(url):
        parted = (theirs for ours, theirs in zip(own, path, strict=False) if ours != theirs)
        return is_version_name(next(parted, ""))
    top, _, below = site.scope.relative(url)[1:].partition("/")
    if not is_absent_version(site, top) or is_one_version(site):
        return False
    # A section that is gone may have such a name too, as `development` is.
    return bool(versions_beside(site)) or works(site, site.base_url + below)
