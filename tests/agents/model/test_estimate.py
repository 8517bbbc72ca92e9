"""`run --dry-run`, held against what a run then does."""

import re

import pytest
from support.loopback import HttpError, Reply, is_exam, last_text
from support.models import PROBE, command, plan_for, run_model, world_file
from support.providers import serving

from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.planning.dry_run import describe_plan
from alienbench.runs.storage.journal import usage_of

STUDY = {"arms": list(Arm), "settings": Settings(rounds=2, probes=3, answers=1, tasks=1)}


def row(text, name):
    """The low end and the high end."""
    ends = re.search(rf"^ +{name} +\$?([\d,.]+)(?: to \$?([\d,.]+))?", text, re.MULTILINE)
    return [float(end.replace(",", "")) for end in (ends[1], ends[2] or ends[1])]


def prober(at_once):
    def model(body):
        if is_exam(body) or "No calls left" in last_text(body) or "tools" not in body:
            return Reply("Noted. " * 100, output_tokens=200)
        return Reply("Let me see. " * 50, [PROBE] * at_once, output_tokens=200)

    return model


@pytest.mark.parametrize(("at_once", "end"), [(3, 0), (1, 1)])
def test_the_ends_of_the_range_are_the_calls_of_real_runs(tmp_path, at_once, end):
    with serving(prober(at_once), price="100,500") as (server, options):
        before = describe_plan(plan_for(options, tmp_path, **STUDY))
        assert server.calls == 0 and not (tmp_path / "run").exists()
        events, progress = run_model(options, tmp_path, **STUDY)
        after = describe_plan(plan_for(options, tmp_path, **STUDY))

    assert row(before, "calls")[end] == server.calls
    low, high = row(before, "input tokens")
    assert low < sum(usage.input_tokens for usage in filter(None, map(usage_of, events))) < high
    low, high = row(before, "price without caching")
    assert low < progress.cost < high
    assert row(after, "calls") == row(after, "price with caching") == [0, 0]
    assert row(after, "spent so far")[0] == pytest.approx(progress.cost, abs=0.01)


def test_a_resume_counts_what_is_left(tmp_path):
    def fails_midway(body):
        return HttpError(401) if "2 calls left" in last_text(body) else prober(1)(body)

    settings = STUDY["settings"]
    with serving(fails_midway) as (_, options):
        run_model(options, tmp_path, settings=settings)
    with serving(prober(1)) as (server, options):
        text = describe_plan(plan_for(options, tmp_path, settings=settings))
        run_model(options, tmp_path, settings=settings)

    assert row(text, "calls")[1] == server.calls
    assert "what is left to do" in text and "not known: give --price" in text


def test_a_dry_run_needs_no_key_and_writes_nothing(tmp_path, monkeypatch, capsys):
    where = ["--world", world_file(tmp_path), "--out", tmp_path / "run"]
    who = ["--model", "anthropic:claude-haiku-4-5", "--agent", "trusting"]

    status, out, _ = command(monkeypatch, capsys, "run", "--dry-run", *where, *who)

    assert status == 0 and not (tmp_path / "run").exists()
    assert row(out, "calls")[0] > 3 * 5 * 70 * 3
    cached, uncached = row(out, "price with caching"), row(out, "price without caching")
    assert 0 < cached[0] < uncached[0] and cached[0] < cached[1] < uncached[1]
    assert "trusting: 3 trajectories, with no model call" in out and "Assumptions" in out
