"""The cases that choose the edits, and the others that report on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fingerpost.browser.arms import Arm
from fingerpost.cases.placing import Placed
from fingerpost.core import wording
from fingerpost.core.cases import Case, Target
from fingerpost.core.errors import CouldNotMeasure
from fingerpost.core.hashes import sample_key
from fingerpost.engine.read_cost import drafted_texts, place_for_arms
from fingerpost.formats.passages import Passages, fold
from fingerpost.site.site import Site

_TUNING = "{} (tuning)"


@dataclass(frozen=True, slots=True)
class Draws:
    tuning: Sequence[Case]
    held_out: Sequence[Case]
    #: Where the answers of both stand.
    targets: Sequence[Target]
    #: All the questions, or the census that is reported.
    placed: Placed
    questions: Sequence[Case] | None
    #: The texts of the drafted indexes, in which no passage of the census stands.
    avoided: Sequence[str] = ()

    @property
    def disclosure(self) -> str:
        if self.questions is None:
            return (
                "Edits were chosen on one passage from each page, and the figures are from "
                "another: the one that `measure` takes. A loss of reach on either refuses an edit."
            )
        return (
            f"Edits were chosen on {wording.counted(len(self.tuning), 'question')}. The figures "
            f"are from the other {len(self.held_out):,}, which had no say in the choice."
        )


def draw_cases(site: Site, arm: Arm, questions: Sequence[Case] | None) -> Draws:
    """Questions are halved. A census is drawn twice, so that every page is in both."""
    placed = place_for_arms(site, [arm], questions)
    if questions is not None:
        return Draws(*_halves(placed.cases), placed.targets, placed, questions)
    other = place_for_arms(site, [arm], None, draw=1)
    tuning = [case.model_copy(update={"id": _TUNING.format(case.id)}) for case in other.cases]
    targets = [replace(target, case=_TUNING.format(target.case)) for target in other.targets]
    avoided = drafted_texts(arm)
    return Draws(tuning, placed.cases, [*placed.targets, *targets], placed, None, avoided)


def census_for(site: Site, arm: Arm, draws: Draws) -> Placed:
    """The one that `measure` takes with this arm's indexes, in which no passage may stand.

    It is the one in `draws` if they hold none of its passages, and every entry that it avoided.
    """
    drafted = fold("\n".join(drafted_texts(arm)))
    said = drafted + "".join(fold(index.text) for index in site.indexes)
    written = (line for text in draws.avoided for line in text.split("\n"))
    lines = {fold(line) for line in written if not line.startswith("#")}
    passages = Passages(case.evidence or "" for case in draws.placed.cases)
    if not passages.held_by(drafted) and len(Passages(lines).held_by(said)) == len(lines - {""}):
        return draws.placed
    return place_for_arms(site, [arm], None)


def _halves(cases: Sequence[Case]) -> tuple[list[Case], list[Case]]:
    """Tuning and held-out. A page's cases stay together, or tuning would have seen the answer."""
    pages = {case.page or case.id for case in cases}
    if len(pages) < 2:
        raise CouldNotMeasure(
            "Edits are chosen on some pages and proved on others, but the questions are about "
            "one. Give questions about more pages, or leave out --questions."
        )
    # By path, so that a preview is divided as the live site is.
    drawn = sorted(pages, key=lambda url: sample_key(url.split("/", 3)[-1]))
    tuned = set(drawn[::2])
    return (
        [case for case in cases if (case.page or case.id) in tuned],
        [case for case in cases if (case.page or case.id) not in tuned],
    )
