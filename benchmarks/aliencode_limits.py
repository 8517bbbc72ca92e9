"""Runaway programs stop in under 1 s and 200 MB, under the manual and in altered worlds."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from runpy import run_path

from measure import best_of, peak_mb, unit

from alienbench import load_world
from alienbench.worlds.aliencode.language.parser import parse
from alienbench.worlds.aliencode.language.printer import source_of
from alienbench.worlds.aliencode.rules.lowering import InexpressibleError, Lowering

BOMBS = run_path(str(Path(__file__).parent.parent / "tests/support/bombs.py"))["BOMBS"] | {
    f"{call} in a loop": 'SET x, s, t AS 2.5, STRAND(1, 2), "ab"\nWHILE YES:\n' + f"  {call}\n" * 20
    for call in (
        *(f"{name}(x, x)" for name in ("SHATTER", "PARE", "COIL", "HALVE", "UNDER", "NADIR")),
        *(f"{name}(s)" for name in ("ORDER", "GATHER", "INDEX", "APEX", "FUSE", "SOME_OF")),
        *("AKIN(s, t)", "PAIR(s, s)", "CARVE(t, 0, 1)", "EXTENT(0)", "KNOT()", "FUSE()", "EMIT()"),
    )
}


def main() -> bool:
    times = []
    for seed in ("manual", "classic", 1, 2, 3, 4):
        world = load_world(f"aliencode:{seed}")
        lower = Lowering(world.dialect)
        for name, program in BOMBS.items():
            # As it is written, and as it must be written to do the same in this world.
            sources = {program}
            with suppress(InexpressibleError):
                sources.add(source_of(lower(parse(program), "", type(None), list)))
            for source in sources:
                times.append((best_of(1, partial(world.run, source)), name, world.name))
    seconds, name, where = max(times)
    print(
        f"slowest of {len(times)}: {seconds:.2f} s, {seconds / unit():.1f} units ({name}, {where})"
    )
    print(f"peak of the whole process: {peak_mb():.0f} MB")
    return seconds < 1 and peak_mb() < 200


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
