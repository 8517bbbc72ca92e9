"""The floors of each level: what takes no probe, as means over seeds. It has no target."""

from statistics import mean

from alienbench import load_world
from alienbench.runs.executors import in_order, open_executor

SEEDS = {
    **dict.fromkeys(("aliencode-tiny", "aliencode-tiny-train", "aliencode-tiny-test"), 300),
    "aliencode-easy": 30,
    "aliencode": 20,
    **dict.fromkeys(("aliencode-hard", "aliencode-hard2", "aliencode-hard3", "aliencode-hard4"), 6),
    "alienlogic-tiny": 300,
    "alienlogic-easy": 50,
    "alienlogic": 20,
}


def floors_of(name):
    world = load_world(name)
    return world.floors(world.tasks)


if __name__ == "__main__":
    with open_executor(None, None) as executor:
        for series, seeds in SEEDS.items():
            rows = list(in_order(executor, floors_of, (f"{series}:{n}" for n in range(seeds))))
            means = "; ".join(f"{name} {mean(row[name] for row in rows):.1f}" for name in rows[0])
            highest = max(max(row.values()) for row in rows)
            print(f"{series}, {seeds} worlds: {means}; at most {highest:.0f} in one", flush=True)
