"""In Inspect, a mean is marked where many of its answers could not be judged."""

import pytest
from adapters.inspect.test_tasks import evaluate, metrics, only_here  # noqa: F401
from support.common import world_named
from support.loopback import ChatServer, Reply, last_text

pytestmark = pytest.mark.usefixtures("quick_runs")


@pytest.mark.parametrize(("cut_off", "marks"), [(1, {}), (2, {"marked": 10, "marked_cut_off": 10})])
def test_the_metrics_give_the_cause_and_the_explanation_the_remedy(cut_off, marks):
    def respond(body):
        tasks = world_named("aliencode:demo").tasks
        place = next(n for n, task in enumerate(tasks) if task.prompt in last_text(body))
        finish = "length" if place < cut_off else "stop"
        return Reply(f"```\n{tasks[place].reference}\n```", finish=finish)

    with ChatServer(respond) as server:
        log = evaluate(server, {"arm": "direct", "answers": 1}, max_tokens=10)
    assert {name: n for name, n in metrics(log).items() if "marked" in name} == marks
    explanation = log.samples[0].scores["milestones"].explanation or ""
    assert ("raise --max-tokens" in explanation) == bool(marks)
