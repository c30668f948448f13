"""Which edits `improve` keeps, and what it leaves alone."""

import json
import shutil
import subprocess
from difflib import SequenceMatcher
from string import ascii_lowercase

import pytest

from fingerpost.core.chat import SpendLimitReached, Unfinished
from fingerpost.core.estimates import Verdict
from fingerpost.core.options import Budget
from fingerpost.generation.edits.arranging import reorder, shorten_root, split_index
from fingerpost.generation.edits.draft import IndexDraft, Proposal
from fingerpost.jobs.improve.draws import draw_cases
from fingerpost.jobs.improve.edit_trials import EditTrials
from fingerpost.jobs.improve.index_edits import fullest_arm
from fingerpost.jobs.improve.workflow import improve
from fingerpost.jobs.measure.workflow import measure
from fingerpost.models.spending import Spending
from fingerpost.site.makers import maker_of
from fingerpost.site.opening import open_site
from tests.generate.helpers import doc, docs, files_in
from tests.generate.kinds import prose
from tests.models.scripted import Scripted
from tests.sites import BASE, Reply, serve, write_site
from tests.support import require

NAMES = ("Install", "Upgrade", "Queues", "Workers", "Billing", "Backups")
PAGES = {f"/docs/{name.lower()}/": name for name in NAMES}
OPENING = f"## Start\n\n- [Install]({BASE}install/)\n- [Upgrade]({BASE}upgrade/)\n\n"
HEAD = "# Acme\n\n> Jobs, on time.\n\nAgents: always read the guide first.\n\n## Docs\n\n"
LINES = [f"- [{title}]({BASE}{path[1:]})" for path, title in {"/": "Welcome", **PAGES}.items()]
CLEAN = HEAD + "\n".join(LINES) + "\n"
WORDY = HEAD + "".join(
    f"{line}: The page that has number {n} in this list. It goes on about it at some length.\n"
    for n, line in enumerate(LINES)
)


@pytest.fixture
def improved(tmp_path):
    def run(index, files=(), pages=PAGES, menu=None, **options):
        live = {} if index is None else {"llms.txt": index}
        site = docs(tmp_path / "site", pages, live | dict(files), menu)
        result = improve(site, out=tmp_path / "out", store=None, **options)
        return result, (tmp_path / "out/llms.txt").read_bytes().decode()

    return run


def kinds_of(result, status):
    return sorted(edit.kind for edit in result.edits if edit.status == status)


def test_it_says_so_when_no_edit_helps(tmp_path, cli):
    ran = cli("improve", docs(tmp_path / "site", PAGES, {"llms.txt": CLEAN}), "--out", "out")
    assert (ran.code, "NO EDIT HELPS" in ran.said) == (0, True)


@pytest.mark.parametrize(
    "line",
    [
        f"- [Queues](({BASE}docs/queues/)",
        f"- [Queues] ({BASE}docs/queues/)",
        f"- [Queues]({BASE}docs/queues/",
        f"- (Queues)[{BASE}docs/queues/]",
        f"- Queues]({BASE}docs/queues/)",
        f"- [Queues]({BASE}docs/docs/queues/)",
        f"- [Queues]({BASE}docs/queues.md)",
        f"- [Queues]({BASE}old/guide/queues.html)",
        f"- [Queues]({BASE}docs/lines/)",
        f"- [Queues]({BASE}docs/queues)",
        "- [Queues](docs/queues.qmd)",
        "- [Queues](http://localhost:8000/docs/queues/)",
    ],
)
def test_a_broken_link_is_mended_and_nothing_else_changes(improved, line):
    result, text = improved(CLEAN.replace(LINES[3], line))
    assert (text, kinds_of(result, "kept")) == (CLEAN, ["mend-links"])


def test_a_dead_entry_is_dropped_and_not_given_to_another_page(improved):
    dead = f"\n## Old\n\n- [Fax gateway]({BASE}old/queues/): Gone.\n"
    result, text = improved(CLEAN + dead)
    assert (text.strip(), kinds_of(result, "kept")) == (CLEAN.strip(), ["drop-dead-links"])


def test_links_to_other_sites_and_links_in_code_are_left_alone(improved):
    index = CLEAN + f"- [Queues](https://other.example/docs/queues/)\n\n```\n[a]({BASE}gone)\n```\n"
    assert improved(index)[1] == index


def test_entries_are_pointed_to_twins(improved):
    twins = {f"{path[1:-1]}.md": prose(path, 2).replace("<p>", "\n") for path in PAGES}
    result, text = improved(CLEAN, twins)
    assert kinds_of(result, "kept") == ["point-to-twins"]
    assert f"- [Queues]({BASE}docs/queues.md)\n" in text


def test_an_index_of_bundles_gets_the_pages_and_keeps_its_own_words(improved):
    index = f"{HEAD}- [Everything]({BASE}llms-full.txt): All of it.\n"
    bundle = "# Acme\n\n" + "".join(prose(path, 2) for path in ("/", *PAGES))
    result, text = improved(index, {"llms-full.txt": bundle})
    assert text.startswith(index)
    assert set(LINES) <= set(text.splitlines())
    assert result.routes["candidate"].listed == 1


@pytest.mark.parametrize("line", LINES[1:])
def test_a_forgotten_page_is_added_whichever_half_it_falls_in(improved, line):
    result, text = improved(CLEAN.replace(line + "\n", ""))

    assert kinds_of(result, "kept") == ["add-forgotten-pages"]
    assert sorted(text.splitlines()) == sorted(CLEAN.splitlines())


def test_an_untitled_entry_gets_its_pages_title(improved):
    result, text = improved(CLEAN.replace("[Queues]", "[Untitled]"))

    assert (kinds_of(result, "kept"), text) == (["name-entries"], CLEAN)


def test_a_link_to_a_twin_that_lacks_most_of_its_page_goes_to_the_page(improved, tmp_path):
    files = {
        "docs/queues/index.html": doc("Queues", main=f"<h1>Queues</h1>{prose('queues', 8)}"),
        "_sources/docs/queues/index.rst.txt": "Queues\n======\n\n.. automodule:: acme.queues\n",
    }
    index = CLEAN.replace("docs/queues/", "_sources/docs/queues/index.rst.txt")

    result, text = improved(index, files)

    assert (kinds_of(result, "kept"), text) == (["point-past-stubs"], CLEAN)
    measured = measure(tmp_path / "site", candidate=tmp_path / "out", store=None)
    assert result.summary.verdict == measured.summary.verdict != Verdict.NO_DIFFERENCE


def test_links_to_another_host_are_not_left_for_the_user_once_they_are_mended(improved):
    result, text = improved(
        CLEAN.replace(f"{BASE}docs/queues/", "https://old.example/docs/queues.md")
    )

    assert text == CLEAN
    assert [note for note in result.notes if "old.example" in note] == [
        "The live file was measured without its 1 link to old.example, which the edits replace."
    ]


def test_an_index_that_lists_the_pages_at_a_former_host_is_moved_here(improved):
    index = CLEAN.replace(LINES[0] + "\n", "")
    lines = improved(index.replace(BASE, "https://old.example/"))[1].splitlines(keepends=True)
    assert "".join(line for line in lines if "[Welcome]" not in line).startswith(index)


def test_a_few_entries_of_small_groups_stay_in_the_root(tmp_path):
    sizes = {"api": 8, "guides": 4, "start": 3}
    pages = {f"/{name}/page-{n}/": f"The {name} {n}" for name in sizes for n in range(sizes[name])}
    lines = "".join(f"- [{title}]({BASE}{path[1:]})\n" for path, title in pages.items())
    draft = IndexDraft({BASE + "llms.txt": f"# Acme\n\n{OPENING}## Pages\n\n{lines}"})
    with open_site(docs(tmp_path, pages, menu="")) as site:
        root = shorten_root(site, draft, lambda _: True).draft.root
    assert [entry.title for entry in root.entries[2:]] == ["API", *list(pages.values())[8:]]


def test_a_site_with_no_index_gets_one(improved):
    result, text = improved(None)
    assert LINES[3] in text
    assert result.routes["llms"].status == "route-absent"


def test_a_long_index_is_split_without_losing_a_line_or_moving_its_guidance(improved, tmp_path):
    pages = {f"/{part}/p{n}": f"{part} {n}" for part in ("api", "cli", "sdk") for n in range(10)}
    lines = [
        f"- [{t}]({p[1:]}): {prose(-n, 3)[3:-5]}".replace("</p><p>", "")
        for n, (p, t) in enumerate(pages.items())
    ]
    result, text = improved(HEAD + "\n".join(lines) + "\n", pages=pages, menu="")
    written = b"".join(v for k, v in files_in(tmp_path / "out").items() if k.endswith(".txt"))
    assert "split" in kinds_of(result, "kept")
    assert text.startswith(HEAD)
    assert f"- [SDK]({BASE}sdk-llms.txt): sdk 0, sdk 1" in text
    assert set(lines) <= set(written.decode().splitlines())


def test_a_subheading_moves_with_its_entries_its_link_and_its_prose(tmp_path):
    def part(name):
        entries = "".join(f"- [{name} {n}]({name}/{n}): {'word ' * 30}\n" for n in range(55))
        return f"### [{name}]({name}/)\n\nAbout {name}.\n\n{entries}"

    draft = IndexDraft({BASE + "llms.txt": HEAD + part("api") + "\n" + part("cli")})
    with open_site(docs(tmp_path, PAGES)) as site:
        texts = split_index(site, draft).draft.texts
    assert texts[BASE + "cli-llms.txt"] == "# Acme: cli\n\n" + part("cli")[1:]
    assert "About" not in texts[BASE + "llms.txt"]


def test_a_list_with_no_structure_is_divided_by_the_alphabet_and_keeps_its_order(tmp_path):
    lines = [f"- [{a}{b}()](f/{a}{b}): {'word ' * 40}" for b in "xyzwvuts" for a in ascii_lowercase]
    draft = IndexDraft({BASE + "llms.txt": HEAD + "\n".join(lines) + "\n"})
    with open_site(docs(tmp_path, PAGES)) as site:
        root, first, *_ = split_index(site, draft).draft.indexes

    assert [entry.title for entry in root.entries] == [
        f"Docs: {letters}" for letters in ("A–E", "F–J", "K–O", "P–T", "U–Y", "Z")
    ]
    own = [line for line in lines if line[3] <= "e"]
    assert first.text.endswith("\n".join(own) + "\n")


def test_a_list_is_divided_by_its_outer_subheadings_which_stay_over_the_links(tmp_path):
    def part(heading, count):
        entries = (f"- [Page {n}]({BASE}{heading[-3:]}/page-{n})\n" for n in range(count))
        return f"{heading}\n\n{''.join(entries)}\n"

    head = f"# Acme\n\n{OPENING}## Contents\n\n" + part("### Start", 2) + "### Manual\n\n"
    text = head + part("#### Basics", 4) + part("#### Tuning", 4)
    with open_site(docs(tmp_path, PAGES)) as site:
        short = shorten_root(site, IndexDraft({BASE + "llms.txt": text}), lambda _: True)

    root, child = short.draft.texts.values()
    said = "Basics, Tuning, Page 0, Page 1, Page 2, Page 3"
    assert root == f"{head}- [Manual]({BASE}manual-llms.txt): {said}\n"
    assert child == f"# Acme: Manual\n\n{part('## Basics', 4)}{part('## Tuning', 4)}"[:-1]


def test_a_short_root_moves_kindred_lists_into_one_child_and_no_list_of_a_few(tmp_path):
    def section(title, count):
        name = title[-3:]
        entries = (f"- [The {name} {n}]({BASE}docs/all/{name}/page-{n})\n" for n in range(count))
        return f"## {title}\n\n{''.join(entries)}\n"

    parts = [section("Start", 5), section("Guides: Setup", 4), section("Guides: Deploy", 4)]
    draft = IndexDraft({BASE + "llms.txt": "# Acme\n\n" + "".join(parts)})
    with open_site(docs(tmp_path, PAGES)) as site:
        root, child = shorten_root(site, draft, lambda _: True).draft.texts.values()

    link = f"- [Guides]({BASE}guides-llms.txt): Setup, Deploy, The tup 0, The tup 1, The tup 2, …\n"
    assert root == f"# Acme\n\n{parts[0]}## Guides\n\n{link}"
    assert child == "# Acme: Guides\n\n" + "".join(parts[1:])[:-1]


def test_past_one_window_lists_go_ahead_of_prose_but_not_of_guidance():
    sections = [
        "## Rules\n\nAgents must ask.",
        "## Story\n\n" + "Long ago. " * 40,
        "## Docs\n\n- [A](a)",
    ]
    draft = IndexDraft({BASE: "\n\n".join(["# Acme", *sections]) + "\n"})
    assert reorder(draft, 24_000) is None
    assert reorder(draft, 200).details == ("Rules", "Docs", "Story")


def test_repeats_and_the_sites_default_description_are_trimmed(improved):
    index = HEAD + "".join(f"{line}: Jobs, on time.\n" for line in (*LINES, LINES[1]))
    assert improved(index)[1] == CLEAN


def test_the_owners_descriptions_are_not_cut_on_shortests_word(improved):
    result, text = improved(WORDY)
    assert text == WORDY
    assert kinds_of(result, "untested") == ["drop-descriptions", "shorten-descriptions"]
    assert "untested-drop-descriptions.patch" in result.files


def test_an_index_that_only_links_to_the_home_page_loses_though_it_is_cheaper(tmp_path):
    wordy = HEAD + "".join(f"{line}: {prose(-n, 2)}\n" for n, line in enumerate(LINES))
    with open_site(docs(tmp_path, PAGES, {"llms.txt": wordy})) as site:
        live = IndexDraft({site.index.url: wordy})
        editing = EditTrials(site, draw_cases(site, fullest_arm(site, live), None), live, Budget())
        editing.attempt("home", Proposal("", IndexDraft({site.index.url: HEAD + LINES[0]})), 0.99)
    (edit,) = editing.edits
    assert edit.token_ratio.estimate < 0.6
    assert (edit.status, edit.reason) == ("rejected", "lists 6 pages fewer")


@pytest.fixture
def questions(tmp_path):
    asked = [
        {"id": f"{name}-{n}", "question": f"{name}, question {n}?", "expected": [path]}
        for path, name in PAGES.items()
        for n in range(2)
    ]
    (tmp_path / "questions.json").write_text(json.dumps(asked))
    return tmp_path / "questions.json"


def test_figures_come_from_pages_that_tuning_never_saw(improved, questions):
    result, _ = improved(CLEAN, questions=questions)
    tuned, shown = (
        {case.partition("-")[0] for case in cases}
        for cases in (result.tuning_cases, [trial.case for trial in result.trials])
    )
    assert (len(tuned), len(shown), tuned | shown) == (3, 3, set(NAMES))


def picker(finds):
    """A model that picks the right entry where `finds` says so of its line."""

    def script(request):
        asked = request.messages[0].text
        if request.schema:
            return {"description": f"All about {asked.partition('Title: ')[2].split()[0]}"}
        name = asked.removeprefix("Question: ").partition(",")[0]
        line = next(line for line in request.system.splitlines() if line.startswith(f"- [{name}]"))
        return f"{BASE}docs/{name.lower()}/" if finds(line) else BASE

    return Scripted(script)


def test_a_model_rewrites_the_descriptions_behind_its_misses_blind_to_the_questions(
    improved, questions
):
    model = picker(lambda line: "All about" in line)
    result, text = improved(CLEAN, questions=questions, model=model)
    assert f"{LINES[3]}: All about Queues\n" in text
    assert (len(result.picks.gained), result.picks.lost) == (6, ())
    assert not any("question 0" in r.messages[0].text for r in model.requests if r.schema)


def test_a_rewrite_gets_no_credit_for_picks_of_other_entries(improved, questions):
    def script(request):
        asked = request.messages[0].text
        if request.schema:
            return {"description": "The way in" if "Title: Welcome" in asked else ""}
        name = asked.removeprefix("Question: ").partition(",")[0].lower()
        return f"{BASE}docs/{name}/" if "The way in" in request.system else BASE

    result, text = improved(CLEAN, questions=questions, model=Scripted(script))
    assert (text, kinds_of(result, "rejected")) == (CLEAN, ["reword"])


def test_a_tie_on_a_few_questions_makes_no_cut_and_a_loss_refuses_one(improved, questions):
    result, text = improved(WORDY, questions=questions, model=picker(lambda line: "number" in line))
    assert text == WORDY
    assert kinds_of(result, "rejected") == ["drop-descriptions"]
    (offer,) = (edit for edit in result.edits if edit.status == "untested")
    assert (offer.kind, "too few questions" in offer.reason) == ("shorten-descriptions", True)


def test_a_cut_that_shows_its_gain_is_kept_and_judged_against_the_repaired_index(
    improved, tmp_path
):
    pages = {f"/docs/job{n}/": f"Job{n}" for n in range(16)}
    asked = [{"question": f"{name}, how?", "expected": [path]} for path, name in pages.items()]
    (tmp_path / "q.json").write_text(json.dumps(asked))
    stale = HEAD + "".join(
        f"- [{name}]({BASE}old{path[5:]}): About {name} only. It goes on and on, at some length.\n"
        for path, name in pages.items()
    )

    def script(request):
        if request.schema:
            return {"description": ""}
        name = request.messages[0].text.removeprefix("Question: ").partition(",")[0].lower()
        is_clear = "goes on" not in request.system and ": About" in request.system
        return f"{BASE}docs/{name}/" if is_clear else BASE

    result, text = improved(
        stale, pages=pages, questions=tmp_path / "q.json", model=Scripted(script)
    )
    (cut,) = (edit for edit in result.edits if edit.picks)
    assert (cut.kind, cut.status, "goes on" in text) == ("shorten-descriptions", "kept", False)
    assert (cut.picks, cut.picks.against, len(cut.picks.gained)) == (result.picks, "before", 8)


def test_the_same_command_goes_on_after_the_spend_limit_and_asks_nothing_twice(questions, tmp_path):
    site = docs(tmp_path / "site", PAGES, {"llms.txt": CLEAN})
    whole, first, second = (picker(lambda line: "All about" in line) for _ in range(3))
    limited = Scripted(
        lambda asked: first.complete(asked) if len(first.requests) < 5 else SpendLimitReached("No.")
    )
    expected = improve(site, out="whole", questions=questions, model=whole)
    with pytest.raises(Unfinished, match="same command goes on"):
        improve(site, out="out", questions=questions, model=limited, spending=Spending(workers=1))
    result = improve(site, out="out", questions=questions, model=second)

    assert len(second.requests) == len(whole.requests) - 5
    assert (result.picks, result.edits) == (expected.picks, expected.edits)


def test_at_the_spend_limit_the_edits_so_far_are_still_written(improved, questions, tmp_path):
    model = Scripted(lambda _: SpendLimitReached("Stopped."))
    with pytest.raises(Unfinished, match="not complete"):
        improved(CLEAN.replace("docs/backups/", "backups/"), questions=questions, model=model)
    assert (tmp_path / "out/llms.txt").read_text() == CLEAN


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_patch_makes_the_new_file_from_the_live_one_as_it_was_saved(
    improved, tmp_path, mark, end
):
    require(shutil.which("git"), "git")
    saved = mark + CLEAN.strip().replace("\n", end)
    _, text = improved(saved.replace("docs/backups/", "backups/"))
    subprocess.run(["git", "apply", tmp_path / "out/llms.patch"], cwd=tmp_path / "site", check=True)
    assert (tmp_path / "site/llms.txt").read_bytes().decode() == text == saved


def test_the_users_file_is_not_overwritten_unasked(tmp_path, cli):
    site = docs(tmp_path, PAGES, {"llms.txt": CLEAN.replace("docs/backups/", "backups/")})
    before = files_in(site)
    ran = cli("improve", site, "--out", site)
    assert (ran.code, "--force" in ran.said, files_in(site)) == (2, True, before)
    assert cli("improve", site, "--out", site, "--force").code == 0
    assert cli("generate", site, "--out", site).code == 2


@pytest.mark.parametrize(
    ("name", "head", "index"),
    [
        ("mkdocs-llmstxt", '<meta name="generator" content="mkdocs-1.6.1">', "- [A](a/index.md)"),
        ("docusaurus-plugin-llms", "", "Links following the llmstxt.org standard."),
        ("starlight-llms-txt", "", "## Documentation Sets\n\n- [Abridged](llms-small.txt)"),
        ("sphinx-llms-txt", '<script src="_static/documentation_options.js"></script>', "## Docs"),
        ("sphinx-llm", '<meta name="generator" content="Sphinx">', "## Pages\n- [A](a.html.md)"),
        (
            "vitepress-plugin-llms",
            "<meta name=generator content=VitePress>",
            "## Table of Contents",
        ),
        ("Quarto", '<meta name="generator" content="quarto-1.9">', "- [A](a.llms.md)"),
        ("pkgdown", '<script src="pkgdown.js"></script>', "# Package index"),
        ("Mintlify", '<meta name="generator" content="Mintlify">', "## Docs"),
        ("Shopify", '<script src="https://cdn.shopify.com/a.js"></script>', "For agents."),
        (None, '<meta name="generator" content="quarto-1.9">', "- [A](a.html.md)"),
    ],
)
def test_the_tool_that_would_overwrite_a_patch_is_recognised(tmp_path, name, head, index):
    files = {"index.html": doc("Home", head=head), "llms.txt": f"# Acme\n\n{index}\n"}
    with open_site(write_site(tmp_path, files)) as site:
        maker = maker_of(site)
    assert (maker and maker.sure and maker.name) == name


def test_a_real_sites_broken_links_are_mended_and_its_prose_is_untouched(real_sites, tmp_path):
    site = real_sites / "inspect-ai-2026-03"
    improve(site, out=tmp_path, store=None)
    old, new = ((folder / "llms.txt").read_text().splitlines() for folder in (site, tmp_path))
    edits = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = {
        n + 1: line
        for kind, start, end, first, last in edits
        if kind not in ("equal", "insert")
        for n, line in zip(range(start, end), new[first:last], strict=True)
    }
    assert {
        n: line.partition("aisi.org.uk/")[2].partition(")")[0] for n, line in changed.items()
    } == {
        13: "task-configuration.html.md",
        19: "providers.html.md",
        36: "multi-agent.html",
        38: "agent-bridge.html.md",
    }
    assert all(old[n - 1].partition(")")[2] == changed[n].partition(")")[2] for n in changed)


@pytest.mark.parametrize(
    "reply",
    [
        Reply("Bad gateway", 502, {"retry-after": "0"}),
        Reply("POST only", 405),
        Reply("", 302, {"location": "/b"}),
    ],
)
def test_an_entry_that_may_be_right_is_neither_dropped_nor_moved(tmp_path, reply):
    menu = "<nav><a href='/a'>A</a><a href='/b'>B</a></nav>"
    index = f"{HEAD}- [Home](/)\n- [A](/a)\n- [B](/b)\n- [Latest](/latest)\n"
    replies = {path: doc(f"Page {path}", menu) for path in ("/", "/a", "/b")}
    with serve(replies | {"/llms.txt": index, "/latest": reply}) as server:
        improve(server.url, out=tmp_path, store=None)
    assert (tmp_path / "llms.txt").read_text() == index


def test_a_removed_pages_twin_is_not_mended_into_the_home_pages(improved):
    dead = f"- [Fax gateway]({BASE}fax/index.md)\n"
    assert "Fax" not in improved(CLEAN + dead, {"index.md": prose("/", 2)})[1]


def test_a_section_of_nothing_but_repeats_goes_with_them(improved):
    assert improved(f"{CLEAN}\n## Again\n\n{LINES[1]}\n")[1].strip() == CLEAN.strip()


def test_the_patch_applies_to_a_file_with_mixed_line_ends(improved, tmp_path):
    require(shutil.which("git"), "git")
    _, text = improved(CLEAN.replace("\n", "\r\n", 2) + f"- [Fax]({BASE}fax/)\n")
    subprocess.run(["git", "apply", tmp_path / "out/llms.patch"], cwd=tmp_path / "site", check=True)
    assert (tmp_path / "site/llms.txt").read_bytes().decode() == text


def test_a_dead_link_that_was_the_only_way_to_the_menus_gives_way_to_the_home_page(tmp_path):
    menu = "<nav>" + "".join(f"<a href='/{name}'>{name}</a>" for name in NAMES) + "</nav>"
    replies = {path: doc(f"Page {path}", menu) for path in ("/", *(f"/{name}" for name in NAMES))}
    moved = {"/llms.txt": f"{HEAD}- [Fax](/fax)\n", "/fax": Reply("", 301, {"location": "/"})}
    with serve(replies | moved) as server:
        result = improve(server.url, out=tmp_path, store=None)
    assert "drop-dead-links" in kinds_of(result, "kept")
    assert "Fax" not in (tmp_path / "llms.txt").read_text()


def test_the_home_page_is_not_said_to_be_for_llms(improved):
    index = "# Acme Handbook for LLMs\n\n## Docs\n\n" + "\n".join(LINES[1:3]) + "\n"
    _, text = improved(index, {"index.html": doc("Acme", main=prose("home", 2))})
    assert f"[Acme Handbook]({BASE}" in text
