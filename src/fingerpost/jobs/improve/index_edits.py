"""The edits to a site's own index, in the order in which they are tried."""

from collections import Counter

from fingerpost.browser.arms import Arm
from fingerpost.browser.candidates import draft_arm
from fingerpost.core import urls
from fingerpost.core.errors import CouldNotMeasure
from fingerpost.engine.routes import route_arm
from fingerpost.generation.edits import arranging, entries, links, trimming
from fingerpost.generation.edits.draft import IndexDraft, Proposal
from fingerpost.generation.edits.finding import LinkChecks
from fingerpost.generation.edits.pages import add_missing_pages
from fingerpost.generation.index import generate_index
from fingerpost.generation.outputs import root_url
from fingerpost.jobs.improve.edit_trials import EditTrials
from fingerpost.lint.coverage import forgotten_pages
from fingerpost.lint.entries import is_untitled
from fingerpost.lint.repairs import repair
from fingerpost.lint.targets import State, is_gone, is_in_another_edition, state_of
from fingerpost.lint.versions import versions_beside
from fingerpost.site.base_url import is_absent_version
from fingerpost.site.scope import single_slashes
from fingerpost.site.site import Site
from fingerpost.stats.verdict import TOKEN_MARGIN

#: The most that an edit may leave of the tokens and be kept. One that rearranges the owner's
#: file must gain more than one that changes a few lines.
SMALL_EDIT, LARGE_EDIT = 0.99, 1 - TOKEN_MARGIN

_A_HABIT = 3


def live_draft(site: Site) -> IndexDraft:
    """The site's index and the children below its folder, which are all that a patch can reach."""
    arm = route_arm(site, "llms")
    if not isinstance(arm, Arm) and arm.unknown:
        raise CouldNotMeasure(f"{arm.reason}, so there is no file to start from. Run again.")
    folder = urls.folder_of(site.index.url)
    return IndexDraft({each.url: each.text for each in site.indexes if each.url.startswith(folder)})


def fullest_arm(site: Site, live: IndexDraft) -> Arm:
    """An entry may quote its page. The census must not take that passage for the page's own."""
    fuller = add_missing_pages(site, live) if live.texts else None
    texts = (fuller.draft if fuller else live).texts or generate_index(site, root_url(site))
    if not texts:
        raise CouldNotMeasure(f"No page of {site.base_url} belongs in an index. Check --include.")
    return draft_arm(site, texts)


def link_checks(site: Site) -> LinkChecks:
    def repaired(url: str) -> str | None:
        fixed = None if _may_be_beside(site, url) else repair(site, url)
        if fixed and site.folder and site.base_inferred and not site.scope.contains(url):
            # One link out of the folder may be to a neighbour's page. Several show a habit.
            slips = site.derive("slips of links out", lambda: _slips_of_links_out(site))
            return fixed.url if slips[fixed.slip] >= _A_HABIT or not slips else None
        return fixed.url if fixed else None

    return LinkChecks(
        is_dead=lambda url: is_gone(site, url) and not _may_be_beside(site, url),
        is_outside=lambda url: state_of(site, site.snapshot.visit(url)) is State.OUTSIDE,
        repair=repaired,
    )


def _may_be_beside(site: Site, url: str) -> bool:
    """In another version, which a folder cannot show. Such a link is neither fixed nor dropped."""
    if not site.scope.contains(url):
        return site.folder is not None and is_in_another_edition(site, url)
    top = site.scope.top_of(single_slashes(url))
    return (site.base_inferred and is_absent_version(site, top)) or top in versions_beside(site)


def _slips_of_links_out(site: Site) -> Counter[str]:
    out = (url for url in site.listed_urls if site.scope.on_host(url))
    found = (repair(site, url) for url in out if not site.scope.contains(url))
    return Counter(fixed.slip for fixed in found if fixed)


def edit_index(editing: EditTrials) -> None:
    """All that can be done to the index alone."""
    site, attempt = editing.site, editing.attempt
    if not editing.now.draft.texts:
        whole = Proposal("Write an llms.txt", IndexDraft(generate_index(site, root_url(site))))
        editing.require("generate", whole, "the site has none")
        return
    repair_entries(editing, link_checks(site))
    attempt("point-past-stubs", entries.point_past_stubs(site, editing.now.draft), None)
    attempt("add-forgotten-pages", with_forgotten_pages(site, editing.now.draft), None)
    attempt("point-to-twins", links.point_to_twins(site, editing.now.draft), SMALL_EDIT)
    attempt("trim-repeats", trimming.trim_repeats(site, editing.now.draft), 1.0)
    attempt("add-pages", _with_missing_pages(site, editing.now.draft), SMALL_EDIT)
    attempt("split", arranging.split_index(site, editing.now.draft), LARGE_EDIT)
    attempt("reorder", arranging.reorder(editing.now.draft, editing.budget.window), LARGE_EDIT)


def repair_entries(editing: EditTrials, checks: LinkChecks) -> None:
    site = editing.site
    _mend_links(editing, checks)
    dropped = links.drop_dead_links(site, editing.now.draft, checks)
    after = editing.evaluate(dropped.draft) if dropped else None
    # A dead link that lands on the site's menus may be the only way to some of its text.
    if after and editing.harm(after):
        dropped = links.drop_dead_links(site, editing.now.draft, checks, link_home=True)
        after = None
    editing.attempt("drop-dead-links", dropped, None, after)
    named = entries.name_untitled(site, editing.now.draft, is_untitled)
    editing.attempt("name-entries", named, None)


def _mend_links(editing: EditTrials, checks: LinkChecks) -> None:
    """Longer addresses may put a passage past a reader's budget. That alone refuses no repair.

    The pages of links that stayed broken would be listed a second time.
    """
    if (mended := links.fix_links(editing.site, editing.now.draft, checks)) is None:
        return
    after = editing.evaluate(mended.draft)
    changes = editing.changes(after, editing.draws.tuning).values()
    is_gain = after.listed > editing.now.listed and sum(c.reached_change for c in changes) > 0
    if is_gain and editing.harm(after):
        editing.require("mend-links", mended, "the readers reach more than they lose", after)
    else:
        editing.attempt("mend-links", mended, None, after)


def with_forgotten_pages(site: Site, draft: IndexDraft) -> Proposal | None:
    """Those that `check` warns of. The other omissions may be meant, and so have to pay."""
    forgotten = forgotten_pages(site, draft.pages(site))
    why = "it seems to have forgotten"
    return add_missing_pages(site, draft, forgotten, why) if forgotten else None


def _with_missing_pages(site: Site, draft: IndexDraft) -> Proposal | None:
    """Where most of the index would be new, it is tried divided, as it would be written."""
    added = add_missing_pages(site, draft)
    if added is None or len(added.details) < len(draft.pages(site)):
        return added
    divided = arranging.split_index(site, added.draft)
    return Proposal(added.summary, divided.draft, added.details) if divided else added
