import pickle
from collections import Counter

import pytest
from support.common import world_named

from alienbench import Outcome
from alienbench.protocol.episode import Episode
from alienbench.protocol.events import Draft, Milestone, Question, Script
from alienbench.protocol.messages import Prompt, Stop, ToolCall, ToolResult, Turn
from alienbench.protocol.schedule import final_exam
from alienbench.protocol.settings import Arm, Settings

WORLD = "aliencode:demo"


def calling(*probes):
    return Turn(calls=tuple(ToolCall(id=f"c{i}", probe=probe) for i, probe in enumerate(probes)))


def explore(agent, arm=Arm.AUTONOMOUS, script=None, **settings):
    episode, events = Episode(world_named(WORLD), Settings(**settings), arm), []
    if script:
        episode.record(script)
    while episode.exploring:
        events.append(episode.step() or agent(episode.conversation))
        episode.record(events[-1])
    return episode, events


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def said(conversation):
    return "\n".join([conversation.briefing, *(message.text for message in conversation.messages)])


def test_an_agent_that_never_stops_gets_twelve_probes_in_each_of_four_rounds():
    episode, events = explore(lambda _: calling("EMIT(1)"))
    results = Counter(result.result for result in only(ToolResult, events))
    assert results == {"8": 48, None: 4}
    assert [event.milestone for event in only(Milestone, events)] == [0, 1, 2, 3, 4]
    tasks = len(episode.world.tasks)
    assert Counter(bool(q.task) for q in episode.questions()) == {True: 5 * tasks * 3, False: 5}


def test_an_episode_that_has_graded_and_has_a_rule_report_can_be_pickled():
    episode, _ = explore(lambda _: calling("EMIT(1)"), rounds=1, probes=1, answers=1, tasks=2)
    first, *rest = episode.questions()
    episode.record(episode.judge(first, Turn(text="No.")))
    copy = pickle.loads(pickle.dumps(episode))
    assert copy.questions() == rest
    assert [copy.judge(q, Turn()) for q in rest] == [episode.judge(q, Turn()) for q in rest]


def test_each_parallel_call_gets_a_result_and_those_over_the_budget_a_refusal():
    _, events = explore(lambda _: calling(*["EMIT(1)"] * 5), rounds=1, probes=3)
    first = only(ToolResult, events)[:5]
    assert [(result.call_id, result.ran) for result in first] == [
        (f"c{i}", i < 3) for i in range(5)
    ]
    assert "no probes left" in first[-1].text


def test_unused_calls_are_lost():
    def agent(conversation):
        opening = isinstance(conversation.messages[-1], Prompt)
        budgets.append(conversation.probes_left)
        return calling("EMIT(1)") if opening else Turn(text="Enough.")

    budgets = []
    explore(agent, rounds=2, probes=5)
    assert budgets == [5, 4, 5, 4]


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (ToolCall(id="a", probe="SET x AS 1\n" * 41), "the program has 41 lines"),
        (ToolCall(id="a", problem="the arguments are not JSON"), "the arguments are not JSON"),
        (ToolCall(id="a"), "the argument code is missing"),
    ],
)
def test_a_call_that_cannot_run_says_why_and_is_spent(call, told):
    _, events = explore(lambda _: Turn(calls=(call,)), rounds=1, probes=2)
    assert [told in result.text for result in only(ToolResult, events)] == [True, True, False]


def test_an_agent_that_never_calls_is_reminded_twice_a_round():
    _, events = explore(lambda _: Turn(text="Hm."), rounds=2)
    assert [prompt.role for prompt in only(Prompt, events)] == ["round", "reminder", "reminder"] * 2


def test_a_context_overflow_ends_the_round_and_stays_out_of_the_conversation():
    episode, events = explore(lambda _: Turn(stop=Stop.CONTEXT_OVERFLOW), rounds=2)
    assert len(only(Turn, events)) == 2
    assert not only(Turn, episode.conversation.messages)


def test_the_briefing_has_the_manual_the_warning_the_examples_and_the_budget_and_no_secret():
    world = world_named("aliencode:1")
    briefing = Episode(world).briefing
    shown = [world.manual, "may be wrong", "4 rounds", "12 calls", "run_aliencode"]
    shown += [f"{world.limits.operations} operations", f"{world.limits.answer_tokens} tokens"]
    shown += [text for example in world.examples for text in (example.probe, example.result)]
    assert [text for text in shown if text not in briefing] == []
    secrets = [world.name, world.fingerprint, *(rule.statement for rule in world.rules)]
    assert [text for text in secrets + [t.prompt for t in world.tasks] if text in briefing] == []


def test_a_copy_holds_one_task_and_the_conversation_up_to_its_milestone():
    episode, _ = explore(lambda c: calling(f'EMIT("in {len(c.messages)}")'), rounds=2, probes=1)
    before = episode.conversation
    for question in (question for question in episode.questions() if question.task):
        copy = episode.copy_for(question)
        assert copy.closed_book
        assert [t.id for t in episode.world.tasks if t.prompt in said(copy)] == [question.task]
        assert sum(result.ran for result in only(ToolResult, copy.messages)) == question.milestone
        episode.record(episode.judge(question, Turn(text="Pass.")))
    assert episode.conversation == before


def exam():
    episode, _ = explore(None, Arm.DIRECT)
    task = episode.world.tasks[0]
    return episode, task, Question(milestone=0, task=task.id)


def test_a_tool_call_in_an_exam_is_never_run_and_gets_one_reminder():
    episode, task, question = exam()
    draft = episode.judge(question, calling("EMIT(1000)"))
    assert isinstance(draft, Draft)
    episode.record(draft)
    copy = episode.copy_for(question)
    assert "1007" not in said(copy)
    assert copy.messages[-1].role == "reminder"
    assert episode.judge(question, calling("EMIT(1)")).outcome is Outcome.NO_ANSWER
    assert episode.judge(question, Turn(text=task.reference)).outcome is Outcome.CORRECT


@pytest.mark.parametrize("stop", [stop for stop in Stop if stop is not Stop.FINISHED])
def test_a_reply_that_did_not_finish_has_its_own_outcome(stop):
    episode, task, question = exam()
    assert episode.judge(question, Turn(text=task.reference, stop=stop)).outcome == stop.value


def test_recording_the_events_again_resumes_at_any_point():
    def agent(conversation):
        return calling("EMIT(1)", "EMIT(2)") if len(conversation.messages) % 3 else Turn(text="Hm.")

    _, events = explore(agent, rounds=3, probes=3)
    for cut in range(len(events)):
        episode = Episode(world_named(WORLD), Settings(rounds=3, probes=3))
        for event in events[:cut]:
            episode.record(event)
        assert (episode.step() or agent(episode.conversation)) == events[cut]


@pytest.mark.parametrize("fetches", [0, 1, 9])
def test_given_probes_are_all_shown_however_many_the_agent_fetches(fetches):
    def agent(conversation):
        assert (conversation.tool.name, conversation.tool.argument) == ("next_probe", None)
        opening = isinstance(last := conversation.messages[-1], Prompt) and last.role == "round"
        return calling(*["EMIT(999)"] * fetches) if opening else Turn(text="Enough.")

    script = Script(probes=(("EMIT(1)", "EMIT(2)"), (), ("EMIT(3)",)))
    episode, _ = explore(agent, Arm.REPLAY, script, rounds=3)
    for milestone, seen in enumerate([[], ["8", "9"], ["8", "9"], ["8", "9", "10"]]):
        copy = episode.copy_for(episode.questions(milestone)[0])
        assert [r.result for r in only(ToolResult, copy.messages) if r.ran] == seen
    assert "EMIT(2)" in said(episode.conversation)


def test_the_fixed_arm_gives_every_agent_the_same_full_sequence():
    runs = [explore(agent, Arm.FIXED)[1] for agent in (lambda _: Turn(), lambda _: calling("f()"))]
    lazy, eager = ([r.probe for r in only(ToolResult, events) if r.probe] for events in runs)
    assert lazy == eager == list(world_named(WORLD).fixed_probes(48))


@pytest.mark.parametrize(("script", "turns"), [(None, 2), (Script(turns=(3, 2)), 5)])
def test_no_feedback_gives_turns_and_runs_nothing(script, turns):
    episode, events = explore(lambda _: calling("EMIT(1)"), Arm.NO_FEEDBACK, script, rounds=2)
    assert episode.tool is None
    assert len(only(Turn, events)) == turns
    assert not any(result.probe for result in only(ToolResult, events))


@pytest.mark.parametrize(
    ("arm", "milestone", "told"),
    [(Arm.DIRECT, 0, False), (Arm.OPEN_BOOK, 0, True), (Arm.OPEN_BOOK_AFTER, 4, True)],
)
def test_arms_with_one_exam(arm, milestone, told):
    script = Script(messages=(Turn(text="What I found."),)) if arm.needs_source else None
    episode, _ = explore(None, arm, script)
    assert {question.milestone for question in episode.questions()} == {milestone}
    text = said(episode.copy_for(episode.questions()[0]))
    assert {rule.statement in text for rule in episode.world.rules} == {told}
    assert ("What I found." in text) == arm.needs_source


@pytest.mark.parametrize("name", ["aliencode:1", "alienlogic:1"])
@pytest.mark.parametrize("count", [1, 14, 35, 500])
def test_a_subset_of_tasks_is_seeded_and_stratified(name, count):
    world = world_named(name)
    subset = final_exam(world, Settings(tasks=count))
    assert subset == final_exam(world, Settings(tasks=count, answers=1))
    assert len(subset) == min(count, 70)
    taken = Counter(task.family for task in subset)
    for family, size in Counter(task.family for task in world.tasks).items():
        assert abs(taken[family] - size * len(subset) / 70) <= 1
