"""Runs that are interrupted and resumed, split into shards, or sent elsewhere."""

import json
import signal
import subprocess
import time

import pytest

from msetbench import plan, suite
from msetbench_report.shards import read_all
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
from support.runs import loaded_catalog

SUITE = """
[measure]
rounds = 12
min_samples = 1_000_000
budget_seconds = 0.5
make_up = 0

[[benchmark]]
schemes = "toy"
operations = "add-batch"
element_bytes = "1-9"
duplicates = 0.5

[[benchmark]]
schemes = "ecmh-gls254"
impls = "portable"
operations = "add"
params = { table-bits = 4 }
statistic = "mean"
"""


def rounds_of(folder):
    entries = strict_json(folder / "results.json")["benchmarks"]
    return {(each["name"], each["real_time"]) for each in entries if "status" not in each}


def test_a_resumed_run_keeps_its_rounds_and_adds_the_rest(tmp_path):
    (tmp_path / "suite.toml").write_text(SUITE)
    out, plugin = tmp_path / "out", toy_plugin(tmp_path)
    command = [*COMMAND, "run", tmp_path / "suite.toml", "--plugin", plugin, "--out", out]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while not (out / "results.csv").exists() or not any(row["ns"] for row in rows_in(out)):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        still_going = refusal("run", "--resume", out, "--plugin", plugin)
        process.kill()
    assert "still going on" in still_going
    (tmp_path / "suite.toml").unlink()
    before, names = rounds_of(out), [row["case_id"] for row in rows_in(out)]
    stored = (out / "results.json").read_text()

    assert "give its --plugin again" in refusal("run", "--resume", out)
    moved = json.loads(stored)
    moved["context"]["machine"]["cpu"] = "Other"
    (out / "results.json").write_text(json.dumps(moved))
    assert "another CPU: Other" in refusal("run", "--resume", out, "--plugin", plugin)
    (out / "results.json").write_text(stored.replace('"targets"', '"lost"'))
    assert "damaged" in refusal("run", "--resume", out, "--plugin", plugin)

    (out / "results.json").write_text(stored)
    built = plugin.read_bytes()
    plugin.write_bytes(built + b"\0")
    assert "another build of" in refusal("run", "--resume", out, "--plugin", plugin)
    plugin.write_bytes(built)
    msetbench("run", "--resume", out, "--plugin", plugin, "--no-report")
    assert [row["case_id"] for row in rows_in(out)] == names
    assert all(row["ns"] and "stopped" not in row["reason"] for row in rows_in(out))
    entries = strict_json(out / "results.json")["benchmarks"]
    aside = {
        (e["name"].removesuffix("_median"), r["ns"])
        for e in entries
        for r in e.get("set_aside", [])
    }
    assert before < rounds_of(out) | aside
    assert "already finished" in msetbench("run", "--resume", out, "--no-report").stderr


def test_shards_cover_a_suite_once_and_keep_rivals_together():
    found = loaded_catalog()
    cases = plan.plan(suite.load("quick"), found, plan.Filters(), ad_hoc=False)
    shards = [plan.shard(cases, found, index, 3) for index in (1, 2, 3)]
    assert all(each[:2] == cases[:2] for each in shards)
    assert sorted(case.id for each in shards for case in each[2:]) == sorted(
        c.id for c in cases[2:]
    )
    pieces = [{(case.impl.scheme, case.work) for case in each[2:]} for each in shards]
    assert sum(map(len, pieces)) == len(set.union(*pieces))
    assert max(map(len, pieces)) - min(map(len, pieces)) <= 1


def test_shards_join_unless_their_cpus_differ(tmp_path):
    options = ["--scheme", "adhash-1664", "--operation", "add*", "--impl", "portable", *BRIEFLY]
    for index in (1, 2):
        msetbench(
            "run", *options, "--shard", f"{index}/2", "--no-report", "--out", tmp_path / str(index)
        )
    (joined,) = read_all([tmp_path])
    assert [row["operation"] for row in joined.rows] == ["hash", "hash", "add", "add-batch"]
    document = strict_json(tmp_path / "2" / "results.json")
    document["context"]["machine"]["cpu"] = "Other"
    (tmp_path / "2" / "results.json").write_text(json.dumps(document))
    assert [len(each.rows) for each in read_all([tmp_path])] == [3, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--shard", "0/2"], "--shard takes I/N"),
        (["--shard", "3/2"], "--shard takes I/N"),
        (["--resume", "missing"], "cannot read missing"),
        (["--resume", ".", "--rounds", "3"], "keeps the run's settings"),
        (["--partition", "a"], "need --slurm"),
        (["--slurm", "--partition", "a\n#SBATCH --x"], "not the name of a Slurm partition"),
        (["--slurm", "--constraint", "$(true)"], "not the name of a Slurm constraint"),
        (["--slurm", "--scheme", "ecmh-gls245"], "did you mean"),
    ],
)
def test_bad_input_leaves_nothing(tmp_path, options, message):
    assert message in refusal("run", *options, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
