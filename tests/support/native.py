"""Drives a plugin through the runner's `script` command, one call at a time."""

import functools
import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
VECTORS = ROOT / "tests" / "vectors"
BUILD = Path(os.environ.get("MSETBENCH_NATIVE_DIR", ROOT / "build" / "release"))
RUNNER = [*shlex.split(os.environ.get("MSETBENCH_EMULATOR", "")), str(BUILD / "msetbench-runner")]


class RefusedError(Exception):
    """The plugin returned MSB_BAD_INPUT."""


def plugin_path(plugin):
    return str(BUILD / "plugins" / f"{plugin}.so")


@functools.cache
def schemes(plugin):
    """The plugin's descriptions of its schemes, by id."""
    done = subprocess.run(
        [*RUNNER, "describe", plugin_path(plugin)], capture_output=True, check=True
    )
    return {scheme["id"]: scheme for scheme in json.loads(done.stdout)["schemes"]}


def implementations(plugin, wanted=lambda scheme_id: True):
    """pytest parameters (scheme, impl). Those that this CPU cannot run are reported as skipped."""
    return [
        pytest.param(
            scheme_id,
            impl["name"],
            id=f"{scheme_id}/{impl['name']}",
            marks=pytest.mark.skipif(bool(impl["unavailable"]), reason=impl["unavailable"]),
        )
        for scheme_id, scheme in schemes(plugin).items()
        if wanted(scheme_id)
        for impl in scheme["impls"]
    ]


def _hex(data):
    return data.hex() or "."


class Session:
    """One implementation in its own process. Underscores in parameter names stand for hyphens."""

    def __init__(self, plugin, scheme, impl, **params):
        self._process = subprocess.Popen(
            [*RUNNER, "script", plugin_path(plugin), scheme, impl],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.new(**params)

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        self._process.communicate()
        assert error_type or self._process.returncode == 0

    def new(self, **params):
        """Starts an empty state. The one before it becomes `other`."""
        self.call("new", **params)

    def call(self, operation, items=(), multiplicities=None, extras=None, **params):
        """The outputs: one for each item, and at least one."""
        words = [_hex(item) for item in items]
        if multiplicities is not None:
            words = [f"{count}*{word}" for count, word in zip(multiplicities, words, strict=True)]
        if extras is not None:
            words = [f"{word}/{_hex(extra)}" for word, extra in zip(words, extras, strict=True)]
        settings = [
            f"{name.replace('_', '-')}={_hex(value) if isinstance(value, bytes) else value}"
            for name, value in params.items()
        ]
        print(operation, *settings, *words, file=self._process.stdin, flush=True)
        status, _, rest = self._process.stdout.readline().rstrip("\n").partition(" ")
        if status == "refused":
            raise RefusedError(rest)
        assert status == "ok", f"{operation}: {status or 'the runner died'} {rest}"
        return [bytes.fromhex(word.strip(".")) for word in rest.split()]

    def digest(self):
        return self.call("digest")[0]
