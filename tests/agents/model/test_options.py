"""All that is wrong with the options is refused before any call."""

import json
import subprocess
import sys

import pytest
from support.models import KEY, ask, explorer
from support.providers import serving

from alienbench.agents.agent import FatalError
from alienbench.agents.chat.options import ModelOptions
from alienbench.agents.model.spec import model_spec
from alienbench.core.errors import InputError

URL = "http://never-called.invalid/v1"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (ModelOptions("gpt-5"), "provider:name"),
        (ModelOptions("openai:"), "provider:name"),
        (ModelOptions("antropic:claude"), "did you mean 'anthropic'"),
        (ModelOptions("qwen3:8b"), "--base-url"),
        (ModelOptions(" ", URL), "needs a model's name"),
        (ModelOptions("m", ""), "--base-url"),
        (ModelOptions("m", "localhost:8000"), "--base-url"),
        (ModelOptions("m", "ftp://host/v1"), "--base-url"),
        (ModelOptions("m", f"http://me:{KEY}@host:port/v1"), "--base-url"),
        (ModelOptions("m", "http://[::1/v1"), "--base-url"),
        (ModelOptions("m", URL, effort="hihg"), "--effort"),
        (ModelOptions("m", URL, effort="1024"), "--effort"),
        (ModelOptions("google:g", effort="max"), "--effort"),
        (ModelOptions("anthropic:c", effort="2000", max_tokens=2000), "no room"),
        (ModelOptions("m", URL, deadline=0), "--deadline"),
        (ModelOptions("m", URL, deadline=float("nan")), "--deadline"),
        (ModelOptions("m", URL, temperature=float("inf")), "--temperature"),
        (ModelOptions("m", URL, max_tokens=0), "--max-tokens"),
        (ModelOptions("m", URL, api_key_env=KEY), "--api-key-env"),
        *(
            (ModelOptions("m", URL, price=price), "--price")
            for price in ("", "3", "1,2,3,4", "a,b", "-1,2", "nan,1")
        ),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause) as caught:
        model_spec(options)

    assert KEY not in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.parametrize("options", [ModelOptions("gpt-4o", URL), ModelOptions("openai:new-model")])
def test_a_cost_limit_needs_a_price(options):
    with pytest.raises(InputError, match="--price"):
        model_spec(options, needs_price=True)


@pytest.mark.parametrize(
    ("options", "variable"),
    [
        (ModelOptions("openai:gpt-5"), "OPENAI_API_KEY"),
        (ModelOptions("anthropic:claude-sonnet-5"), "ANTHROPIC_API_KEY"),
        (ModelOptions("google:gemini-2.5-pro"), "GOOGLE_API_KEY"),
        (ModelOptions("openrouter:a/b"), "OPENROUTER_API_KEY"),
        (ModelOptions("m", URL, api_key_env="OPENAI_OTHER_KEY"), "OPENAI_OTHER_KEY"),
    ],
)
def test_a_missing_key_is_named_only_when_it_is_needed(options, variable):
    with pytest.raises(FatalError, match=f"set {variable}"):
        ask(options)
    with pytest.raises(InputError, match=f"set {variable}"):
        model_spec(options, needs_key=True)


def test_a_key_is_read_from_the_variable_that_is_named(monkeypatch):
    monkeypatch.setenv("OTHER_KEY", " other-key-123\n")
    with serving(explorer, "openrouter", api_key_env="OTHER_KEY") as (server, options):
        ask(options)

    assert server.requests[0].headers["authorization"] == "Bearer other-key-123"


def test_the_recorded_settings():
    options = ModelOptions("m", URL, temperature=0.5, effort="low", deadline=60, price="1,2")

    assert json.loads(json.dumps(model_spec(options).settings)) == {
        "effort": "low",
        "temperature": 0.5,
        "max_tokens": None,
        "deadline": 60,
        "tools": "native",
        "server": URL,
    }


def test_without_the_extra_the_command_line_loads_and_says_what_to_install():
    hidden = ("pydantic_ai", "genai_prices", "httpx2", "openai", "anthropic")
    program = (
        f"import sys; sys.modules.update(dict.fromkeys({hidden}));"
        "from alienbench.cli import main; main()"
    )
    arguments = ["check", "--model", "m", "--base-url", URL]

    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True
    )

    assert done.returncode == 2
    assert done.stderr.count("\n") == 1 and 'pip install ".[models]"' in done.stderr
