"""`run --slurm` on the real Slurm that with-slurm.sh starts."""

import os
import signal
import subprocess
import time

import pytest

from support.cli import (
    BRIEFLY,
    COMMAND,
    ENVIRONMENT,
    msetbench,
    refusal,
    rows_in,
    strict_json,
    toy_plugin,
)

pytestmark = pytest.mark.skipif(
    "MSETBENCH_TEST_CLUSTER" not in os.environ, reason="needs ./scripts/test slurm"
)

RUN = ["run", "--slurm", "--scheme", "ecmh-gls254", "--operation", "add", *BRIEFLY]


def slurm(*command):
    return subprocess.check_output(command, text=True)


def test_each_partition_gets_an_exclusive_job_and_its_own_part(tmp_path):
    out = tmp_path / "a folder; $(true)"
    done = msetbench(*RUN, "--partition", "first", "--partition", "second", "--out", out)
    assert done.stdout.count(" ok\n") == 2
    for name in ("first", "second"):
        assert any(row["scheme"] == "ecmh-gls254" and row["ns"] for row in rows_in(out / name))
        machine = strict_json(out / name / "results.json")["context"]["machine"]
        assert set(machine["allowed_cpus"]) == os.sched_getaffinity(0)
    jobs = slurm("scontrol", "--oneliner", "show", "jobs").splitlines()[-2:]
    assert {job.split("Partition=")[1].split()[0] for job in jobs} == {"first", "second"}
    assert all("OverSubscribe=NO" in job for job in jobs)
    assert (out / "report.html").read_text().count("<article") == 2
    assert "not pooled" in refusal("compare", out, out / "first")


def test_a_failed_case_on_a_node_type_fails_the_command(tmp_path):
    plugin = toy_plugin(tmp_path, "wrong_merge")
    options = ["--plugin", plugin, "--scheme", "toy", "--constraint", "small", "--no-report"]
    done = msetbench(*RUN, *options, "--out", tmp_path / "out", status=1)
    assert "1 cases failed" in done.stdout
    assert rows_in(tmp_path / "out" / "small")


def test_a_refused_job_takes_the_earlier_ones_back(tmp_path):
    line = refusal(*RUN, "--partition", "closed", "--partition", "absent", "--out", tmp_path)
    assert "Slurm refused the job for absent" in line
    assert "partition" in line.lower()
    assert slurm("squeue", "--noheader") == ""


@pytest.mark.parametrize("by_user", [True, False])
def test_a_waiting_job_can_be_ended_from_either_side(tmp_path, by_user):
    command = [*COMMAND, *RUN, "--partition", "closed", "--out", tmp_path]
    with subprocess.Popen(command, env=ENVIRONMENT, stderr=subprocess.PIPE, text=True) as process:
        assert "is pending" in process.stderr.readline()
        if by_user:
            process.send_signal(signal.SIGTERM)
        else:
            slurm("scancel", "--partition", "closed")
        process.communicate(timeout=60)
    assert process.returncode == (130 if by_user else 1)
    time.sleep(0.2)
    assert slurm("squeue", "--noheader") == ""
