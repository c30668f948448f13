"""Where edits are tried, for every reader: decided on some cases, and reported on others."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod

from fingerpost.browser.arms import Arm
from fingerpost.browser.candidates import draft_arm
from fingerpost.browser.survey import PassageIndex
from fingerpost.core import wording
from fingerpost.core.cases import Case
from fingerpost.core.estimates import Verdict
from fingerpost.core.options import Budget
from fingerpost.core.results.picks import PickComparison
from fingerpost.core.results.result import Comparison
from fingerpost.engine.agents import DEFAULT_AGENT, Agent, keyless_kinds
from fingerpost.engine.comparing import Design, compare_pair
from fingerpost.engine.demand import PageWeights
from fingerpost.engine.outcomes import Outcome
from fingerpost.engine.reach import Reach
from fingerpost.engine.read_cost import keyless_experiment
from fingerpost.engine.routes import route_arm
from fingerpost.generation.edits.draft import IndexDraft, Proposal
from fingerpost.jobs.improve.draws import Draws
from fingerpost.jobs.improve.result import Edit, ReaderChange, Status
from fingerpost.site.site import Site

#: A reader whose tokens move by less than this share has neither gained nor lost by an edit.
_FELT = 0.05


@dataclass(frozen=True, slots=True)
class IndexScore:
    """One version of the site's files, measured. With no index, every reader browses."""

    draft: IndexDraft
    #: By reader.
    outcomes: Mapping[str, Sequence[Outcome]]
    listed: set[str]


class EditTrials:
    def __init__(
        self,
        site: Site,
        draws: Draws,
        live: IndexDraft,
        budget: Budget,
        demand: PageWeights | None = None,
    ) -> None:
        self.site, self.draws, self.budget, self.demand = site, draws, budget, demand
        self.passages = PassageIndex(draws.targets)
        self.design = self.design_of(draws)
        # Tuning needs the ratio itself, however few the cases. Reporting needs its interval.
        weights = demand.by_case(draws.tuning) if demand else {}
        self._exact = Design(success="reached", exhaustive=True, weights=weights)
        html = route_arm(site, "html")
        lost = [Outcome(case=target.case, tokens=None) for target in draws.targets]
        self.browsing = (
            self._score(IndexDraft({}), html)
            if isinstance(html, Arm)
            else IndexScore(IndexDraft({}), {k.name: lost for k in keyless_kinds()}, set())
        )
        self.live = self.evaluate(live) if live.texts else self.browsing
        #: The files with every edit that was kept so far.
        self.now = self.live
        self.edits: list[Edit] = []
        self.cautions: list[str] = []

    @property
    def improved(self) -> bool:
        return any(edit.status == "kept" for edit in self.edits)

    def design_of(self, draws: Draws) -> Design:
        """For the cases that are reported on."""
        site, budget = self.site, self.budget
        whole = keyless_experiment(site, [], draws.placed, draws.questions, budget, Agent()).design
        design = replace(
            whole,
            unit=whole.unit if whole.is_census else f"held-out {whole.unit}",
            names={"candidate": "the new index"},
            disclosure=draws.disclosure,
        )
        return self.demand.on_design(design, draws.held_out) if self.demand else design

    def arm(self, draft: IndexDraft) -> Arm:
        arm = draft_arm(self.site, draft.texts)
        return replace(arm, substitutes={**draft.files, **arm.substitutes})

    def evaluate(self, draft: IndexDraft) -> IndexScore:
        return self._score(draft, self.arm(draft))

    def attempt(
        self,
        kind: str,
        proposal: Proposal | None,
        most: float | None,
        after: IndexScore | None = None,
    ) -> bool:
        """Keep an edit that loses no reach and is worth it. `after` is its score, if known.

        It is worth it where some reader pays at most `most` times the tokens, and the readers gain
        more than they lose. None is for a repair, which need only do no harm.
        """
        if proposal is None or self._is_in_place(proposal.draft):
            return False
        after = after or self.evaluate(proposal.draft)
        is_kept, reason = self._judge(after, most)
        self.record(kind, proposal, after, "kept" if is_kept else "rejected", reason)
        return is_kept

    def require(
        self, kind: str, proposal: Proposal | None, reason: str, after: IndexScore | None = None
    ) -> None:
        """Make a change that is no matter of choice, and measure it all the same."""
        if proposal and not self._is_in_place(proposal.draft):
            self.record(kind, proposal, after or self.evaluate(proposal.draft), "kept", reason)

    def harm(self, after: IndexScore) -> str:
        """However cheap, no edit may list fewer live pages, or let any reader reach less."""
        if (unlisted := len(self.now.listed) - len(after.listed)) > 0:
            return f"lists {wording.counted(unlisted, 'page')} fewer"
        for cases in self._guarded:
            for reader in after.outcomes:
                if (lost := -self._reached(after, reader, cases)) > 0:
                    return f"the {reader} reader reaches {lost:,} fewer"
        return ""

    def lost_pages(self, after: IndexScore) -> set[str]:
        """The URLs of the pages on which some reader would reach less."""
        pages = {case.id: case.page for cases in self._guarded for case in cases}
        return {
            page
            for reader, outcomes in after.outcomes.items()
            for new, old in zip(outcomes, self.now.outcomes[reader], strict=True)
            if new.tokens is None and old.tokens is not None and (page := pages.get(new.case))
        }

    def hurt(self, score: IndexScore, against: IndexScore) -> set[str]:
        """The readers that, in tuning, would be better off with the other."""
        return {
            reader
            for reader in score.outcomes
            if self._compare(score, against, reader, self.draws.tuning).verdict is Verdict.HURTS
        }

    def adds(self, after: IndexScore, before: IndexScore, most: float) -> bool:
        """Whether in tuning some reader reaches more, or pays at most `most` times the tokens."""
        new, old = (self.changes(score, self.draws.tuning) for score in (after, before))
        return any(
            new[r].reached_change > old[r].reached_change or new[r].ratio <= most * old[r].ratio
            for r in new
        )

    def ratios(self, after: IndexScore) -> dict[str, float]:
        """By reader, its tokens in tuning as a share of what it pays now."""
        changes = self.changes(after, self.draws.tuning)
        return {reader: change.ratio for reader, change in changes.items()}

    def changes(self, after: IndexScore, cases: Sequence[Case]) -> dict[str, ReaderChange]:
        return {
            reader: ReaderChange(
                token_ratio=self._compare(after, self.now, reader, cases).token_ratio,
                reached_change=self._reached(after, reader, cases),
            )
            for reader in after.outcomes
        }

    def record(
        self,
        kind: str,
        proposal: Proposal,
        after: IndexScore,
        status: Status,
        reason: str,
        picks: PickComparison | None = None,
    ) -> None:
        seen = self.changes(after, self.draws.held_out)
        gain = [r for r, c in seen.items() if c.reached_change > 0 or c.ratio < 1 - _FELT]
        lose = [r for r, c in seen.items() if r not in gain and c.ratio > 1 + _FELT]
        favoured, other = (gain, lose) if status == "kept" else (lose, gain)
        edit = Edit(
            kind=kind,
            summary=proposal.summary,
            status=status,
            reason=reason,
            token_ratio=seen[DEFAULT_AGENT.name].token_ratio,
            reached_change=seen[DEFAULT_AGENT.name].reached_change,
            listed_change=len(after.listed) - len(self.now.listed),
            readers=seen,
            favoured=tuple(favoured) if other and status != "untested" else (),
            not_favoured=tuple(other) if favoured and status != "untested" else (),
            picks=picks,
            details=proposal.details,
            patch=f"untested-{kind}.patch" if status == "untested" else None,
        )
        self.edits.append(edit)
        if status == "kept":
            self.now = after
            self.cautions += filter(None, [proposal.caution])

    def ranked(self) -> tuple[Edit, ...]:
        def gain(edit: Edit) -> tuple[int, int, float]:
            changes = edit.readers.values()
            return (
                ("kept", "untested", "rejected").index(edit.status),
                -sum(change.reached_change for change in changes),
                prod(change.ratio for change in changes),
            )

        return tuple(sorted(self.edits, key=gain))

    @property
    def _guarded(self) -> list[Sequence[Case]]:
        """A census is of the site itself, so a loss on either draw is a loss that is known."""
        draws = self.draws
        return [draws.tuning, draws.held_out] if draws.questions is None else [draws.tuning]

    def _is_in_place(self, draft: IndexDraft) -> bool:
        """Whether it only has files that are there already. It is then taken with no trial."""
        now, served = self.now.draft, self.site.snapshot.get
        if draft.texts != now.texts or any(
            file.content_hash != (now.files.get(url) or served(url)).content_hash
            for url, file in draft.files.items()
        ):
            return False
        self.now = replace(self.now, draft=draft)
        return True

    def _judge(self, after: IndexScore, most: float | None) -> tuple[bool, str]:
        if harm := self.harm(after):
            return False, harm
        gains = {
            reader: self._reached(after, reader, self.draws.tuning) for reader in after.outcomes
        }
        reader = max(gains, key=gains.__getitem__)
        if gains[reader] > 0:
            return True, f"the {reader} reader reaches {gains[reader]:,} more in tuning"
        if most is None:
            return True, "a repair"
        hurt, was_hurt = (self.hurt(score, self.browsing) for score in (after, self.now))
        if len(hurt) < len(was_hurt):
            return True, f"the {min(was_hurt - hurt)} reader no longer pays more than by browsing"
        if len(hurt) > len(was_hurt):
            return False, f"the {min(hurt - was_hurt)} reader would pay more than by browsing"
        ratios = self.ratios(after)
        is_kept = min(ratios.values()) <= most and prod(ratios.values()) <= 1
        pays_more = not is_kept and min(ratios.values()) <= most
        reader = (max if pays_more else min)(ratios, key=ratios.__getitem__)
        said = f"{wording.ratio(ratios[reader])}× the tokens in tuning for the {reader} reader"
        return is_kept, said

    def _score(self, draft: IndexDraft, arm: Arm) -> IndexScore:
        reaches = {k.name: Reach(self.site, arm, self.passages, k) for k in keyless_kinds()}
        outcomes = {name: reach.outcomes(self.budget) for name, reach in reaches.items()}
        listed = reaches[DEFAULT_AGENT.name].listed if draft.texts else set()
        return IndexScore(draft, outcomes, listed)

    def _reached(self, after: IndexScore, reader: str, cases: Sequence[Case]) -> int:
        new, old = (
            sum(o.tokens is not None for o in _of(score, reader, cases))
            for score in (after, self.now)
        )
        return new - old

    def _compare(
        self, after: IndexScore, before: IndexScore, reader: str, cases: Sequence[Case]
    ) -> Comparison:
        sides = {"after": _of(after, reader, cases), "before": _of(before, reader, cases)}
        design = self._exact if cases is self.draws.tuning else self.design
        return compare_pair(sides, "after", "before", design)


def _of(score: IndexScore, reader: str, cases: Sequence[Case]) -> list[Outcome]:
    ids = {case.id for case in cases}
    return [outcome for outcome in score.outcomes[reader] if outcome.case in ids]
