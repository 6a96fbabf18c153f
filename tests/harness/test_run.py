import ctypes
import errno
import getpass
import json
import os
import platform
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from msetbench import store
from msetbench.errors import CommandError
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

YARDSTICKS = ["run", "--scheme", "sha256", "--no-report"]


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    out = tmp_path_factory.mktemp("quick")
    return out, msetbench("run", *BRIEFLY, "--out", out)


def test_quick_goes_all_the_way_to_the_page(quick):
    out, done = quick
    assert {path.name for path in out.iterdir()} == {"results.json", "results.csv", "report.html"}
    rows = rows_in(out)
    assert len({row["case_id"] for row in rows}) == len(rows) == len(done.stdout.splitlines()) - 1
    assert {"blake2s", "sha256", "ecmh-gls254", "bloom-128-sha256"} <= {r["scheme"] for r in rows}
    for row in rows:
        assert row["status"] != "failed"
        if row["ci_low_ns"]:
            assert float(row["ci_low_ns"]) < float(row["ns"]) < float(row["ci_high_ns"])
        assert (row["ci_low_ns"] == "") == (int(row["samples"]) < 8)
    assert re.search(r"ecc-secp256r1-sha256 .*\[broken", done.stdout)


def test_json_is_google_benchmarks_and_matches_the_csv(quick):
    out, _ = quick
    document = strict_json(out / "results.json")
    context = document["context"]
    assert context["format_version"] == 1
    assert context["complete"]
    assert context["machine"]["pinned_cpu"] in os.sched_getaffinity(0)
    for entry in document["benchmarks"]:
        assert {"name", "run_type", "iterations", "real_time", "time_unit"} <= entry.keys()
    medians = {e["run_name"]: e for e in document["benchmarks"] if e["run_type"] == "aggregate"}
    rate = context["timer"]["ticks_per_second"] / 1e9
    for row in rows_in(out):
        if row["ns"]:
            entry = medians[row["case_id"]]
            assert float(row["ns"]) == pytest.approx(entry["real_time"], rel=1e-6)
            assert entry["ticks"] == pytest.approx(entry["ns"] * rate, rel=0.01)


def test_results_name_no_host_user_or_path(quick):
    out, _ = quick
    text = (out / "results.json").read_text()
    assert str(Path.cwd()) not in text
    assert "host_name" not in text
    for name in (platform.node(), getpass.getuser()):
        assert json.dumps(name) not in text
        assert f"/{name}/" not in text


def test_yardsticks_run_whatever_the_filters(tmp_path):
    filters = ["--scheme", "AdHash-4096", "--impl", "portable", "--operation", "merge"]
    msetbench("run", *filters, *BRIEFLY, "--no-report", "--out", tmp_path)
    assert [row["case_id"] for row in rows_in(tmp_path)] == [
        "blake2s/libb2/hash/element_bytes:32/batch_size:1/set_size:0/threads:1",
        "sha256/openssl/hash/element_bytes:32/batch_size:1/set_size:0/threads:1",
        "adhash-4096/portable/merge/element_bytes:32/batch_size:1/set_size:1024/threads:1",
    ]
    assert not (tmp_path / "report.html").exists()


def test_every_shape_of_case_runs(tmp_path):
    suite = tmp_path / "shapes.toml"
    suite.write_text("""
        [[benchmark]]
        schemes = ["toy*", "bloom-128-sha256"]
        set_size = 9
        [[benchmark]]
        schemes = "toy"
        operations = ["add-batch", "hash-set"]
        element_bytes = [0, "1-64", 5000]
        duplicates = 0.9
        threads = [1, 2, 1000]
        huge_pages = "off"
        [[benchmark]]
        schemes = "bloom-128-sha256"
        operations = "verify"
        element_bytes = 1
        set_size = 300
    """)
    out = tmp_path / "out"
    msetbench("run", suite, "--plugin", toy_plugin(tmp_path), *BRIEFLY, "--out", out)
    *rows, impossible = rows_in(out)
    assert impossible["reason"] == "there are not 300 different elements of 1 bytes"
    for row in rows:
        runs = int(row["threads"]) <= len(os.sched_getaffinity(0))
        assert (row["status"] in ("ok", "unconverged")) == runs, row
        if "huge_pages=off" in row["params"] and runs:
            assert row["huge_pages"] == "none"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="CPUID is an x86 instruction")
def test_the_fence_is_recorded(tmp_path):
    msetbench(*YARDSTICKS, *BRIEFLY, "--fence", "CPUID", "--out", tmp_path)
    assert strict_json(tmp_path / "results.json")["context"]["timer"]["fence"] == "cpuid"


def test_withheld_huge_pages_are_reported_or_refused(tmp_path):
    if int(Path("/proc/sys/vm/nr_hugepages").read_text()):
        pytest.skip("reserved huge pages cannot be withheld")

    def withhold():
        ctypes.CDLL(None).prctl(41, 1, 0, 0, 0)  # PR_SET_THP_DISABLE

    options = [*YARDSTICKS, *BRIEFLY, "--out", tmp_path]
    message = refusal(*options, "--huge-pages", "require", preexec_fn=withhold)
    assert "huge pages are required, but the kernel granted 0 of 4 MiB" in message
    assert "Huge pages were not granted" in msetbench(*options, preexec_fn=withhold).stderr
    assert {row["huge_pages"] for row in rows_in(tmp_path)} == {"none"}


def test_a_run_never_overwrites_another(tmp_path):
    for _ in range(2):
        msetbench(*YARDSTICKS, *BRIEFLY, cwd=tmp_path)
    first, _ = (tmp_path / "runs").iterdir()
    before = (first / "results.json").read_bytes()
    assert "already holds a run" in refusal(*YARDSTICKS, "--out", first)
    assert (first / "results.json").read_bytes() == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_keeps_what_it_measured(tmp_path, stop):
    command = [*COMMAND, *YARDSTICKS, "--rounds", "1000", "--budget", "100", "--out", tmp_path]
    with subprocess.Popen(
        command,
        env=ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "results.csv").exists() or not any(
            row["ns"] for row in rows_in(tmp_path)
        ):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(stop)
    assert process.returncode == (-stop if stop == signal.SIGKILL else 130)
    kept = next(row for row in rows_in(tmp_path) if row["ns"])
    assert kept["status"] == "unconverged"
    # A busy machine adds a second reason.
    assert re.fullmatch(r"the run stopped after \d+ of 1000 rounds", kept["reason"].split(";")[0])
    msetbench("report", tmp_path)
    assert "This run did not finish" in (tmp_path / "report.html").read_text()


def test_when_no_file_can_grow_the_rows_go_to_standard_output(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))

    options = ["--rounds", "30", "--budget", "0.1", "--make-up", "0", "--out", tmp_path]
    done = msetbench(*YARDSTICKS, *options, status=1, preexec_fn=limit)
    assert re.search(r"^sha256/openssl/hash/.*,median,\d", done.stdout, re.MULTILINE)
    assert not strict_json(tmp_path / "results.json")["context"]["complete"]


@pytest.mark.parametrize("reserve_is_enough", [True, False])
def test_a_full_disk_loses_nothing(tmp_path, monkeypatch, reserve_is_enough):
    folder = tmp_path / "out"
    kept = store.Store(folder, 4096)
    kept.save({"results.json": "old"})

    def fsync(file):
        here = Path(f"/proc/self/fd/{file}").readlink().parent == folder
        if here and ((folder / ".reserve").exists() or not reserve_is_enough):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(CommandError, match="No space left"):
        kept.save({"results.json": "new"})
    assert (folder / "results.json").read_text() == "old"
    place = kept.save_somewhere({"results.json": "new"})
    assert (place == folder) == reserve_is_enough
    assert (place / "results.json").read_text() == "new"
    assert [path.name for path in folder.iterdir()] == ["results.json"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "qiuck"], "unknown suite 'qiuck'; did you mean 'quick'?"),
        (["run", "missing.toml"], "cannot read missing.toml"),
        (["run", "--scheme", "ecmh-gls245"], "did you mean 'ecmh-gls254'?"),
        (["run", "--operation", "add-bach"], "did you mean 'add-batch'?"),
        (["run", "--impl", "clmull"], "did you mean 'clmul'?"),
        (["run", "--operation", "digest", "--impl", "portable"], "no case left for the impl"),
        (["run", "--huge-pages", "requir"], "did you mean 'require'?"),
        (["run", "--rounds", "0"], "--rounds"),
        (["run", "--budget", "nan"], "--budget"),
        (["run", "--cpu", "99999"], "CPU 99999 is not among"),
        (["run", "--out", "/dev/null/x"], "cannot write to /dev/null/x"),
        (["run", "--shceme", "x"], "--scheme"),
        (["rnu"], "rnu"),
        ([], "no command given"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(tmp_path, arguments, message):
    assert message in refusal(*arguments, cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_slow_case_stops_at_its_budget_and_slow_set_up_is_kept(tmp_path):
    suite = tmp_path / "slow.toml"
    suite.write_text("""
        [[benchmark]]
        schemes = "rsa-2048-sha256"
        operations = ["build", "verify"]
        set_size = 1000
    """)
    msetbench(
        "run", suite, "--budget", 0.05, "--make-up", 0, "--no-report", "--out", tmp_path / "out"
    )
    build, verify = rows_in(tmp_path / "out")[2:]
    assert build["reason"].split(";")[0] == "the time budget ran out after 1 of 8 rounds"
    assert (build["samples"], build["ci_low_ns"]) == ("1", "")
    assert int(verify["rounds"]) > 1
    assert (verify["inputs"], verify["extra_bytes"]) == ("1", "256")
