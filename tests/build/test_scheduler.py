"""Builds on a Dask cluster, which the tests start on loopback."""

import json
import os
import signal
import socket
import time
from dataclasses import replace

import pytest
from distributed import Client, LocalCluster

from polite_tui.analysis.encoder import encoder
from polite_tui.analysis.errors import PoliteError
from polite_tui.build import embedder, scheduler
from polite_tui.present.records import tree_record
from polite_tui.questions.growing import find_tree
from polite_tui.study import Study
from tests.support import ROWS

ON_LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp://"}


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **ON_LOOPBACK) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def in_this_process():
    """This cluster's worker has nothing to import, so it starts at once."""
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **ON_LOOPBACK) as cluster:
        yield cluster


@pytest.fixture(autouse=True)
def several_parcels(monkeypatch):
    monkeypatch.setattr(encoder, "_PARCEL_PIECES", 1)
    monkeypatch.setattr(scheduler, "_CONNECT_SECONDS", 2)


@pytest.fixture
def local(recipe, monkeypatch, tmp_path):
    """These are the results of a local build, after which the cache is empty again."""
    monkeypatch.setenv("POLITE_TUI_CACHE", str(tmp_path / "local"))
    results = results_of(Study.open(recipe, pytest.fail))
    monkeypatch.setenv("POLITE_TUI_CACHE", str(tmp_path / "remote"))
    return results


def results_of(study):
    built = study.build()
    trees = [tree_record(find_tree(built, "please", kind)) for kind in ("gain", "senses")]
    vectors = [each.tobytes() for each in built.embedder.of_corpus(built.corpus.texts)]
    return trees, vectors, built.forest.digest, built.senses.forest.digest


def test_the_workers_do_the_work_and_it_equals_a_local_build(
    local, client, run, options, recipe, monkeypatch
):
    monkeypatch.setattr(encoder.Encoder, "batches", None)
    monkeypatch.setattr("polite_tui.analysis.clusters.parallel._on_threads", None)
    done = json.loads(run("build", *options, "--scheduler", client.scheduler.address, "--json"))
    assert done["embedded"] == len(ROWS)
    assert results_of(Study.open(recipe, pytest.fail)) == local
    loads = client.run(eval, "__import__('polite_tui.build.embedder').build.embedder._load.cache_info()[:2]")
    assert all(misses <= 1 for _, misses in loads.values())
    assert any(hits for hits, _ in loads.values())


def test_a_killed_worker_costs_only_its_batch(local, client, recipe):
    victims = {"Embedding": 0, "Growing trees": 1}
    processes = list(client.run(os.getpid).values())

    def progress(stage, done, total):
        if done and stage in victims:
            os.kill(processes[victims.pop(stage)], signal.SIGKILL)

    study = Study.open(recipe, pytest.fail)
    study.build(progress, scheduler=client.scheduler.address)
    assert not victims
    assert (study.embedder.embedded, results_of(study)) == (len(ROWS), local)


def test_a_scheduler_that_goes_leaves_what_was_embedded(local, in_this_process, recipe):
    def progress(stage, done, total):
        if stage == "Embedding" and done:
            in_this_process.close()

    first, second = Study.open(recipe, pytest.fail), Study.open(recipe, pytest.fail)
    with pytest.raises(
        PoliteError, match=r"The scheduler at .*(is gone|stopped answering)\. What was embedded"
    ):
        first.build(progress, scheduler=in_this_process.scheduler_address)
    assert results_of(second) == local
    assert 0 < second.embedder.embedded == len(ROWS) - first.embedder.embedded < len(ROWS)


def test_a_build_waits_for_a_worker_and_says_so(own_cache, recipe):
    with LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **ON_LOOPBACK) as cluster:
        study, told = Study.open(recipe, pytest.fail), []
        study.tell = lambda message: told.append(message) or cluster.scale(1)
        study.build(scheduler=cluster.scheduler_address)
    assert told == [
        f"The build is waiting for a worker. Start one with: dask worker {cluster.scheduler_address}"
    ]


def test_a_worker_refuses_another_copy_of_the_model(settings, tmp_path):
    wanted = embedder.WantedEncoder(settings, "another revision", embedder.versions_of_results())
    with pytest.raises(PoliteError, match=r"The worker on .* Its copy of .* differs"):
        embedder.encode_on_worker(["Hello"], wanted)
    with pytest.raises(PoliteError, match="another version of polite-tui"):
        embedder.encode_on_worker(["Hello"], replace(wanted, versions=()))


def test_an_address_without_a_scheduler_is_named(own_cache, run, options):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in run(
            "build", *options, "--scheduler", address, status=2
        )
    assert "such as tcp://" in run("build", *options, "--scheduler", address.replace("tcp", "http"), status=2)
    assert "--scheduler is empty" in run("build", *options, "--scheduler", "", status=2)


def test_a_port_that_stays_silent_and_an_address_with_tls_are_named(own_cache, run, options):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        place = f"127.0.0.1:{silent.getsockname()[1]}"
        assert "No Dask scheduler answers" in run(
            "build", *options, "--scheduler", f"tcp://{place}", status=2
        )
        assert "settings for TLS" in run("build", *options, "--scheduler", f"tls://{place}", status=2)


def test_a_worker_without_memory_and_a_frozen_scheduler_are_named(in_this_process, monkeypatch):
    def too_large(_):
        raise MemoryError

    with scheduler.connect(in_this_process.scheduler_address, print) as workers:
        with pytest.raises(PoliteError, match="ran out of memory"):
            list(workers.run(too_large, [1]))
        monkeypatch.setattr(Client, "nthreads", lambda _: time.sleep(5))
        with pytest.raises(PoliteError, match="has stopped answering"):
            workers.threads()
