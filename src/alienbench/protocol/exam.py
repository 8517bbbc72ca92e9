"""One closed-book copy: what is said in it, and how its reply is judged."""

from collections.abc import Sequence
from dataclasses import dataclass

from alienbench.core.world import Grade, Outcome, Task, World
from alienbench.protocol import prompts
from alienbench.protocol.messages import Message, Prompt, Stop, ToolResult, Turn


@dataclass(frozen=True)
class Copy:
    """One question's exchange. `messages` follow the shared conversation; `reply` ends it."""

    messages: tuple[Message, ...]
    reply: str | None = None


def copy_after(asked: Sequence[Prompt], turns: Sequence[Turn]) -> Copy:
    """Return the exchange after these turns. A tool call is never run, and gets one reminder."""
    waiting = list(asked)
    messages: list[Message] = [waiting.pop(0)]
    said: list[str] = []
    reminded = False
    for turn in turns:
        said.append(turn.text)
        messages.append(turn)
        messages += [ToolResult(call_id=call.id, text=prompts.TOOLS_ARE_OFF) for call in turn.calls]
        if tried_to_call(turn) and not reminded:
            reminded = True
            messages.append(Prompt(role="reminder", text=prompts.ANSWER_WITHOUT_TOOLS))
        elif waiting and turn.stop is not Stop.CONTEXT_OVERFLOW:
            said.clear()
            messages.append(waiting.pop(0))
        else:
            return Copy(tuple(messages), "\n\n".join(filter(None, said)))
    return Copy(tuple(messages))


def tried_to_call(turn: Turn) -> bool:
    """Return whether a model tried a tool call. A server may parse, keep or delete its text."""
    is_blank = turn.usage is not None and not (turn.text.strip() or turn.ends_round)
    is_whole = turn.stop in (Stop.FINISHED, Stop.ONLY_REASONING)
    return is_whole and bool(turn.calls or turn.call_as_text or is_blank)


def grade_answer(world: World, task: Task, reply: str, stop: Stop) -> Grade:
    """Grade a reply. An unfinished one scores nothing, since its last answer may be missing."""
    if stop is Stop.FINISHED:
        return world.grade(task, reply)
    if stop is Stop.ONLY_REASONING:
        return Grade(Outcome.ONLY_REASONING, "the server filed the whole reply as reasoning")
    return Grade(Outcome(stop.value), f"the reply ended early: {stop.value.replace('_', ' ')}")
