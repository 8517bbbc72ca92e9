"""`report.html`: one file with no script, which loads nothing and escapes every reply."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from alienbench.analysis.report import figures, phrases, tables
from alienbench.analysis.report.rule_map import STAGES, rule_map
from alienbench.analysis.report.story import story_of
from alienbench.analysis.scoring.groups import Group, Member, grouped
from alienbench.analysis.scoring.marks import explanation
from alienbench.analysis.scoring.metrics import Metrics
from alienbench.analysis.scoring.results import Entry, Results
from alienbench.core.wording import printable

# The bytes that one quoted text may take. Past 40 trajectories they shrink, to bound the page.
_ROOM, _LEAST_ROOM, _ROOMY_TRAJECTORIES = 1400, 240, 40
# For each group. With hundreds of worlds, a page that held them all could not be read or opened.
_MOST_STORIES, _MOST_MAPS = tables.MOST_CURVES, 10


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("alienbench.analysis.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html.j2")


def as_page(results: Results) -> str:
    summary = results.summary
    stories = sum(len(_sampled(entry.group)) for entry in results.entries)
    room = _ROOM * _ROOMY_TRAJECTORIES // stories
    page = _template().render(
        summary=summary,
        kinds=results.kinds,
        runs=list(dict.fromkeys(row.run for row in summary.trajectories)),
        fingerprints=dict.fromkeys((row.world, row.fingerprint) for row in summary.trajectories),
        panels=grouped(figures.panels(results), lambda panel: panel.topic),
        room=max(_LEAST_ROOM, min(_ROOM, room)),
        stages=STAGES,
        colours=figures.CAUSE_COLOURS,
        phrases=phrases,
        tables=tables,
        explanation=explanation,
        headlines=_headlines,
        image=_image,
        points_by_cause=figures.points_by_cause,
        rule_map=rule_map,
        story_of=story_of,
        sampled=_sampled,
        most_maps=_MOST_MAPS,
    )
    return printable(page)


def _headlines(entries: Sequence[Entry]) -> list[Metrics]:
    """Return each agent's first arm, best first. Keep built-in agents only if there is no other."""
    leading = []
    for own in grouped(entries, lambda entry: entry.group.key.system).values():
        leading += [e.metrics for e in own if e.metrics.arm is own[0].metrics.arm]
    measured = [group for group in leading if not group.built_in] or leading
    return sorted(measured, key=lambda group: -group.mean.mean if group.mean else 1)


def _sampled(group: Group) -> list[Member]:
    """Return the trajectories to show: all, or an even sample by end point, unscored ones first."""
    if len(members := group.members) <= _MOST_STORIES:
        return members
    members.sort(key=lambda member: member.row.curve[-1:])
    return [members[n * (len(members) - 1) // (_MOST_STORIES - 1)] for n in range(_MOST_STORIES)]


def _image(panel: figures.Panel) -> str:
    return f"data:image/svg+xml;base64,{b64encode(panel.render('svg')).decode('ascii')}"
