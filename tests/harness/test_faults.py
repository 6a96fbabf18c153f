"""A plugin that is wrong, crashes or hangs costs its own rows and nothing else."""

import pytest

from msetbench import catalog
from msetbench.errors import CommandError
from support.cli import BRIEFLY, ENVIRONMENT, msetbench, refusal, rows_in, strict_json, toy_plugin
from support.native import BUILD


def run(tmp_path, *plugins, status=1, extra=""):
    suite = tmp_path / "suite.toml"
    suite.write_text(
        '[measure]\nhang_seconds = 3\n[[benchmark]]\nschemes = "toy"\n'
        f'operations = ["add-batch", "add"]\n{extra or "batch_size = 4"}'
    )
    options = [word for plugin in plugins for word in ("--plugin", plugin)]
    out = tmp_path / "out"
    msetbench("run", suite, *options, *BRIEFLY, "--no-report", "--out", out, status=status)
    strict_json(out / "results.json")
    rows = {(row["impl"], row["operation"]): row for row in rows_in(out)}
    assert float(rows["libb2", "hash"]["ns"]) > 0
    for row in rows.values():
        assert (row["status"] == "failed") == (row["ns"] == "")
    return rows


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("no_answers", "no known answer"),
        ("wrong_answer", "got '8dec01864cdc63af', expected '8cec01864cdc63af'"),
        ("order_matters", "depends on the order"),
        ("wrong_batch", "add-batch and add give different digests"),
        ("wrong_remove", "remove does not undo add"),
        ("ignores_multiplicities", "with multiplicities differs"),
        ("wrong_merge", "merging two parts"),
        ("wrong_load", "after save and load"),
        ("crashes_in_check", "crashed with SIGSEGV during the law of merge"),
        ("exits_in_check", "exited early with status 0 during the law of merge"),
        ("hangs_in_check", "hung"),
    ],
)
def test_nothing_is_timed_before_it_passes(tmp_path, fault, reason):
    rows = run(tmp_path, toy_plugin(tmp_path, fault))
    assert reason in rows["plain", "add"]["reason"]
    assert rows["plain", "add-batch"]["status"] == "failed"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crashes_when_timed", "crashed with SIGABRT while being measured"),
        ("hangs_when_timed", "hung"),
        ("fails_when_timed", "add-batch returned status 4"),
    ],
)
def test_a_fault_while_timed_spares_the_other_cases(tmp_path, fault, reason):
    rows = run(tmp_path, toy_plugin(tmp_path, fault), toy_plugin(tmp_path, impl="good"))
    assert reason in rows.pop(("plain", "add-batch"))["reason"]
    assert [row["rounds"] for row in rows.values()] == ["2"] * 5


def test_a_case_is_checked_on_its_own_inputs(tmp_path):
    rows = run(tmp_path, toy_plugin(tmp_path, "wrong_on_batches_of_77"), extra="batch_size = 77")
    assert "differs from that of add" in rows["plain", "add-batch"]["reason"]


@pytest.mark.parametrize(
    ("fault", "extra"),
    [("differs_on_long_elements", ""), ("differs_on_huge_elements", "element_bytes = 2000")],
)
def test_the_odd_one_out_fails(tmp_path, fault, extra):
    plugins = [toy_plugin(tmp_path, impl=name) for name in ("one", "two")]
    rows = run(tmp_path, toy_plugin(tmp_path, fault), *plugins, extra=extra)
    assert "disagrees with one, two" in rows["plain", "add"]["reason"]
    assert rows["one", "add"]["status"] != "failed"


def test_without_a_majority_nobody_is_trusted(tmp_path):
    plugins = toy_plugin(tmp_path, "differs_on_long_elements"), toy_plugin(tmp_path, impl="one")
    rows = run(tmp_path, *plugins)
    assert "no majority" in rows["one", "add"]["reason"]
    assert "no majority" in rows["plain", "add"]["reason"]


def test_a_plugin_may_print(tmp_path):
    rows = run(tmp_path, toy_plugin(tmp_path, "chatters"), status=0)
    assert rows["plain", "add"]["rounds"] == "2"


def test_a_crash_on_loading_is_a_failed_row(tmp_path):
    plugin = toy_plugin(tmp_path, "crashes_on_load")
    out = tmp_path / "out"
    msetbench("run", "--plugin", plugin, "--scheme", "toy", *BRIEFLY, "--out", out, status=1)
    rows = rows_in(out)
    assert [row["scheme"] for row in rows] == ["blake2s", "sha256", plugin.name]
    assert rows[2]["reason"] == "crashed with SIGSEGV while loading"
    assert "crashed with SIGSEGV" in (out / "report.html").read_text()
    assert str(tmp_path) not in (out / "results.json").read_text()


def test_verify_names_the_broken_law(tmp_path):
    plugin = toy_plugin(tmp_path, "wrong_recover")
    lines = msetbench("verify", "--plugin", plugin, "--scheme", "toy*", status=1).stdout
    assert "it does not undo represent" in lines
    assert lines.endswith("1 passed, 1 failed, 0 skipped\n")


def test_digest_does_not_trust_an_unchecked_plugin(tmp_path):
    plugin = toy_plugin(tmp_path, "wrong_batch")
    done = msetbench("digest", "--plugin", plugin, "--scheme", "toy", stdin=b"a\n", status=1)
    assert done.stdout == ""


def test_what_is_no_plugin_is_bad_input(tmp_path):
    text = tmp_path / "text.so"
    text.write_text("not a library" * 100)
    assert "cannot load the plugin" in refusal("list", "--plugin", text)
    assert "is not a file" in refusal("list", "--plugin", tmp_path / "missing.so")
    twice = toy_plugin(tmp_path), toy_plugin(tmp_path, "chatters")
    assert "toy/plain, which is already loaded" in refusal(
        "list", "--plugin", twice[0], "--plugin", twice[1]
    )


def test_a_builtin_plugin_that_does_not_load_is_no_typo(tmp_path):
    (tmp_path / "plugins").mkdir()
    for name in ("msetbench-runner", "plugins/yardsticks.so"):
        (tmp_path / name).symlink_to(BUILD / name)
    (tmp_path / "plugins" / "adhash.so").write_bytes(b"cut short")
    env = ENVIRONMENT | {"MSETBENCH_NATIVE_DIR": str(tmp_path)}
    msetbench("run", *BRIEFLY, "--no-report", "--out", tmp_path / "out", status=1, env=env)
    assert [row["rounds"] for row in rows_in(tmp_path / "out")] == ["2", "2", "0"]
    done = msetbench("digest", "--scheme", "adhash-4096", status=1, env=env)
    assert "cannot load the plugin" in done.stderr
    assert "adhash.so" in done.stderr


def test_a_plugin_that_is_rebuilt_during_a_run_stops_it(tmp_path):
    impl = catalog.load([toy_plugin(tmp_path)]).schemes["toy"].default
    impl.require_unchanged()
    toy_plugin(tmp_path)
    with pytest.raises(CommandError, match="rebuilt or removed"):
        impl.require_unchanged()
