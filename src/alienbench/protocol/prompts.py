"""All that the harness says to an agent, except the world's own texts."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from alienbench.core.wording import counted, fenced
from alienbench.core.world import Tool, World
from alienbench.protocol.settings import Arm, Settings

NEXT_PROBE = Tool("next_probe", None, "Show the next probe of this round, and its result.")

EXAM = (
    "This is an exam. Tools are off: answer from what you know by now about how the real world "
    "works."
)
TOOLS_ARE_OFF = "Not run: tools are off in an exam."
ANSWER_WITHOUT_TOOLS = "Tools are off. Give your answer now, as text."
THINK_ON = "Go on thinking about how the real world may differ from its manual."
ROUND_END = "you reply\nwithout calling the tool"
OVER_BUDGET = "Not run: this round has no probes left."


def tool_of(world: World, arm: Arm) -> Tool | None:
    if arm is Arm.NO_FEEDBACK:
        return None
    return NEXT_PROBE if arm.is_given_probes else world.tool


def briefing(world: World, settings: Settings, arm: Arm, round_end: str = ROUND_END) -> str:
    rendered = _briefing_template().render(
        world=world,
        settings=settings,
        arm=arm,
        round_end=round_end,
        tool=tool_of(world, arm),
        fenced=fenced,
        counted=counted,
    )
    return rendered.strip()


@cache
def _briefing_template() -> Template:
    source = (files(__package__) / "briefing.md.j2").read_text(encoding="utf-8")
    return Environment(trim_blocks=True, undefined=StrictUndefined).from_string(source)


def round_opening(number: int, rounds: int, tool: Tool | None, probes: int) -> str:
    heading = f"Round {number} of {rounds}."
    if tool is None:
        return f"{heading} Think about how the real world may differ from its manual."
    return f"{heading} You have {counted(probes, 'call')} of {tool.name}."


def reminder(tool: Tool, probes_left: int) -> str:
    return (
        f"No tool call arrived. You have {counted(probes_left, 'call')} of {tool.name} left in "
        "this round. Call the tool now: a call that is only described in your text is not run."
    )


def budget_notice(probes_left: int) -> str:
    if probes_left:
        return f"[{counted(probes_left, 'call')} left in this round]"
    return "[No calls left in this round. Note what you have learned.]"


def given_probe(probe: str, result: str) -> str:
    return f"Probe:\n{fenced(probe)}\nResult:\n{fenced(result)}"


def rules(world: World) -> str:
    listed = "\n".join(f"- {rule.statement}" for rule in world.rules)
    return f"These are the real rules. In all else the world follows its manual.\n\n{listed}"
