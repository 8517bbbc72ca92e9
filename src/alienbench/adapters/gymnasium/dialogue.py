"""A rollout as one plain-text conversation, in the protocol of `alienbench run --tools text`."""

from itertools import groupby

from alienbench.adapters.training.rollout import Rollout
from alienbench.agents.chat import text_protocol
from alienbench.agents.chat.redaction import encodable
from alienbench.agents.chat.turns import Completion, turn_of
from alienbench.protocol.messages import Conversation, Prompt, ToolResult, Turn

OVER = "The exam is over."


def opening(rollout: Rollout) -> str:
    instructions = text_protocol.instructions(rollout.world.tool)
    return f"{encodable(rollout.conversation.briefing)}\n\n{instructions}\n\n{unseen_text(rollout)}"


def unseen_text(rollout: Rollout) -> str:
    """Return what has been said since the policy's last turn."""
    if rollout.finished:
        return OVER
    conversation = rollout.conversation
    # All tasks share the same conversation so far, which was shown with the first task.
    unseen = conversation.messages[conversation.shared if rollout.answered else 0 :]
    texts: list[str] = []
    for message in unseen:
        if isinstance(message, Turn):
            texts.clear()
        else:
            texts.append(_text_of(message, rollout))
    # A reply can hold any number of calls. Those that are refused alike get one notice.
    return encodable("\n\n".join(text for text, _ in groupby(texts)))


def turn_from(action: str, conversation: Conversation) -> Turn:
    return turn_of(Completion(encodable(action)), conversation, text_tools=True)


def _text_of(message: Prompt | ToolResult, rollout: Rollout) -> str:
    if isinstance(message, ToolResult):
        return text_protocol.result(message.text)
    if message.role == "task":
        return f"{rollout.task_heading}\n\n{message.text}"
    return message.text
