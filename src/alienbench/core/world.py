"""The interface between a world and everything above it."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field

from alienbench.core.bounded import MB
from alienbench.core.discovery import Finding, RuleReport
from alienbench.core.errors import InputError
from alienbench.core.names import MAX_NAME_LENGTH, WorldName
from alienbench.core.recipes import Recipe

# Of a world file
MAX_FILE_BYTES = 32 * MB
MAX_FILE_VALUES = 300_000


class Frozen(BaseModel):
    """An immutable value that is stored in a file."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Rule(Frozen):
    """A discovery target. A decoy is not `altered`: it follows the manual."""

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
    """What a world made of some text. `text` is what an agent is shown."""

    ok: bool
    text: str


@dataclass(frozen=True)
class Observation:
    """The result of a probe under the caps of one call. One over a cap has not `ran`."""

    text: str
    ran: bool
    units: int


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
    """An immutable world. Its fields are the content of its world file.

    A field added after a release needs a default. Defaults are left out of files and
    fingerprints, so older files keep theirs.
    """

    kind: ClassVar[str]
    tool: ClassVar[Tool]
    is_external: ClassVar[bool] = False  # a probe waits for a program outside this process
    not_fingerprinted: ClassVar[frozenset[str]] = frozenset()  # fields that say only where it lies

    name: str = Field(max_length=MAX_NAME_LENGTH)
    generator: int
    manual: str
    examples: tuple[Example, ...]
    rules: tuple[Rule, ...]
    tasks: tuple[Task, ...]
    caveat: str | None = None  # a sentence that must go with every score in this world
    alias: Alias | None = None

    @abstractmethod
    def run(self, text: str) -> Result:
        """Run any text, with no budget and no truncation."""

    @abstractmethod
    def probe(self, text: str) -> Observation:
        """Run any text as one call of `tool`."""

    @abstractmethod
    def grade(self, task: Task, reply: str) -> Grade:
        """Grade a model's whole reply to one of `tasks`."""

    @abstractmethod
    def verify(self) -> list[str]:
        """Check every guarantee afresh. One line for each that is broken."""

    def floors(self, tasks: Sequence[Task]) -> dict[str, float]:
        """Percent scores on `tasks` that take no knowledge of the world, by strategy."""
        return {}

    def fixed_probes(self, count: int) -> Sequence[str]:
        """The probes of the `fixed` arm: seeded by the world's name, and blind to its rules."""
        raise InputError(f"{self.name} has no fixed sequence of probes")

    def fresh_exams(
        self, count: int, size: int | None, probes: int
    ) -> Sequence[Sequence[Task]] | None:
        """Exams of one size that share no task, and leave a spare for each of `probes`.

        The last does not depend on `count`. None where every exam asks the same tasks.
        """
        return None

    def unprobed(
        self, planned: Sequence[Task], spares: Sequence[Task], probes: Collection[str]
    ) -> Sequence[Task]:
        """A fresh exam, with a spare in the place of each task that a probe gave away."""
        return planned

    def remarks(self) -> list[str]:
        """What whoever measures an agent here should know. Not for the agent."""
        return []

    def require_trust(self) -> None:
        """Raise `UntrustedError` if a probe would run a command without the user's word."""

    def without_paths(self) -> Self:
        """Return this world with nothing in it that says where it lay, for publishing."""
        return self

    def drift(self) -> str | None:
        """How an external program now departs from what is stored, if it does. It is run."""
        return None

    def rule_report(self) -> RuleReport | None:
        """How an agent is asked for the rules. None where there is no catalog."""
        return None

    def findings(self, probes: Sequence[str]) -> Sequence[Finding] | None:
        """What the worked examples showed, then what each probe did. None without a catalog."""
        return None

    def content(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    @cached_property
    def fingerprint(self) -> str:
        return self.fingerprint_of(self.content())

    @classmethod
    def fingerprint_of(cls, content: Mapping[str, Any]) -> str:
        """Return the content's checksum, or the fingerprint that its alias gives that checksum."""
        left_out = cls.not_fingerprinted | {"alias"}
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


class Scientist(Protocol):
    """What a model-free explorer believes. Immutable, deterministic, and fed only text."""

    def propose(self) -> str | None:
        """The next probe, or None when there is nothing left to learn."""

    def after(self, probe: str, result: str) -> Self:
        """The belief once `probe` has shown `result`."""

    def answer(self, prompt: str) -> str:
        """A reply to the prompt of a task or of the rule report."""


@dataclass(frozen=True)
class Kind:
    """A kind of world. Each is `KIND` in the module `alienbench.worlds.<name>.kind`."""

    world_type: type[World]
    named_seeds: tuple[str, ...]
    build: Callable[[WorldName], World]  # the seed is decimal digits, or one of `named_seeds`
    # From the briefing, and the rules that an open-book arm tells; in other arms there are none.
    scientist: Callable[[str, Sequence[Rule]], Scientist] | None
    from_recipe: Callable[[Recipe], World] | None = None
    catalog: Callable[[], Mapping[str, str]] | None = None  # each rule as a recipe names it
    # Where a recipe may give each of so many trajectories a world of its own.
    for_trajectories: Callable[[Recipe, int], Sequence[World]] | None = None
    for_probing: Callable[[Recipe], World] | None = None  # a quicker build, without the tasks
    generator: int | None = None  # the version of `build`
