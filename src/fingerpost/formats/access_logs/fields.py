"""Logs with named fields: which field is which, and how one entry becomes a request."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, tzinfo
from functools import lru_cache, partial
from itertools import islice
from typing import Any
from urllib.parse import unquote

from pydantic_core import SchemaValidator, ValidationError, core_schema

from fingerpost.core.errors import InputError
from fingerpost.core.wording import some
from fingerpost.formats.access_logs.privacy import split_url
from fingerpost.formats.access_logs.providers import FORMATS, LogFormat
from fingerpost.formats.access_logs.request import (
    LoggedRequest,
    LogReading,
    UnknownLog,
    UnusableLog,
)
from fingerpost.formats.access_logs.times import parse_time

Entry = Mapping[str, Any]
#: The keys that lead to a value, outermost first.
Place = tuple[str, ...]

#: Our fields, with the names that logs commonly give them, best first. See `_simple`.
_USUAL_NAMES = {
    "time": "time timestamp timestampms ts datetime timeiso8601 timelocal timeutc startutc date",
    "date": "date",
    "path": "requesturi uri url path requestpath requesturl urlpath csuristem csuri request",
    "status": "status statuscode responsestatus responsestatuscode httpstatus responsecode "
    "scstatus downstreamstatus",
    "user_agent": "useragent httpuseragent requestuseragent csuseragent ua agent",
    "method": "method requestmethod httpmethod csmethod verb",
    "host": "xhostheader host httphost requesthost cshost vhost servername domain",
    "address": "clientip remoteaddr remoteip ip cip clienthost ipaddress remoteaddress address",
    "accept": "accept httpaccept requestaccept csaccept",
    "content_type": "senthttpcontenttype responsecontenttype sccontenttype contenttype",
    "location": "senthttplocation responselocation sclocation",
    "signature": "signatureagent httpsignatureagent",
}
FIELDS = tuple(_USUAL_NAMES)
NOT_WHOLE = "it is not a whole entry"
_NEEDED = ("path", "status", "time", "user_agent")
_REQUEST_LINE = re.compile(r"([A-Z]{3,10}) (.*?)(?: HTTP/[\d.]+)?")
_METHOD = re.compile(r"[A-Z_-]+")
_RECENT_IDS = 100_000
_COUNTS = ("count", "hits", "requests", "requestcount")
_DAY = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?")


def check_mapping(mapping: Mapping[str, str]) -> dict[str, str]:
    """The user's names for our fields."""
    ours = {_simple(name): name for name in FIELDS}
    for name in mapping:
        if _simple(name) not in ours:
            raise InputError(f"--field has no {name!r}. Choose from: {', '.join(FIELDS)}.")
    return {ours[_simple(name)]: theirs.strip() for name, theirs in mapping.items()}


def known_columns(names: Iterable[str], mapping: Mapping[str, str]) -> int:
    """How many of these are names of fields, which tells a header from a title or a row."""
    lists = (*_USUAL_NAMES.values(), *(each for f in FORMATS for each in f.places.values()))
    known = {_simple(name) for each in lists for name in each.split()}
    return len({*map(_simple, names)} & {*known, *map(_simple, mapping.values())})


class Fields:
    """Where the fields are in one file, worked out from its first entries."""

    def __init__(
        self,
        sample: Sequence[Entry],
        container: str,
        mapping: Mapping[str, str],
        zone: tzinfo,
        reading: LogReading,
    ) -> None:
        seen = {".".join(place): place for entry in sample for place in _places(entry)}
        simple = {*map(_simple, seen)}
        known = (f for f in FORMATS if any(_simple(mark) in simple for mark in f.marks))
        self.format = next(known, LogFormat(container))
        self._zone, self._reading = UTC if self.format.is_w3c else zone, reading
        places = {name: self._find(name, seen, mapping) for name in FIELDS}
        self._pick = _picker(
            places, {name: _spelled(name, seen) or (name,) for name in self.format.extras}
        )
        present = set(seen.values())
        missing = [name for name in _NEEDED if not present.intersection(places[name])]
        # Caddy leaves out a header that was not sent, so the first entries may all lack it.
        may_come = missing == ["user_agent"] and self.format.name == "Caddy"
        if missing and not may_come:
            is_request = self.format.is_request or bool
            if any(is_request(self._pick.validate_python(entry)) for entry in sample):
                raise self._in_a_list(sample[0]) or self._lacks(missing, list(seen))
        self._note_summaries(sample, seen)

    def request(self, entry: Entry | str) -> LoggedRequest | None:
        """From an entry, or its JSON. None for one that is no request.

        Raises ValueError, in words for the user.
        """
        try:
            pick = self._pick
            got = pick.validate_json(entry) if type(entry) is str else pick.validate_python(entry)
        except ValidationError:
            raise ValueError(NOT_WHOLE) from None
        form = self.format
        if form.is_request and not form.is_request(got):
            return None
        time, target, status, agent = got["time"], got["path"], got["status"], got["user_agent"]
        status = status.removesuffix(".0")  # as a data frame saves it
        if not target or not status.isdecimal() or len(status) > 3:
            lacks = "its status is not a number such as 200" if target else "it has no path"
            raise ValueError(lacks)
        if got["date"] and ":" in str(time)[1:3]:  # a time of day
            time = f"{got['date']} {'0' * (str(time)[1] == ':')}{time}"
        seconds = parse_time(time, self._zone)
        if form.request_id and self._repeats(got[form.request_id]):
            return None
        if form.is_w3c:
            # CloudFront encodes again what was encoded already, and IIS writes a space as +.
            agent = _unquoted(agent[:1000])
            target = target.replace("%25", "%")
        method, host, address = got["method"].upper() or "GET", got["host"], got["address"]
        if method != "GET" and not _METHOD.fullmatch(method := method.strip()):
            raise ValueError("its method is not a word such as GET")
        if target[0] != "/":
            if line := _REQUEST_LINE.fullmatch(target):
                method, target = line.groups()
            if not target.startswith("/"):
                named, target = split_url(target)
                host = named or host
        if ":" in address and (address.count(":") == 1 or address[0] == "["):
            address = address.rpartition(":")[0]  # less its port, which changes
        return LoggedRequest(
            seconds, address, host, method, target, int(status), agent,
            got["accept"], got["content_type"], got["location"], got["signature"],
        )  # fmt: skip

    def _repeats(self, request_id: object) -> bool:
        recent = self._reading.recent_ids
        if not isinstance(request_id, str) or not request_id:
            return False
        if (key := request_id[-80:]) in recent:
            return True
        if len(recent) >= _RECENT_IDS:
            for old in list(islice(recent, _RECENT_IDS // 2)):
                del recent[old]
        recent[key] = None
        return False

    def _find(
        self, name: str, seen: Mapping[str, Place], mapping: Mapping[str, str]
    ) -> list[Place]:
        spelled = partial(_spelled, seen=seen)
        if name in mapping:
            if place := spelled(mapping[name]):
                return [place]
            raise UnusableLog(
                f"{self._reading.name} has no field {mapping[name]!r}. Correct --field {name}. "
                f"Its fields are: {_listed(list(seen))}."
            )
        stated = self.format.places.get(name, "").split()
        places = [spelled(each) or tuple(each.split(".")) for each in stated]
        if stated and (name not in _NEEDED or any(map(spelled, stated))):
            return places
        parents = {place[:-1] for place in seen.values()}
        fitting = [
            (len(place), rank, place)
            for place in seen.values()
            if place not in parents
            for spelling in {_simple(place[-1]), _simple("".join(place[-2:]))}
            for rank, usual in enumerate(_USUAL_NAMES[name].split())
            if spelling == usual
        ]
        return [*places, min(fitting)[2]] if fitting else places

    def _note_summaries(self, sample: Sequence[Entry], seen: Iterable[str]) -> None:
        """A dashboard's export looks like a log, but may have a row for many requests."""
        notes = []
        if count := next((name for name in seen if _simple(name) in _COUNTS), None):
            notes.append(
                f"Each row counts as one request: the field {count!r} is not read. "
                "If the rows are totals, export the requests themselves."
            )
        if all(_DAY.fullmatch(str(self._pick.validate_python(e)["time"])) for e in sample):
            notes.append(
                "The log has days but no times of day, so a client's requests on one day "
                "count as one visit, in no known order."
            )
        self._reading.notes += [note for note in notes if note not in self._reading.notes]

    def _in_a_list(self, entry: Entry) -> UnusableLog | None:
        """As an API answers: `{"data": [...]}`."""
        for key, value in entry.items():
            is_list = isinstance(value, list) and value and isinstance(value[0], dict)
            if is_list and key.isidentifier() and known_columns(_keys(value[0]), {}) > 2:
                return UnusableLog(
                    f"{self._reading.name} has its entries inside the list {key!r}. "
                    f"Pipe them in: jq -c '.{key}[]' FILE | fingerpost logs -"
                )
        return None

    def _lacks(self, missing: Sequence[str], seen: list[str]) -> UnusableLog:
        name = self._reading.name
        if missing == ["user_agent"]:
            return no_user_agents(name, self.format.advice)
        flags = " ".join(f"--field {each}=NAME" for each in missing)
        return UnknownLog(
            f"{name} is not an access log in a known format: no field was found for "
            f"{', '.join(missing)}. If it is a log, say which they are: {flags}. "
            f"Its fields are: {_listed(seen)}."
        )


def no_user_agents(name: str, advice: str) -> UnusableLog:
    return UnusableLog(
        f"{name} has no user agents, so agents cannot be told from other visitors. {advice}"
    )


def _listed(names: list[str]) -> str:
    """A file with no header has a visitor's values where the names should be."""
    fit = [name for name in names if re.fullmatch(r"[A-Za-z@_][A-Za-z\d_ .()@-]{0,40}", name)]
    return some([name for name in fit if not re.search(r"\d[.-]\d", name)], 20) or "none"


@lru_cache(maxsize=4096)
def _simple(name: str) -> str:
    """`User-Agent`, `user_agent` and `userAgent` are all `useragent`."""
    return re.sub(r"[\W_]+", "", name.lower())


def _spelled(wanted: str, seen: Mapping[str, Place]) -> Place | None:
    alike = (place for key, place in seen.items() if _simple(key) == _simple(wanted))
    return seen.get(wanted) or next(alike, None)


def _keys(entry: Entry) -> list[str]:
    return [place[-1] for place in _places(entry)]


def _places(entry: Entry, above: Place = ()) -> Iterator[Place]:
    for key, value in entry.items():
        yield (*above, key)
        if isinstance(value, dict) and len(above) < 4:
            yield from _places(value, (*above, key))


@lru_cache(maxsize=4096)
def _unquoted(user_agent: str) -> str:
    return unquote(unquote(user_agent)) if "%" in user_agent else user_agent.replace("+", " ")


def _picker(places: Mapping[str, Sequence[Place]], extras: Mapping[str, Place]) -> SchemaValidator:
    """Takes just these fields from an entry, several times faster than parsing all of it."""
    anything = core_schema.with_default_schema(core_schema.any_schema(), default=None)
    text = core_schema.with_default_schema(
        core_schema.str_schema(coerce_numbers_to_str=True), default="", on_error="default"
    )
    fields = {
        name: core_schema.typed_dict_field(
            anything, required=False, validation_alias=list[str | int](place)
        )
        for name, place in extras.items()
    }
    for name, choices in places.items():
        # A header is a list, since it may be sent more than once.
        paths: list[list[str | int]] = [[*at, *first] for at in choices for first in ([0], [])]
        fields[name] = core_schema.typed_dict_field(
            anything if name == "time" else text, required=False, validation_alias=paths or "\0"
        )
    return SchemaValidator(core_schema.typed_dict_schema(fields))
