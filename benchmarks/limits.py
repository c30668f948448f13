"""Input past each limit, under a cap on memory and time. Each must end by itself.

Where something is refused or left out, its cause must be named.

Usage: python benchmarks/limits.py [WORDS OF A TRIAL'S NAME ...]
"""

import gzip
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from dask_cluster import cluster
from harness import FINGERPOST, ROOT

from fingerpost.core import limits

sys.path.insert(0, str(ROOT))
from tests.models.loopback import Ending, ProviderServer, Raw
from tests.sites import Reply, page, serve, sitemap, write_site

MEMORY, SECONDS = 2048 * limits.MB, 30
HOME = {"/": page("Home", links=["/a.html"]), "/a.html": page("A")}
MANY_TOOLS = """
import sys
from mcp.server import MCPServer

server = MCPServer("many", log_level="CRITICAL")
for n in range(int(sys.argv[1])):
    server.add_tool(lambda: "", name=f"tool_{n}")
server.run()
"""


def nested_sitemaps(path, _):
    if path.endswith(".xml"):
        return f"<sitemapindex><sitemap><loc>{{origin}}/x{path[1:]}</loc></sitemap></sitemapindex>"
    return Reply("", 404)


def nested_indexes(path, _):
    return "# Index\n- [More](more/llms.txt)\n" if path.endswith("llms.txt") else Reply("", 404)


def endless_pages(path, _):
    return (
        page(f"Page {'x' * len(path)}", links=[path + "n/"]) if path[-1] == "/" else Reply("", 404)
    )


def own_index(path, _):
    return f"# {path}\n- [A](/a.html)\n" if re.fullmatch(r"/\d+/llms.txt", path) else Reply("", 404)


def endless_parts(path, _):
    found = re.fullmatch(r"/llms-full(?:-(\d+))?.txt", path)
    after = found and int(found[1] or 1) + 1
    return f"# Part\n\nSee [more](/llms-full-{after}.txt).\n" if found else Reply("", 404)


def endless_queries(path, _):
    is_query = path.startswith("/q?")
    return page(path, links=[path + "0", path + "1"]) if is_query else Reply("", 404)


def any_version(path, _):
    found = re.fullmatch(r"(/v\d+.0/)(\w*)", path)
    links = found and [found[1] + name for name in ("a", "b", "c")]
    text = f"This is what {path} has to say. " * 200
    return page(found[2] or "Home", text, links) if found else Reply("", 404)


def hang(*_):
    time.sleep(SECONDS)


def trials(folder, servers):
    """What is tried, its command, and the words that must be in what it prints."""

    def site(replies, fallback=None):
        return servers.enter_context(serve(HOME | replies, fallback)).url

    def file(name, content):
        return str(write_site(folder, {name: content}) / name)

    def packed(size):
        return gzip.compress(b" " * (size + 1), 1)

    bomb = Reply(packed(8 * limits.RESPONSE_BYTES), headers={"content-encoding": "gzip"})
    yield "1 GB response, gzipped", ["measure", site({"/llms-full.txt": bomb})], "limit of 128 MB"
    big = {"/sitemap.xml.gz": packed(10 * limits.SITEMAP_BYTES)}
    yield "500 MB sitemap, gzipped", ["measure", site(big)], "limit of 50 MB"
    yield (
        "17 MB llms.txt",
        ["measure", site({"/llms.txt": "- [a](b)\n" * 2_000_000})],
        "limit of 16 MB",
    )
    yield (
        "17 MB page",
        ["measure", site({"/a.html": page("A", "word " * 3_500_000)})],
        "past a limit",
    )
    yield "markup 1,000,000 deep", ["measure", site({"/a.html": "<div>" * 10**6})], "past a limit"
    yield "sitemaps without end", ["measure", site({}, nested_sitemaps)], "nested more than 3"
    many = sitemap(*(f"{{origin}}/{n}.xml" for n in range(5000))).replace("urlset", "sitemapindex")
    yield "5,000 sitemaps", ["measure", site({"/sitemap.xml": many})], "limit of 200"
    yield "child indexes without end", ["measure", site({}, nested_indexes)], "nested more than 5"
    loop = Reply("", 302, {"location": "/llms.txt"})
    yield "redirect loop", ["measure", site({"/llms.txt": loop})], "in a loop"
    endless = site({"/": endless_pages}, endless_pages)
    yield "pages without end", ["measure", endless, "--max-pages", "200"], "no fair sample"
    yield "a server that hangs", ["measure", site({"/": hang}), "--timeout", "2"], "within 2 s"
    yield (
        "time for a site",
        ["measure", site({"/a.html": hang}), "--max-seconds", "2"],
        "time allowed",
    )
    line = {"/llms.txt": "# A\n- [A](/a.html): " + "word" * 2_000_000}
    yield "one line of 8 MB", ["measure", site(line), "-v"], "8.0 MB"
    yield "too many pages asked for", ["measure", site({}), "--max-pages", "100001"], "100,000"
    long_url = "https://example.com/" + "a" * limits.URL_CHARS
    yield "URL of 4,116 characters", ["measure", long_url], "4,096"
    huge = file("q.json", " " * (limits.USER_FILE_BYTES + 1))
    yield "65 MB questions file", ["measure", site({}), "--questions", huge], "limit of 64 MB"
    laughs = "a0: &a0 [x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)
    )
    yield (
        "YAML aliases, 9^12",
        ["measure", site({}), "--questions", file("q.yaml", laughs)],
        "1,000,000",
    )
    deep = file("deep.yaml", "[" * 100_000)
    yield "YAML 100,000 deep", ["measure", site({}), "--questions", deep], "nesting depth"
    deep = file("deep.json", "[" * 100_000)
    yield "JSON 100,000 deep", ["measure", site({}), "--questions", deep], "deep"
    marks = {"/llms.txt": "# A\n" + "[" * 2 * limits.MARKDOWN_MARKS}
    yield "1,200,000 brackets", ["check", site(marks)], "600,000"
    robots = {"/robots.txt": "User-agent: *\n" + "Disallow: /*x*y*z\n" * 3_000_000}
    yield "54 MB robots.txt", ["probe", site(robots)], ""
    children = "".join(f"- [{n}](/{n}/llms.txt)\n" for n in range(3 * limits.CHILD_INDEXES))
    many = site({"/llms.txt": f"# A\n{children}"}, own_index)
    yield "3,000 child indexes", ["measure", many, "-v"], "first 1,000"
    parts = site({"/llms.txt": "# A\n- [A](/a.html)\n"}, endless_parts)
    yield "bundle parts without end", ["measure", parts, "-v"], "first 200"
    queries = site({"/": page("Home", links=["/q?n=1"])}, endless_queries)
    yield "query strings without end", ["measure", queries], ""
    menu = [f"/v{n}.0/" for n in range(400)]
    yield "400 versions", ["measure", site({"/": page("Home", links=menu)}, any_version)], ""
    pause = Reply("", 429, {"retry-after": "86400"})
    yield "a pause of a day", ["measure", site({"/robots.txt": pause})], "86,400 s"
    cells = "<table><tr>" + "<td colspan=999 rowspan=999>x" * 999 + "<tr><td>y" * 100_000
    yield "a table of 100,000 rows", ["measure", site({"/a.html": page("A", cells)})], ""
    lists = page("A", "<ul><li><b>x " * 300 + "line<br>" * 100_000)
    yield "long text in lists 300 deep", ["measure", site({"/a.html": lists})], ""
    sites = file("sites.txt", "-\n" * (limits.STUDY_SITES + 1))
    yield "2,000,001 sites", ["study", sites], "2,000,000"
    yield "257 workers", ["study", file("one.txt", site({})), "--workers", "257"], "256"
    yield "1,001 repeats", ["run", "--example", "retention", "--repeat", "1001"], "1,000"
    with (result := folder / "result.json").open("wb") as sparse:
        sparse.truncate(8 * limits.RESULT_BYTES)
    yield "8 GB result file", ["report", str(result)], "limit of 1024 MB"
    hit = '::1 - - [01/Jan/2026:00:00:00 +0000] "GET /{} HTTP/1.1" 404 1 "-" "Claude-User/1.0"\n'
    line = gzip.compress(b"x" * 100 * limits.MB, 1) * 10
    log = gzip.compress(hit.format("").encode() * 9) + line + gzip.compress(b"\n")
    yield "log line of 1 GB, gzipped", ["logs", file("a.log.gz", log)], "1 line"
    log = "".join(hit.format(f"{n:x}-page/" * (1 + n % 99)) for n in range(2 * limits.LOG_PATHS))
    yield "100,000 long paths in a log", ["logs", file("b.log", log), "--site", site({})], ""

    question = file("one.yaml", "- {question: Why, expected: a.html}")
    asking = ["--questions", question, "--model", "openai:any", "--yes"]
    provider = servers.enter_context(ProviderServer(lambda _: Ending("truncated")))
    os.environ.update(provider.env)
    indexed = site({"/llms.txt": "# A\n- [A](/a.html)\n- [Home](/)\n"})
    yield "a reply cut off at the cap", ["pick", indexed, *asking], "--reply-tokens"
    server = shlex.join([sys.executable, file("tools.py", MANY_TOOLS)])
    tools = ["ablate", indexed, *asking, "--arm", "mcp", "--arm", "none", "--mcp"]
    yield "121 MCP tools", [*tools, f"{server} {limits.MCP_TOOLS + 1}"], "from 1 to 120"
    provider.script = lambda _: "I cannot tell."
    yield "120 MCP tools", [*tools, f"{server} {limits.MCP_TOOLS}"], "called live"
    provider.script = lambda _: "word " * (limits.REPLY_BYTES // 5 - 1000)
    yield "a reply of nearly 4 MB", ["pick", indexed, *asking], "names no entry"
    provider.script = lambda _: Raw(b" " * 1024 * limits.MB)
    yield "a reply of 1 GB", ["pick", indexed, *asking], "limit of 4 MB"

    built = Path(file("built/index.html", HOME["/"])).parent
    with (built / "film.mp4").open("wb") as sparse:
        sparse.truncate(limits.PARCEL_BYTES + 1)
    dask = servers.enter_context(cluster(folder, workers=1, threads=1))
    study = ["study", file("built.txt", str(built)), "--scheduler", dask.address, "--fresh", "-v"]
    yield "over 1 GB for a Dask worker", study, "1024 MB that can be sent"
    os.truncate(built / "film.mp4", limits.PARCEL_BYTES - limits.MB)
    yield "1,023 MB for a Dask worker", study, "1 was read"


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def attempt(arguments, folder):
    """Its exit code, its words and what it used. Time is CPU time, so a busy machine will do."""
    with tempfile.TemporaryFile("w+") as output:
        command = ["timeout", str(20 * SECONDS), *FINGERPOST, *arguments]
        child = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output, preexec_fn=cap)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return child.returncode, " ".join(output.read().split()), used


def main(*wanted):
    failures = 0
    with tempfile.TemporaryDirectory() as folder, ExitStack() as servers:
        for name, arguments, cause in trials(Path(folder), servers):
            if wanted and not any(word in name for word in wanted):
                continue
            code, said, used = attempt(arguments, folder)
            is_broken = "Traceback" in said or "Out of memory" in said or code not in range(4)
            right = cause in said and not is_broken
            failures += not right
            outcome = ("named" if cause else "ended") if right else f"WRONG: {said[-300:]}"
            seconds = used.ru_utime + used.ru_stime
            print(f"{name:<28} exit {code} {seconds:4.1f} s {outcome}", flush=True)
    return failures


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
