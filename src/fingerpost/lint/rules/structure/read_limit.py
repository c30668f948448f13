"""Entries lie past the point where a fetch tool stops reading.

| Tool | Characters in one call | Past that |
|---|---|---|
| the MCP fetch server | 5,000 | the agent can ask for more |
| Cline's fetch tool | 50,000 | cut off |
| opencode's webfetch | 51,200 | the agent can ask for more |
| Claude Code's WebFetch | 100,000 | the agent can ask for more |
| Gemini CLI, fetching locally | 250,000 | cut off |

These limits come from the tools' sources and documents, and change with their versions.

Fix: put the pages that matter most first, and move the rest into child indexes.
"""

from collections.abc import Iterator

from fingerpost.core.findings import Severity
from fingerpost.core.read_limits import READ_LIMITS, Limit
from fingerpost.core.wording import clip, counted, some
from fingerpost.formats.llms_txt import LlmsTxt
from fingerpost.lint.entries import is_listing
from fingerpost.lint.rule import Fault
from fingerpost.lint.subject import entry_rule
from fingerpost.lint.words import quote


@entry_rule("read-limit", Severity.NOTE)
def check(index: LlmsTxt) -> Iterator[Fault]:
    entries = [entry for entry in index.entries if is_listing(entry) or entry.form == "line"]
    past = {
        limit: [entry for entry in entries if entry.end_line > whole_lines]
        for limit in READ_LIMITS
        if len(index.text) > limit.characters
        for whole_lines in [index.text.count("\n", 0, limit.characters + 1)]
    }
    passed = [limit for limit in past if past[limit]]
    if not passed:
        return
    limit = next((each for each in passed if each.cuts), passed[0])
    sections = list(dict.fromkeys(clip(e.section, 40) for e in past[limit] if e.section))
    evidence = [
        f"From {quote(past[limit][0].title)} on" + f", in: {some(sections)}" * bool(sections)
    ]
    evidence += (
        f"{len(past[other]):,} lie past {_reach_of(other)}" for other in passed if other != limit
    )
    yield Fault(
        f"{len(past[limit]):,} of {counted(len(entries), 'entry', 'entries')} lie past "
        + _reach_of(limit),
        past[limit][0].line,
        evidence="\n".join(evidence),
        key="cut off" if limit.cuts else "",
        url=index.url,
    )


def _reach_of(limit: Limit) -> str:
    verb = "reads" if limit.cuts else "shows in one call"
    return f"the {limit.characters:,} characters that {limit.tool} {verb}"
