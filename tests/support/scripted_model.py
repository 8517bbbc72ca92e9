"""A scripted model behind a loopback server, and the command that runs it."""

from alienbench.runs.storage.folder import RunFolder
from support.common import world_named
from support.loopback import Call, Reply, is_exam, last_text

WORLD = "aliencode-tiny:1"
SMALL = ["--rounds", 2, "--probes", 2, "--tasks", 8, "--answers", 2, "--trajectories", 1]
SMALL_CALLS = 2 * 3 + 3 * (8 * 2 + 1)


def small(**changes):
    """`SMALL`, with other values for some options."""
    options = dict(zip(SMALL[::2], SMALL[1::2], strict=True))
    options |= {f"--{name}": value for name, value in changes.items()}
    return [part for pair in options.items() for part in pair]


def knows_half(body, world=WORLD):
    """It spends every probe, and is right about the tasks in even places."""
    text = last_text(body)
    if not is_exam(body):
        done = "No calls left" in text
        return (
            Reply("Noted.") if done else Reply(calls=[Call("run_aliencode", {"code": "EMIT(1)"})])
        )
    for place, task in enumerate(world_named(world).tasks):
        if task.prompt in text:
            return Reply(f"```\n{task.naive if place % 2 else task.reference}\n```")
    return Reply("I cannot say.")


def command(server, out, *options, world=WORLD):
    return [
        "run",
        "--world",
        world,
        "--model",
        "m",
        "--base-url",
        server.url,
        "--out",
        out,
        *options,
    ]


def events_in(folder, kind):
    events = (event for journal in RunFolder(folder).journals() for event in journal.events())
    return [event for event in events if isinstance(event, kind)]
