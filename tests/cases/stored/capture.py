"""Make `0.1.0.tar.xz` from what commit 62ed02d stores. It is kept to show what the archive holds.

PYTHONPATH=CHECKOUT_OF_62ED02D/src python tests/cases/stored/capture.py
"""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zlib
from functools import cache
from pathlib import Path

from alienbench import load_world, save_world

HERE = Path(__file__).resolve().parent
BUILT = ["aliencode:1", "aliencode:classic", "aliencode-hard:1", "aliencode-easy:1", "alienlogic:1"]
BUDGET = "--rounds 2 --probes 3 --tasks 6 --answers 1 --trajectories 1 --jobs 1"
AGENTS = "--agent scientist --agent trusting"
STUDIES = {
    "aliencode": "--world aliencode-tiny:1 --world aliencode-easy:1 --arm all",
    "alienlogic": "--world alienlogic-tiny:1 --arm all",
    "recipe": "--world off_by_one.toml --arm autonomous --arm open-book",
}
SITTINGS = {"aliencode": "aliencode-tiny:2", "alienlogic": "alienlogic-tiny:2"}
# At and over each cap on a probe, and ways around them.
AT_THE_CAPS = [
    "EMIT(1, 2, 3, 4, 5)",
    "EMIT(1, 2, 3, 4, 5, 6)",
    "SWEEP x IN STRAND(1, 2, 3):\n    EMIT(x)",
    "SWEEP x IN STRAND(1, 2, 3):\n    EMIT(x, x)",
    "SET x AS 1\n" * 39 + "EMIT(x)",
    "SET x AS 1\n" * 40 + "EMIT(x)",
    f'SWEEP x IN "{"abcde" * 6}":\n    EMIT(x)',
    f'EMIT("{"abcde" * 150}")',
    f"EMIT(STRAND({', '.join(f'SHATTER({n}, 3)' for n in range(60))}))",
    "CRAFT show(x):\n    EMIT(x)\n" + "".join(f"show(WEAVE({n}, 2))\n" for n in range(30)),
    "WHILE YES:\n    SET x AS 1",
    "EMIT(",
    "",
]


def fenced(text):
    return f"```\n{text}\n```"


def mixed_report(report, phase):
    pairs = zip(report.reference.splitlines(), report.naive.splitlines(), strict=True)
    return "\n".join(pair[(place + phase) % 3 == 0] for place, pair in enumerate(pairs))


@cache
def replies():
    known = {}
    for world in map(load_world, Path().glob("runs/*/worlds/*.json")):
        for task in world.tasks:
            known[task.prompt] = [fenced(task.reference)] * 2 + [fenced(task.naive), "No idea."]
        if report := world.rule_report():
            known[report.prompts[-1]] = [mixed_report(report, phase) for phase in range(3)]
    return known


class Mixed:
    """It looks the answers up, and gives about half of them."""

    def probe(self, briefing, evidence):
        if "AlienCode" in briefing:
            return AT_THE_CAPS[len(evidence) % len(AT_THE_CAPS)]
        return ["PROOF\npremises: p\ngoal: p\n1. p [premise]\nEND", "odd 1"][len(evidence) % 2]

    def answer(self, briefing, evidence, task):
        choices = replies().get(task, ["Nothing to say."])
        return choices[zlib.crc32(f"{len(evidence)}{task}".encode()) % len(choices)]


def command(line, typed="", status=0):
    path = os.pathsep.join([os.environ["PYTHONPATH"], str(HERE)])
    done = subprocess.run(
        [sys.executable, "-B", "-m", "alienbench", *line.split()],
        input=typed,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == status, (line, done.stderr)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def probes_for(world):
    lines = (HERE.parent / f"{world.kind}.jsonl").read_text(encoding="utf-8").splitlines()
    probes = [case.get("program") or case.get("proof", "") for case in map(json.loads, lines)]
    if world.kind == "aliencode":
        probes = [world.dialect.lexicon.spell(probe) for probe in probes + AT_THE_CAPS[:-2]]
        probes += AT_THE_CAPS[-2:]
    own = [example.probe for example in world.examples] + [task.reference for task in world.tasks]
    return dict.fromkeys([*probes, *world.fixed_probes(48), *own])


def replies_to(task, other):
    yield from (fenced(task.reference), fenced(task.naive), fenced(other.reference), "No idea.")
    if "CRAFT" in task.reference:  # 0.1.0 has no cap on the size of an answer
        yield fenced(task.reference + "\nSET padding AS 1" * 300)


def record(path):
    world = load_world(path)
    report = world.rule_report()
    reports = [report.reference, report.naive, "", *(mixed_report(report, n) for n in range(3))]
    others = [*world.tasks[1:], world.tasks[0]]
    recorded = {
        "fingerprint": world.fingerprint,
        "tool": vars(world.tool),
        "statements": {rule.id: rule.statement for rule in world.rules},
        "probes": [
            {"probe": probe, "uncapped": world.run(probe).text, **vars(world.probe(probe))}
            for probe in probes_for(world)
        ],
        "grades": [
            {"task": task.id, "reply": reply, "outcome": world.grade(task, reply).outcome}
            for task, other in zip(world.tasks, others, strict=True)
            for reply in replies_to(task, other)
        ],
        "report_prompts": report.prompts,
        "reports": [{"reply": reply, "stated": dict(report.grade(reply))} for reply in reports],
    }
    write(f"recorded/{path.name}", json.dumps(recorded, indent=1))


def capture_worlds():
    for name in BUILT:
        save_world(load_world(name), f"worlds/{name.replace(':', '-')}.json")
    for path in HERE.glob("*.json"):
        shutil.copy(path, "worlds")
    for path in Path("worlds").iterdir():
        record(path)


def capture_runs():
    shutil.copy(HERE.parents[2] / "examples" / "off_by_one.toml", ".")
    for name, study in STUDIES.items():
        command(f"run {study} {BUDGET} {AGENTS} --out runs/{name}")
        cut_short(Path(shutil.copytree(f"runs/{name}", f"unfinished/{name}")))
        command(f"run {study} {BUDGET} --agent capture:Mixed --out runs/{name}")
    write("tool/spec.md", "It prints its input.\n")
    write("tool/inputs.txt", "".join(f"{w} {n}\n" for w in ("odd", "even") for n in range(20)))
    write(
        "tool/tool.toml",
        'manual = "spec.md"\ninputs = "inputs.txt"\ncommand = ["sed", "s/odd/ODD/"]\n'
        'documented = ["cat"]\nreveal = ["echo", "It prints odd in capitals."]\n',
    )
    study = f"run --world tool/tool.toml --arm all {BUDGET} --out runs/blackbox"
    command(f"{study} --agent trusting")
    cut_short(Path(shutil.copytree("runs/blackbox", "unfinished/blackbox")))
    command(f"{study} --agent capture:Mixed")


def cut_short(run):
    """Leave what a kill does: half a journal with a torn line, and control arms not begun."""
    for path in run.glob("journals/*.jsonl"):
        header, *events = path.read_text(encoding="utf-8").splitlines(keepends=True)
        half = len(events) // 2
        waits = path.name.split(".")[2] in ("replay", "no-feedback", "open-book-after")
        write(path, header + ("" if waits else "".join(events[:half]) + events[half][:20]))
    (run / "summary.json").unlink()


def capture_sittings():
    from alienbench.runs.sitting import Registration, open_sitting

    from alienbench.adapters import mcp_server

    for kind, name in SITTINGS.items():
        world = load_world(name)
        probe, answer = fenced(world.examples[0].probe), fenced(world.tasks[0].reference)
        command(f"play {name} --rounds 1 --out unfinished/play-{kind}", f"{probe}\n\n", status=1)
        shutil.copytree(f"unfinished/play-{kind}", f"runs/play-{kind}")
        typed = f"/end\ny\n{answer}\n\n/finish\ny\n"
        command(f"play {name} --rounds 1 --out runs/play-{kind}", typed)
    # As `serve` opens it.
    who = Registration(SITTINGS["aliencode"], "outside", Path("unfinished/serve"), rounds=1)
    with open_sitting(who, mcp_server.PROTOCOL, mcp_server.ROUND_END) as sitting:
        sitting.probe("EMIT(SHATTER(1, 2))")
        sitting.end_round(1)
        sitting.answer(1, fenced(load_world(who.world).tasks[0].reference))


def capture_exports():
    command("export aliencode-tiny:1 alienlogic-tiny:1 --jobs 1 --out exports/worlds")
    for run in Path("runs").iterdir():
        command(f"export {run} --out exports/{run.name}")


def pack(archive):
    """Pages and locks are left out. A blackbox world holds its folder, which becomes `tool`."""
    for path in Path().glob("*/blackbox/worlds/*.json"):
        write(path, path.read_text(encoding="utf-8").replace(f"{Path.cwd()}/", ""))
    with tarfile.open(archive, "w:xz", preset=9) as tar:
        for path in sorted(filter(Path.is_file, Path().rglob("*"))):
            if path.name not in ("report.html", ".lock"):
                assert str(Path.cwd()).encode() not in path.read_bytes(), path
                entry = tarfile.TarInfo(path.as_posix())
                entry.size = path.stat().st_size
                with path.open("rb") as file:
                    tar.addfile(entry, file)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        capture_worlds()
        capture_runs()
        capture_sittings()
        capture_exports()
        pack(HERE / "0.1.0.tar.xz")
