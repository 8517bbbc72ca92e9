import gc
import os
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings
from support import common

from alienbench.analysis.scoring.cache import Cache

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The frameworks that tests import would otherwise be walked by every full collection."""
    gc.freeze()


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    """No test may spend money, whatever the shell that runs it holds."""
    for name in os.environ:
        if name.endswith("_API_KEY"):
            monkeypatch.delenv(name)


@pytest.fixture(scope="session", autouse=True)
def worlds_shared_between_workers(request, tmp_path_factory):
    if hasattr(request.config, "workerinput"):
        common.shared_folder = tmp_path_factory.getbasetemp().parent / "worlds"
        common.shared_folder.mkdir(exist_ok=True)


@pytest.fixture(scope="module")
def remembered_worlds():
    """For modules that are not about building: in this process, a name is built once."""
    with pytest.MonkeyPatch.context() as patch:
        for name, kind in common.KINDS.items():
            remembering = replace(kind, build=common.built_once)
            patch.setattr(f"alienbench.worlds.{name}.kind.KIND", remembering)
        yield


@pytest.fixture(scope="module")
def blank_figures():
    """For modules that are not about figures, which take most of a small run's time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("alienbench.analysis.report.figures.Panel.render", lambda *_: b"")
        yield


@pytest.fixture(scope="session")
def experiment_results():
    return {}


@pytest.fixture(scope="module")
def quick_runs(remembered_worlds, blank_figures, experiment_results):
    """For modules that are not about reports: in this process, all runs share one cache."""
    stored = Cache._stored

    def remembered(cache, key, *rest):
        if key not in experiment_results:
            experiment_results[key] = stored(cache, key, *rest)
        return experiment_results[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Cache, "_stored", remembered)
        common.trust_no_certificate(patch)
        yield
