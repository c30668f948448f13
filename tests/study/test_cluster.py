"""A real scheduler with two worker processes."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

from distributed import Client

from benchmarks import synthetic_web as web
from benchmarks.dask_cluster import cluster
from fingerpost.jobs.study.parcels import Parcel
from fingerpost.jobs.study.workflow import study
from tests.sites import page, serve


class Gate:
    """A site that keeps its first visitor waiting while something is done to the study."""

    def __init__(self, name):
        self.name, self.reached, self.opened = name, threading.Event(), threading.Event()

    def __call__(self, *_):
        self.reached.set()
        self.opened.wait(120)
        return page(self.name)


def worker_of_the_waiting_job(address):
    with Client(address, set_as_default=False) as client:
        while len(busy := [worker for worker, tasks in client.processing().items() if tasks]) > 1:
            time.sleep(0.05)
        return client.run(os.getpid, workers=busy)[busy[0]]


def test_a_cluster_gives_the_local_results_though_a_worker_and_then_the_study_are_killed(tmp_path):
    first, second = Gate("First"), Gate("Second")
    folders = [web.write_folder(web.plan(n), Path(f"site-{n}")) for n in range(4)]
    Path("broken.warc").write_text("Not an archive")
    replies = {"/a/": page("A"), "/b/": first, "/c/": second, "/d/": page("D")}
    with serve(replies) as server, cluster(tmp_path, workers=2, threads=1) as dask:
        # One host, so these four run in order, after the folders.
        live = [server.url + name[1:] for name in replies]
        Path("sites.txt").write_text("\n".join(map(str, [*folders, "broken.warc", *live])))
        command = [sys.executable, "-m", "fingerpost", "study", "sites.txt"]
        with subprocess.Popen([*command, "--scheduler", dask.address]) as process:
            try:
                assert first.reached.wait(120)
                pid = worker_of_the_waiting_job(dask.address)
                next(worker for worker in dask.workers if worker.pid == pid).kill()
                first.opened.set()
                assert second.reached.wait(120)
            finally:
                process.kill()
                first.opened.set()
                second.opened.set()
        resumed = study("sites.txt", scheduler=dask.address, resume="latest")
        asked = [server.paths.count(path) for path in replies]
        local = study("sites.txt", store=None)

    assert resumed.model_dump(exclude={"run", "created_at"}) == local.model_dump(
        exclude={"run", "created_at"}
    )
    assert resumed.counts == {"measured": 8, "blocked": 0, "failed": 1}
    once = asked[0]
    assert asked[3] == once < min(asked[1], asked[2]), "only the interrupted sites are asked again"


def test_a_folder_that_there_is_no_memory_to_send_fails_with_that_cause(tmp_path, monkeypatch):
    def no_memory(*_):
        raise MemoryError

    monkeypatch.setattr(Parcel, "__reduce_ex__", no_memory)
    Path("sites.txt").write_text(str(web.write_folder(web.plan(0), Path("site"))))

    with cluster(tmp_path, workers=1, threads=1) as dask:
        result = study("sites.txt", scheduler=dask.address, store=None)

    assert result.counts["failed"] == 1
    assert "not enough memory to send it" in result.sites[0].reason
