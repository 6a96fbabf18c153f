"""Runs tests/native/ecmh/secrets_test.cpp under valgrind, which cannot run AVX-512."""

import shutil
import subprocess

import pytest

from support.native import BUILD

PROGRAM = BUILD / "tests" / "ecmh_secrets_test"


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("valgrind") and PROGRAM.exists()), reason="needs valgrind")
def test_no_branch_or_address_depends_on_a_secret():
    done = subprocess.run(["valgrind", "--quiet", PROGRAM], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "[  PASSED  ] 2 tests." in done.stdout
