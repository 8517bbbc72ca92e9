"""The trajectories of runs as rows, one sequence each. One world and one row are held at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from alienbench.agents.chat.options import ToolMode
from alienbench.analysis.export.chat import chat_of
from alienbench.analysis.export.dataset import Schema, identity_of
from alienbench.analysis.export.sequences import SequenceType, TrainingSequence, sequences_of
from alienbench.analysis.scoring import omissions
from alienbench.analysis.scoring.trajectory import Trajectory, named_runs, with_events
from alienbench.core.errors import InputError, unknown
from alienbench.core.formats import Format, Json
from alienbench.core.world import World
from alienbench.protocol.settings import Arm
from alienbench.runs.storage.folder import RunFolder
from alienbench.runs.storage.journal import JOURNAL, Header

TRAJECTORIES = Schema(
    Format("export-trajectories", 1),
    {
        "trajectory": "string",
        "agent": "string",
        "agent_settings": "json",
        "arm": "string",
        "index": "int64",
        "protocol": "string",
        "complete": "bool",
        "type": "string",
        "milestone": "int64",
        "task": "string",
        "answer": "int64",
        "outcome": "string",
        "reward": "float64",
        "stated": "float64",
        "generated": "[int64]",
        "tools": "[json]",
        "messages": "[json]",
    },
    "One sequence a row: an exploring conversation, or one closed-book copy of it. `generated` "
    "lists the places in `messages` that the `reward` is for. A null reward is none, and not 0.",
)


@dataclass(frozen=True)
class Filter:
    """Which rows to export. An empty field lets all through."""

    agents: Collection[str] = ()
    arms: Collection[Arm] = ()
    types: Collection[SequenceType] = ()
    milestones: Collection[int] = ()
    min_reward: float | None = None

    def admits(self, header: Header) -> bool:
        return _among(header.agent, self.agents) and _among(header.arm, self.arms)

    def keeps(self, sequence: TrainingSequence) -> bool:
        least, reward = self.min_reward, sequence.reward
        return (
            _among(sequence.type, self.types)
            and _among(sequence.milestone, self.milestones)
            and (least is None or (reward is not None and reward >= least))
        )


def _among(value: object, chosen: Collection[object]) -> bool:
    return not chosen or value in chosen


class TrajectoryRows:
    """The rows of some runs. Iterating also counts what is unfinished or left out."""

    def __init__(self, paths: Collection[Path], wanted: Filter) -> None:
        self._runs, self.left_out = named_runs([RunFolder.existing(path) for path in paths])
        self._wanted = wanted
        self.trajectories = self.incomplete = 0
        agents = set()
        for run, folder in self._runs.items():
            if not (journals := folder.journals()):
                raise InputError(f"{folder.path} has no journals")
            agents |= {journal.header.agent for journal in journals}
            self.left_out += omissions.of_strays(run, folder.strays(journals))
            self.left_out += omissions.of_gaps(run, journals)
        for agent in wanted.agents:
            if agent not in agents:
                raise unknown("agent", agent, sorted(agents))

    def __iter__(self) -> Iterator[tuple[World, Json]]:
        for run, folder in self._runs.items():
            world = None
            for journal in folder.journals():
                header = journal.header
                if not self._wanted.admits(header):
                    continue
                if world is None or world.fingerprint != header.fingerprint:
                    world = folder.world_of(header)
                trajectory = with_events(Trajectory(run, journal, world))
                self.left_out += omissions.of_repeats(run, journal, trajectory.repeats)
                self.trajectories += 1
                self.incomplete += not trajectory.is_complete
                try:
                    for row in _rows(trajectory, self._wanted):
                        yield world, row
                except InputError:
                    raise
                except (LookupError, ValueError):
                    cause = "its events are not those of a trajectory"
                    raise JOURNAL.damaged(journal.path, cause) from None


def _rows(trajectory: Trajectory, wanted: Filter) -> Iterator[Json]:
    header = trajectory.header
    mode = ToolMode(header.agent_settings.get("tools", ToolMode.NATIVE))
    whose = identity_of(trajectory.world) | {
        "trajectory": f"{trajectory.run}/{trajectory.journal.path.stem}",
        "agent": header.agent,
        "agent_settings": header.agent_settings,
        "arm": header.arm,
        "index": header.index,
        "protocol": header.protocol,
        "complete": trajectory.is_complete,
    }
    for sequence in filter(wanted.keeps, sequences_of(trajectory)):
        chat, asked = chat_of(sequence.conversation, mode), sequence.question
        yield whose | {
            "type": sequence.type,
            "milestone": sequence.milestone,
            "task": asked.task if asked else None,
            "answer": asked.index if asked and asked.task else None,
            "outcome": sequence.outcome,
            "reward": sequence.reward,
            "stated": sequence.stated,
            "generated": chat.generated,
            "tools": chat.tools,
            "messages": chat.messages,
        }
