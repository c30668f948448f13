"""The edits to a built site, in the order in which `--in-place` makes them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from fingerpost.browser.candidates import text_response
from fingerpost.browser.documents import document_of
from fingerpost.core import urls, wording
from fingerpost.core.responses import Kind, Response
from fingerpost.formats.links import links_in
from fingerpost.formats.llms_txt import parse_llms_txt
from fingerpost.formats.tokens import count_tokens
from fingerpost.generation.bundle import OUR_DESCRIPTION, WHOLE_BUNDLE, Bundle, has_own_words
from fingerpost.generation.editions import all_editions
from fingerpost.generation.edits import arranging, links
from fingerpost.generation.edits.draft import IndexDraft, Proposal, with_whole_addresses
from fingerpost.generation.edits.elsewhere import listed_elsewhere
from fingerpost.generation.edits.pages import add_missing_pages, with_extras
from fingerpost.generation.edits.parts import FEWEST_TO_MOVE
from fingerpost.generation.edits.pointers import with_pointers
from fingerpost.generation.index import LEAST_BUDGET, Wishes, generate_index
from fingerpost.generation.markup import entry_line
from fingerpost.generation.outputs import EditionFiles, Order, edition_files, folder_of_most
from fingerpost.generation.selection import select_pages, twin_of
from fingerpost.generation.twins import twin_places
from fingerpost.jobs.improve.built import BuiltFolder
from fingerpost.jobs.improve.bundle import bundle_for
from fingerpost.jobs.improve.edit_trials import EditTrials, IndexScore
from fingerpost.jobs.improve.index_edits import LARGE_EDIT, SMALL_EDIT, link_checks, repair_entries
from fingerpost.jobs.improve.twins import NewTwins
from fingerpost.site.content import why_not_content
from fingerpost.site.discovery import absence_of, parse_index
from fingerpost.site.kinds import is_list, kind_by_name
from fingerpost.site.locks import is_locked
from fingerpost.site.origin import make_response, text_of
from fingerpost.site.pages import Page
from fingerpost.site.site import Site

_BUNDLE = "llms-full.txt"
#: The ways to shorten a root, mildest first: the tokens to leave, and the fewest entries to move.
_STEPS = ((LEAST_BUDGET // 2, 8), (0, 5), (0, FEWEST_TO_MOVE))
#: A reader that would still pay more than by browsing must pay only this share of what it does.
_RELIEF = 2 / 3

_Tried = tuple[Proposal | None, IndexScore]


def is_private(site: Site, page: Page) -> bool:
    """A draft, a `noindex` page or a locked one."""
    return is_locked(site, page.url) or why_not_content(site, page) in ("noindex", "drafts")


class SiteEdits:
    def __init__(self, editing: EditTrials, folder: BuiltFolder, *, pointers: bool) -> None:
        self._editing, self._folder, self._site = editing, folder, editing.site
        self._has_pointers = pointers
        self._bundle_url = urls.folder_of(folder.root) + _BUNDLE
        #: The URLs of the twins and editions' files that belong there, changed or not.
        self._wanted: set[str] = set()
        self._no_bundle = ""

    @property
    def _draft(self) -> IndexDraft:
        return self._editing.now.draft

    def edit(self) -> None:
        editing = self._editing
        twins = NewTwins(self._site, self._folder)
        others = edition_files(self._site, Order(twins=True, ours=self._folder.ours))
        self._wanted = {*twins.places.values(), *others.files}
        if self._start_from_owners():
            self._repair(twins)
            editing.attempt("link-editions", self._linked_editions(others), None)
        else:
            self._generate(twins, others)
        has_bundle = self._try_bundle()
        if self._has_pointers:
            editing.attempt("add-pointers", self._pointers(twins), None)
        # Links that were not followed say nothing of how their lists are best arranged.
        if listed_elsewhere(self._site, self._draft)[1].keys() <= editing.now.listed:
            self._arrange(has_bundle=has_bundle)

    def finish(self) -> None:
        """What depends on the last word of the root index."""
        root, site = self._folder.root, self._site
        if (url := self._beside_pages()) and self._follows_root(url):
            text = with_whole_addresses(self._draft.root)
            if text != text_of(site.snapshot.get(url)):
                draft = self._draft.with_files({url: text_response(url, text)})
                summary = f"Make {site.scope.relative(url)} the same as the root index"
                self._editing.require("copy-index", Proposal(summary, draft), "readers look there")
            self._wanted.add(url)
        kept = {root, *self._wanted, *self._draft.texts, *self._draft.files}
        self._remove(self._folder.earlier - kept, "Remove {} that an earlier run wrote")

    def _start_from_owners(self) -> bool:
        """False where the owner has no index of these pages. Theirs may lie in a folder below."""
        site, root, live = self._site, self._folder.root, self._draft
        if root in live.texts and root not in self._folder.ours:
            return True
        places = filter(None, (site.index.url, self._beside_pages()))
        for url in (url for url in places if url.startswith(urls.folder_of(root))):
            visit = site.snapshot.visit(url)
            if url not in self._folder.ours and not absence_of(site, visit):
                below = {u: text for u, text in live.texts.items() if u not in (url, root)}
                texts = {root: with_whole_addresses(parse_index(visit.final)), **below}
                summary = f"Put {site.scope.relative(url)} at the top of the site too"
                self._editing.require(
                    "copy-index", Proposal(summary, IndexDraft(texts)), "readers look there first"
                )
                return True
        return False

    def _generate(self, twins: NewTwins, others: EditionFiles) -> None:
        editing, proposal = self._editing, self._generated(twins, others)
        after = editing.evaluate(proposal.draft)
        if spared := editing.lost_pages(after):
            proposal = self._generated(twins, others, spared)
            after = editing.evaluate(proposal.draft)
        editing.require("generate", proposal, "the site has none of its own", after)

    def _generated(
        self, twins: NewTwins, others: EditionFiles, spared: Collection[str] = ()
    ) -> Proposal:
        """The `spared` pages are listed as HTML."""
        addresses = twins.places | twins.withdrawn | {url: url for url in spared}
        wishes = Wishes(addresses=addresses, extras=others.links)
        texts = generate_index(self._site, self._folder.root, wishes)
        draft = IndexDraft(texts, self._responses(others.files))
        written = twins.proposal(draft, spared)
        also = f" and {written.summary.lower().removeprefix('write ')}" if written else ""
        summary = "Write llms.txt" + also.replace("markdown", "Markdown")
        summary += f", and link {_editions(others)}" * bool(others.links)
        return Proposal(summary, written.draft if written else draft)

    def _repair(self, twins: NewTwins) -> None:
        editing, site, checks = self._editing, self._site, link_checks(self._site)
        gone = {
            url for url in self._folder.earlier - self._wanted if kind_by_name(url) is Kind.TWIN
        }
        listed = {page.url for page in select_pages(site).pages}
        to_html = {url: url for url in twins.withdrawn if url in listed}
        if to_html and (back := links.point_to(site, self._draft, to_html)) != self._draft:
            relinked = Proposal(f"Link {wording.counted(len(to_html), 'page')} as HTML", back)
            editing.require("write-twins", relinked, "a twin would not be true to the page")
        self._remove(gone, "Remove {} whose page is gone or private")

        def repair(url: str) -> str | None:
            """To fix a link to a private page would be to publish it."""
            page = site.pages.find(fixed) if (fixed := checks.repair(url)) else None
            return None if page and is_private(site, page) else fixed

        repair_entries(editing, replace(checks, repair=repair))
        editing.attempt("unlink-dead", links.unlink_dead(site, self._draft, checks), None)
        unlisted = listed - editing.now.listed
        away, is_free = listed_elsewhere(site, self._draft)[1], self._folder.is_free
        added = add_missing_pages(site, self._draft, unlisted, is_free=is_free, elsewhere=away)
        editing.attempt("add-pages", added, None)
        if proposal := twins.proposal(self._draft):
            after = editing.evaluate(proposal.draft)
            if spared := editing.lost_pages(after):
                editing.attempt("write-twins", twins.proposal(self._draft, spared), None)
            else:
                editing.attempt("write-twins", proposal, None, after)
        editing.attempt("point-to-twins", links.point_to_twins(site, self._draft), SMALL_EDIT)

    def _remove(self, gone: set[str], summary: str) -> None:
        """Each file goes with the entries that lead to it."""
        if gone:
            checks = replace(link_checks(self._site), is_dead=gone.__contains__)
            dropped = links.drop_dead_links(self._site, self._draft, checks, in_prose_too=True)
            draft = dropped.draft if dropped else self._draft
            proposal = Proposal(
                summary.format(wording.counted(len(gone), "file")),
                draft.with_files({url: make_response(url, 404) for url in sorted(gone)}),
                tuple(map(self._site.scope.relative, sorted(gone))),
            )
            self._editing.require("remove-old-files", proposal, "no longer part of the site")

    def _linked_editions(self, others: EditionFiles) -> Proposal | None:
        root = self._draft.root
        paths = (self._site.scope.relative(url) for _, url in links_in(root.text, root.url))
        linked = {self._folder.name_of(self._site.base_url + p[1:]) for p in paths if p[0] == "/"}
        # The owner's link may be to the same index as Markdown.
        stems = {name.rpartition(".")[0] for name in linked if name}
        new = [
            i
            for i in others.links
            if (self._folder.name_of(i.url) or "").rpartition(".")[0] not in stems
        ]
        files = self._responses(others.files)
        if not (new or files):
            return None
        lines = [entry_line(item.title, item.url) for item in new]
        draft = self._draft.changed({root.url: with_extras(root, lines)} if new else {})
        summary = f"{'Write and link' if files else 'Link'} the index of {_editions(others)}"
        return Proposal(summary, draft.with_files(files), tuple(item.title for item in new))

    def _try_bundle(self) -> bool:
        """One that an earlier run wrote is kept up to date. Any other has to pay."""
        editing, proposal = self._editing, self._bundle(self._draft)
        if self._bundle_url in self._folder.ours:
            editing.require("write-bundle", proposal, "an earlier run wrote it")
            return True
        most = SMALL_EDIT if self._folder.is_free(self._bundle_url) else LARGE_EDIT
        is_kept = editing.attempt("write-bundle", proposal, most)
        if proposal and not is_kept:
            self._no_bundle = "No llms-full.txt was written: it would not help agents on this site."
        return is_kept

    @property
    def no_bundle(self) -> str:
        """Why the site is left with no whole llms-full.txt. Empty where it has one."""
        bundle = self._draft.files.get(self._bundle_url)
        return "" if bundle and bundle.ok else self._no_bundle

    def _bundle(self, draft: IndexDraft) -> Proposal | None:
        site, folder, root, url = self._site, self._folder, draft.root, self._bundle_url
        visit, name = site.snapshot.visit(url), folder.name_of(url)
        is_served = url not in folder.ours and not absence_of(site, visit)
        if name is None or (is_served and self._is_good_bundle(visit.final)):
            return None
        # The file itself is asked too, since a reader may be refused it or sent elsewhere.
        theirs = text_of(visit.final) * is_served
        if not folder.is_free(url):
            theirs += "\n" + (folder.read(name) or b"").decode(errors="replace")
        texts = (page.html.text for page in select_pages(site).pages)
        if theirs and has_own_words(theirs, "\n".join([root.text, *texts])):
            self._no_bundle = (
                "Your llms-full.txt lacks much of the site. It stays, as it has words of its own."
            )
            return None
        if (bundle := bundle_for(site, draft.indexes)).refusal:
            self._no_bundle = f"No llms-full.txt was written. {bundle.refusal}"
            return None
        draft = _with_bundle(draft, root.url, url, bundle)
        for edition in all_editions(site):
            beside = urls.folder_of(edition.index_url) + _BUNDLE
            if edition.index_url in draft.files and beside != url and folder.is_free(beside):
                index = parse_llms_txt(text_of(draft.files[edition.index_url]), edition.index_url)
                if not (other := bundle_for(edition.site, [index])).refusal:
                    draft = _with_bundle(draft, index.url, beside, other)
        verb = "Replace the incomplete" if theirs else "Write"
        return Proposal(f"{verb} {_BUNDLE}, with {bundle.description}", draft)

    def _is_good_bundle(self, bundle: Response) -> bool:
        """Some sites keep a longer index under that name, which is the owner's words."""
        passages = self._editing.passages
        held = {target.case for target, *_ in passages.within(document_of(self._site, bundle))}
        return len(held) >= WHOLE_BUNDLE * len(passages.targets) or is_list(text_of(bundle))

    def _pointers(self, twins: NewTwins) -> Proposal | None:
        files: dict[str, Response] = {}
        seen: set[str] = set()
        editions = ((each.site, each.index_url) for each in all_editions(self._site))
        for site, index in ((self._site, self._folder.root), *editions):
            pages = select_pages(site).pages
            own = {page.url: twin.url for page in pages if (twin := twin_of(site, page.url))}
            places = (
                twins.places if site is self._site else twin_places(site, pages, self._folder.ours)
            )
            addresses = own | {page: url for page, url in places.items() if self._has(url)}
            for page in pages if self._has(index) else ():
                name, old = self._folder.name_of(page.url, is_page=True), page.response.body
                # Where `_redirects` rewrites an address, the page is not the file of that name.
                if name and name not in seen and self._folder.read(name) == old:
                    new = with_pointers(old, page.url, index, addresses.get(page.url))
                    if new != old:
                        seen.add(name)
                        files |= _spelled(page, self._folder.url_of(name), new)
        summary = f"Point {wording.counted(len(seen), 'page')} to llms.txt"
        return Proposal(summary, self._draft.with_files(files)) if files else None

    def _arrange(self, *, has_bundle: bool) -> None:
        """A short root serves a reader that searches, and child indexes keep every page listed.

        A hop costs a real agent a turn, which no keyless reader prices. So a root of ordinary
        size is divided only for a reader that would pay more than by browsing, and would
        then pay no more, or far less. A small one never is.
        """
        editing, is_free = self._editing, self._folder.is_free

        def served(divided: Proposal | None) -> _Tried:
            """A bundle that did not pay beside a whole list may spare a searching reader the hop.

            It shares the credit only if it adds to what the child indexes gain by themselves.
            """
            alone = editing.evaluate(divided.draft) if divided else editing.now
            wanted = not has_bundle and is_free(self._bundle_url)
            if divided and wanted and (bundled := self._bundle(divided.draft)):
                both = editing.evaluate(bundled.draft)
                if editing.adds(both, alone, SMALL_EDIT):
                    summary = f"{divided.summary}, and w{bundled.summary[1:]}"
                    return Proposal(summary, bundled.draft, divided.details), both
            return divided, alone

        split, score = served(arranging.split_index(self._site, self._draft, is_free))
        is_long = split or count_tokens(self._draft.root.text) > LEAST_BUDGET
        if is_long and (hurt := editing.hurt(score, editing.browsing)):
            short, after = self._mildest(map(served, self._shorter_roots()), hurt)
            if editing.attempt("shorten-root", short, LARGE_EDIT, after):
                return
        editing.attempt("split", split, LARGE_EDIT, score)

    def _shorter_roots(self) -> Iterator[Proposal]:
        seen: list[Proposal] = []
        for step in _STEPS:
            short = arranging.shorten_root(self._site, self._draft, self._folder.is_free, *step)
            if short and short not in seen:
                seen.append(short)
                yield short

    def _mildest(self, tried: Iterable[_Tried], hurt: set[str]) -> _Tried:
        """The first that leaves fewer readers `hurt`, or else the first that relieves one."""
        editing, relieving = self._editing, list[_Tried]()
        for short, after in tried:
            if editing.hurt(after, editing.browsing) < hurt:
                return short, after
            if min(map(editing.ratios(after).__getitem__, hurt)) <= _RELIEF:
                relieving.append((short, after))
        return relieving[0] if relieving else (None, editing.now)

    def _beside_pages(self) -> str | None:
        """The place for an index where the pages are all in one folder, such as `/stable/`."""
        site = self._site
        folder = folder_of_most(site) or urls.folder_of(site.home.url)
        holds_all = all(page.url.startswith(folder) for page in select_pages(site).pages)
        is_below = folder.startswith(urls.folder_of(self._folder.root))
        if not (is_below and (holds_all or folder_of_most(site))):
            return None
        return folder + "llms.txt" if folder + "llms.txt" != self._folder.root else None

    def _follows_root(self, url: str) -> bool:
        """Whether an index is missing, or was the one that the root started from."""
        folder, snapshot = self._folder, self._site.snapshot
        if folder.name_of(url) in (None, folder.name_of(folder.root)) or url in self._draft.texts:
            return False
        is_copy = snapshot.get(url).content_hash == snapshot.get(folder.root).content_hash
        return is_copy or folder.is_free(url) or folder.is_free(folder.root)

    def _has(self, url: str) -> bool:
        """Whether there will be a file."""
        draft = self._draft
        if url in draft.texts or url in draft.files:
            return url in draft.texts or draft.files[url].ok
        return not absence_of(self._site, self._site.snapshot.visit(url))

    def _responses(self, texts: Mapping[str, str]) -> dict[str, Response]:
        free = (url for url in texts if self._folder.is_free(url))
        return {url: text_response(url, texts[url]) for url in free}


def _editions(others: EditionFiles) -> str:
    return wording.counted(
        len(others.links), "other language or version", "other languages or versions"
    )


def _with_bundle(draft: IndexDraft, index_url: str, url: str, bundle: Bundle) -> IndexDraft:
    """An edition's index is among the draft's files."""
    draft = draft.with_files({url: text_response(url, bundle.text)})
    index = parse_llms_txt(draft.texts.get(index_url) or text_of(draft.files[index_url]), index_url)
    if any(urls.normalise(link.url) == url for link in index.links):
        linked = OUR_DESCRIPTION.sub(bundle.description, index.text)
    else:
        linked = with_extras(index, [entry_line(_BUNDLE, url, bundle.description)])
    if linked == index.text:
        return draft
    if index_url in draft.texts:
        return draft.changed({index_url: linked})
    return draft.with_files({index_url: text_response(index_url, linked)})


def _spelled(page: Page, file_url: str, body: bytes) -> dict[str, Response]:
    """A page's new bytes, at each address that a static host serves them from."""
    short = file_url.removesuffix("index.html" if file_url.endswith("/index.html") else ".html")
    spellings = dict.fromkeys([page.url, file_url, short])
    return {url: make_response(url, 200, page.response.headers, body) for url in spellings}
