"""One request, whichever format it was logged in, and what else a reader meets."""

from dataclasses import dataclass, field

from fingerpost.core.errors import InputError
from fingerpost.formats.access_logs.privacy import masked_line


@dataclass(slots=True)
class LoggedRequest:
    """Text is as it was logged: a stranger's, and private. What the log does not say is empty."""

    #: Seconds since 1970.
    time: float
    address: str
    host: str
    method: str
    #: The path with its query, or a whole URL.
    target: str
    status: int
    user_agent: str
    accept: str = ""
    content_type: str = ""
    location: str = ""
    #: The `Signature-Agent` header, by which some agents that pass for browsers name themselves.
    signature: str = ""


class UnusableLog(InputError):
    """A file is no access log, or lacks a field that is needed."""


class UnknownLog(UnusableLog):
    """A file is in no format that is read."""


@dataclass(slots=True)
class LogReading:
    """What was met on the way through the files, apart from requests."""

    #: The file being read.
    name: str = ""
    #: The format of each file that was read, by its name.
    formats: dict[str, str] = field(default_factory=dict)
    unreadable: int = 0
    #: The first unreadable line: its file, its number, its masked text and what is wrong with it.
    example: tuple[str, int, str, str] | None = None
    #: Entries that are no visitor's request, such as build output, or that repeat one.
    ignored: int = 0
    notes: list[str] = field(default_factory=list)
    #: The latest request ids, oldest first, of a format that logs one request several times.
    recent_ids: dict[str, None] = field(default_factory=dict)

    def cannot_read(self, number: int, line: str, why: str, lines: int = 1) -> None:
        self.unreadable += lines
        if self.example is None:
            self.example = (self.name, number, masked_line(line), why)
