"""What `improve` tried, what each edit gained, and what it wrote."""

from typing import Literal

from fingerpost.core.chat import ModelUse
from fingerpost.core.estimates import Estimate
from fingerpost.core.records import Record
from fingerpost.core.results.picks import PickComparison
from fingerpost.core.results.result import Result
from fingerpost.site.makers import Maker

Status = Literal["kept", "rejected", "untested"]


class ReaderChange(Record):
    """What one edit does for one reader."""

    token_ratio: Estimate | None
    reached_change: int

    @property
    def ratio(self) -> float:
        return self.token_ratio.estimate if self.token_ratio else 1.0


class FileChange(Record):
    path: str
    """Below the folder."""
    kind: Literal["index", "bundle", "twin", "page"]
    action: Literal["added", "changed", "removed"]
    diff: str = ""
    """For an index: its lines as a unified diff."""


class Edit(Record):
    """Its figures are against the index as the edits before it left it, on the held-out cases."""

    kind: str
    summary: str
    status: Status
    reason: str
    """Why it has that status."""
    token_ratio: Estimate | None
    """For the `shortest` reader, as is `reached_change`."""
    reached_change: int
    listed_change: int
    """In pages, over the whole site."""
    readers: dict[str, ReaderChange] = {}
    favoured: tuple[str, ...] = ()
    """Where it is good for some readers and bad for others: those that the decision served."""
    not_favoured: tuple[str, ...] = ()
    picks: PickComparison | None = None
    """For an edit to the wording: a model's picks after it, against those just before it."""
    details: tuple[str, ...] = ()
    patch: str | None = None
    """For an untested edit: the file that holds it, to apply after the kept ones."""

    @property
    def by_reader(self) -> dict[str, ReaderChange]:
        """A result from before there were four readers has the figures of one."""
        own = ReaderChange(token_ratio=self.token_ratio, reached_change=self.reached_change)
        return self.readers or {"shortest": own}


class Improvement(Result):
    """Its routes, comparisons, cases and trials are those that had no part in tuning.

    The headline, for each reader too, is the new files against the site as it was.
    """

    kind: str = "improve"
    edits: tuple[Edit, ...] = ()
    """Kept, then untested, then rejected; within each, the largest gain first."""
    tuning_cases: tuple[str, ...] = ()
    folder: str = ""
    files: tuple[str, ...] = ()
    """Below `folder`."""
    in_place: bool = False
    pointers: bool = False
    dry_run: bool = False
    """Nothing was written: `files` and `changes` are what would be."""
    changes: tuple[FileChange, ...] = ()
    """How the site's files differ from the new ones."""
    cautions: tuple[str, ...] = ()
    """Those of the `notes` that the owner should act on before the files are deployed."""
    no_bundle: str = ""
    """Why `--in-place` wrote no llms-full.txt, where the site lacks a whole one."""
    pages_found: int = 0
    """Pages that only a broken link was meant for. `measure` does not find them before the fix."""
    maker: Maker | None = None
    picks: PickComparison | None = None
    """With a model, on the held-out questions: the new index against the one just before the
    edits to its wording or, where none was kept, against the live one."""
    models: tuple[ModelUse, ...] = ()

    @property
    def improved(self) -> bool:
        return any(edit.status == "kept" for edit in self.edits)
