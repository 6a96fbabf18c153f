"""The examples in the manual work, and its links lead somewhere."""

import doctest
import re
import runpy
import shlex
import shutil
import subprocess

import pytest

from msetbench import catalog, plan, published, suite
from support.cli import (
    BRIEFLY,
    COMMAND,
    ENVIRONMENT,
    compile_plugin,
    msetbench,
    rows_in,
    toy_plugin,
)
from support.docs import blocks
from support.native import BUILD, ROOT

PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("results/**/*.md")])]


def test_the_example_plugin_builds_against_the_header_alone(tmp_path):
    include = tmp_path / "include"
    (include / "msetbench").mkdir(parents=True)
    shutil.copy(ROOT / "harness" / "include" / "msetbench" / "plugin.h", include / "msetbench")
    (tmp_path / "sum64.c").write_text(blocks("plugins.md", "c")[0])
    plugin = compile_plugin(tmp_path / "sum64.c", tmp_path / "sum64.so", include=include)

    out = tmp_path / "out"
    msetbench(
        "run", "--plugin", plugin.name, "--scheme", "sum64", *BRIEFLY, "--out", out, cwd=tmp_path
    )
    measured = {row["operation"] for row in rows_in(out) if row["scheme"] == "sum64" and row["ns"]}
    assert measured == {"add", "remove", "merge", "digest", "create", "hash-set"}

    done = msetbench("digest", "--plugin", plugin, "--scheme", "sum64", stdin=b"a\nfoobar\n")
    # FNV-1a's published values for the two lines.
    assert int(done.stdout, 16) == (0xAF63DC4C8601EC8C + 0x85944171F73967E8) % 2**64


@pytest.mark.parametrize("headers", ["harness/include", "tests/fixtures/interface-v1"])
def test_the_c_example_prints_what_the_manual_says(tmp_path, headers):
    (tmp_path / "example.c").write_text(blocks("library.md", "c")[0])
    flags = ["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", f"-I{ROOT / headers}"]
    link = [f"-L{BUILD}", "-lmsetbench", f"-Wl,-rpath,{BUILD}"]
    subprocess.run(["cc", *flags, "example.c", *link, "-o", "example"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(["./example"], cwd=tmp_path, text=True)
    assert printed == blocks("library.md", "text")[0]
    assert msetbench("digest", "--scheme", "ecmh-gls254", stdin=b"def\nghi\n").stdout in printed


def test_the_python_examples_print_what_the_manual_says():
    session = "\n".join(blocks("library.md", "pycon"))
    examples = doctest.DocTestParser().get_doctest(session, {}, "library.md", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert tried > 10
    assert failed == 0


def test_the_digest_examples_run(tmp_path):
    (tmp_path / "scripts").mkdir()
    command = tmp_path / "scripts" / "msetbench"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    command.chmod(0o755)
    script = "\n".join(blocks("digest.md", "sh")[:2])
    printed = subprocess.check_output(
        ["bash", "-euc", script], cwd=tmp_path, env=ENVIRONMENT, stdin=subprocess.DEVNULL, text=True
    ).split()
    assert printed[0] == printed[1]
    assert printed[-1] == printed[-2] != printed[-3]


def test_a_plugin_built_against_the_first_header_still_loads(tmp_path):
    plugin = toy_plugin(tmp_path, include=ROOT / "tests" / "fixtures" / "interface-v1")
    assert "2 passed" in msetbench("verify", "--plugin", plugin, "--scheme", "toy*").stdout


def test_the_example_suites_plan(tmp_path):
    (tmp_path / "example.toml").write_text(
        "\n".join(blocks("suites.md", "toml") + blocks("exhibits.md", "toml"))
    )
    loaded = suite.load(str(tmp_path / "example.toml"))
    assert len(plan.plan(loaded, catalog.load(), plan.Filters(), ad_hoc=False)) > 2


def test_the_readme_shows_the_reference_run():
    headline = runpy.run_path(ROOT / "scripts" / "headline.py")
    run = headline["reference"]()
    assert run.context["complete"]
    assert "failed" not in {row["status"] for row in run.rows}
    assert headline["section"](run) in (ROOT / "README.md").read_text()


def test_the_manual_lists_every_package_that_a_build_needs():
    packages = re.findall(
        r'^    "(\S+) \w+:', (ROOT / "scripts/lib/setup.sh").read_text(), re.MULTILINE
    )
    assert len(packages) > 10
    assert set(packages) <= set(blocks("installing.md", "sh")[0].split())


def test_the_example_figures_are_read(tmp_path):
    (tmp_path / "own.csv").write_text(blocks("reproducing.md", "csv")[0])
    assert [each.value for each in published.read(tmp_path / "own.csv")] == [1234.5]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
