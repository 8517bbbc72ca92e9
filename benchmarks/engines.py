"""The speed of the two engines against the paper's public ones, in calibration units."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from measure import in_units

from alienbench import load_world

CASES = Path(__file__).parent.parent / "tests" / "cases"
HEAVY_STEPS = 10**9


def texts(file: str, field: str) -> list[str]:
    lines = (CASES / file).read_text(encoding="utf-8").splitlines()
    return [json.loads(line)[field] for line in lines]


def all_cases(kind: str, field: str) -> Callable[[], object]:
    world, sources = load_world(f"{kind}:demo"), texts(f"{kind}.jsonl", field)
    # Each repeat gets other text, so that no cache of parsed input could help.
    paddings = iter(range(10**6))

    def work() -> object:
        padding = "\n" * next(paddings)
        return [world.run(source + padding) for source in sources]

    return work


def heavy(name: str) -> Callable[[], object]:
    world = load_world("aliencode:manual")
    source = (CASES / "heavy" / f"{name}.alien").read_text(encoding="utf-8")
    expected = (CASES / "heavy" / f"{name}.out").read_text(encoding="utf-8").strip()

    def work() -> None:
        assert world.run(source, max_steps=HEAVY_STEPS).output == expected

    return work


def main() -> bool:
    # Name, work, repeats, the peer's units, and the most that ours may be as a share of them.
    rows = [
        ("AlienCode cases", all_cases("aliencode", "program"), 7, 2.8, 0.5),
        ("AlienLogic cases", all_cases("alienlogic", "proof"), 7, 0.145, 1.0),
        *((name, heavy(name), 3, 4.0, 3.0) for name in ("collatz", "editdist", "sieve")),
    ]
    met = True
    for name, work, repeats, peer, share in rows:
        units = in_units(repeats, work)
        met &= units <= peer * share
        print(f"{name:17} {units:7.3f} units, {units / peer:.2f} of the peer's (at most {share})")
    return met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
