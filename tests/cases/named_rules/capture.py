"""Make `0.1.0.json`: for each variant of commit 62ed02d, digests of what it did to some programs.

PYTHONPATH=CHECKOUT_OF_62ED02D/src python tests/cases/named_rules/capture.py
"""

import hashlib
import json
from itertools import product
from pathlib import Path

RECORD = Path(__file__).with_name("0.1.0.json")
STEPS = 5000

NUMBERS = ["-13", "-4", "0", "1", "2", "7", "2.5", '"ab"', "STRAND(1, 2)"]
ITEMS = ["", "3", "1, 6", "4, 0, 0", "2, 9, 4, 9", "8, 3, 5, 1, 0", '"b", 1', "0, 0, 0, 0"]
ITEMS += ["0, 7", '"ab", 12']
SEQUENCES = [*(f"STRAND({items})" for items in ITEMS), '"Orbit"', "KNOT(7, 1)", "5"]
FEW = [SEQUENCES[n] for n in (0, 3, 4, 5, 8)]
POSITIONS = ["-3", "-1", "0", "1", "2", "5"]
TRUTHS = ["YES", "NO", "0", "5", '"a"']
INTEGERS = ["-26", "-1", "0", "1", "2", "7", "48", "100", "9" * 30]
LITERALS = {
    "integer": INTEGERS,
    "float": ["-1.5", "-0.5", "0.0", "0.75", "1.0", "6.25"],
    "string": ['""', '"a"', '"Az"', '"Planet Z"', '"Orbit"'],
    "boolean": ["YES", "NO"],
}
OPERANDS = {
    "SHATTER WEAVE PARE FRACTURE COIL RESIDUE HALVE": [NUMBERS, NUMBERS],
    "AKIN APART OVER UNDER ATOP BENEATH": [NUMBERS[4:], NUMBERS[4:]],
    "BOND RIFT": [TRUTHS, [*TRUTHS, "EMIT(1)"]],
    "NEGATE": [TRUTHS],
    "STRAND KNOT FUSE EMIT": [ITEMS],
    "PLUCK": [FEW, POSITIONS],
    "CARVE": [FEW[1:], POSITIONS[1:], POSITIONS[1:]],
    "ANNEX": [SEQUENCES, ["4", "STRAND(4)"]],
    "IMPRINT": [FEW, POSITIONS, ["1", "77"]],
    "EXPEL GAUGE SOME_OF EVERY_OF ORDER GATHER INDEX": [SEQUENCES],
    "NADIR APEX": [SEQUENCES + ITEMS[2:]],
    "EXTENT": [["", "-2,", "1,", "4,"], [*POSITIONS, "2.5"]],
    "PAIR": [SEQUENCES, FEW],
    "STRAIN": [["odd", FEW[1]], ["odd", *SEQUENCES]],
}


def programs_for(slot):
    """List programs of one use each, since an error would hide what follows it."""
    if slot in LITERALS:
        return [f"EMIT({literal})" for literal in LITERALS[slot]]
    if slot == "function_integer":
        return [f"CRAFT f(): DELIVER {n}\nEMIT(f(), {n})" for n in INTEGERS]
    if slot == "assignment":
        names = ["a, b", "a, b, c", "a, b, c, d", "a, b, c, d, e"]
        return [f"SET {n} AS {items}\nEMIT({n})" for n, items in product(names, ITEMS[1:6])]
    (pools,) = (pools for slots, pools in OPERANDS.items() if slot in slots.split())
    if slot in ("ANNEX", "EXPEL", "IMPRINT", "PLUCK", "ORDER"):
        calls = [(s, ", ".join(["s", *rest])) for s, *rest in product(*pools)]
        calls += [(s, "1, s") for s in FEW if len(pools) == 2]
        return [f"SET s AS {s}\nEMIT({slot}({given}), s)" for s, given in calls]
    start = "CRAFT odd(x): DELIVER RESIDUE(x, 2)\n" * (slot == "STRAIN")
    comma = " " if slot == "EXTENT" else ", "
    return [f"{start}EMIT({slot}({comma.join(given)}))" for given in product(*pools)]


def digests(runs):
    """Return one digest of the outputs and the errors, and one of the steps."""
    shown, steps = [[run.output, run.error] for run in runs], [run.steps for run in runs]
    return [hashlib.sha256(json.dumps(each).encode()).hexdigest()[:10] for each in (shown, steps)]


def main():
    from alienbench.worlds.aliencode.catalog import HARD_CATALOG
    from alienbench.worlds.aliencode.dialect import Alteration, Dialect
    from alienbench.worlds.aliencode.discovery.sightings import run_within

    from alienbench.worlds.aliencode.language.compiler import compile_program

    lines = []
    for slot, variants in HARD_CATALOG.items():
        programs = [compile_program(source) for source in programs_for(slot)]
        for variant in variants:
            dialects = [Dialect([Alteration(slot, variant, k)]) for k in variant.parameters]
            runs = [run_within(each, dialect, STEPS) for dialect in dialects for each in programs]
            lines.append(json.dumps([slot, variant.name, variant.parameters, *digests(runs)]))
    RECORD.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
