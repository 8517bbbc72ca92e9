"""Who leads, in words: only paired worlds decide it, and nothing thin looks certain."""

import pytest
from support.common import world_named
from support.scripted_agents import answering, run

from alienbench import save_world
from alienbench.agents.agent import ProviderError
from alienbench.agents.builtin import agent_named
from alienbench.analysis.report.text import as_text
from alienbench.analysis.scoring.results import analyse
from alienbench.analysis.scoring.trajectory import read_runs
from alienbench.core.wording import fenced
from alienbench.protocol.messages import Turn
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.folder import RunFolder

ONE_EXAM = Settings(rounds=0, answers=1, rule_reports=False)


def solving(name, solved):
    """It solves so many of each world's ten tasks. With None, it never finishes that world."""

    def reply(world, place, _):
        if (own := solved[int(world.name.partition(":")[2])]) is None:
            raise ProviderError("the cap is spent")
        task = world.tasks[place]
        return Turn(text=fenced(task.reference if place < own else task.naive))

    return answering(name, reply)


@pytest.fixture
def said(tmp_path):
    """Return the report's text on systems, each with its solved tasks in each world."""

    def played(*others, kinds=("aliencode",), arms=(Arm.AUTONOMOUS,), **systems):
        folder = RunFolder(tmp_path)
        worlds = range(len(next(iter(systems.values()))))
        names = [f"{kind}:{seed}" for kind in kinds for seed in worlds]
        for name in names:
            demo = world_named(f"{name.partition(':')[0]}:demo")
            world = demo.model_copy(update={"name": name, "tasks": demo.tasks[:10]})
            save_world(world, folder.world_path(name))
        agents = [solving(*system) for system in systems.items()]
        run(folder.path, names, *agents, *others, arms=arms, trajectories=1, settings=ONE_EXAM)
        results = analyse(read_runs([folder]), scores_only=True)
        return " ".join(as_text(results, full=True).split())

    return played


@pytest.mark.parametrize(
    ("systems", "words"),
    [
        # Their own intervals overlap widely.
        ({"a": [1, 4, 8, 2], "b": [3, 6, 10, 5]}, "b leads a by 22.5 points. Established:"),
        ({"a": [5, 2, 9], "b": [4, 3, 6]}, "a leads b by 10.0 points. Not established:"),
        ({"a": [9, 8, 7], "b": [2, 1, 0]}, "by 70.0 points. Not established: the difference is"),
        ({"a": [10], "b": [0]}, "a leads b by 100.0 points. Not established: one world"),
        ({"a": [10, 10], "b": [10, 10], "c": [1, 2]}, "a and b tie. No lead is established"),
        (
            {"a": [7, 8, 7, 8], "b": [5, 6, 5, 5], "c": [10, 0, 9, 0]},
            "a leads b by 22.5 points. Not established: it holds against b, but against c",
        ),
        # By its own mean b is ahead, since it alone finished an easy world.
        (
            {"a": [3, 4, None, None], "b": [2, 2, 10, None]},
            "a leads b by 15.0 points. Not established: the paired 95% interval, -48.5 to +78.5, "
            "includes 0. They score 35.0% and 20.0% in the 2 worlds that both finished. "
            "Incomplete: only 5 of 8 trajectories count.",
        ),
        ({"a": [9, None], "b": [None, 1]}, "No system can be said to lead."),
        ({"a": [5, 1, None], "b": [1, None, 5], "c": [None, 5, 1]}, "No system leads."),
    ],
)
def test_the_verdict(said, systems, words):
    assert words in said(**systems).partition("Who leads")[2]


def test_a_built_in_agent_is_no_rival(said):
    verdict = said(agent_named("trusting"), m=[10, 10]).partition("Who leads")[2]
    assert "m scores 100.0%. 2 trajectories in 2 worlds gave equal values" in verdict
    assert "trusting" not in verdict


def test_what_an_arm_lacks_or_gives_is_added_and_never_negative(said):
    arms = {Arm.AUTONOMOUS: [8, 9, 7], Arm.DIRECT: [0, 0, 0], Arm.OPEN_BOOK: [9, 10, 10]}
    for arm, solved in (arms | {Arm.NO_FEEDBACK: [9, 9, 9]}).items():
        text = said(m=solved, arms=[arm])
    assert "with no probe. m: exploring added 80.0 +55.2 to +100.0 yes 0.0" in text
    assert "m: being told the rules added 16.7" in text
    assert "m: feedback lost 10.0" in text
    assert "-80.0" not in text


def test_three_agents_in_the_same_order_establish_nothing(said):
    text = said(kinds=["aliencode", "alienlogic"], a=[1], b=[2], c=[3])
    assert "(too few agents to tell) 3 1.000 1.000 33.3%" in text
