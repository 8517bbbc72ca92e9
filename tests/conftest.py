import gc
import math
import os
import sys
from dataclasses import replace
from functools import cache, partial

import pytest
from hypothesis import HealthCheck, settings
from support import common
from support.own_agents import forget_imports

from alienbench.analysis.scoring.cache import Cache

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection():
    gc.disable()


def pytest_collection_finish():
    """The frameworks that tests import would otherwise be walked by every full collection."""
    gc.freeze()
    gc.set_threshold(100_000, 100)  # what survives is mostly remembered to the end
    gc.enable()


def pytest_sessionfinish():
    """Or pytest, and then Python, would walk every remembered world several times more."""
    gc.freeze()


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    """No test may spend money, whatever the shell that runs it holds."""
    for name in os.environ:
        if name.endswith("_API_KEY"):
            monkeypatch.delenv(name)


@pytest.fixture
def own_imports(monkeypatch):
    """For tests that write agents, each under the same name."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)  # it misses two edits in one second
    yield
    forget_imports()


@pytest.fixture(scope="session", autouse=True)
def quick_subprocesses():
    startup = common.ROOT / "tests" / "support" / "startup"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(startup), prepend=os.pathsep)
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin after each import
        yield


@pytest.fixture(scope="session", autouse=True)
def nothing_in_the_users_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session", autouse=True)
def no_waiting_for_the_disk():
    """Only a power cut could tell, and no test has one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", os.fstat)  # which also refuses a closed file
        yield


@pytest.fixture(scope="session", autouse=True)
def worlds_shared_between_workers(request, tmp_path_factory):
    if hasattr(request.config, "workerinput"):
        common.shared_folder = tmp_path_factory.getbasetemp().parent / "worlds"
        common.shared_folder.mkdir(exist_ok=True)


class RememberingScientist:
    """A scientist is immutable and deterministic, so it need work nothing out twice."""

    def __init__(self, scientist):
        self.propose, self.answer = cache(scientist.propose), cache(scientist.answer)
        self.after = cache(lambda *evidence: RememberingScientist(scientist.after(*evidence)))


@cache
def untold_scientist(kind, briefing):
    return RememberingScientist(common.KINDS[kind].scientist(briefing, ()))


def first_scientist(kind, briefing, told):
    if told:  # rules cannot be hashed
        return common.KINDS[kind].scientist(briefing, told)
    return untold_scientist(kind, briefing)


@pytest.fixture(scope="module")
def remembered_worlds():
    """For modules that are not about building or the scientist: a process does each thing once."""
    with pytest.MonkeyPatch.context() as patch:
        for name, kind in common.KINDS.items():
            remembering = replace(
                kind, build=common.built_once, scientist=partial(first_scientist, name)
            )
            patch.setattr(f"alienbench.worlds.{name}.kind.KIND", remembering)
        yield


@pytest.fixture(scope="session")
def experiment_results():
    return {}


@pytest.fixture(scope="module")
def quick_runs(remembered_worlds, experiment_results):
    """For modules that are not about reports: in this process, all runs share one cache."""
    stored = Cache._stored

    def remembered(self, key, *rest):
        if key not in experiment_results:
            experiment_results[key] = stored(self, key, *rest)
        return experiment_results[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Cache, "_stored", remembered)
        # On a busy machine it would start a process that knows nothing of that cache.
        patch.setattr("alienbench.analysis.report.head_start._LEAST_SECONDS", math.inf)
        patch.setattr("alienbench.analysis.scoring.experiments._LEAST_SIZE_FOR_WORKERS", math.inf)
        common.trust_no_certificate(patch)
        yield
