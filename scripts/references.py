"""Write the manual's generated pages. A test fails where they are stale.

Usage: python scripts/references.py [FOLDER]
"""

# ruff: noqa: E402
import json
import re
import sys
from pathlib import Path

import typer

from fingerpost.core.records import Document, Record

# Fields' docstrings describe them in the schemas. Reading them would slow every command's start.
for base in (Record, Document):
    base.model_config["use_attribute_docstrings"] = True

from fingerpost.cli.app import build_app
from fingerpost.cli.command import CommandGroup
from fingerpost.core import limits
from fingerpost.jobs.views import VIEWS

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARK = "<!-- Written by scripts/references.py. -->"

#: Every document that a command prints, by the name of its schema.
DOCUMENTS = {name: view.record for name, view in VIEWS.items()}


def commands(group, path=()):
    """Every command by its words, subcommands too, in the order of `--help`."""
    listed = group.commands if path else [name for job in CommandGroup for name in job.commands]
    for name in listed:
        command = group.commands[name]
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


def cli_page():
    root = typer.main.get_command(build_app())
    found = dict(commands(root))
    rows = {
        name: [_flag(flag, command) for flag in command.params if not flag.hidden]
        for name, command in found.items()
    }
    everywhere = [row for each in rows.values() for row in each if row[0].startswith("-")]
    common = [row for row in dict.fromkeys(everywhere) if everywhere.count(row) >= 4]
    lines = ["# Command reference", "", MARK, "", "## Shared flags", "", *_table(common)]
    for name, command in found.items():
        own = [row for row in rows[name] if row not in common]
        shared = [f"`{row[0].split()[0].rstrip(',')}`" for row in rows[name] if row in common]
        summary = " ".join((command.help or "").replace("\b", "").split())
        lines += ["", f"## fingerpost {name}", "", summary]
        lines += ["", *_table(own)] if own else []
        lines += ["", f"Also: {', '.join(shared)}."] if shared else []
    return "\n".join(lines) + "\n"


def config_page():
    """The page as it is written, with the table of limits at its end."""
    written, _ = (DOCS / "config.md").read_text(encoding="utf-8").split(MARK)
    source = Path(limits.__file__).read_text(encoding="utf-8")
    lines = [written + MARK, "", "| Limit | What |", "|---:|---|"]
    for comment, name in re.findall(r"((?:^#: .*\n)+)(\w+) = ", source, re.M):
        value = getattr(limits, name)
        shown = f"{value // limits.MB:,} MB" if name.endswith("_BYTES") else f"{value:,}"
        lines.append(f"| {shown} | {' '.join(comment.replace('#: ', '').split())} |")
    return "\n".join(lines) + "\n"


def pages():
    schemas = {
        f"schemas/{kind}.json": json.dumps(
            shape.model_json_schema(mode="serialization"), separators=(",", ":")
        )
        + "\n"
        for kind, shape in DOCUMENTS.items()
    }
    return {"cli.md": cli_page(), "config.md": config_page(), **schemas}


def _flag(flag, command):
    spelled, said = flag.get_help_record(typer.Context(command))
    return re.sub(r" <.*>$", "", spelled), " ".join(said.split())


def _table(rows):
    yield from ("| Argument or flag | Meaning |", "|---|---|")
    for spelled, said in rows:
        escaped = said.replace("<", "&lt;").replace("*", "\\*").replace("|", "\\|")
        yield f"| `{spelled.replace('|', ',')}` | {escaped} |"


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else DOCS
    for name, text in pages().items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
