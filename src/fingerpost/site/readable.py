"""Stop, with the cause, where a site cannot be read at all."""

from fingerpost.core.errors import CouldNotMeasure, SiteBlocked
from fingerpost.core.responses import Problem
from fingerpost.site.discovery import IndexedSite
from fingerpost.site.refusals import describe_failure, is_challenge, is_login


def require_readable(site: IndexedSite) -> None:
    """Stop with the cause where the home page refuses us, or shows nothing without JavaScript."""
    home, where = site.home, site.scope.served(site.home_url) or site.home_url
    if home.final.problem is Problem.ROBOTS:
        raise SiteBlocked(
            f"robots.txt forbids fingerpost to fetch {where}. If the site is yours, "
            "add --ignore-robots or measure its built folder."
        )
    failure = describe_failure(site, home)
    if site.folder:
        _require_home_page(site, failure)
        return
    if is_login(site, home):
        raise SiteBlocked(
            f"{where} {failure}. Send credentials with --header 'Authorization: …', "
            "or measure the site's built folder."
        )
    if is_challenge(site, home.final) or home.final.status in (403, 429, 451):
        raise SiteBlocked(
            f"{where} {failure}: the site refuses automated readers. If it is yours, let the "
            "user agent 'fingerpost' in, send a bypass with --header, or measure its built folder."
        )
    if failure and (home.final.status >= 500 or not (site.index.present or site.sitemaps.meant)):
        raise CouldNotMeasure(f"{where} {failure}. Check the address, or try again later.")


def _require_home_page(site: IndexedSite, failure: str) -> None:
    """Neither credentials nor another try can help with a folder."""
    home = site.home
    is_locked = is_login(site, home) or is_challenge(site, home.final)
    if not failure or (not is_locked and (site.index.present or site.sitemaps.meant)):
        return
    if is_locked:
        advice = "Give a build whose pages are not locked."
    elif home.final.problem is Problem.OUT_OF_SCOPE:
        advice = "Give the folder that holds the pages, or the address that they have moved to."
    elif len(home.hops) > 1 and not home.final.location:
        advice = "Give the folder that holds the pages, or say where it will live, with --base-url."
    else:
        advice = "Build the site again, and give the folder that is deployed."
    raise CouldNotMeasure(f"The home page of {site.folder} {failure}. {advice}")
