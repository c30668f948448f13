"""Put in words why an answer is not the thing that was asked for."""

import re

from fingerpost.core import limits, urls
from fingerpost.core.responses import Response, Visit
from fingerpost.site.served import ServedSite

_CHALLENGE = re.compile(
    r"just a moment|attention required|checking your browser|security checkpoint"
    r"|verify(ing that)? you are (a )?human|ddos-guard|access denied",
    re.I,
)
_SIGN_IN = re.compile(r"(^|[/.])(log-?in|sign[-_]?in|sso|oauth2?|authorize|sso-api)([/.?]|$)", re.I)


def is_challenge(site: ServedSite, response: Response) -> bool:
    if response.headers.get("cf-mitigated") == "challenge":
        return True
    if not response.is_html:
        return False
    page = site.inspect(response)
    if not (opening := _CHALLENGE.match(page.title)):
        return False
    # A page about such refusals answers 200, and its title goes on.
    goes_on = response.ok and re.match(r":? (?!before)\w", page.title[opening.end() :])
    return not goes_on and len(page.text) < 600 and len(page.links) < 5


def gave_no_answer(site: ServedSite, response: Response) -> bool:
    """Throttled, challenged or failed in the server: this says nothing of what is there."""
    return response.unsettled or response.status >= 500 or is_challenge(site, response)


def is_login(site: ServedSite, visit: Visit) -> bool:
    if visit.final.status == 401:
        return True
    page = site.inspect(visit.final)
    if page.asks_for_password and len(page.text) < 600 and len(page.links) < 10:
        return True
    sent_on = urls.page_key(visit.url) != urls.page_key(visit.requested)
    to_sign_in = bool(_SIGN_IN.search(visit.url)) and not _SIGN_IN.search(visit.requested)
    return sent_on and to_sign_in and len(page.text) < 600


def describe_failure(site: ServedSite, visit: Visit) -> str:
    """What went wrong, to follow the URL in a sentence. Empty for an ordinary success."""
    response = visit.final
    moved = f"redirects to {visit.url}, which " if len(visit.hops) > 1 else ""
    if is_challenge(site, response):
        return f"{moved}answers {response.status} with a bot challenge"
    if is_login(site, visit):
        return f"{moved}asks for a login" + (" (401)" if response.status == 401 else "")
    if response.problem:
        return f"{moved}was not fetched: {response.detail}"
    if response.location:
        return f"redirects in a loop, or more than {limits.REDIRECTS} times"
    return "" if response.ok else f"{moved}answers {response.status}"
