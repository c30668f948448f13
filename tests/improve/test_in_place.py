"""What `--in-place` writes into a built site, and what it leaves alone."""

import json
import re
from pathlib import Path

import pytest

from fingerpost.core.errors import InputError
from fingerpost.core.options import Budget
from fingerpost.formats.llms_txt import parse_llms_txt
from fingerpost.generation.edits.draft import Proposal
from fingerpost.generation.edits.pointers import without_pointers
from fingerpost.generation.folder import MANIFEST
from fingerpost.jobs.check.workflow import check
from fingerpost.jobs.improve.draws import draw_cases
from fingerpost.jobs.improve.edit_trials import EditTrials
from fingerpost.jobs.improve.gains import gains_of
from fingerpost.jobs.improve.index_edits import fullest_arm, live_draft
from fingerpost.jobs.improve.view import improve_blocks
from fingerpost.jobs.improve.workflow import improve
from fingerpost.jobs.measure.workflow import measure
from fingerpost.report.terminal import render_terminal
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, files_in, outline
from tests.generate.kinds import built, html, links, prose
from tests.generate.test_improve import CLEAN, HEAD, LINES, PAGES, WORDY, kinds_of
from tests.sites import BASE, write_site

NOINDEX = '<meta name="robots" content="noindex">'


def run(site, **options):
    return improve(site, in_place=True, store=None, **options)


def indexes(site):
    return "\n".join(path.read_text() for path in sorted(site.rglob("*llms.txt")))


def for_agents(site):
    return b"".join(data for name, data in files_in(site).items() if not name.endswith(".html"))


def root_of(site):
    found = outline(parse_llms_txt((site / "llms.txt").read_text(), BASE + "llms.txt"))
    return {name: [t for t in titles if t != "llms-full.txt"] for name, titles in found.items()}


def grouped_menu(groups):
    items = (
        f"<li>{name}{links((title, path) for path, title in pages)}</li>"
        for name, pages in groups.items()
    )
    return f"<nav><ul>{''.join(items)}</ul></nav>"


def errors(site):
    return [f.rule for f in check(site).findings if f.severity == "error"]


def test_the_owners_words_stay_and_every_page_gets_a_twin_that_links_back(tmp_path):
    stale = WORDY.replace("docs/backups/", "backups/").replace(LINES[2], f"- [Fax]({BASE}fax/)")
    site = docs(tmp_path, PAGES, {"llms.txt": stale})
    pages = {name: data for name, data in files_in(site).items() if name.endswith(".html")}
    result = run(site)

    assert (site / "llms.txt").read_text().startswith(HEAD)
    assert f"[Backups]({BASE}docs/backups/index.md): The page that has number 6" in indexes(site)
    assert f"[Upgrade]({BASE}docs/upgrade/index.md)" in indexes(site)
    assert "Fax" not in indexes(site)
    assert f"]({BASE}llms.txt)" in (site / "docs/queues/index.md").read_text()
    assert pages.items() <= files_in(site).items()
    assert (result.routes["candidate"].listed, errors(site)) == (1, [])


@pytest.mark.parametrize("index", [{}, {"llms.txt": WORDY.replace("docs/backups/", "backups/")}])
def test_the_same_build_gives_the_same_bytes_and_a_second_run_changes_nothing(tmp_path, index):
    one, other = (docs(tmp_path / name, PAGES, index) for name in ("one", "other"))
    run(one, pointers=True)
    run(other, pointers=True, timeout=5)
    first = files_in(one)
    assert files_in(other) == first
    assert (run(one, pointers=True).changes, files_in(one)) == ((), first)

    # Nor does it rest on the manifest's word that there is nothing to do.
    manifest = json.loads(first[MANIFEST])
    (other / MANIFEST).write_text(json.dumps({"files": manifest["files"]}))
    assert run(other, pointers=True).changes == ()


def test_one_new_page_adds_its_entry_and_its_twin(tmp_path):
    before, after = docs(tmp_path / "a", PAGES), docs(tmp_path / "b", PAGES | {"/docs/z/": "Zones"})
    run(before)
    run(after)
    old, new = (set(indexes(site).splitlines()) for site in (before, after))
    assert (old - new, new - old) == (set(), {f"- [Zones]({BASE}docs/z/index.md)"})


@pytest.mark.parametrize("index", [{}, {"llms.txt": f"{CLEAN}- [Plans]({BASE}docs/docs/plans/)\n"}])
def test_no_draft_noindex_or_locked_page_is_published(tmp_path, index):
    private = {
        "docs/plans/index.html": doc("Plans", head=NOINDEX, main=f"<p>Coracle.</p>{prose(1)}"),
        "drafts/tape/index.html": doc("Tape", main=f"<p>Coracle.</p>{prose(2)}"),
        "staff/index.html": doc("Staff", main="<form><input type=password></form><p>Coracle.</p>"),
    }
    paths = {"/" + name.removesuffix("index.html"): "More" for name in private}
    site = docs(tmp_path, PAGES | paths, private | index)
    run(site, pointers=True)

    assert b"Coracle" not in for_agents(site)
    assert not any(path in indexes(site) for path in paths)
    assert {name: (site / name).read_text() for name in private} == private


def test_a_noindex_page_that_the_owner_lists_stays_and_is_pointed_out(tmp_path):
    files = {"llms.txt": CLEAN, "docs/queues/index.html": doc("Queues", head=NOINDEX)}
    result = run(site := docs(tmp_path, PAGES, files))
    assert LINES[3] in indexes(site)
    assert "lists /docs/queues/, though" in result.cautions[0]


@pytest.mark.parametrize("index", [{}, {"llms.txt": CLEAN}])
def test_a_build_that_does_not_clean_its_folder_leaves_nothing_of_ours_out_of_date(tmp_path, index):
    site = docs(tmp_path, PAGES, index)
    (site / "docs/queues/index.html").write_text(doc("Queues", main=f"<p>Coracle.</p>{prose(1)}"))
    run(site)
    assert b"Coracle" in for_agents(site)
    (site / "docs/queues/index.html").write_text(doc("Queues", head=NOINDEX))
    (site / "docs/billing/index.html").write_text(doc("Billing", main=f"<p>Ferry.</p>{prose(2)}"))
    run(site)

    assert b"Coracle" not in for_agents(site)
    assert "Queues" not in indexes(site)
    assert "Ferry" in (site / "docs/billing/index.md").read_text()
    assert errors(site) == []


def test_only_a_twin_that_is_not_true_to_its_page_is_replaced(tmp_path):
    twins = {f"{path[1:]}index.md": prose(path, 2).replace("<p>", "\n") for path in PAGES}
    twins = {name: text.replace("</p>", "\n") for name, text in twins.items()}
    twins["docs/queues/index.md"] = "# Queues\n\n::: acme.queues\n"
    result = run(site := docs(tmp_path, PAGES, twins | {"llms.txt": CLEAN}))

    assert [c.path for c in result.changes if c.kind == "twin" and c.action == "changed"] == [
        "docs/queues/index.md"
    ]
    assert prose("/docs/queues/", 2)[3:40] in (site / "docs/queues/index.md").read_text()


@pytest.mark.parametrize(
    ("left_out", "stays"),
    [("<p>Your plan renews next month.</p>", True), ("<pre>acme queue --drain now</pre>", False)],
)
def test_an_owners_twin_may_lack_a_line_of_prose_but_not_of_code(tmp_path, left_out, stays):
    text = prose("/docs/queues/", 12)
    twin = "# Queues\n" + text.replace("<p>", "\n").replace("</p>", "\n")
    site = docs(tmp_path, PAGES, {"docs/queues/index.md": twin, "llms.txt": CLEAN})
    page = site / "docs/queues/index.html"
    main = f"<main><h1>Queues</h1>{left_out}{text}</main>"
    page.write_text(re.sub("(?s)<main.*</main>", main, page.read_text()))
    run(site)

    assert ((site / "docs/queues/index.md").read_text() == twin) == stays


def test_pointers_lead_to_files_that_exist_and_change_no_other_byte(tmp_path):
    site = docs(tmp_path, PAGES)
    page = site / "docs/queues/index.html"
    text = page.read_text().replace("utf-8", "windows-1252").replace("<p>", "\r\n<p>Größe ")
    page.write_bytes(saved := text.encode("cp1252"))
    run(site, pointers=True)

    assert without_pointers(page.read_bytes()) == saved
    assert b'rel="describedby" href="/llms.txt"' in page.read_bytes()
    assert b'type="text/markdown" href="/docs/queues/index.md"' in page.read_bytes()
    assert "Größe" in (site / "docs/queues/index.md").read_text()
    assert "For AI agents" not in (site / "docs/queues/index.md").read_text()


def versions(folder):
    """2.0 and 1.0, with `latest` as a symbolic link, and a home page that leads there."""
    pages = {}
    for version in ("2.0", "1.0"):
        menu = f"<nav>{links((title, f'../../..{path}') for path, title in PAGES.items())}</nav>"
        menu = menu.replace("../../../docs", "..")
        pages[f"/{version}/"] = html("Acme", prose(version), menu=menu.replace("..", "docs"))
        for path, title in PAGES.items():
            main = f"<h1>{title}</h1>{prose(version + path, 2)}"
            pages[f"/{version}{path}"] = html(title, main, menu=menu)
    home = '<!doctype html><meta http-equiv="refresh" content="0; url=latest/">'
    listed = [{"version": "2.0", "aliases": ["latest"]}, {"version": "1.0", "aliases": []}]
    files = built(BASE, pages) | {"index.html": home, "versions.json": json.dumps(listed)}
    site = write_site(folder, files)
    (site / "latest").symlink_to("2.0")
    return site


def test_each_version_gets_an_index_and_an_alias_stays_a_link(tmp_path):
    site = versions(tmp_path)
    run(site, pointers=True)
    first = files_in(site)

    assert f"]({BASE}1.0/llms.txt)" in (site / "llms.txt").read_text()
    assert f"]({BASE}1.0/llms.txt)" in (site / "1.0/docs/queues/index.md").read_text()
    assert (site / "latest").is_symlink()
    assert (site / "latest/llms.txt").read_text() == (site / "llms.txt").read_text()
    assert first["2.0/docs/queues/index.html"].count(b"describedby") == 1
    assert (run(site, pointers=True).changes, errors(site)) == ((), [])


def test_nothing_is_written_through_a_link_that_leads_out_of_the_folder(tmp_path):
    site = docs(tmp_path / "site", PAGES)
    (tmp_path / "theirs").write_text("Not the site's.")
    (site / "docs/queues/index.md").symlink_to(tmp_path / "theirs")
    run(site)
    assert LINES[3] in indexes(site)

    (site / "llms.txt").unlink()
    (site / "llms.txt").symlink_to(tmp_path / "theirs")
    with pytest.raises(InputError, match="leads out of the site"):
        run(site)
    assert (tmp_path / "theirs").read_text() == "Not the site's."


def test_a_child_index_never_takes_the_place_of_an_owners_file(tmp_path):
    pages = {f"/{part}/p{n}": f"{part} {n}" for part in ("api", "cli") for n in range(10)}
    lines = [f"- [{t}]({p[1:]}): {'So many words. ' * 52}{t}" for p, t in pages.items()]
    files = {"llms.txt": HEAD + "\n".join(lines) + "\n", "api-llms.txt": "# Theirs\n"}
    result = run(site := docs(tmp_path, pages, files))

    assert {"split", "shorten-root"} & set(kinds_of(result, "kept"))
    assert (site / "api-llms.txt").read_text() == "# Theirs\n"
    assert "api 3" in (site / "api-2-llms.txt").read_text()


def test_a_dry_run_gives_the_figures_and_writes_nothing(tmp_path, cli):
    site = docs(tmp_path, PAGES)
    before = files_in(site)
    ran = cli("improve", site, "--in-place", "--dry-run")
    assert (ran.code, "Would change llms.txt" in ran.said, files_in(site)) == (0, True, before)


def test_the_store_is_never_put_in_the_site(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(docs(tmp_path / "site", PAGES))
    ran = cli("improve", ".", "--in-place")
    assert (ran.code, "was not stored" in ran.said) == (0, True)
    assert not (tmp_path / "site/.fingerpost").exists()
    assert Path("llms.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "Say where the files go"),
        (("--in-place", "--out", "new"), "in one way"),
        (("--pointers", "--out", "new"), "Add --in-place"),
        (("--in-place", "--offline"), "Leave out --offline"),
        (("--in-place", "--max-pages", "3"), "Raise --max-pages"),
    ],
)
def test_flags_that_cannot_work_are_refused(tmp_path, cli, arguments, said):
    site = docs(tmp_path, PAGES)
    before = files_in(site)
    ran = cli("improve", site, *arguments)
    assert (ran.code, said in ran.said, files_in(site)) == (2, True, before)


def test_a_url_cannot_be_changed_in_place(cli):
    ran = cli("improve", "http://127.0.0.1:9/", "--in-place")
    assert (ran.code, "needs the folder" in ran.said) == (2, True)


def test_a_dead_link_in_a_sentence_leaves_its_words(tmp_path):
    run(site := docs(tmp_path, PAGES, {"llms.txt": f"{CLEAN}\nAsk [our *sales* team](/sales/).\n"}))
    assert ("\nAsk our *sales* team.\n" in indexes(site), errors(site)) == (True, [])


def test_new_pages_join_the_owners_list_in_the_menus_order_and_the_home_page_no_list(tmp_path):
    menu = grouped_menu({"Start": list(PAGES.items())[:4], "Money": list(PAGES.items())[4:]})
    index = f"# Acme\n\n## First steps\n\n{LINES[1]}\n{LINES[4]}\n\n## Paying\n\n{LINES[5]}\n"
    run(site := docs(tmp_path, PAGES, {"llms.txt": index}, menu))

    assert root_of(site) == {
        "First steps": ["Install", "Upgrade", "Queues", "Workers"],
        "Paying": ["Billing", "Backups"],
        "Optional": ["Welcome"],
    }


def test_an_edit_that_one_reader_would_lose_reach_by_is_refused(tmp_path):
    """A tool that cuts a text at 50,000 characters never sees what comes after them."""
    with open_site(docs(tmp_path, PAGES, {"llms.txt": CLEAN})) as site:
        live = live_draft(site)
        editing = EditTrials(site, draw_cases(site, fullest_arm(site, live), None), live, Budget())
        padded = CLEAN.replace("## Docs", "Words. " * 7500 + "\n\n## Docs")
        assert not editing.attempt(
            "pad", Proposal("", live.changed({site.index.url: padded})), None
        )
    (edit,) = editing.edits
    assert edit.reason == "the main-text reader reaches 7 fewer"
    assert {name: change.reached_change for name, change in edit.readers.items()} == {
        "shortest": 0,
        "search": 0,
        "main-text": -7,
        "unprompted": 0,
    }


def test_every_reader_is_reported_with_the_figure_that_measure_then_gives(tmp_path):
    result = run(site := docs(tmp_path, PAGES, {"llms.txt": HEAD + LINES[1]}), pointers=True)
    deployed = measure(site, store=None).readers

    assert (
        list(result.readers) == list(deployed) == ["shortest", "search", "main-text", "unprompted"]
    )
    for gain in gains_of(result):
        assert gain.browsing.token_ratio == deployed[gain.name].token_ratio
    assert result.readers["main-text"].quality_difference.estimate > 0.5


def test_a_loss_that_the_owners_own_text_causes_is_named_on_a_screen_that_fits(tmp_path):
    essay = prose("essay", 40).replace("<p>", "\n").replace("</p>", "\n")
    stale = CLEAN.replace("## Docs", f"{essay}\n## Docs").replace("docs/backups/", "backups/")
    result = run(docs(tmp_path, PAGES, {"llms.txt": stale.replace(LINES[2], "- [Fax](/fax/)")}))
    screen = render_terminal(improve_blocks(result), 80)

    assert screen.count("\n") <= 30
    for said in ("Browsing the pages is still better", "your own text", "With --pointers"):
        assert said in " ".join(screen.split())


def test_many_new_pages_are_laid_out_in_child_indexes_and_none_is_listed_twice(tmp_path):
    parts = ("api", "cli", "sdk")
    pages = {f"/{part}/page-{n}/": f"The {part} page {n}" for part in parts for n in range(45)}
    index = f"{HEAD}- [First]({BASE}api/page-0/): Start here.\n"
    result = run(site := docs(tmp_path, pages, {"llms.txt": index}, menu=""))

    assert (site / "llms.txt").read_text().startswith(index.replace("0/)", "0/index.md)"))
    assert {indexes(site).count(f"{path}index.md") for path in pages} == {1}
    assert "child indexes" in next(e.summary for e in result.edits if e.kind == "add-pages")


def test_a_draft_takes_no_short_cut_through_another_version(tmp_path):
    site = versions(tmp_path / "site")
    words = re.sub("<[^>]+>", "\n\n", prose("2.0/docs/queues/", 2))
    draft = {
        "llms.txt": f"# Acme\n\n## Optional\n\n- [1.0]({BASE}1.0/llms.txt)\n",
        "1.0/llms.txt": f"# Acme\n\n## Docs\n\n- [Queues]({BASE}1.0/docs/queues/index.md)\n",
        "1.0/docs/queues/index.md": f"# Queues\n\n{words}\n",
    }

    result = measure(site, candidate=write_site(tmp_path / "draft", draft), store=None)

    assert result.routes["html"].successes and not result.routes["candidate"].successes
