"""These tests run in an environment of their own: verifiers cannot share one with `models`."""

import os
import socket
from importlib.util import find_spec

import pytest
from support.common import trust_no_certificate

collect_ignore_glob = [] if find_spec("verifiers") else ["test_*.py"]


@pytest.fixture(autouse=True)
def at_home(monkeypatch, tmp_path):
    """No key, login or proxy of whoever runs the tests is used, and their cache is left alone."""
    for name in list(os.environ):
        if name.upper().endswith(("_API_KEY", "_PROXY")) or name.startswith("PRIME_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("verifiers.v1.runtimes.subprocess.CACHE_DIR", tmp_path / "cache")


@pytest.fixture(autouse=True)
def hosts(monkeypatch):
    """Any host but loopback is refused before it is looked up, and fails the test."""
    reached = set()

    def guard(owner, name, host_of):
        real = getattr(owner, name)

        def guarded(*arguments, **options):
            reached.add(host := host_of(*arguments))
            if host != "127.0.0.1":
                raise OSError(f"a test reached for {host}")
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, guarded)

    guard(socket, "getaddrinfo", lambda host, *rest: host)
    guard(socket.socket, "connect", lambda self, address: address[0])
    trust_no_certificate(monkeypatch)
    yield reached
    assert reached <= {"127.0.0.1"}
