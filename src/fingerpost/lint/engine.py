"""Runs rules, and makes findings of their faults."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from fingerpost.core import urls
from fingerpost.core.findings import Finding, Severity
from fingerpost.core.hashes import text_hash
from fingerpost.core.wording import clip
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.lint.causes import Blame, Suspect, blames_of, by_cause, placed
from fingerpost.lint.rule import FOLD_AT, Fault, Rule
from fingerpost.lint.subject import Subject

_EXAMPLES = 3
_QUOTED = 1000
#: What differs between two fixes of one kind: addresses, numbers and quoted words.
_PARTICULARS = re.compile(r"“[^”]{0,300}”|`[^`]{0,300}`|(?<!\S)(?=\S*[/\d])\S+")
_JOINED_BY_FIX = ("structure", "drift")
#: The most lines that the words of a link wrap on to.
_WRAPPED = 3


@dataclass(frozen=True, slots=True)
class PlacedFault:
    """One fault as a finding, before those of one cause are folded together."""

    finding: Finding
    cause: str
    fold_at: int
    #: What tells it from the rule's other faults at its URL, with no origin in it.
    key: str = ""
    #: Its URL is only the first of the copies that have the fault, and may be another next time.
    by_key_alone: bool = False
    #: The fault's own evidence, as opposed to its line of the index.
    evidence: str = ""
    slip: str = ""
    blames: tuple[Blame, ...] = ()
    stands_apart: bool = False


def fault_id(rule: str, path: str, key: str, number: int = 1) -> str:
    """Files of accepted findings hold these, so the way that they are made cannot change."""
    return text_hash(f"{rule}\n{path}\n{key}\n{number}")[:16]


def locate(rule: Rule, faults: Iterable[Fault], subject: Subject) -> Iterator[PlacedFault]:
    """Apply the user's settings to a rule's faults, and give each a place and an id."""
    settings = subject.settings.of(rule.id, rule.group)
    root = subject.index
    base, origin = urls.folder_of(root.url), urls.origin_of(root.url)
    sources: dict[str, list[str]] = {}
    seen: Counter[tuple[str, str]] = Counter()
    for fault in faults:
        index = fault.index or root
        in_child = index is not root
        url = fault.url or (index.url if in_child else None)
        if url and settings.ignore and urls.matches(url, base, settings.ignore):
            continue
        source = ""
        if fault.line:
            if index.url not in sources:
                sources[index.url] = [line[:_QUOTED].strip() for line in index.text.split("\n")]
            source = "".join(sources[index.url][fault.line - 1 : fault.line])
        # No line number and no origin, so that an id outlives edits and holds on a preview.
        path = "" if rule.by_key_alone else (url or "").replace(origin, "")
        key = (fault.key or ("" if fault.url else source)).replace(origin, "")
        seen[path, key] += 1
        number = fault.line
        if number and fault.url and rule.group == "links":
            number = _line_of_address(index, sources[index.url], number, fault.url)
            source = "".join(sources[index.url][number - 1 : number])
        line = None if in_child else number
        at = f" (line {number} of {index.url})" if in_child and number else ""
        finding = Finding(
            rule=rule.id,
            severity=_severity(rule, fault, settings.severity),
            message=fault.message + at,
            url=url,
            line=line,
            evidence=fault.evidence or clip(source),
            fix=fault.fix or rule.fix,
            id=fault_id(rule.id, path, key, seen[path, key]),
            lines=(line,) if line else (),
            urls=(url,) if url else (),
        )
        fold_at = fault.fold_at or rule.fold_at
        # Warnings of one rule that call for the same fix are one piece of work.
        is_work = finding.severity is Severity.WARNING and rule.group in _JOINED_BY_FIX
        slip = fault.slip or (f"{rule.id}\n{finding.fix}" if is_work and fold_at == FOLD_AT else "")
        is_note = finding.severity is Severity.NOTE
        blames = () if is_note else tuple(blames_of(rule.id, fault, subject))
        yield PlacedFault(
            finding,
            fault.cause,
            fold_at,
            key,
            rule.by_key_alone,
            fault.evidence,
            slip,
            blames,
            fault.stands_apart,
        )


def _line_of_address(index: LlmsTxt, lines: Sequence[str], line: int, url: str) -> int:
    """A link whose words wrap has its address on a later line than it starts on."""
    text = "".join(lines[line - 1 : line])
    if text.rfind("[") <= text.rfind("]"):
        return line
    here = (link for link in index.links if link.line == line)
    hrefs = [link.href for link in here if link.url.partition("#")[0] == url.partition("#")[0]]
    near = enumerate(lines[line - 1 : line + _WRAPPED], line)
    return next((n for n, written in near if any(href in written for href in hrefs)), line)


def fold(located: Iterable[PlacedFault], accepted: Collection[str] = ()) -> list[Finding]:
    """One finding a cause, gravest first, less those that the user has accepted."""
    groups: dict[tuple[str, Severity, str], list[PlacedFault]] = defaultdict(list)
    for one in located:
        if one.finding.id not in accepted:
            groups[one.finding.rule, one.finding.severity, one.cause].append(one)
    suspects: list[Suspect] = []
    for (_, severity, cause), group in groups.items():
        # Nobody acts on notes one by one, so they fold sooner.
        if cause and len(group) >= (2 if severity is Severity.NOTE else group[0].fold_at):
            blames = [one.blames for one in group]
            is_apart = 2 * sum(one.stands_apart for one in group) > len(group)
            suspects.append(Suspect(_folded(group, cause), _usual_slip(group), blames, is_apart))
        else:
            suspects += (
                Suspect(one.finding, one.slip, [one.blames], one.stands_apart) for one in group
            )
    findings = by_cause(suspects)
    return sorted(findings, key=lambda f: (f.severity.rank, f.line is None, f.line or 0, f.rule))


def _severity(rule: Rule, fault: Fault, chosen: str | None) -> Severity:
    own = fault.severity or rule.severity
    if chosen in (None, "off"):  # a rule that is off still runs when it is asked for by name
        return own
    # Raising a rule does not raise what the rule itself holds to be a lesser matter.
    lesser = own.rank > rule.severity.rank and own.rank > Severity(chosen).rank
    return own if lesser else Severity(chosen)


def _folded(group: Sequence[PlacedFault], cause: str) -> Finding:
    members = [one.finding for one in group]
    first = members[0]
    examples = [_example(one) for one in group[:_EXAMPLES]]
    if len(members) > _EXAMPLES:
        examples.append(f"and {len(members) - _EXAMPLES:,} more")
    return first.model_copy(
        update={
            "message": f"{len(members):,} {cause}",
            "evidence": "\n".join(examples),
            "fix": _common_fix([member.fix for member in members]),
            "id": text_hash(f"{first.rule}\n{cause}")[:16],
            "lines": tuple(sorted({line for member in members for line in member.lines})),
            "urls": tuple(dict.fromkeys(url for member in members for url in member.urls)),
        }
    )


def _common_fix(fixes: Sequence[str]) -> str:
    """A repair that was proved for some of a finding's members is offered for those alone."""
    kinds: dict[str, list[str]] = defaultdict(list)
    for fix, times in Counter(fixes).items():
        kinds[_PARTICULARS.sub("", fix)] += [fix] * times
    # One that only adds "If …" to another covers that one too.
    for longer in list(kinds):
        shorter, condition, _ = longer.partition(" If ")
        if condition and longer in kinds and shorter in kinds:
            kinds[longer] += [kinds[longer][0]] * len(kinds.pop(shorter))
    if len(kinds) == 1:
        (fixes,) = kinds.values()
        return fixes[0] + " Do the same for the others." * (len(set(fixes)) > 1)
    commonest = sorted(kinds.values(), key=len, reverse=True)[:_EXAMPLES]
    return " ".join(map(_for_some, commonest))


def _for_some(alike: Sequence[str]) -> str:
    """An address that was found for one link is not said to be the others' too."""
    fix = alike[0][:1].lower() + alike[0][1:]
    if len(set(alike)) == 1:
        return f"For {len(alike):,} of them: {fix}"
    return f"For one of them: {fix} Do the same for {len(alike) - 1:,} more."


def _usual_slip(group: Sequence[PlacedFault]) -> str:
    slip, times = Counter(one.slip for one in group).most_common(1)[0]
    return slip if 2 * times > len(group) else ""


def _example(one: PlacedFault) -> str:
    finding, said = one.finding, placed(one.finding)
    shown = (one.evidence if finding.line else finding.evidence).partition("\n")[0]
    # An address that is cut short cannot be used.
    most = 300 if "://" in shown else 120
    return f"{said}: {clip(shown, most)}" if shown else said
