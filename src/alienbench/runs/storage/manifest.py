"""`run.json`: who is measured in a run, and which trajectories are due."""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any, Self

from pydantic import Field, model_validator

from alienbench.core.formats import Format
from alienbench.core.release import VERSION
from alienbench.core.world import Frozen
from alienbench.protocol.settings import Arm, Settings
from alienbench.runs.storage.journal import Header, Journal

RUN_FILE = Format("run", 2)
FIRST_RELEASE = "0.1.0"


class TrajectoryKey(Frozen):
    """What identifies a trajectory within a run."""

    world: str
    agent: str
    arm: Arm
    index: int

    @classmethod
    def of(cls, header: Header) -> Self:
        return cls(world=header.world, agent=header.agent, arm=header.arm, index=header.index)


class System(Frozen):
    """An agent's identity in a run."""

    settings: dict[str, Any]  # what all its journals record
    accepted: tuple[dict[str, Any], ...]  # what it has been run with, such as a second server
    is_from_first_release: bool = False  # which recorded no server and no source


class Manifest(Frozen):
    """What a resume and a report must know beyond the journals."""

    id: str | None = None  # random, so only a copy of the run shares it. Version 1 has none
    alienbench: tuple[str, ...] = ()  # each version that has worked on the run
    settings: Settings
    fresh_worlds: tuple[str, ...] = ()  # the names drawn for bare kinds, in order
    replay: str | None = None  # which trajectories the replay arm repeats, once it has been run
    systems: dict[str, System] = Field(default_factory=dict)
    due: tuple[TrajectoryKey, ...] = ()

    @model_validator(mode="after")
    def _all_that_is_due_has_a_system(self) -> Self:
        if unknown := {key.agent for key in self.due} - self.systems.keys():
            raise ValueError(f"systems lacks {min(unknown)!r}")
        return self

    def extended(self, keys: Iterable[TrajectoryKey]) -> Self:
        """Return the manifest with further trajectories due, and with the installed version."""
        due = tuple(dict.fromkeys([*self.due, *keys]))
        versions = tuple(dict.fromkeys([*self.alienbench, VERSION]))
        return self.model_copy(update={"due": due, "alienbench": versions})

    def expects(self, header: Header) -> bool:
        """Return whether a journal has this run's settings, and those of its agent here."""
        system = self.systems.get(header.agent)
        is_its_agent = system is not None and system.settings == header.agent_settings
        return is_its_agent and header.settings == self.settings

    def migrated(self, journals: Sequence[Journal]) -> Self:
        """Return this version 1 manifest with its missing fields filled in from the journals."""
        early = {journal.header.agent for journal in journals if journal.version == 1}
        systems = {
            header.agent: System(
                settings=header.agent_settings,
                accepted=() if header.agent in early else (header.agent_settings,),
                is_from_first_release=header.agent in early,
            )
            for header in (journal.header for journal in journals)
        }
        due = tuple(TrajectoryKey.of(journal.header) for journal in journals)
        versions = (FIRST_RELEASE,) if early else ()
        return self.model_copy(update={"alienbench": versions, "systems": systems, "due": due})


def new_id() -> str:
    return secrets.token_hex(8)
