"""Opt-in: a small run against a real server, such as llama.cpp.

ALIENBENCH_TEST_BASE_URL=http://localhost:8080/v1 ALIENBENCH_TEST_MODEL=NAME \
    pytest -s tests/agents/model/test_real_model.py
"""

import os

import pytest
from support.models import of_type, run_model

from alienbench.agents.chat.options import ModelOptions
from alienbench.core.world import Outcome
from alienbench.protocol.events import Answer, Fault
from alienbench.protocol.messages import ToolResult
from alienbench.runs.storage.journal import usage_of

BASE_URL = os.environ.get("ALIENBENCH_TEST_BASE_URL")
MODEL = os.environ.get("ALIENBENCH_TEST_MODEL")


@pytest.mark.skipif(
    not (BASE_URL and MODEL), reason="needs ALIENBENCH_TEST_BASE_URL and ALIENBENCH_TEST_MODEL"
)
def test_a_real_model_probes_and_is_graded(tmp_path):
    options = ModelOptions(MODEL, BASE_URL, max_tokens=200, temperature=0)

    events, progress = run_model(options, tmp_path, concurrency=1)

    answers, results = of_type(events, Answer), of_type(events, ToolResult)
    for event in [*results, *answers]:
        print(event)
    usages = list(filter(None, map(usage_of, events)))
    for field in ("input_tokens", "cached_tokens", "output_tokens"):
        print(f"{field} in {len(usages)} calls: {sum(getattr(u, field) for u in usages)}")
    assert not of_type(events, Fault)
    assert progress.answered == progress.questions == 4
    assert any(result.ran for result in results)
    graded = (Outcome.CORRECT, Outcome.WRONG, Outcome.NO_ANSWER)
    assert any(answer.reply and answer.outcome in graded for answer in answers)
    assert any(2 * answer.usage.cached_tokens > answer.usage.input_tokens for answer in answers)
