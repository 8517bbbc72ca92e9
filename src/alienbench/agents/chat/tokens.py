"""How many tokens a prompt has, judged from its text and from what the server counted earlier."""

from alienbench.protocol.messages import Conversation, Message, Turn

# Few texts have fewer or more characters for a token.
DENSE, USUAL, SPARSE = 3, 4, 5


def from_text(conversation: Conversation, characters_a_token: int = USUAL) -> int:
    """Estimate the prompt's tokens from its text, without the reasoning."""
    characters = len(conversation.briefing) + sum(map(_characters, conversation.messages))
    return characters // characters_a_token


def from_counts(conversation: Conversation, characters_a_token: int) -> list[int]:
    """Return an estimate from each earlier turn: its reported prompt tokens plus the text since."""
    estimates, since = [], 0
    for message in reversed(conversation.messages):
        since += _characters(message)
        if isinstance(message, Turn) and message.usage and message.usage.input_tokens:
            estimates.append(message.usage.input_tokens + since // characters_a_token)
    return estimates[::-1]


def _characters(message: Message) -> int:
    calls = message.calls if isinstance(message, Turn) else ()
    return len(message.text) + sum(len(call.probe or "") for call in calls)
