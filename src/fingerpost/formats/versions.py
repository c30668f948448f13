"""The list of versions that a site publishes for its version switcher."""

import json
import re
from typing import NamedTuple

from fingerpost.core import urls

_NAME = re.compile(r"\w[\w.+-]{0,60}", re.ASCII)
_SCRIPTED = re.compile(r"VERSIONS\s*=\s*\[([^\]]*)\]")


class ListedVersion(NamedTuple):
    #: The name of its folder, which lies beside the list.
    folder: str
    aliases: tuple[str, ...] = ()


def parse_versions(text: str, url: str) -> list[ListedVersion]:
    """A JSON list of names or of objects, or a script's list of names. Empty for anything else."""
    try:
        entries = json.loads(text, parse_float=str, object_pairs_hook=_in_lower_case)
    except (ValueError, RecursionError):
        scripted = _SCRIPTED.search(text)
        entries = re.findall(r"""["']([^"']+)["']""", scripted[1]) if scripted else []
    if isinstance(entries, dict):
        entries = entries.get("versions")
    listed = (_version(entry, url) for entry in entries) if isinstance(entries, list) else ()
    return list(filter(None, listed))


def is_unreadable(text: str, url: str) -> bool:
    """Whether a list that is named as JSON is not JSON."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return url.endswith(".json")
    return False


def _in_lower_case(fields: list[tuple[str, object]]) -> dict[str, object]:
    return {key.lower(): value for key, value in fields}


def _version(entry: object, url: str) -> ListedVersion | None:
    fields = entry if isinstance(entry, dict) else {"version": entry}
    aliases, address = fields.get("aliases"), fields.get("url")
    names = [fields.get("version"), *(aliases if isinstance(aliases, list) else ())]
    if isinstance(address, str):
        here, there = urls.path_of(urls.folder_of(url)), urls.resolve(url, address) or ""
        if not urls.path_of(there).startswith(here):
            return None
        names.insert(0, urls.path_of(there).removeprefix(here).partition("/")[0])
    valid = [name for name in names if isinstance(name, str) and _NAME.fullmatch(name)]
    if not valid or valid[0] != names[0]:
        return None
    return ListedVersion(valid[0], tuple(name for name in valid if name != valid[0]))
