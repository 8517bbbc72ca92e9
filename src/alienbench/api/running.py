"""One study from start to end: its plan, its calls and its report."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from alienbench.api.display import showing
from alienbench.api.options import StudyOptions
from alienbench.api.studies.record import write_study
from alienbench.api.study import study_of
from alienbench.core.errors import InputError, listed
from alienbench.core.files import write_text
from alienbench.core.loops import run_blocking
from alienbench.core.terminal import note
from alienbench.runs.execution.caller import CallLimits
from alienbench.runs.execution.preparing import preparing
from alienbench.runs.execution.progress import Progress
from alienbench.runs.execution.runner import execute, prices_due
from alienbench.runs.executors import open_executor
from alienbench.runs.planning.dry_run import describe_plan
from alienbench.runs.planning.plan import Plan, Study, make_plan
from alienbench.runs.planning.withdrawal import withdraw
from alienbench.runs.storage.folder import STUDY_FILE

if TYPE_CHECKING:
    from alienbench.analysis.report.finish import RunReport


@dataclass(frozen=True)
class EndedRun:
    report: "RunReport"
    is_complete: bool  # this study is: its folder may hold other trajectories too
    was_interrupted: bool


def estimate(options: StudyOptions) -> str:
    """Return what is left of a study in calls, tokens and dollars. Nothing is called or written."""
    study, folder = study_of(options, needs_key=False)
    with open_executor(options.jobs, options.scheduler, note) as executor:
        return describe_plan(make_plan(study, folder, executor), options.max_cost)


def carry_out(options: StudyOptions) -> EndedRun:
    """Run or resume a study. Once calls have begun, a `KeyboardInterrupt` ends it with a report."""
    # A cluster's workers have their own keys.
    study, folder = study_of(options, needs_key=options.scheduler is None)
    limits = CallLimits(options.concurrency, options.retries, options.max_cost)
    from alienbench.analysis.report.finish import finish_run
    from alienbench.analysis.report.head_start import head_start

    with open_executor(options.jobs, options.scheduler, note) as executor, folder.locked():
        with preparing(study.specs, executor):
            plan = make_plan(study, folder, executor)
        prices_due(plan, limits)  # it refuses a blind cap, before the folder changes
        earlier_study = _text_of(folder.path / STUDY_FILE)
        plan.write()
        write_study(options, study, plan)
        note(f"running in {folder.path}")
        progress, was_interrupted = Progress(notify=note), False
        with showing(progress), head_start(folder, progress):
            try:
                run_blocking(execute(plan, limits, progress, executor))
            except KeyboardInterrupt:
                was_interrupted, progress.stopped_by = True, progress.stopped_by or "interrupted"
        executor.close()  # the report needs no workers
        for name in filter(plan.is_new, progress.not_admitted):
            kept = _take_back(options, study, plan, earlier_study)
            raise InputError(f"{name}: {progress.not_admitted[name]}{kept}")
        if not (is_complete := progress.answered == progress.questions > 0):
            cause = progress.stopped_by or "some answers are missing, for the reasons above"
            note(f"incomplete: {cause}. The same command resumes the run.")
        report = finish_run(folder, options.jobs)
    was_interrupted |= isinstance(report.failure, KeyboardInterrupt)
    return EndedRun(report, is_complete, was_interrupted)


def _text_of(path: Path) -> str | None:
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else None


def _take_back(options: StudyOptions, study: Study, plan: Plan, earlier_study: str | None) -> str:
    """Leave the folder as it was, but for paid calls. Return what to say of those."""
    from alienbench.analysis.report.finish import finish_run

    folder, called = plan.folder, withdraw(plan)
    (folder.path / STUDY_FILE).unlink(missing_ok=True)
    if earlier_study is not None:
        write_text(folder.path / STUDY_FILE, earlier_study)
    if called:
        specs = [spec for spec in study.specs if spec.name in called]
        write_study(options, replace(study, specs=specs), plan)
    if folder.has_begun:
        finish_run(folder)
    kept = f". The calls of {listed(called)} are kept: add --out {folder.path} to go on from them"
    return kept if called else ""
