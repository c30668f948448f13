import bz2
import csv
import gzip
import io
import json
import lzma
import sys
import tarfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fingerpost import InputError, logs
from fingerpost.core import limits
from tests.logs import lines
from tests.logs.lines import MIXED, Hit, combined, text_of, write_log


def as_csv(hits, header=("Time", "IP", "URL", "Status Code", "User Agent"), delimiter=","):
    text = io.StringIO()
    rows = [(hit.when.isoformat(), hit.address, hit.path, hit.status, hit.agent) for hit in hits]
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def cloudfront_json(hit):
    names = lines.CLOUDFRONT_HEADER.split()[3:]
    return json.dumps(dict(zip(names, lines.cloudfront(hit).split("\t"), strict=True)))


def nginx_json(hit):
    entry = {"time_local": f"{hit.when:%d/%b/%Y:%H:%M:%S %z}", "remote_addr": hit.address}
    entry |= {"request": f"GET {hit.path} HTTP/2.0", "status": str(hit.status)}
    return json.dumps({**entry, "http_user_agent": hit.agent})


def each(form):
    return text_of(MIXED, form)


BATCH = [json.loads(lines.vercel(hit)) for hit in MIXED]
PLAIN = each(combined)
TEXTS = {
    "combined": ("combined", PLAIN),
    "leading host": ("combined", each(lines.with_host)),
    "extra fields": ("combined", each(lambda h: combined(h) + ' "-" rt=0.003 "TLSv1.3"')),
    "field before the referer": ("combined", PLAIN.replace(' 512 "-"', ' 512 "-" "-"')),
    "syslog": ("combined", each(lambda h: "Mar  2 12:00:00 web nginx[7]: " + combined(h))),
    "user name": ("combined", PLAIN.replace(" - - ", " - alice ")),
    "IPv6": ("combined", PLAIN.replace(lines.ADDRESS, "2001:db8::7")),
    "ISO times": ("combined", PLAIN.replace("02/Mar/2026:", "2026-03-02T").replace(" +0000", "Z")),
    "another zone": ("combined", PLAIN.replace(":12:00:", ":06:30:").replace("+0000", "-0530")),
    "Caddy": ("Caddy", each(lines.caddy)),
    "Caddy in a journal": ("Caddy", each(lambda h: "Mar 02 web caddy[7]: " + lines.caddy(h))),
    "Cloudflare": ("Cloudflare", each(lines.cloudflare)),
    "Cloudflare RFC 3339": (
        "Cloudflare",
        each(lambda h: lines.cloudflare(h, EdgeStartTimestamp=f"{h.when:%Y-%m-%dT%H:%M:%SZ}")),
    ),
    "CloudFront": ("CloudFront", lines.CLOUDFRONT_HEADER + each(lines.cloudfront)),
    "CloudFront, no header": ("CloudFront", each(lines.cloudfront)),
    "CloudFront, encoded twice": ("CloudFront", each(lines.cloudfront).replace("%", "%25")),
    "CloudFront JSON": ("CloudFront", each(cloudfront_json)),
    "Vercel": ("Vercel", each(lines.vercel)),
    "Vercel array": ("Vercel", json.dumps(BATCH, indent=2)),
    "Vercel batches": ("Vercel", json.dumps(BATCH[:4]) + json.dumps(BATCH[4:]) + "\n[]"),
    "Vercel, no last line ends": ("Vercel", each(lines.vercel).replace("\n", "")),
    "Netlify": ("Netlify", each(lines.netlify)),
    "nginx JSON": ("JSON", each(nginx_json)),
    "CSV": ("CSV", as_csv(MIXED)),
    "from grep": ("combined", each(lambda h: "logs/access.log.1:" + lines.with_host(h))),
    "from Compose": ("CloudFront", each(lambda h: "web-1  | " + lines.cloudfront(h))),
    "CloudFront with a header row": (
        "CloudFront",
        "\t".join(lines.CLOUDFRONT_HEADER.split()[3:]) + "\n" + each(lines.cloudfront),
    ),
    "CloudFront from a spreadsheet": (
        "CloudFront",
        lines.CLOUDFRONT_HEADER.replace("\n", "," * 15 + "\n")
        + each(lines.cloudfront).replace("\t", ","),
    ),
    "CSV with a title": ("CSV", "Requests in March\n\n" + as_csv(MIXED, delimiter=";")),
}
SAVED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "joined gzips": lambda text: (
        gzip.compress(text[:9].encode()) + gzip.compress(text[9:].encode())
    ),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "zeros first": lambda text: bytes(5000) + text.encode(),
}


def assert_is_mixed(result):
    assert (result.requests, result.unreadable) == (9, 0)
    assert (result.start, result.end) == ("2026-03-02T12:00:00+00:00", "2026-03-02T12:00:40+00:00")
    assert [(c.name, c.kind, c.requests) for c in result.clients] == [
        ("Claude Code", "agent", 4),
        ("ChatGPT", "agent", 2),
        ("GPTBot", "crawler", 1),
        ("curl", "tool", 1),
        ("Browsers", "other", 1),
    ]
    got = result.agent_requests
    assert (got.index, got.full, got.twins, got.pages) == (1, 1, 1, 1)
    assert [(m.path, m.requests) for m in result.misses] == [("/guide.md", 1)]
    assert (result.visits.visits, result.visits.then_page) == (2, 1)


def read(tmp_path, content, **options):
    (tmp_path / "log").write_bytes(content if isinstance(content, bytes) else content.encode())
    return logs(tmp_path / "log", **options)


@pytest.mark.parametrize("name", TEXTS)
def test_every_format_is_told_by_itself_and_gives_the_same_counts(tmp_path, name):
    result = read(tmp_path, TEXTS[name][1])

    assert result.formats == (TEXTS[name][0],)
    assert_is_mixed(result)
    assert [host.host for host in result.hosts] in ([], [lines.HOST])


@pytest.mark.parametrize("how", SAVED)
@pytest.mark.parametrize("name", ["combined", "Caddy", "CSV"])
def test_a_log_reads_the_same_however_it_was_saved(tmp_path, name, how):
    assert_is_mixed(read(tmp_path, SAVED[how](TEXTS[name][1])))


def test_stdin_may_be_gzipped(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PLAIN.encode()))))

    assert_is_mixed(logs("-"))


def test_a_folder_of_rotated_logs_is_one_log_whatever_their_order_and_formats(tmp_path):
    write_log(tmp_path, MIXED[1:], lines.caddy)
    (tmp_path / "old").mkdir()
    (tmp_path / "old/access.log.2.gz").write_bytes(gzip.compress(text_of(MIXED[:1]).encode()))
    (tmp_path / "access.log.1").touch()
    (tmp_path / "error.log").write_text("2026/03/02 12:00:00 [error] 7#7: open() failed\n")

    result = logs([tmp_path, tmp_path / "access.log"])

    assert_is_mixed(result)
    assert result.notes[0].startswith("Left out 1 file.") and "error.log" in result.notes[0]


def test_a_copy_of_a_file_is_pointed_out(tmp_path):
    result = logs([write_log(tmp_path, MIXED, name=name) for name in ("a.log", "b.log")])

    assert "counted twice" in result.notes[0]


def test_a_gzip_that_was_cut_short_gives_what_it_has(tmp_path):
    packed = gzip.compress(text_of(Hit(f"/{n}", at=n) for n in range(3000)).encode())

    result = read(tmp_path, packed[: len(packed) // 2])

    assert 1000 < result.requests < 3000
    assert "cut short" in result.notes[0]


@pytest.mark.parametrize("name", ["combined", "Caddy", "CloudFront", "CSV", "Netlify"])
def test_unreadable_lines_are_counted_and_the_first_is_shown(tmp_path, name):
    rows = TEXTS[name][1].splitlines()
    rows[4:4] = ["no log line at all", "", rows[3][:45]]

    result = read(tmp_path, "\n".join(rows))

    assert (result.requests, result.unreadable) == (9, 2)
    example = result.unreadable_example
    assert (example.line, example.text) == (5, "no log line at all")


def test_a_broken_entry_of_an_array_costs_only_itself(tmp_path):
    text = json.dumps(BATCH, indent=1).replace('"path": "/gone/"', '"path": /gone/')
    text = text.replace('"path": "/api/"', '"path": /api/')

    result = read(tmp_path, text)

    assert (result.requests, result.unreadable) == (7, 2)


def test_a_cell_may_span_lines_and_an_open_quote_swallows_nothing(tmp_path):
    rows = as_csv([*MIXED, Hit("/a", agent="two\nlines")]).splitlines()
    rows.insert(2, '2026-03-02T12:00:00Z,1.2.3.4,"/open')

    result = read(tmp_path, "\n".join(rows))

    assert (result.requests, result.unreadable) == (10, 1)


def test_a_line_past_the_limit_is_one_unreadable_line(tmp_path):
    result = read(tmp_path, PLAIN + "x" * 3 * limits.LOG_LINE_CHARS + "\n" + PLAIN)

    assert (result.requests, result.unreadable) == (18, 1)


def test_a_quote_in_a_user_agent_cannot_forge_a_field(tmp_path):
    forged = Hit('/a\\" 200 1 \\"-\\" \\"ChatGPT-User/1.0', 404, agent='x" "ChatGPT\\')

    result = read(tmp_path, text_of([forged]))

    assert (result.requests, result.kinds["agent"].requests) == (1, 0)


def test_a_request_that_is_no_http_is_still_a_line_of_the_log(tmp_path):
    line = '192.0.2.1 - - [02/Mar/2026:12:00:00 +0000] "\\x16\\x03\\x01" 400 0 "-" "-"\n'

    result = read(tmp_path, line + PLAIN)

    assert (result.requests, result.unreadable) == (10, 0)


def test_entries_that_are_no_visitors_request_are_not_counted(tmp_path):
    hit = MIXED[0]
    others = {
        "Vercel": [
            json.dumps({"deploymentId": "d", "source": "build", "message": "Done", "timestamp": 1}),
            lines.vercel(hit, source="lambda", message="a second line for one request"),
            lines.vercel(replace(hit, status=-1, at=1)),
        ],
        "Cloudflare": [
            lines.cloudflare(hit, ClientRequestSource="edgeWorkerFetch"),
            lines.cloudflare(hit, WorkerSubrequest=True),
            lines.cloudflare(hit, ParentRayID="8a1b"),
        ],
        "Caddy": [
            json.dumps({"level": "info", "ts": 1772452800, "msg": "serving"}),
            json.dumps({"level": "info", "logger": "tls", "msg": "cleaning"}),
            lines.caddy(hit).replace("http.log.access", "http.log.error"),
        ],
        "Netlify": [json.dumps({"log_type": "functions", "message": "hello"})] * 3,
    }
    for name, entries in others.items():
        result = read(tmp_path, "\n".join(entries) + "\n" + TEXTS[name][1])

        assert_is_mixed(result)
        assert result.ignored == 3


def test_other_json_and_csv_take_a_mapping(tmp_path):
    def ours(hit):
        who = {"name": hit.agent, "from": hit.address}
        return json.dumps({"t": hit.when.timestamp(), "p": hit.path, "c": hit.status, "who": who})

    fields = {"time": "t", "path": "p", "status": "c", "user-agent": "who.name"}
    fields["address"] = "who.from"

    with pytest.raises(InputError, match=r"--field path=NAME.*Its fields are: t, p, c, who"):
        read(tmp_path, each(ours))
    assert_is_mixed(read(tmp_path, each(ours), fields=fields))
    assert_is_mixed(
        read(tmp_path, as_csv(MIXED, ("T", "who.from", "P", "C", "who.name")), fields=fields)
    )
    with pytest.raises(InputError, match="has no field 'q'"):
        read(tmp_path, each(ours), fields={**fields, "path": "q"})
    with pytest.raises(InputError, match="--field has no 'colour'"):
        read(tmp_path, each(ours), fields={"colour": "c"})


@pytest.mark.parametrize(
    "time",
    [
        "Mar 2, 2026 1:05:00 PM",
        "March 2, 2026, 1:05\u202fPM",
        "Mar 2, 2026 @ 13:05:00.000",
        "Mon Mar 02 2026 14:05:00 GMT+0100 (Central European Standard Time)",
        "Mon, 02 Mar 2026 13:05:00 GMT",
        "Mon, 2 Mar 2026 08:05:00 -0500",
        "Mon, 2 Mar 2026 08:05:00 EST",
        "Mon Mar  2 13:05:00 2026",
        "Mon Mar  2 13:05:00 UTC 2026",
        "2-Mar-2026 13:05",
        "2026/3/2 13:05",
        "2026.03.02 13:05:00",
        "2026-03-02 1:05:00 pm",
        "2026-03-02 8:05:00 -05:00",
        "2026-03-02 14:05:00 +0100 UTC",
    ],
)
def test_a_time_may_be_as_a_spreadsheet_or_a_dashboard_shows_it(tmp_path, time):
    result = read(tmp_path, f"time;path;status;user agent\n{time};/;200;curl/8\n")

    assert result.start == "2026-03-02T13:05:00+00:00"


@pytest.mark.parametrize(
    ("column", "visitor", "worker"),
    [
        ("WorkerSubrequest", "FALSE", "TRUE"),
        ("workersubrequest", "False", "True"),
        ("CLIENTREQUESTSOURCE", "eyeball", "edgeWorkerFetch"),
        ("ParentRayID", "0.0", "8a1b"),
    ],
)
def test_a_workers_own_fetch_is_left_out_of_an_exported_table(tmp_path, column, visitor, worker):
    header = f"EdgeStartTimestamp,ClientRequestURI,EdgeResponseStatus,UserAgent,{column}\n"
    rows = "".join(f"1772452800,/,200,curl/8,{cell}\n" for cell in (visitor, worker))

    result = read(tmp_path, header + rows)

    assert (result.requests, result.ignored) == (1, 1)


def test_a_table_of_daily_totals_is_pointed_out(tmp_path):
    result = read(tmp_path, "Date,Path,Status,User agent,Count\n2026-03-02,/,200,curl/8,50\n")

    assert "'Count' is not read" in result.notes[0]
    assert "no times of day" in result.notes[1]
    assert read(tmp_path, as_csv(MIXED)).notes == ()


def test_the_time_zone_sets_days_and_times_that_name_none(tmp_path):
    result = read(tmp_path, as_csv(MIXED).replace("+00:00", ""), timezone="+09:00")
    assert result.start == "2026-03-02T12:00:00+09:00"

    result = read(tmp_path, TEXTS["CloudFront"][1], timezone="Pacific/Auckland")
    assert result.start == "2026-03-03T01:00:00+13:00"


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (
            "".join(line.partition(' "-"')[0] + "\n" for line in PLAIN.splitlines()),
            "no user agents",
        ),
        (text_of([Hit("/", agent="-")]), "no user agents"),
        (each(lines.netlify).replace("user_agent", "x"), "no user agents.*personally identifiable"),
        (each(lines.cloudflare).replace("UserAgent", "X"), "Add ClientRequestUserAgent"),
        (each(lines.caddy).replace("User-Agent", "X"), "no user agents"),
        ("# Notes\n\nNothing here is a request.\n", "is not an access log"),
        ("<!doctype html><title>Hello</title>", "is not an access log"),
        ('{"name": "a-package", "version": "1.0"}', "is not an access log"),
        ("[1, 2, 3]", "is not an access log"),
        (bytes(range(256)) * 9, "is not an access log"),
        (b"PK\x03\x04 and so on", "zip file"),
        (b"\x28\xb5\x2f\xfd and so on", "zstdcat"),
        (b"\x1f\x8b and so on", "damaged"),
        (b"\xd0\xcf\x11\xe0 and so on", "workbook"),
        (gzip.compress(tarfile.TarInfo("a.log").tobuf() + PLAIN.encode()), "tar archive"),
        (gzip.compress(gzip.compress(PLAIN.encode())), "compressed twice"),
        (each(lambda h: json.dumps({"log": combined(h)})), "inside one field"),
        (each(lambda h: '"' + lines.caddy(h).replace('"', '""') + '"'), "inside one field"),
        (json.dumps({"data": BATCH}), r"jq -c '\.data\[\]'"),
        (as_csv(MIXED).replace("+00:00", " CST"), "its time is not like"),
        ("", "holds no requests"),
        (as_csv(MIXED).replace("2026-03-02T", "02/03/2026 "), "line 2, its time is not like"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "bytes",
)
def test_what_cannot_be_used_gets_an_error_that_names_the_cause(tmp_path, content, said):
    with pytest.raises(InputError, match=said):
        read(tmp_path, content)


@given(name=st.sampled_from(sorted(TEXTS)), data=st.data())
def test_no_damage_to_a_log_gives_anything_but_a_result_or_an_input_error(
    tmp_path_factory, name, data
):
    text = TEXTS[name][1]
    for _ in range(3):
        at = data.draw(st.integers(0, len(text)))
        put = data.draw(st.text('"\\{}[],:\t\n 0-%é\x1b', max_size=3))
        text = text[:at] + put + text[at + data.draw(st.integers(0, 30)) :]
    try:
        said = read(tmp_path_factory.mktemp("log"), text).model_dump_json()
    except InputError as error:
        said = str(error)
    assert lines.ADDRESS not in said


def test_a_method_that_is_no_word_is_unreadable_and_not_a_file_left_unopened(tmp_path):
    hits = [Hit("/llms.txt", method=method) for method in (" get ", "GET.", "M-SEARCH")]

    result = logs(write_log(tmp_path, hits, lines.cloudflare))

    assert (result.requests, result.agent_requests.index, result.unreadable) == (2, 1, 1)
