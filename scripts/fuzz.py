"""Coverage-guided fuzzing of every reader of a site's or a user's bytes. Needs atheris.

An input must be read, or refused with one of our own errors. Any other outcome is saved under
FOLDER/findings, once for each place that raised it, and the exit code is 1.

Usage: python scripts/fuzz.py FOLDER [SECONDS_EACH] [TARGET ...]
"""

import json
import os
import shutil
import sys
import traceback
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import atheris
import yaml

with atheris.instrument_imports(include=["fingerpost"]):
    from fingerpost import FingerpostError, check, example, generate, improve, logs, measure
    from fingerpost.cases.questions import load_questions
    from fingerpost.cases.task_files import load_task
    from fingerpost.core import urls
    from fingerpost.core.options import SiteOptions
    from fingerpost.core.responses import Accept
    from fingerpost.engine.demand import load_demand
    from fingerpost.formats.html import inspect_html, refresh_target
    from fingerpost.formats.invisible import find_invisible
    from fingerpost.formats.links import links_in
    from fingerpost.formats.llms_txt import parse_llms_txt
    from fingerpost.formats.menu import choices_of
    from fingerpost.formats.redirects import parse_redirects
    from fingerpost.formats.relations import header_relations
    from fingerpost.formats.robots import Robots
    from fingerpost.formats.search import Search
    from fingerpost.formats.sitemap import parse_sitemap
    from fingerpost.formats.text import decode, read_text
    from fingerpost.formats.versions import parse_versions
    from fingerpost.formats.view import html_to_view
    from fingerpost.generation.markdown.page import page_as_markdown
    from fingerpost.jobs.check.accepted import read_accepted
    from fingerpost.jobs.logs.clients import Clients
    from fingerpost.jobs.study.sitelist import parse_site_list
    from fingerpost.lint.registry import all_rules
    from fingerpost.report.escape import plain
    from fingerpost.site.address import parse_address
    from fingerpost.site.opening import open_site
    from fingerpost.site.warc import open_warc

    all_rules()

BASE = example.BASE_URL
SITE_FILES = ("a.html", "a.md", "llms.txt", "llms-full.txt", "b.html", ".fingerpost-files.json")
NEXT_FILE = "\n=====\n"


def saved(name, data):
    (path := Path(name)).write_bytes(data)
    return path


def page(data):
    text = decode(data).text
    view = html_to_view(text, BASE)
    (view + html_to_view(text, BASE, main_text=True)).encode()  # no mark of a draft is left
    assert all(link.end <= len(view) for link in links_in(view, BASE))
    assert all(urls.normalise(url) == url for url in inspect_html(text, BASE).links)
    refresh_target(text, BASE)


def built(data):
    """A small site, whose files are the parts of the input."""
    shutil.rmtree("site", ignore_errors=True)
    Path("site").mkdir()
    saved("site/index.html", b"<html><main><h1>Home</h1><a href=a.html>A</a> <a href=b.html>B</a>")
    for name, part in zip(SITE_FILES, data.split(NEXT_FILE.encode()), strict=False):
        saved(f"site/{name}", part)
    return "site"


def twin(data):
    with open_site(built(data), SiteOptions(base_url=BASE)) as site:
        for each in site.pages:
            page_as_markdown(site, each).text.encode()


def checked_site(data):
    check(built(data), base_url=BASE).model_dump_json()


def improved_site(data):
    measure(built(data), base_url=BASE, store=None).model_dump_json()
    generate("site", base_url=BASE).text.encode()
    improve("site", in_place=True, pointers=True, base_url=BASE, store=None).model_dump_json()


def words(data):
    text = data.decode(errors="replace")
    list(find_invisible(text))
    assert "##[" not in plain(text)
    strings = {text[at : at + size] for at in range(0, len(text), 7) for size in (2, 9, 20, 40)}
    assert Search(strings).first_places(text) == {each: text.find(each) for each in strings}


def small_files(data):
    path = saved("file", data)
    parse_versions(decode(data).text, BASE + "versions.json")
    for read in (load_demand, read_accepted, lambda own: Clients(own).identify("Acme/1", "*/*")):
        with suppress(FingerpostError):
            read(path)


def index(data):
    parsed = parse_llms_txt(text := decode(data).text, BASE + "llms.txt")
    assert all(1 <= link.line <= text.count("\n") + 1 for link in parsed.links)
    choices_of(parsed)
    check(saved("llms.txt", data)).model_dump_json()


def site_files(data):
    text = decode(data).text
    Robots(data, BASE + "robots.txt").allows(BASE + "a/b?c")
    parse_redirects(text)
    header_relations({"link": text}, BASE)
    parse_sitemap(data, BASE + "sitemap.xml")


def address(data):
    text = data.decode(errors="surrogateescape")
    if url := urls.resolve(BASE + "a/b", text):
        assert urls.normalise(url) == url and url.isascii()
        assert urls.page_keys(url) and urls.twin_spellings(url) and urls.page_spellings(url)
    parse_address(text)


def questions(data):
    name = "q" + (".yaml", ".json", ".jsonl", ".csv")[len(data) % 4]
    for case in load_questions(saved(name, data)):
        case.model_dump_json()


def task(data):
    load_task(saved("task.yaml", data)).model_dump_json()


def site_list(data):
    path = saved("sites.csv", data)
    for row in parse_site_list(read_text(path, "site list"), path):
        row.model_dump_json()


def access_log(data):
    logs(saved("access.log", data)).model_dump_json()


def archive(data):
    origin, start = open_warc(saved("site.warc", data))
    origin.request(start, Accept.HTML).result()


def seeds():
    def of_example(*names):
        return [(example.SITE / name).read_text(encoding="utf-8") for name in names]

    def record(path, reply):
        head = f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {BASE}{path}\r\n"
        kind = "Content-Type: application/http; msgtype=response"
        return f"{head}{kind}\r\nContent-Length: {len(reply)}\r\n\r\n{reply}\r\n\r\n"

    items = yaml.safe_load(example.QUESTIONS.read_text(encoding="utf-8"))[:2]
    asked = [yaml.safe_dump(items), json.dumps(items), "\n".join(map(json.dumps, items))]
    asked.append('id;question;expected;accept\n1;"Why?";/a/|/b/;["x"]\n')
    replies = {
        "": "200 OK\r\nContent-Type: text/html\r\n\r\n<html><a href=a>A</a>",
        "a": "301 Moved\r\nLocation: /\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
    }
    rich = (
        "<html><nav><a href=/>Home</a></nav><main><h1>A</h1><p>Run <code>a</code> once a day, or "
        "<a href='b.html#x' title=t>b</a>.<div class='admonition note'><p class=title>N</div>"
        "<div role=tablist><button role=tab>X</button></div><div role=tabpanel hidden>"
        "<pre class=language-py><span class=line>x = 1</span></pre></div><ol start=2><li><b>i</b>"
        "<ul><li>j</ul></ol><table><tr><th colspan=2>h<tr><td rowspan=2>c<td><img src=i alt=I>"
        "</table><dl><dt>t<dd>d</dl><span class=math>\\(x\\)</span><details><summary>s</details>"
    )
    copy = "# A\n\nRun `a` once a day, or [b](b.md).\n\n```py\nx = 1\n```\n\n<Tabs>{{ x }}\n"
    listed = f"# Acme\n\n> Docs.\n\n## Docs\n\n- [A]({BASE}a.md): Runs.\n- [C](c.md)\n"
    manifest = '{"files": {"improve": {"llms.txt": {"a.md": "0"}}}, "owners": {"llms.txt": []}}'
    site = NEXT_FILE.join([rich, copy, listed, copy * 2, "<html><h1>B</h1><p>Bees.", manifest])
    hits = {"time": "2026-01-01T00:00:00Z", "path": "/a.md", "status": 404, "user_agent": "curl/8"}
    return {
        page: [rich, *of_example("404.html", "contact/index.html", "pricing/index.html")],
        twin: [rich],
        checked_site: [site],
        improved_site: [site],
        words: ["a\u200b\u200c\U000e0041\ufe0f\ufe01 ##[x] " + "ab" * 60],
        small_files: [
            '[{"version": "1.0", "title": "1.0", "aliases": ["latest"], "url": "/1.0/"}]',
            '{"kind": "demand", "host": "a.example", "pages": [{"path": "/a", "requests": 2}]}',
            '{"kind": "accepted-findings", "accepted": [{"id": "0", "rule": "a", "message": "b"}]}',
            'agent = [{ name = "Acme", match = ["^Acme/"], accept = "*/*", reads = 5 }]',
        ],
        index: of_example("llms.txt", "pricing/index.md"),
        site_files: [*of_example("robots.txt", "sitemap.xml"), "/a/* /b/:splat 301!", "<a>; rel=b"],
        address: ["https://u:p@é.example:8080/a/../b.md?c=%2e#d", "[::1]:80/llms.txt", "file:///a"],
        questions: [text + "\n" * padding for text in asked for padding in range(4)],
        task: of_example("../tasks/retention.yaml"),
        site_list: ["site,base_url,kind\na.example,https://b.example/,x\n", "1,a.example\n# b\n"],
        access_log: [
            log.read_text(encoding="utf-8")[:3000]
            for log in sorted((Path(__file__).parent.parent / "tests/logs/recorded").iterdir())
        ]
        + [
            json.dumps(hits) + "\n",
            json.dumps([hits]),
            f"{','.join(hits)}\n{','.join(map(str, hits.values()))}\n",
            "#Fields: date time cs-method cs-uri-stem sc-status cs(User-Agent)\n"
            "2026-01-01\t00:00:00\tGET\t/a\t200\tClaude-User/1.0\n",
        ],
        archive: ["".join(record(path, f"HTTP/1.1 {reply}") for path, reply in replies.items())],
    }


def fuzz(target, texts, seconds):
    """Never returns, so each target has a process of its own."""

    def attempt(data):
        try:
            target(data)
        except FingerpostError:
            pass
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = next(f for f in reversed(frames) if "site-packages" not in f.filename)
            name = f"{target.__name__}-{type(error).__name__}-{place.name}-{place.lineno}"
            if not Path("findings", name).exists():
                saved(f"findings/{name}", data)

    (corpus := Path("corpus", target.__name__)).mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        saved(corpus / f"seed-{number}", text.encode())
    flags = [f"-max_total_time={seconds}", "-timeout=10", "-artifact_prefix=findings/"]
    with Path(f"{target.__name__}.log").open("w") as log:
        os.dup2(log.fileno(), sys.stderr.fileno())
    atheris.Setup([sys.argv[0], str(corpus), *flags], attempt)
    atheris.Fuzz()


def main(folder, seconds="60", *names):
    targets = {target.__name__: (target, texts) for target, texts in seeds().items()}
    (findings := Path(folder, "findings").resolve()).mkdir(parents=True, exist_ok=True)
    os.chdir(folder)
    for name in names or targets:
        # Forked, since instrumenting the package again would take longer than some targets do.
        child = get_context("fork").Process(target=fuzz, args=(*targets[name], seconds))
        child.start()
        child.join()
        said = Path(f"{name}.log").read_text(errors="replace").strip().splitlines()
        print(f"{name}: {said[-1]}", flush=True)
    found = sorted(path.name for path in findings.iterdir())
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
