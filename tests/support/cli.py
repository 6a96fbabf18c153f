"""Runs the msetbench command as a user would, on the build under test."""

import csv
import json
import os
import subprocess
import sys

from support.native import ROOT

COMMAND = [sys.executable, "-m", "msetbench"]
ENVIRONMENT = os.environ | {"PYTHONPATH": f"{ROOT / 'harness'}:{ROOT / 'report'}"}
BRIEFLY = ["--rounds", "2", "--budget", "0.05", "--make-up", "0"]


def msetbench(*arguments, stdin=b"", status=0, **options):
    """The finished process, with text output. `status` is asserted unless it is None."""
    options.setdefault("env", ENVIRONMENT)
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, timeout=600, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert status in (None, done.returncode), done.stderr + done.stdout
    assert "Traceback" not in done.stderr
    return done


def refusal(*arguments, **options):
    """The one line that bad input gets."""
    done = msetbench(*arguments, status=2, **options)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr.strip()


def rows_in(folder):
    with (folder / "results.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def strict_json(path):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(path.read_text(), parse_constant=refuse)


def compile_plugin(source, target, *options, include=ROOT / "harness" / "include"):
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run(["cc", *flags, "-I", include, *options, source, "-o", target], check=True)
    return target


def toy_plugin(folder, fault="none", impl="plain", scheme="toy", **options):
    defines = [f"-DFAULT={fault}", f'-DIMPL="{impl}"', f"-DSCHEME={json.dumps(scheme)}"]
    source = ROOT / "tests" / "plugins" / "toy.c"
    return compile_plugin(source, folder / f"{impl}-{fault}.so", *defines, **options)
