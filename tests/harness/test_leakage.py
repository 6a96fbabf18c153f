"""Only leaks are asserted here: that a real one is absent is a measurement, not a test."""

from support.cli import msetbench, refusal, strict_json, toy_plugin
from support.native import ROOT


def test_a_false_claim_of_constant_time_fails(tmp_path):
    options = ["--scheme", "toy", "--operation", "add", "--budget", "0.3", "--out", tmp_path / "o"]
    done = msetbench("leakage", "--plugin", toy_plugin(tmp_path, "leaks"), *options, status=1)
    assert done.stdout.splitlines()[1].endswith("constant time  leaks")
    (test,) = strict_json(tmp_path / "o" / "leakage.json")["leakage"]
    assert test["growth"][-1] == [test["samples"], test["t"]]
    assert "data:image/svg" in (tmp_path / "o" / "report.html").read_text()
    assert "already holds a run" in refusal("run", "--out", tmp_path / "o")


def test_a_leak_without_a_claim_is_shown_and_is_no_failure(tmp_path):
    filters = ["--scheme", "ecmh-gls254", "--impl", "portable", "--operation", "add"]
    done = msetbench("leakage", *filters, "--budget", "1", "--no-report", "--out", tmp_path)
    assert done.stdout.splitlines()[1].endswith("leaks")


def test_what_takes_no_plain_elements_is_refused(tmp_path):
    message = refusal(
        "leakage", "--scheme", "rsa-2048-sha256", "--operation", "verify", cwd=tmp_path
    )
    assert "none can be tested" in message


def test_format_version_1_opens(tmp_path):
    stored = ROOT / "tests" / "fixtures" / "leakage-v1"
    msetbench("report", stored, "--out", tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert page.count("<td>leaks</td>") == page.count("<td>not detected</td>") == 1
