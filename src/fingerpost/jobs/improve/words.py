"""A result of `improve` in plain words, for the screen and the page alike."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fingerpost.core import wording
from fingerpost.core.estimates import Estimate, Verdict
from fingerpost.engine.agents import AGENTS
from fingerpost.engine.outcomes import unit_of
from fingerpost.jobs.improve.gains import Gain, gains_of
from fingerpost.jobs.improve.result import Edit, Improvement
from fingerpost.report.blocks import Paragraph
from fingerpost.report.route_blocks import VERDICT_WORDS, verdict_paragraph
from fingerpost.site.makers import Maker

#: A change in tokens that is smaller than this is not worth a mention.
_NOTICED = 0.03
#: A token ratio that is told ahead of a very small gain in reach.
_LARGE_SAVING = 0.8


def who(reader: str) -> str:
    return AGENTS[reader].who if reader in AGENTS else f"agents that read as {reader} does"


def answer(result: Improvement) -> Paragraph:
    """Who gains and who pays, against the site as it was. Reach comes before cost."""
    gains = gains_of(result)
    if not result.improved:
        stays = "Nothing was changed" if result.in_place else "The live file stays as it is"
        return Paragraph(f"{stays}. {_against_browsing(gains)}", "plain", "NO EDIT HELPS")
    if not result.readers:  # a result from before there were four readers
        return verdict_paragraph(result.comparisons[0])
    if not gains:
        return Paragraph("There was nothing to compare the new files with.", "plain", "CHANGED")
    helped = [g for g in gains if g.change.verdict in (Verdict.HELPS, Verdict.TRADE_OFF)]
    helped.sort(key=lambda gain: (gain.change.quality is None, _ratio(gain)))
    hurt = [gain for gain in gains if gain.change.verdict is Verdict.HURTS]
    effects = defaultdict(list)
    for gain in (*helped[:2], *hurt[:1]):
        effects[_effect(result, gain)].append(gain.reader.who)
    lead, when = ("", "now") if result.in_place else ("once the new files are deployed, ", "will")
    clauses = [f"{wording.agents_that(kinds)} {when} {e}" for e, kinds in effects.items()]
    said = ". ".join(
        [*(lead + one for one in clauses[:1]), *(f"A{one[1:]}" for one in clauses[1:])]
    )
    if doubt := next(filter(None, (gain.change.doubt for gain in gains)), ""):
        said = f"what the edits gain cannot be told. {doubt.rstrip('.')}"
    elif not said and any(
        g.change.bounded and g.change.verdict is Verdict.INCONCLUSIVE for g in gains
    ):
        said = "some links could not be followed, so what the edits gain cannot be told"
    elif not said:
        is_unsure = any(gain.change.verdict is Verdict.INCONCLUSIVE for gain in gains)
        said = (
            f"there are too few {unit_of(result)}s to tell what the edits gain"
            if is_unsure
            else "the edits change little in what agents reach or pay"
        )
    text = f"{said[0].upper()}{said[1:]}. {_against_browsing(gains)}".rstrip()
    if result.picks and result.picks.verdict is Verdict.HURTS:
        return Paragraph(f"A model picks worse from the new index. {text}", "bad", "DO NOT DEPLOY")
    if hurt and not helped and not result.census and not result.in_place:
        failed = "The gain on one half of the questions did not hold on the other."
        return Paragraph(f"{failed} {text}", "bad", "DO NOT DEPLOY")
    if helped and not hurt:
        return Paragraph(text, "good", "IMPROVED" if result.in_place else "A BETTER FILE IS READY")
    if len(helped) > len(hurt) and not _better_off_without(gains):
        return Paragraph(text, "good", "BETTER FOR MOST")
    return Paragraph(text, "mixed", "MIXED") if helped else Paragraph(text, "plain", "CHANGED")


def tokens_change(ratio: Estimate | None) -> str:
    """To stand before "tokens"."""
    return wording.more_or_fewer(ratio.estimate) if ratio else "–"


def reach_change(gain: Gain) -> str:
    before, after = gain.reach("before"), gain.reach("after")
    return after if before == after else f"{before} → {after}"


def against_browsing(gain: Gain) -> str:
    """A verdict, with what it rests on."""
    comparison = gain.browsing
    if comparison is None:
        return "–"
    if gain.never_opens_index and comparison.verdict is Verdict.NO_DIFFERENCE:
        return "never finds llms.txt"
    tokens = f"{tokens_change(comparison.token_ratio)} tokens"
    if comparison.quality:
        reach = "reach more" if comparison.quality == "better" else "reach less"
        return f"{reach}, {tokens}" if comparison.token_ratio else reach
    if comparison.cost:
        return tokens
    return "no difference" if comparison.verdict is Verdict.NO_DIFFERENCE else "cannot tell"


def verdict_now(gain: Gain) -> str:
    """As `measure` would give it. A second figure for tokens would seem to contradict the first."""
    if gain.browsing is None:
        return "–"
    is_unopened = gain.never_opens_index and gain.browsing.verdict is Verdict.NO_DIFFERENCE
    if gain.browsing.verdict is Verdict.TRADE_OFF and gain.browsing.quality == "better":
        return "reaches more"
    return "never opens it" if is_unopened else VERDICT_WORDS[gain.browsing.verdict]


def more_reached(result: Improvement, count: int) -> str:
    """Such as "4% more of the site", or "2 more answers"."""
    way = "more" if count >= 0 else "less" if result.census else "fewer"
    if result.census:
        return f"{wording.percent(abs(count) / len(result.cases))} {way} of the site"
    return wording.counted(abs(count), f"{way} answer")


def edit_gain(result: Improvement, edit: Edit, *, with_cost: bool = True) -> str:
    """The most that any reader gains by it, and the most that any pays.

    A later edit often takes a cost back, so a screen that has the total leaves it out.
    """
    changes = edit.by_reader
    widest = max(changes, key=lambda reader: changes[reader].reached_change)
    best, worst = (pick(changes, key=lambda reader: changes[reader].ratio) for pick in (min, max))
    gains, pays = "", ""
    more = changes[widest].reached_change
    if more < _NOTICED * len(result.cases) and changes[best].ratio < _LARGE_SAVING:
        more = 0
    if more > 0:
        gains = f"{who(widest)} reach {more_reached(result, more)}"
    elif changes[best].ratio < 1 - _NOTICED:
        gains = f"{tokens_change(changes[best].token_ratio)} tokens for {who(best)}"
    if with_cost and changes[worst].ratio > 1 + _NOTICED:
        pays = f"{tokens_change(changes[worst].token_ratio)} tokens"
        if more > 0 and worst == widest:
            return f"{gains}, for {pays}"
        pays += f" for {who(worst)}"
    return ", but ".join(filter(None, (gains, pays)))


def choice(edit: Edit) -> str:
    """Whom one decision favoured, where the readers wanted different things."""
    made = "This favours" if edit.status == "kept" else "Leaving it out favours"
    return _favours(made, edit.favoured, edit.not_favoured)


def choices(result: Improvement) -> str:
    """Whom all the edits together favour. A later one may have made up for an earlier one."""
    changes = {gain.name: gain.change for gain in gains_of(result)}
    gain = [r for r, c in changes.items() if c.quality == "better" or c.cost == "cheaper"]
    lose = [r for r, c in changes.items() if r not in gain and c.cost == "dearer"]
    return _favours("Agents need different things. These edits favour", gain, lose)


def _favours(opening: str, some: Sequence[str], others: Sequence[str]) -> str:
    if not (some and others):
        return ""
    favoured, rest = (wording.agents_that([who(r) for r in each]) for each in (some, others))
    return f"{opening} {favoured} over those {rest.removeprefix('agents ')}."


def files_in_short(result: Improvement) -> str:
    """Such as "llms.txt, llms-full.txt, 3 child indexes and 40 twins"."""
    nouns = {
        "index": ("other index", "other indexes"),
        "bundle": ("other llms-full.txt", "other llms-full.txt files"),
    }
    named = [c.path for c in result.changes if c.path in ("llms.txt", "llms-full.txt")]
    for kind in ("index", "bundle", "twin", "page"):
        if count := sum(c.kind == kind and c.path not in named for c in result.changes):
            named.append(wording.counted(count, *nouns.get(kind, (kind,))))
    return wording.joined(named)


def next_commands(result: Improvement, folder: str) -> Iterator[tuple[str, str]]:
    """Each reason with its command. `folder` stands for the one that was written to."""
    place = shlex.quote(folder)
    if result.dry_run:
        yield "To write these files, run it again without --dry-run.", ""
    elif result.in_place:
        said = "To see what is left to fix:"
        if result.improved:
            said = (
                "Deploy the site. A new build loses these edits, so run `fingerpost improve` "
                "again after each one. If you like, see what is left to fix:"
            )
        yield said, f"fingerpost check {place}"
    elif result.improved:
        yield (
            f"Copy {files_in_short(result)} from the folder {folder} to your site. If a build "
            "writes llms.txt, it will undo that, so run this after each build instead:",
            "fingerpost improve BUILT_FOLDER --in-place",
        )


def pointers_hint(result: Improvement) -> str:
    is_unfound = any(gain.never_opens_index for gain in gains_of(result))
    if not (is_unfound and result.in_place) or result.pointers:
        return ""
    return "With --pointers, each page also gets a link to llms.txt, for agents that get no hint."


def maker_advice(maker: Maker) -> str:
    writes = (
        f"{maker.name} writes this file, and" if maker.sure else f"If {maker.name} writes it, that"
    )
    return f"{writes} would overwrite a patch. {maker.advice}"


def _ratio(gain: Gain) -> float:
    return gain.change.token_ratio.estimate if gain.change.token_ratio else 1.0


def _effect(result: Improvement, gain: Gain) -> str:
    cost = f"{tokens_change(gain.change.token_ratio)} tokens"
    if gain.change.quality is None:
        browsing = gain.browsing
        if gain.change.cost == "dearer" and browsing and browsing.cost == "cheaper":
            return f"read {cost} than before, but still fewer than with no llms.txt"
        return f"read {cost}"
    whole = "the site" if result.census else "the answers"
    way = "up" if gain.change.quality == "better" else "down"
    reach = f"{gain.reach('after')} of {whole}, {way} from {gain.reach('before')}"
    return f"reach {reach}" + f", for {cost}" * (gain.change.cost == "dearer" or way == "down")


def _better_off_without(gains: Sequence[Gain]) -> list[str]:
    return [g.reader.who for g in gains if g.browsing and g.browsing.verdict is Verdict.HURTS]


def _against_browsing(gains: Sequence[Gain]) -> str:
    compared = [gain.browsing for gain in gains if gain.browsing]
    if hurt := _better_off_without(gains):
        return f"Browsing the pages is still better for {wording.agents_that(hurt)}."
    if not compared or any(each.verdict is Verdict.INCONCLUSIVE for each in compared):
        return ""
    if any(each.quality == "worse" for each in compared):
        return "Some agents reach less through llms.txt than by browsing, though they pay less."
    return "Compared with having none, llms.txt hurts no kind of agent."
