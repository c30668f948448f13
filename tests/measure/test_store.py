import random
import sqlite3
import threading

import pytest

import fingerpost
from fingerpost.core.errors import StoreError
from fingerpost.core.packing import pack, unpack_in_pieces
from fingerpost.core.trials import Trial, TrialKey
from fingerpost.engine.runner import interleave, run_trials
from fingerpost.engine.storing import load_result
from fingerpost.example import SITE
from fingerpost.formats.tokens import count_tokens
from fingerpost.store import schema
from fingerpost.store.database import Database
from fingerpost.store.store import Store
from tests.sites import serve_folder


def test_a_stored_run_reads_back_whole_with_the_text_that_was_shown():
    result = fingerpost.measure(SITE, store="s.db")
    assert load_result("latest", "s.db", fingerpost.Result) == result
    with Store("s.db") as store:
        for entry in result.trials[0].ledger:
            assert count_tokens(store.snapshots.text(entry.content_hash)) == entry.text_tokens


def test_offline_gives_the_same_numbers_with_the_site_gone():
    with serve_folder(SITE) as server:
        live = fingerpost.measure(server.url)
    again = fingerpost.measure(server.url, offline=True)
    assert (again.routes, again.comparisons, again.hashes) == (
        live.routes,
        live.comparisons,
        live.hashes,
    )


def test_ctrl_c_while_writing_leaves_the_store_as_it_was(monkeypatch, cli):
    first = fingerpost.measure(SITE)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Store, "finish", interrupt)
    assert cli("measure", SITE).code == 130
    with Store() as store:
        assert [run.id for run in store.runs()] == [first.run]
        assert store.database.rows("SELECT DISTINCT run FROM trial_batches") == [(first.run,)]
        assert store.database.rows("PRAGMA integrity_check") == [("ok",)]


def test_a_later_migration_keeps_what_was_stored(tmp_path):
    result = fingerpost.measure(SITE, store=tmp_path / "s.db")
    later = Database(
        tmp_path / "s.db", (*schema.MIGRATIONS, ("ALTER TABLE runs ADD COLUMN label TEXT",))
    )
    assert later.rows("SELECT id, label FROM runs") == [(result.run, None)]
    later.close()
    with pytest.raises(StoreError, match="Upgrade fingerpost"):
        Store(tmp_path / "s.db")


def test_a_file_that_is_not_our_store_is_left_untouched(tmp_path):
    (tmp_path / "notes.txt").write_text("my notes, and long enough to be taken for a header " * 9)
    other = sqlite3.connect(tmp_path / "other.db")
    other.execute("CREATE TABLE mine (x)")
    other.close()
    for name in ("notes.txt", "other.db"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(StoreError, match="--store"):
            Store(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_deleting_a_run_keeps_the_bytes_that_another_shares():
    old, new = fingerpost.measure(SITE), fingerpost.measure(SITE)
    with Store() as store:
        store.delete([old.run])
        assert store.snapshots.text(new.hashes["llms.txt"]).startswith("# Tidewren")
        store.delete([new.run])
        assert store.database.rows("SELECT count(*) FROM blobs") == [(0,)]
        assert store.database.rows("SELECT count(*) FROM chunks") == [(0,)]


def test_deleting_a_run_leaves_nothing_of_a_text_that_shared_a_chunk_with_others():
    with Store() as store:
        for run, texts in ("old", {"a": "kept", "b": "secret", "c": "too"}), ("new", {}):
            store.begin(run, "pick", "", "")
            store.snapshots.save_texts(run, texts)
        store.snapshots.save_texts("new", {"a": "kept", "c": "too"})
        store.delete(["old"])
        assert list(map(store.snapshots.text, "abc")) == ["kept", None, "too"]
        chunks = store.database.rows("SELECT data FROM chunks")
        assert [store.database.unpacked(data) for (data,) in chunks] == [b"kepttoo"]


def test_texts_read_back_across_chunks_whatever_their_size():
    texts = {str(n): f"{n} é " * size for n, size in enumerate([0, 1, 400_000, *[60_000] * 40, 2])}
    with Store() as store:
        store.begin("run", "pick", "", "")
        store.snapshots.save_texts("run", texts)
        assert store.database.rows("SELECT count(*) FROM chunks")[0][0] > 8
        assert {key: store.snapshots.text(key) for key in texts} == texts


@pytest.mark.parametrize(
    "body", [b"", b"a" * (5 << 20), random.Random(0).randbytes(3 << 20)], ids=len
)
def test_a_body_is_unpacked_whole_in_pieces_of_a_megabyte(body):
    pieces = list(unpack_in_pieces(pack(body)))

    assert b"".join(pieces) == body
    assert max(map(len, pieces), default=0) <= 1 << 20


def test_a_trial_that_is_stored_again_takes_the_place_of_the_first():
    first, other = (Trial(case=case, route="html", stop_reason="excluded") for case in "ab")
    again = Trial(case="a", route="html", stop_reason="answered")
    with Store() as store:
        store.begin("run", "measure", "", "")
        store.add_trials("run", [first, other])
        store.add_trials("run", [again])
        assert store.trials("run") == [other, again]


def test_a_damaged_store_gives_an_error_that_names_it():
    result = fingerpost.measure(SITE, store="s.db")
    with Store("s.db") as store:
        store.database.rows("UPDATE trial_batches SET records = substr(records, 1, 100)")
        with pytest.raises(StoreError, match=r"The store s\.db cannot be used"):
            store.trials(result.run)


def test_arms_are_interleaved_case_by_case_in_a_seeded_order():
    order = interleave(["a", "b"], list("uvwxyz"), repeats=2, seed=3)
    assert (
        order == interleave(["a", "b"], list("uvwxyz"), repeats=2, seed=3) and len(set(order)) == 24
    )
    assert all(one[1:] == other[1:] for one, other in zip(order[::2], order[1::2], strict=True))
    assert {key.route for key in order[::2]} == {"a", "b"}


def test_a_failure_stops_the_run_but_keeps_the_trial_under_way():
    failed, recorded = threading.Event(), []

    def work(key):
        if key.case == "bad":
            failed.set()
            raise RuntimeError("no key")
        failed.wait()
        threading.Event().wait(0.2)
        return Trial(case=key.case, route=key.route, stop_reason="answered")

    with pytest.raises(RuntimeError):
        run_trials(
            [TrialKey("a", case) for case in ("slow", "bad", "never")],
            work,
            record=recorded.append,
            workers=2,
        )
    assert [each.case for each in recorded] == ["slow"]
