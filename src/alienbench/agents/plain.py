"""A conversation as plain text, for agents that only choose probes and give answers."""

from alienbench.protocol.messages import Conversation, Prompt, ToolCall, ToolResult, Turn


def briefing_of(conversation: Conversation) -> str:
    """Return the briefing, followed in an open-book arm by the rules."""
    told = [m.text for m in conversation.messages if isinstance(m, Prompt) and m.role == "rules"]
    return "\n\n".join([conversation.briefing, *told])


def evidence_of(conversation: Conversation) -> tuple[tuple[str, str], ...]:
    results = (m for m in conversation.messages if isinstance(m, ToolResult))
    return tuple((r.probe, r.result or "") for r in results if r.probe is not None)


def forced_turn(conversation: Conversation) -> Turn | None:
    """Return the exploring turn if there is no probe to choose, or else None."""
    if conversation.tool is None:
        return Turn(text="Without probes there is nothing to learn.")
    if conversation.tool.argument is None:
        return Turn(text="Show me all of this round's probes.", ends_round=True)
    if not conversation.probes_left:
        return Turn(text="I have used this round's probes.", ends_round=True)
    return None


def probing_turn(conversation: Conversation, probe: str | None) -> Turn:
    if probe is None:
        return Turn(text="I have nothing left to ask.", ends_round=True)
    return Turn(calls=(ToolCall(id=f"call_{len(conversation.messages)}", probe=probe),))
