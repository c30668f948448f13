"""Which folder each dead entry lacks, where they do not all lack the same one."""

from fingerpost.lint.entries import siblings
from fingerpost.lint.repairs import Repair, left_out, namesakes
from fingerpost.lint.site_subject import SiteSubject
from fingerpost.lint.targets import LinkTarget, State, works
from fingerpost.site.site import Site


def in_another_folder(subject: SiteSubject) -> dict[int, Repair]:
    """By the `id` of its link, each entry that lacks another folder than most do.

    A generator that pastes several folders' lists into the index keeps each under its own heading.
    A name may be in both folders, so an entry's neighbours say which one it means.
    """
    return subject.site.derive(("in another folder", subject), lambda: _lacking(subject))


def _lacking(subject: SiteSubject) -> dict[int, Repair]:
    site, repairs = subject.site, subject.repairs
    dead = {id(t.link): t for t in subject.targets if t.own and t.state is State.DEAD}
    based = (t for t in dead.values() if subject.has_wrong_base(t))
    if not any(folder_added(site, target, repairs[target.url]) for target in based):
        return {}
    found: dict[int, Repair] = {}
    for group in (group for index in subject.indexes for group in siblings(index)):
        targets = [dead[id(entry.link)] for entry in group if id(entry.link) in dead]
        odd = next((target for target in targets if not subject.has_wrong_base(target)), None)
        if odd is None or not all(site.scope.contains(target.url) for target in targets):
            continue
        for folder in dict.fromkeys(map(site.scope.top_of, namesakes(site, odd.url))):
            meant = {id(t.link): _in_folder(site, folder, t.url) for t in targets}
            if folder and all(works(site, url) for url in meant.values()):
                found |= {link: Repair(url, left_out(folder), True) for link, url in meant.items()}
                break
    return found


def _in_folder(site: Site, folder: str, url: str) -> str:
    return f"{site.base_url}{folder}{site.scope.relative(url)}"


def folder_added(site: Site, target: LinkTarget, fixed: Repair) -> str:
    """The folder that the repair puts ahead of the link's path, if that is what it does."""
    folder = site.scope.top_of(fixed.url) if site.scope.contains(target.url) else ""
    return folder if folder and fixed.slip == left_out(folder) else ""
