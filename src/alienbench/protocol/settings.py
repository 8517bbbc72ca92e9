"""The numbers of the protocol, and its arms. The defaults are the paper's."""

from enum import StrEnum
from typing import Self

from pydantic import (
    ModelWrapValidatorHandler,
    NonNegativeInt,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from alienbench.core.world import Frozen

MOST_ROUNDS = 200
MOST_PROBES = 10_000  # over all rounds
MOST_ANSWERS = 1_000  # to one task, over all exams
MOST_TASKS = 1_000_000
# The context in which stored settings are validated: version 0.1.0 had no limits, and a report
# holds far less than a run does.
STORED = {"leeway": 100}


class Arm(StrEnum):
    AUTONOMOUS = "autonomous"
    REPLAY = "replay"
    FIXED = "fixed"
    NO_FEEDBACK = "no-feedback"
    DIRECT = "direct"
    OPEN_BOOK = "open-book"
    OPEN_BOOK_AFTER = "open-book-after"

    @property
    def has_rounds(self) -> bool:
        return self not in (Arm.DIRECT, Arm.OPEN_BOOK, Arm.OPEN_BOOK_AFTER)

    @property
    def is_given_probes(self) -> bool:
        return self in (Arm.REPLAY, Arm.FIXED)

    @property
    def is_told_rules(self) -> bool:
        return self in (Arm.OPEN_BOOK, Arm.OPEN_BOOK_AFTER)

    @property
    def needs_source(self) -> bool:
        """Whether it cannot run without an autonomous trajectory."""
        return self in (Arm.REPLAY, Arm.OPEN_BOOK_AFTER)

    @property
    def uses_source(self) -> bool:
        return self.needs_source or self is Arm.NO_FEEDBACK


class Settings(Frozen):
    rounds: NonNegativeInt = 4
    probes: PositiveInt = 12
    answers: PositiveInt = 3
    tasks: PositiveInt | None = None  # None: all of them
    milestones: tuple[NonNegativeInt, ...] | None = None  # None: all of them
    rule_reports: bool = True

    @model_validator(mode="after")
    def _milestones_end_with_the_last_round(self) -> Self:
        if self.milestones is not None and max(self.milestones, default=-1) != self.rounds:
            raise ValueError(f"the last of the milestones must be {self.rounds}, the last round")
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _within_the_limits(
        cls, data: object, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        if isinstance(data, cls):  # checked when it was made, perhaps as stored settings
            return data
        self, leeway = validate(data), (info.context or {}).get("leeway", 1)
        exams = self.rounds + 1 if self.milestones is None else len(self.milestones)
        for name, count, most in (
            ("rounds", self.rounds, MOST_ROUNDS),
            ("probes", self.probes, MOST_PROBES),
            ("answers", self.answers, MOST_ANSWERS),
            ("tasks", self.tasks or 0, MOST_TASKS),
            ("rounds x probes", self.most_probes, MOST_PROBES),
            ("exams x answers", exams * self.answers, MOST_ANSWERS),
        ):
            if count > most * leeway:
                raise ValueError(f"{name} must be at most {most:,}")
        return self

    @property
    def most_probes(self) -> int:
        return self.rounds * self.probes

    def milestones_of(self, arm: Arm) -> tuple[int, ...]:
        """Return the milestones at which an arm has an exam. The last is its end point."""
        if not arm.has_rounds:
            return (self.rounds if arm is Arm.OPEN_BOOK_AFTER else 0,)
        return tuple(sorted(set(self.milestones or range(self.rounds + 1))))
