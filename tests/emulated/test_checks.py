"""The runner's own checks, without the front, so that they can run under an emulator."""

import json
import os
import subprocess

import pytest

from support.native import BUILD, ROOT, RUNNER, plugin_path, schemes

pytestmark = [
    pytest.mark.native,
    pytest.mark.skipif(
        not {"MSETBENCH_EMULATOR", "MSETBENCH_NATIVE_DIR"} & os.environ.keys(),
        reason="`verify` covers the ordinary build",
    ),
]


def chosen():
    """Each family's smallest scheme, and all those that quick measures."""
    quick = (ROOT / "configs" / "quick.toml").read_text()
    for path in sorted((BUILD / "plugins").glob("*.so")):
        smallest = {}
        for name, scheme in sorted(schemes(path.stem).items(), key=lambda s: s[1]["digest_bytes"]):
            if smallest.setdefault(scheme["family"], name) == name or f'"{name}"' in quick:
                yield path.stem, name


@pytest.mark.parametrize(("plugin", "scheme"), list(chosen()))
def test_known_answers_laws_and_agreement(plugin, scheme):
    agreed = {}
    for impl in schemes(plugin)[scheme]["impls"]:
        if not impl["unavailable"]:
            command = [*RUNNER, "check", plugin_path(plugin), scheme, impl["name"]]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            assert done.returncode == 0, f"{impl['name']}: {done.stderr}"
            for subject, result in json.loads(done.stdout.splitlines()[-1])["transcript"].items():
                assert agreed.setdefault(subject, result) == result, (impl["name"], subject)
    assert agreed
