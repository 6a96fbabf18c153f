"""scripts/msetbench on a made-up machine, whose only package tool is a mock."""

import shutil
import subprocess

import pytest

from support.native import ROOT

TOOLS = ["bash", "dirname", "readlink", "mkdir", "flock", "env", "tail", "grep"]


@pytest.fixture
def bare(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "a checkout" / "scripts")
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in TOOLS:
        (tools / name).symlink_to(shutil.which(name))
    mocks = {
        "apt-get": f'echo "$@" >>{tmp_path}/calls; [[ $1 == update ]] || ! echo no mirror',
        "sudo": 'shift; exec "$@"',
    }
    for name, body in mocks.items():
        (tools / name).write_text(f"#!/usr/bin/env bash\n{body}\n")
        (tools / name).chmod(0o755)

    def run(**environment):
        command = [tmp_path / "a checkout" / "scripts" / "msetbench", "list"]
        env = {"PATH": str(tools)} | environment
        return subprocess.run(command, env=env, capture_output=True, text=True, check=False)

    return run


def test_it_prints_the_command_where_it_may_not_install(bare, tmp_path):
    done = bare(MSETBENCH_NO_INSTALL="1")
    assert (done.returncode, done.stdout) == (2, "")
    assert "sudo apt-get install cmake ninja-build" in done.stderr
    assert not (tmp_path / "calls").exists()


def test_it_says_what_it_installs_and_why_that_failed(bare, tmp_path):
    done = bare()
    assert (done.returncode, done.stdout) == (1, "")
    assert "installing system packages: cmake ninja-build" in done.stderr
    assert "no mirror" in done.stderr
    assert "libb2-dev" in (tmp_path / "calls").read_text()
