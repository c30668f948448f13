"""The logs of servers and hosts that name their fields, a row each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class LogFormat:
    name: str
    #: An entry with one of these fields is in this format.
    marks: tuple[str, ...] = ()
    #: Where our fields are, first choice first. Others are looked for by their usual names.
    places: Mapping[str, str] = field(default_factory=dict)
    #: Takes our fields, and the format's own `extras`, which are None where they are absent.
    is_request: Callable[[Mapping[str, Any]], bool] | None = None
    extras: tuple[str, ...] = ()
    #: The one of `extras` that all entries about one request share.
    request_id: str = ""
    #: Times are in UTC, and the user agent is URL-encoded.
    is_w3c: bool = False
    #: How to have user agents logged.
    advice: str = "Add the User-Agent header to the log, or name its field: --field user_agent=NAME"


def _in_caddys_access_log(entry: Mapping[str, Any]) -> bool:
    """Its error log tells of some requests a second time, and of other things."""
    if entry["logger"] is None:
        return bool(entry["path"]) or entry["level"] is None
    return str(entry["logger"]).startswith("http.log.access")


def _from_a_visitor(entry: Mapping[str, Any]) -> bool:
    """What a Cloudflare Worker fetches for a visitor is logged beside the visitor's request."""
    return (
        _word(entry["ClientRequestSource"]) in ("", "eyeball")
        and _word(entry["WorkerSubrequest"]) not in ("true", "1")
        and _word(entry["ParentRayID"]) in ("", "0", "00", "0.0")
    )


def _word(value: object) -> str:
    """A spreadsheet saves `true` as `TRUE`, and a data frame as `True`."""
    return str(value).strip().lower() if value else ""


def _answered_by_vercel(entry: Mapping[str, Any]) -> bool:
    """Build output has no path, and a status of -1 is a page rebuilt in the background."""
    if not entry["path"]:
        return entry["source"] is None
    return entry["status"] not in ("", "-1")


FORMATS = (
    LogFormat(
        "Caddy",
        ("resp_headers", "request.remote_ip", "request.headers.User-Agent"),
        {
            "time": "ts",
            "path": "request.uri",
            "status": "status",
            "method": "request.method",
            "host": "request.host",
            "address": "request.client_ip request.remote_ip request.remote_addr",
            "user_agent": "request.headers.User-Agent",
            "accept": "request.headers.Accept",
            "signature": "request.headers.Signature-Agent",
            "content_type": "resp_headers.Content-Type",
            "location": "resp_headers.Location",
        },
        _in_caddys_access_log,
        ("logger", "level"),
    ),
    LogFormat(
        "Cloudflare",
        ("EdgeStartTimestamp", "EdgeResponseStatus", "ClientRequestURI"),
        {
            "time": "EdgeStartTimestamp EdgeEndTimestamp",
            "path": "ClientRequestURI ClientRequestPath",
            "status": "EdgeResponseStatus",
            "method": "ClientRequestMethod",
            "host": "ClientRequestHost",
            "address": "ClientIP",
            "user_agent": "ClientRequestUserAgent",
            "accept": "RequestHeaders.accept",
            "signature": "RequestHeaders.signature-agent",
            "content_type": "EdgeResponseContentType",
            "location": "ResponseHeaders.location",
        },
        _from_a_visitor,
        ("ClientRequestSource", "WorkerSubrequest", "ParentRayID"),
        advice="Add ClientRequestUserAgent to the fields of the Logpush job.",
    ),
    LogFormat(
        "Vercel",
        ("proxy.path", "deploymentId"),
        {
            "time": "proxy.timestamp timestamp",
            "path": "proxy.path",
            "status": "proxy.statusCode statusCode",
            "method": "proxy.method",
            "host": "proxy.host host",
            "address": "proxy.clientIp",
            "user_agent": "proxy.userAgent",
        },
        _answered_by_vercel,
        ("source", "requestId"),
        request_id="requestId",
    ),
    LogFormat(
        "Netlify",
        ("log_type", "deploy_id"),
        {
            "time": "timestamp",
            "path": "url",
            "status": "status_code",
            "method": "method",
            "address": "client_ip",
            "user_agent": "user_agent",
            "content_type": "content_type",
        },
        lambda entry: _word(entry["log_type"]) in ("", "traffic"),
        ("log_type",),
        advice="Turn off the drain's option that excludes personally identifiable information.",
    ),
    LogFormat("CloudFront", ("x-edge-location", "x-host-header"), is_w3c=True),
    LogFormat("W3C", ("cs-uri-stem", "cs(User-Agent)"), is_w3c=True),
)
