"""A kind of world in which a courier's printed tariff is out of date."""

import re
from random import Random
from typing import ClassVar

import alienbench as ab

PRINTED = {"near": 20, "far": 50, "abroad": 90, "kilo": 6, "limit": 30, "heavy": 40}
MANUAL = """A parcel is a zone and 1 to 99 whole kilos, as in `far 12`. Its price is the sum of:
- its zone's fee: near {near}, far {far}, abroad {abroad};
- the fee for each kilo: {kilo};
- the heavy fee of {heavy}, if it weighs more than the limit of {limit} kilos."""
NOT_RUN = "Not run: write one parcel, as in `far 12`."
PARCELS = [(zone, kilos) for zone in ("near", "far", "abroad") for kilos in range(1, 100)]


def price(tariff: dict[str, int], zone: str, kilos: int) -> str:
    return str(tariff[zone] + tariff["kilo"] * kilos + tariff["heavy"] * (kilos > tariff["limit"]))


class TariffWorld(ab.World):
    kind: ClassVar[str] = "tariff"
    tool: ClassVar[ab.Tool] = ab.Tool("quote", "parcel", "Give the real price of one parcel.")

    tariff: dict[str, int]

    def probe(self, text: str) -> ab.Observation:
        if parcel := re.fullmatch(r"(near|far|abroad) +([1-9][0-9]?)", text.strip()):
            return ab.Observation(price(self.tariff, parcel[1], int(parcel[2])))
        return ab.Observation(NOT_RUN, ran=False)

    def grade(self, task: ab.Task, reply: str) -> ab.Grade:
        if (answer := ab.final_answer(reply)) is None:
            return ab.Grade(ab.Outcome.NO_ANSWER, "the reply gives no price")
        outcome = ab.Outcome.CORRECT if answer.rstrip(".") == task.reference else ab.Outcome.WRONG
        return ab.Grade(outcome, f"the price is {task.reference}")


def task_for(real: dict[str, int], zone: str, kilos: int) -> ab.Task:
    right = price(real, zone, kilos)
    return ab.Task(
        id=f"{zone}-{kilos}",
        family=zone,
        prompt=f"What is the real price of `{zone} {kilos}`? End with the line `ANSWER: NUMBER`.",
        rules=tuple(key for key in real if price(real | {key: PRINTED[key]}, zone, kilos) != right),
        reference=right,
        naive=price(PRINTED, zone, kilos),
    )


def build(name: str) -> TariffWorld:
    rng = Random(name)
    real = dict(PRINTED)
    # With the fee for a kilo among them, every price depends on a number that only probes show.
    for key in ["kilo", *rng.sample(sorted(PRINTED.keys() - {"kilo"}), 3)]:
        real[key] = rng.choice([n for n in range(2, 90) if n != PRINTED[key]])
    changed = [each for each in PARCELS if price(real, *each) != price(PRINTED, *each)]
    return TariffWorld(
        name=name,
        generator=1,
        manual=MANUAL.format(**PRINTED),
        examples=(ab.Example(probe="moon 1", result=NOT_RUN, ok=False),),
        rules=tuple(
            ab.Rule(id=key, altered=n != PRINTED[key], statement=f"The number for {key} is {n}.")
            for key, n in real.items()
        ),
        tasks=tuple(task_for(real, *each) for each in rng.sample(changed, 30)),
        tariff=real,
    )


KIND = ab.Kind(TariffWorld, build)
