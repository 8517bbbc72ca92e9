"""What the tests of the Inspect tasks share."""

import os
from itertools import count

import inspect_ai
import pytest
from rich.console import Console

from alienbench import save_world
from support.common import refuse_other_hosts, world_named
from support.loopback.providers import AnthropicServer, ResponsesServer

DEMO = "aliencode:demo"
SMALL = {"rounds": 1, "probes": 2, "answers": 1, "tasks": 4}
_FILE_NUMBERS = count()
_SETTINGS = ("INSPECT_", "OPENAI_", "ANTHROPIC_", "GOOGLE_", "GEMINI_", "AWS_")


def print_unless_quiet(console, *things, real=Console.print, **options):
    """With no display, Inspect would still lay out all its tables, and then drop them."""
    if not console.quiet:
        real(console, *things, **options)


@pytest.fixture(autouse=True)
def only_here(monkeypatch, tmp_path):
    """No setting or folder of the user's counts, and no other host is even looked up."""
    for name in list(os.environ):
        is_setting = name.startswith(_SETTINGS)
        if is_setting or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in ("XDG_DATA_HOME", "XDG_CACHE_HOME", "INSPECT_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for provider in ("MOCK", "OPENAI", "ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{provider}_API_KEY", "none")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Console, "print", print_unless_quiet)
    # A stored traceback has a coloured copy, for which the source of each frame is read and lexed.
    monkeypatch.setattr("rich.traceback.Traceback.__rich_console__", lambda *_: [])
    monkeypatch.setattr("alienbench.agents.chat.retries.FIRST_WAIT", 0.02)
    refuse_other_hosts(monkeypatch)


def world_file(name=DEMO, called=None, **changes):
    """Reading a world is much quicker than building it."""
    world = world_named(name).model_copy(update={"name": called or name, **changes})
    save_world(world, path := f"world{next(_FILE_NUMBERS)}.json")
    return path


def evaluate(server, settings=SMALL, kind="aliencode", model="openai-api/mock/m", **options):
    (log,) = inspect_ai.eval(
        f"alienbench/{kind}",
        model=model,
        model_base_url=server.url,
        task_args=settings
        if "worlds" in settings
        else {"worlds": world_file(f"{kind}:demo"), **settings},
        **{"epochs": 1, "max_retries": 0, "display": "none", "ctl_server": False} | options,
    )
    return log


def metrics(log, scorer="milestones"):
    (scores,) = (score for score in log.results.scores if score.name == scorer)
    return {name: metric.value for name, metric in scores.metrics.items()}


class AnthropicWithStrings(AnthropicServer):
    """Like the real one, it takes a string for a block of text."""

    def objection(self, request, body):
        for message in body["messages"]:
            if isinstance(message["content"], str):
                message["content"] = [{"type": "text", "text": message["content"]}]
        return super().objection(request, body)


class ResponsesWithStrings(ResponsesServer):
    """Inspect first sends a bare string, and sends reasoning back without its summary."""

    def objection(self, request, body):
        return None
