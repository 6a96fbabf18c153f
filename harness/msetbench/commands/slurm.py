"""Sends a run to Slurm, once for each partition or node type, and gathers the results."""

import contextlib
import io
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import submitit

from msetbench import campaign, store
from msetbench.campaign import Request
from msetbench.commands.report import read_results, report
from msetbench.errors import UsageError
from msetbench.terminal import note, print_table
from msetbench_report.reader import Run

# They go into a batch script. A constraint may also use Slurm's operators.
NAMES = {"partition": r"\w[\w.+-]*", "constraint": r"[\w\[(][\w.+:=&|,*\[\]()-]*"}
LONGEST_POLL_SECONDS = 30.0


@dataclass(frozen=True)
class Cluster:
    partitions: Sequence[str]
    constraints: Sequence[str]
    minutes: int

    def targets(self) -> dict[str, dict[str, str]]:
        """Slurm's options for each job, by the name of its folder."""
        for option, names in (("partition", self.partitions), ("constraint", self.constraints)):
            for name in names:
                if not re.fullmatch(NAMES[option], name, re.ASCII):
                    raise UsageError(f"{name!r} is not the name of a Slurm {option}")
        targets: dict[str, dict[str, str]] = {}
        for partition in dict.fromkeys(self.partitions or [""]):
            for constraint in dict.fromkeys(self.constraints or [""]):
                given = {"partition": partition, "constraint": constraint}
                name = re.sub(r"[^\w-]", "_", "-".join(filter(None, given.values())) or "default")
                while name in targets:
                    name += "_"
                targets[name] = {option: value for option, value in given.items() if value}
        return targets


def _command(request: Request, out: Path) -> list[str]:
    filters = request.filters
    shard = "/".join(map(str, request.shard)) if request.shard else None
    once: dict[str, object] = {"out": out, "cpu": request.cpu, "shard": shard}
    once |= {campaign.option_for(name): value for name, value in request.method.items()}
    repeated: dict[str, Sequence[object]] = {
        "scheme": filters.schemes,
        "operation": filters.operations,
        "impl": filters.impls,
        "plugin": request.plugins,
    }
    return [
        *(sys.executable, "-P", "-m", "msetbench", "run", "--no-report"),
        *(["--quick"] if request.quick else []),
        *(f"--{name}={value}" for name, value in once.items() if value is not None),
        *(f"--{name}={value}" for name, values in repeated.items() for value in values),
        *(["--", request.suite] if request.suite else []),
    ]


def _submit(request: Request, folder: Path, name: str, options: dict[str, Any]) -> Any:
    executor = submitit.SlurmExecutor(folder / "slurm-logs" / name, max_num_timeout=0)
    executor.update_parameters(
        job_name="msetbench", exclusive=True, srun_args=["--cpu-bind=none"], **options
    )
    # A function of the standard library, so that nothing of ours runs beside the measurement.
    try:
        # submitit would print sbatch's complaint, which its exception holds as well.
        with contextlib.redirect_stderr(io.StringIO()):
            return executor.submit(subprocess.call, _command(request, folder / name))
    except submitit.core.utils.FailedJobError as error:
        lines = [line for line in str(error).splitlines() if line.strip()]
        raise UsageError(
            f"Slurm refused the job for {name}: {lines[-1] if lines else ''}"
        ) from None


def _state(job: Any) -> str:
    """Empty once the job has left the queue. Asks squeue, as not every cluster keeps accounts."""
    asked = subprocess.run(
        ["squeue", "--noheader", "--format=%T", f"--jobs={job.job_id}"],
        capture_output=True,
        text=True,
        check=False,
    )
    if asked.returncode != 0 and "Invalid job id" not in asked.stderr:
        return f"unknown ({asked.stderr.strip()})"
    return asked.stdout.strip().lower()


def _wait(jobs: dict[str, Any]) -> None:
    states = dict.fromkeys(jobs, "submitted")
    pause = 1.0
    while any(states.values()):
        time.sleep(pause)
        pause = min(1.2 * pause, LONGEST_POLL_SECONDS)
        for name in [name for name, state in states.items() if state]:
            if (state := _state(jobs[name])) != states[name]:
                note(f"{name}: job {jobs[name].job_id} {f'is {state}' if state else 'has ended'}")
            states[name] = state


def _gathered(folder: Path, name: str) -> tuple[Run | None, str]:
    """The job's run, and what is wrong with it."""
    try:
        run = read_results(folder / name / "results.json")
    except UsageError:
        return None, f"no results; see {folder / 'slurm-logs' / name}"
    if not run.context["complete"]:
        return run, "did not finish; run --resume on such a node finishes it"
    failed = sum(row["status"] == "failed" for row in run.rows)
    return run, f"{failed} cases failed" if failed else ""


def run_on(cluster: Cluster, request: Request) -> int:
    targets = cluster.targets()
    described, *_ = campaign.plan_of(request, "quick")
    for tool in ("sbatch", "srun", "squeue"):
        if shutil.which(tool) is None:
            raise UsageError(f"--slurm needs Slurm's {tool}, which is not on the PATH")
    if "%" in str((request.out or Path()).absolute()):
        raise UsageError("Slurm gives % a meaning in a path; give an --out without one")
    folder = (request.out or store.new_folder(described["name"])).absolute()
    for name in targets:
        store.require_unused(folder / name)

    jobs = {}
    try:
        for name, options in targets.items():
            jobs[name] = _submit(request, folder, name, options | {"time": cluster.minutes})
        _wait(jobs)
    except BaseException:
        for job in jobs.values():
            job.cancel(check=False)
        raise

    gathered = {name: _gathered(folder, name) for name in jobs}
    lines = [
        [name, run.context["machine"]["cpu"] if run else "", str(folder / name), problem or "ok"]
        for name, (run, problem) in gathered.items()
    ]
    print_table(["target", "cpu", "results", "status"], lines, right=[])
    if request.report and (found := [folder / name for name, (run, _) in gathered.items() if run]):
        note(f"Report: {report(found, folder / 'report.html')}")
    return int(any(problem for _, problem in gathered.values()))
