"""From SITE to a `Site`: choose its origin, and work out where it lives."""

import time
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from fingerpost.core import limits, urls
from fingerpost.core.errors import CouldNotMeasure, SiteBlocked
from fingerpost.core.options import SiteOptions
from fingerpost.core.progress import Progress
from fingerpost.core.responses import Accept, Problem, Recording, Response
from fingerpost.site.address import Address, parse_address, parse_base_url
from fingerpost.site.base_url import infer_base_url, served_from
from fingerpost.site.folder import FolderOrigin
from fingerpost.site.origin import Origin, RecordedOrigin, done, make_response, request_again
from fingerpost.site.scope import NO_ADDRESS, Scope, same_site
from fingerpost.site.site import Site
from fingerpost.site.snapshot import Snapshot


def open_site(
    site: str | Path,
    options: SiteOptions | None = None,
    progress: Progress | None = None,
    *,
    recording: Recording | None = None,
    offline: bool = False,
    origin: Origin | None = None,
) -> Site:
    """Use the result in a `with` block. Little is fetched until something is asked of it.

    With a `recording`, its responses are reused; `offline` then asks for no others.
    An `origin` answers in place of the one that `site` names.
    """
    options, progress = options or SiteOptions(), progress or Progress()
    deadline = time.monotonic() + options.max_seconds if options.max_seconds else None
    if recording is not None:
        scope = Scope(recording.base_url, recording.served_at)
        live = None if offline else _reopen(parse_address(site), options, scope)
        # What was only throttled or lost is worth asking for again, where there is anyone to ask.
        kept = (each for each in recording.responses if offline or not each.unsettled)
        if not offline:  # and what that cost is then made up
            kept = (replace(e, recheck="") if e.recheck == "silent" else e for e in kept)
        snapshot = Snapshot(
            RecordedOrigin(kept, live, has_real_headers=recording.has_real_headers), scope, deadline
        )
        return Site(recording.address, recording.start_url, scope, snapshot, options, progress)
    address = parse_address(site)
    if address.archive and (ours := _own_archive(address.archive)):
        return open_site(
            site, options, progress, recording=replace(ours, address=str(address)), offline=True
        )
    given = parse_base_url(options.base_url) if options.base_url else None
    if address.folder:
        base = given or _base_of_folder(address.folder, options) or NO_ADDRESS
        snapshot = Snapshot(_folder(address.folder, base, options), Scope(base), deadline)
        opened = Site(str(address), base, Scope(base), snapshot, options, progress)
        opened.folder, opened.base_inferred = address.folder, given is None
        return opened
    served, url = (origin, address.url or "") if origin else _connect(address, options)
    try:
        return _open_served(Site.at(url, served, options, progress, deadline), address, given)
    except BaseException:
        served.close()
        raise


def _open_served(served: Site, address: Address, given: str | None) -> Site:
    served = _settle(served)
    base = given or infer_base_url(served)
    if base is None or base == served.base_url:
        served.address = str(address)
        return served
    scope = Scope(base, served.base_url)
    origin = RecordedOrigin(served.snapshot.responses, served.snapshot.origin, of_this_run=True)
    snapshot = Snapshot(PreviewOrigin(origin, scope), scope, served.snapshot.deadline)
    start = scope.own(served.start_url)
    site = Site(str(address), start, scope, snapshot, served.options, served.progress)
    site.base_inferred = given is None
    return site


def _settle(site: Site) -> Site:
    """Follow the home page to where it really is, and fail early if nothing answers."""
    snapshot, url = site.snapshot, site.home_url
    for _ in range(limits.REDIRECTS):
        response = snapshot.get(url)
        target = response.location
        if target is None:
            break
        if not same_site(target, url):
            if not _same_path_elsewhere(url, target):
                break
            if admit := getattr(snapshot.origin, "admit", None):
                admit(target)
        url = target
    if response.problem in (Problem.NETWORK, Problem.TIMEOUT, Problem.PRIVATE_ADDRESS):
        from fingerpost.site.network import next_step

        raise CouldNotMeasure(
            f"Could not reach {url}: {response.detail}. {next_step(response.detail)}, "
            "or measure the site's built folder."
        )
    if response.problem is Problem.ROBOTS and "answers" in response.detail:
        raise SiteBlocked(
            f"Could not read {url}: {response.detail} (RFC 9309). Try again later or, "
            "if the site is yours, add --ignore-robots."
        )
    base = urls.origin_of(url) + urls.path_of(site.base_url)
    if not response.ok:
        base = base if same_site(url, site.base_url) else site.base_url
    elif not Scope(base).contains(url) and not site.inspect(response).asks_for_password:
        base = urls.folder_of(url)
    if base == site.base_url:
        return site
    start = base + site.scope.relative(site.start_url)[1:] if site.names_index else base
    if not site.names_index and not snapshot.has(base):
        start = url
    return Site(site.address, start, Scope(base), snapshot, site.options, site.progress)


def _same_path_elsewhere(url: str, target: str) -> bool:
    """A site that has moved, as against one that sends its visitors off to sign in."""
    return "?" not in target or target.partition("?")[2] == url.partition("?")[2]


def _connect(address: Address, options: SiteOptions) -> tuple[Origin, str]:
    if address.archive:
        from fingerpost.site.warc import open_warc

        return open_warc(
            address.archive, parse_base_url(options.base_url) if options.base_url else None
        )
    from fingerpost.site.http import HttpOrigin

    if address.authorization:
        options = replace(
            options, headers={"authorization": address.authorization, **options.headers}
        )
    return HttpOrigin(address.url, options), address.url or ""


def _reopen(address: Address, options: SiteOptions, scope: Scope) -> Origin:
    if address.folder:
        return _folder(address.folder, scope.base_url, options)
    if address.archive and (ours := _own_archive(address.archive)):
        return RecordedOrigin(ours.responses, has_real_headers=ours.has_real_headers)
    origin, _ = _connect(address, options)
    if admit := getattr(origin, "admit", None):
        admit(scope.served_at or scope.base_url)
    return PreviewOrigin(origin, scope) if scope.served_at else origin


def _own_archive(path: Path) -> Recording | None:
    """An archive that we wrote replays exactly."""
    from fingerpost.site.archive import read_archive

    return read_archive(path)


def _folder(folder: Path, base: str, options: SiteOptions) -> Origin:
    if not options.allow_hosts:
        return FolderOrigin(folder, base, host=options.hosted_on)
    from fingerpost.site.http import HttpOrigin

    return FolderOrigin(folder, base, HttpOrigin(None, options), options.hosted_on)


def _base_of_folder(folder: Path, options: SiteOptions) -> str | None:
    origin = FolderOrigin(folder, NO_ADDRESS, host=options.hosted_on)
    site = Site.at(NO_ADDRESS, origin, options)
    claimed = infer_base_url(site, is_folder=True)
    return claimed and served_from(site, claimed)


class PreviewOrigin:
    def __init__(self, served: Origin, scope: Scope) -> None:
        self._served = served
        self._scope = scope
        self.has_real_headers = served.has_real_headers

    def request(self, url: str, accept: Accept) -> Future[Response]:
        real = self._scope.served(url)
        if real is None:
            return done(make_response(url, 404, accept=accept))
        return self._relocated(url, self._served.request(real, accept))

    def request_again(self, url: str, accept: Accept) -> Future[Response] | None:
        real = self._scope.served(url)
        answer = request_again(self._served, real, accept) if real else None
        return self._relocated(url, answer) if answer else None

    def _relocated(self, url: str, answer: Future[Response]) -> Future[Response]:
        relocated: Future[Response] = Future()

        def relocate(answered: Future[Response]) -> None:
            try:
                response = answered.result()
            except BaseException as error:  # whoever waits must hear of it, cancellation too
                relocated.set_exception(error)
                return
            location = self._scope.own(response.location) if response.location else None
            relocated.set_result(replace(response, url=url, location=location))

        answer.add_done_callback(relocate)
        return relocated

    def close(self) -> None:
        self._served.close()
