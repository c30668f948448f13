"""Times as logs write them, to seconds since 1970."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from fingerpost.core.errors import InputError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COMMON = re.compile(r"(\d\d)/([A-Za-z]{3})/(\d{4})[: ](\d\d):(\d\d)(?:\.\d+)? ?([+-]\d\d:?\d\d)?")
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])([01]?\d|2[0-3]):?([0-5]\d)?", re.I)
_NUMBER = re.compile(r"\d{9,19}(\.\d+)?")
_CLOCK = (
    r"(?:(?:T|,?\s(?:@\s|at\s)?)(?P<hour>\d\d?):(?P<rest>\d\d(?::\d\d(?:[.,]\d+)?)?)"
    r"\s?(?P<half>[AP]M)?\s?(?P<zone>[A-Z]{1,3})?(?P<offset>[+-]\d\d:?\d\d)?(?: \([\w ]+\))?)?"
)
#: As spreadsheets and dashboards show a time, where the day cannot be taken for the month.
_SHOWN = [
    re.compile(r"(?:[a-z]{3,9},? )??" + day + _CLOCK, re.I)
    for day in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<day>\d\d?)[ -](?P<month>[a-z]{3,9})[ -](?P<year>\d{4})",
        r"(?P<month>[a-z]{3,9}) +(?P<day>\d\d?),? (?P<year>\d{4})",
    )
]
#: The zones that mail and HTTP dates may name, less CST, which is China's too.
_ZONES = {"": "", "Z": "Z", "UT": "Z", "UTC": "Z", "GMT": "Z", "EDT": "-04", "EST": "-05"}
_ZONES |= {"CDT": "-05", "MDT": "-06", "MST": "-07", "PDT": "-07", "PST": "-08"}
#: C's `asctime`, as in `Mon Mar  2 12:00:00 2026`.
_YEAR_LAST = re.compile(r"(.* \d\d?)( \d\d:\d\d:\d\d.*)( \d{4})")
#: 1990 and 2100. Between them, a number's size says whether it counts seconds or a part of one.
_EARLIEST, _LATEST = 631_152_000, 4_102_444_800
_UNKNOWN = "its time is not like 2026-03-31T14:05:00Z, 31/Mar/2026:14:05:00 +0000 or a Unix time"


def parse_time(logged: object, zone: tzinfo) -> float:
    """`zone` is that of a time which names none. Raises ValueError, in words for the user."""
    try:
        if isinstance(logged, int | float):
            seconds = _from_number(logged)
        elif not isinstance(logged, str):
            raise ValueError
        elif logged[2:3] == "/" and len(logged) < 40:
            seconds = _start_of_minute(logged[:17] + logged[20:], zone) + int(logged[18:20])
        else:
            seconds = _from_text(logged.strip("[] "), zone)
    except (ValueError, OverflowError, KeyError):
        raise ValueError(_UNKNOWN) from None
    if not _EARLIEST < seconds < _LATEST:
        raise ValueError(_UNKNOWN)
    return seconds


def parse_zone(typed: str) -> tzinfo:
    name = typed.strip()
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-span if offset[1] == "-" else span)
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(
            f"There is no time zone {typed!r} on this machine. "
            "Give a name such as Europe/Berlin, or an offset such as +02:00."
        ) from None


def _from_number(number: float) -> float:
    for per_second in (1, 1e3, 1e6):
        if number < _LATEST * per_second:
            return number / per_second
    return number / 1e9


@lru_cache(maxsize=4096)
def _start_of_minute(text: str, zone: tzinfo) -> float:
    found = _COMMON.fullmatch(text)
    if not found:
        raise ValueError
    day, month, year, hour, minute, offset = found.groups()
    iso = f"{year}-{_MONTHS.index(month.lower()) + 1:02}-{day}T{hour}:{minute}{offset or ''}"
    return _seconds(datetime.fromisoformat(iso), zone)


def _from_text(text: str, zone: tzinfo) -> float:
    if text[4:5] != "-":
        if _NUMBER.fullmatch(text):
            return _from_number(float(text))
        if text[2:3] == "/" and len(text) < 40:
            return parse_time(text, zone)
    if text.endswith((" UTC", " GMT")):
        text = text[:-4] if text[-9:-8] in ("+", "-") and ":" in text[:-9] else text[:-4] + "Z"
    try:
        return _seconds(datetime.fromisoformat(text.replace(" +", "+").replace(" -", "-")), zone)
    except ValueError:
        return _seconds(_as_shown(text[:100]), zone)


def _as_shown(text: str) -> datetime:
    if late := _YEAR_LAST.fullmatch(text):
        text = late.expand(r"\1\3\2")
    found = next(filter(None, (form.fullmatch(text) for form in _SHOWN)), None)
    if not found:
        raise ValueError
    month, hour = found["month"], int(found["hour"] or 0)
    number = int(month) if month.isdecimal() else _MONTHS.index(month[:3].lower()) + 1
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].upper() == "PM")
    offset = found["offset"] or _ZONES[(found["zone"] or "").upper()]
    day = f"{found['year']}-{number:02}-{int(found['day']):02}"
    return datetime.fromisoformat(f"{day}T{hour:02}:{found['rest'] or '00'}{offset}")


def _seconds(moment: datetime, zone: tzinfo) -> float:
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()
