import gc
import os

import pytest
from hypothesis import HealthCheck, settings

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
