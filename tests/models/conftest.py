import os
import socket

import pytest

from alienbench.agents.model.vendors import VENDORS

_PREFIXES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OPENROUTER_")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch, request):
    """No key, address or proxy of the user's counts, and no other host is even looked up."""
    if request.path.name == "test_real_model.py":
        return
    for name in list(os.environ):
        if name.startswith(_PREFIXES) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for vendor in VENDORS.values():
        monkeypatch.setenv(vendor.url_variable, "http://never-called.invalid")
    look_up = socket.getaddrinfo

    def look_up_loopback(host, *rest, **named):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            pytest.fail(f"a test tried to reach {host!r}")
        return look_up(host, *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_loopback)
