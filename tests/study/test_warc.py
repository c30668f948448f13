import bz2
import gzip
import io

import pytest
from warcio.archiveiterator import ArchiveIterator
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from fingerpost import example
from fingerpost.core.errors import InputError
from fingerpost.core.responses import Accept, Problem
from fingerpost.jobs.measure.workflow import measure
from fingerpost.jobs.runs.archive import archive
from fingerpost.site.warc import open_warc
from tests.sites import BASE, page, serve_folder, twin


def numbers(result):
    trials = [(t.route, t.case, t.tokens_to_success, t.requests) for t in result.trials]
    return result.routes, result.comparisons, result.hashes, trials


@pytest.fixture(scope="module")
def archived(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archived")
    result = measure(example.SITE, store=folder / "store.db")
    return result, archive(output=folder / "site.warc.gz", store=folder / "store.db")


def test_an_archived_folder_measures_to_the_same_numbers(archived):
    result, path = archived
    assert numbers(measure(path, store=None)) == numbers(result)
    assert str(example.SITE).encode() not in gzip.decompress(path.read_bytes())


def test_an_archived_preview_measures_the_same_once_it_is_gone_and_holds_no_secret(cli, tmp_path):
    with serve_folder(example.SITE) as server:
        live = measure(server.url, headers={"Authorization": "Bearer hush"})
    assert cli("archive", "--output", tmp_path / "site.warc").code == 0
    assert numbers(measure(tmp_path / "site.warc")) == numbers(live)
    assert b"hush" not in (tmp_path / "site.warc").read_bytes()


def test_other_tools_can_read_our_archive(archived):
    with archived[1].open("rb") as file:
        bodies = {
            record.rec_headers["WARC-Target-URI"]: record.content_stream().read()
            for record in ArchiveIterator(file, check_digests="raise")
            if record.rec_type == "response"
        }
    assert bodies[example.BASE_URL + "llms.txt"] == (example.SITE / "llms.txt").read_bytes()


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: gzip.compress(data)[:5000],
        lambda data: data[: len(data) // 2],
        lambda data: data[: data.rindex(b"WARC/1.1", 0, len(data) // 2)],
        lambda data: data.replace(b"keep_ebb", b"keep_abb"),
        lambda data: b"<html>Not found</html>",
        lambda data: b"",
        lambda data: data.replace(b"Content-Length: ", b"Content-Length: " + b"9" * 30),
    ],
    ids=["cut gzip", "cut record", "cut between", "altered", "not warc", "empty", "length"],
)
def test_a_damaged_archive_is_refused_rather_than_measured(archived, tmp_path, damage):
    path = tmp_path / "bad.warc.gz"
    path.write_bytes(damage(gzip.decompress(archived[1].read_bytes())))
    with pytest.raises(InputError, match=r"bad\.warc\.gz"):
        measure(path, store=None)


class Crawl:
    """An archive as another crawler writes one."""

    def __init__(self):
        self.file = io.BytesIO()
        self.writer = WARCWriter(self.file, gzip=False)

    def add(self, url, body, method="GET", accept="*/*", fields=None, status="200 OK", **headers):
        body = body if isinstance(body, bytes) else body.encode()
        kind = "text/html" if url.endswith(("/", ".html")) else "text/plain"
        http = [(n.replace("_", "-"), v) for n, v in ({"content_type": kind} | headers).items()]
        response = self.writer.create_warc_record(
            url,
            "response",
            io.BytesIO(body),
            len(body),
            http_headers=StatusAndHeaders(status, http, "HTTP/1.1"),
            warc_headers_dict=fields,
        )
        asked = StatusAndHeaders(f"{method} / HTTP/1.1", [("Accept", accept)], is_http_request=True)
        request = self.writer.create_warc_record(url, "request", http_headers=asked)
        self.writer.write_request_response_pair(request, response)
        return response.rec_headers["WARC-Payload-Digest"]

    def saved(self, folder):
        """Compressed as one piece, as someone does who runs gzip on the file."""
        (folder / "crawl.warc.gz").write_bytes(gzip.compress(self.file.getvalue()))
        return folder / "crawl.warc.gz"


def test_another_crawlers_archive_measures_as_the_site_does(archived, tmp_path):
    crawl = Crawl()
    crawl.add("https://cdn.example/widget.html", page("Widget"))
    for path in sorted(example.SITE.rglob("*.*"), reverse=True):
        url = example.BASE_URL + path.relative_to(example.SITE).as_posix()
        crawl.add(url.removesuffix("index.html"), path.read_bytes())
    result = measure(crawl.saved(tmp_path), store=None)
    assert result.site.base_url == example.BASE_URL
    assert result.comparisons == archived[0].comparisons


def test_encodings_revisits_and_partial_captures_are_read_for_what_they_are(tmp_path):
    crawl, packed = Crawl(), gzip.compress(b"# Index")
    digest = crawl.add(BASE, page("Home"))
    crawl.add(BASE, "", method="HEAD")
    crawl.add(BASE, "Slow down", status="429 Too Many Requests")
    crawl.add(BASE, twin("Home"), accept="text/markdown", content_type="text/markdown")
    chunked = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    crawl.add(BASE + "llms.txt", chunked, content_encoding="gzip", transfer_encoding="chunked")
    crawl.add(BASE + "cut.html", "<html>", fields={"WARC-Truncated": "length"})
    crawl.add(BASE + "odd.html", "?", content_encoding="dcb")
    for name, refers in (("again.html", digest), ("elsewhere.html", "sha1:OTHER")):
        revisit = crawl.writer.create_revisit_record(BASE + name, refers, BASE, "2026-01-01")
        crawl.writer.write_record(revisit)
    origin, start = open_warc(crawl.saved(tmp_path))

    def get(name, accept=Accept.HTML):
        return origin.request(BASE + name, accept).result()

    assert start == BASE
    assert get("").body == get("again.html", Accept.MARKDOWN).body == page("Home").encode()
    assert get("", Accept.MARKDOWN).body == twin("Home").encode()
    assert get("llms.txt").body == b"# Index"
    unknown = ("cut.html", "odd.html", "elsewhere.html", "never.html")
    assert {get(name).problem for name in unknown} == {Problem.NOT_RECORDED}


def test_chunks_are_joined_in_whatever_letter_case_the_server_named_them(tmp_path):
    crawl = Crawl()
    crawl.add(BASE + "llms.txt", b"7\r\n# Index\r\n0\r\n\r\n", Transfer_Encoding="Chunked")
    origin, _ = open_warc(crawl.saved(tmp_path))
    assert origin.request(BASE + "llms.txt", Accept.HTML).result().body == b"# Index"


def test_a_crawl_that_was_edited_is_refused_and_not_read_in_part(tmp_path, capsys):
    crawl = Crawl()
    crawl.add(BASE, page("Home"))
    (tmp_path / "a.warc").write_bytes(crawl.file.getvalue().replace(b"Home", b"Homes"))
    with pytest.raises(InputError, match="is damaged"):
        measure(tmp_path / "a.warc", store=None)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("name", "pack", "said"),
    [
        ("a.warc.bz2", bz2.compress, "compressed with bzip2"),
        ("a.warc.gz", gzip.compress, "compressed twice"),
        ("a.wacz", lambda data: b"PK\x03\x04" + data, "WACZ"),
    ],
)
def test_an_archive_in_another_wrapping_is_named_for_what_it_is(
    archived, tmp_path, name, pack, said
):
    (tmp_path / name).write_bytes(pack(archived[1].read_bytes()))
    with pytest.raises(InputError, match=said):
        measure(tmp_path / name, store=None)
    with pytest.raises(InputError, match="folder of WARC files"):
        measure(tmp_path, store=None)


def test_a_second_download_of_an_archive_is_an_archive(archived, tmp_path):
    (copy := tmp_path / "site.warc (1).gz").write_bytes(archived[1].read_bytes())
    assert numbers(measure(copy, store=None)) == numbers(archived[0])


def test_an_archive_of_several_sites_needs_a_base_url(tmp_path):
    crawl = Crawl()
    for site in ("https://a.example/", "https://b.example/"):
        crawl.add(site, page("Home"))
    with pytest.raises(InputError, match=r"several sites.*--base-url"):
        measure(crawl.saved(tmp_path), store=None)
    result = measure(crawl.saved(tmp_path), base_url="b.example", store=None)
    assert result.site.base_url == "https://b.example/"
