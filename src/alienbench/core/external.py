"""The interface of a kind whose probes run a program outside this process, as a blackbox's do."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Self

from alienbench.core.errors import InputError
from alienbench.core.recipes import Recipe
from alienbench.core.world import Kind, Task, Tool, World


class GuessableError(InputError):
    """An answer that takes no knowledge of a world would pass most of its tasks."""


class ExternalWorld(World):
    """A world whose probes may be slow and may give a task away, so each exam has fresh tasks."""

    @abstractmethod
    def fresh_exams(self, count: int, size: int | None, probes: int) -> Sequence[Sequence[Task]]:
        """Return exams of one size that share no task, and leave a spare for each of `probes`.

        The last does not depend on `count`.
        """

    @abstractmethod
    def unprobed(
        self, planned: Sequence[Task], spares: Sequence[Task], probes: Collection[str]
    ) -> Sequence[Task]:
        """Return an exam with a spare in the place of each task that a probe gave away."""

    @abstractmethod
    def remarks(self) -> list[str]:
        """Return what whoever measures an agent here should know. It is not for the agent."""

    @abstractmethod
    def drift(self) -> str | None:
        """Run the program, and return how it now departs from what is stored, if it does."""

    @abstractmethod
    def why_guessable(self) -> str | None:
        """Return which blind answer would pass most of an exam, and the remedy, if one would."""

    @abstractmethod
    def resuming(self, stored: World) -> World:
        """Return an older generator's world, ready to probe, if it had this recipe; else this."""

    @abstractmethod
    def without_paths(self) -> Self:
        """Return this world without local paths, for publishing."""


def require_unguessable(world: World) -> None:
    if isinstance(world, ExternalWorld) and (cause := world.why_guessable()):
        raise GuessableError(f"{world.name}: {cause}")


@dataclass(frozen=True, kw_only=True)
class ExternalKind(Kind):
    """A kind whose worlds come from a recipe, which may give each trajectory its own world."""

    is_seeded: Callable[[Recipe], bool]  # whether each trajectory has a world of its own
    for_trajectory: Callable[[Recipe, int], World]  # by its index, from 0
    for_probing: Callable[[Recipe], World]  # a quick build, without the tasks
    tool: Tool  # with the name and the argument that it has in every world
