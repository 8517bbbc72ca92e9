import os

import pytest
from support.common import refuse_other_hosts

from alienbench.agents.model.providers import PROVIDERS

_PREFIXES = ("OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "OPENROUTER_", "AZURE_", "AWS_")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch, request):
    """No key, address or proxy of the user's counts, and no other host is even looked up."""
    if request.path.name == "test_real_model.py":
        return
    for name in list(os.environ):
        if name.startswith(_PREFIXES) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for provider in PROVIDERS.values():
        monkeypatch.setenv(provider.url_variable, "http://never-called.invalid")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    refuse_other_hosts(monkeypatch)
