"""The interface between a world and everything above it."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field

from alienbench.core.bounded import MB
from alienbench.core.names import MAX_NAME_LENGTH
from alienbench.core.wording import clipped

# The limits on a world file.
MAX_FILE_BYTES = 32 * MB
MAX_FILE_VALUES = 300_000


class Frozen(BaseModel):
    """An immutable value that is stored in a file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Rule(Frozen):
    """A rule to be discovered. A decoy is not `altered`: it follows the manual."""

    id: str
    altered: bool
    statement: str


class Task(Frozen):
    """A held-out task. `prompt` is all that an agent sees, and says how to answer."""

    id: str
    family: str
    prompt: str
    rules: tuple[str, ...]
    reference: str
    naive: str


class Example(Frozen):
    """A worked example: a probe, and what the world showed for it."""

    probe: str
    result: str
    ok: bool


class Outcome(StrEnum):
    """How an answer ended. Only `CORRECT` scores."""

    CORRECT = "correct"
    WRONG = "wrong"
    NO_ANSWER = "no_answer"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    OUT_OF_TIME = "out_of_time"
    CONTEXT_OVERFLOW = "context_overflow"
    ONLY_REASONING = "only_reasoning"


@dataclass(frozen=True)
class Grade:
    """A verdict on a reply. `reason` may quote hidden inputs: it is not for the agent."""

    outcome: Outcome
    reason: str

    @property
    def correct(self) -> bool:
        return self.outcome is Outcome.CORRECT


@dataclass(frozen=True)
class Result:
    """The result of running some text in a world. `text` is what an agent is shown."""

    ok: bool
    text: str


@dataclass(frozen=True)
class Observation:
    """The result of a probe under the caps of one call. `ran` is false if it was refused."""

    text: str
    ran: bool = True
    units: int = 1  # what it cost, in the kind's own measure


@dataclass(frozen=True)
class Tool:
    """The one tool through which an agent probes. It takes one text argument, or none."""

    name: str
    argument: str | None
    description: str


class Alias(Frozen):
    """The fingerprint that a migrated world keeps, so long as its content has this `checksum`."""

    fingerprint: str
    checksum: str


class World(Frozen):
    """An immutable world: a briefing, a probe, tasks and a grader.

    A kind of world subclasses it, with `kind`, `tool`, `probe` and `grade`. The fields are the
    content of a world file, so one that is added after a release needs a default. Defaults are
    left out of files and fingerprints, and older files keep theirs.
    """

    kind: ClassVar[str]
    tool: ClassVar[Tool]
    _not_fingerprinted: ClassVar[frozenset[str]] = frozenset()

    name: str = Field(max_length=MAX_NAME_LENGTH)
    generator: int
    manual: str
    examples: tuple[Example, ...]
    rules: tuple[Rule, ...]
    tasks: tuple[Task, ...]
    caveat: str | None = None  # a sentence that must go with every score in this world
    alias: Alias | None = None

    @abstractmethod
    def probe(self, text: str) -> Observation:
        """Run any text as one call of `tool`."""

    @abstractmethod
    def grade(self, task: Task, reply: str) -> Grade:
        """Grade a model's whole reply to one of `tasks`."""

    def run(self, text: str) -> Result:
        """Run any text, without the caps of a probe if the kind has any."""
        seen = self.probe(text)
        return Result(seen.ran, seen.text)

    def verify(self) -> list[str]:
        """Check the world's guarantees afresh, and return a line for each that is broken."""
        problems = [
            f"the worked example {clipped(example.probe)!r} has another result"
            for example in self.examples
            if self.run(example.probe).text != example.result
        ]
        for task in self.tasks:
            if not self.grade(task, task.reference).correct:
                problems.append(f"{task.id}: its reference is not graded correct")
            if task.rules and self.grade(task, task.naive).correct:
                problems.append(f"{task.id}: it needs a rule, and the naive answer is correct")
        return problems

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        """Return the percent scores on `tasks` that take no probe, by strategy."""
        return {}

    def fixed_probes(self, count: int) -> Sequence[str] | None:
        """Return the probes of the `fixed` arm, blind to the rules. None leaves that arm out."""
        return None

    def content(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @cached_property
    def fingerprint(self) -> str:
        return self.fingerprint_of(self.content())

    @classmethod
    def fingerprint_of(cls, content: Mapping[str, Any]) -> str:
        """Return the content's checksum, or the fingerprint that its alias gives that checksum."""
        left_out = cls._not_fingerprinted | {"alias"}
        checksum = fingerprint_of({k: v for k, v in content.items() if k not in left_out})
        match content.get("alias"):
            case {"fingerprint": str(kept), "checksum": expected} if expected == checksum:
                return kept
        return checksum

    def known_as(self, fingerprint: str) -> Self:
        """Return this world under the fingerprint that it had before a migration.

        A copy that is changed in any way gets a fingerprint of its own.
        """
        if fingerprint == self.fingerprint:
            return self
        checksum = self.fingerprint_of(self.content() | {"alias": None})
        alias = Alias(fingerprint=fingerprint, checksum=checksum)
        return self.model_copy(update={"alias": alias})

    # Copies and pickles take the fields alone: what is cached beside them would be stale in a
    # changed copy, and may hold compiled code.
    def __copy__(self) -> Self:
        return self.model_construct(
            **{name: getattr(self, name) for name in type(self).model_fields}
        )

    def __deepcopy__(self, memo: object = None) -> Self:
        return self.__copy__()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).model_validate, (self.content(),)

    def __repr__(self) -> str:
        # The default would spill the rules into logs and notebooks.
        return f"<World {self.name}>"

    __str__ = __repr__


def fingerprint_of(content: Mapping[str, Any]) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode("utf-8")).hexdigest()


@dataclass(frozen=True)
class Kind:
    """A kind of world. A package offers one in the entry-point group `alienbench.kinds`."""

    world_type: type[World]
    build: Callable[[str], World]  # from a whole name, such as `KIND:7`, and from nothing else
    generator: int = 1  # the version of `build`: raise it when a name builds another world
