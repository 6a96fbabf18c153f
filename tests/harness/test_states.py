"""`digest` with saved states."""

import hashlib
import os
import pty
import resource
import signal
import struct
import subprocess

import pytest

from msetbench import MultisetHash
from support.cli import COMMAND, ENVIRONMENT, msetbench, refusal
from support.native import Session

SCHEME = ["--scheme", "ecmh-gls254"]
KEY = bytes(range(0xA0, 0xC0))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "key").write_bytes(KEY)
    (tmp_path / "other-key").write_bytes(KEY[::-1])
    return tmp_path


def digest(*options, data=b""):
    return msetbench("digest", *options, stdin=data).stdout.strip()


def stored(folder, name, items, scheme="ecmh-gls254", **options):
    state = MultisetHash(scheme, **options)
    state.add_many(items)
    (folder / name).write_bytes(state.save())
    return state.hexdigest()


def test_a_state_has_the_documented_bytes(folder):
    options = ["--key-file", "key", "--param", "Table-Bits=+08"]
    digest(*SCHEME, *options, "--save", "s", data=b"a\n")
    with Session("ecmh", "ecmh-gls254", "portable", key=KEY) as session:
        session.call("add", [b"a"])
        body = session.call("save")[0]

    def field(content):
        return struct.pack("<Q", len(content)) + content

    fingerprint = hashlib.blake2b(b"msetbench key fingerprint" + KEY, digest_size=16).digest()
    covered = b"\x89MSB\r\n\x1a\n" + struct.pack("<Q", 1) + field(b"ecmh-gls254")
    covered += field(fingerprint) + struct.pack("<Q", 1) + field(b"table-bits=8") + field(body)
    assert (folder / "s").read_bytes() == covered + hashlib.blake2b(
        covered, digest_size=32
    ).digest()


def test_resuming_equals_reading_everything(folder):
    digest(*SCHEME, "--key-file", "key", "--impl", "portable", "--save", "s", data=b"a\nb\n")
    (folder / "gone").write_bytes(b"a\n")
    again = ["--key-file", "key", "--resume", "s", "--save", "s"]
    whole = stored(folder, "whole", [b"b", b"c"], key=KEY)
    assert digest(*again, "--remove", "gone", data=b"c\n") == whole
    assert MultisetHash.load((folder / "s").read_bytes(), key=KEY).hexdigest() == whole


def test_states_merge_and_subtract_without_standard_input(folder):
    stored(folder, "a", [b"1", b"2"])
    stored(folder, "b", [b"2", b"3"])
    stored(folder, "c", [b"1"])
    states = ["--merge", "a", "--merge", "b", "--subtract", "c"]
    done = msetbench("digest", *states, stdin=b"4\n")
    assert done.stdout.strip() == stored(folder, "sum", [b"2", b"2", b"3"])
    assert "standard input is not read" in done.stderr
    assert digest(*states, "-", data=b"4\n") == stored(folder, "sum", [b"2", b"2", b"3", b"4"])


def test_resuming_does_not_wait_for_a_terminal(folder):
    wanted = stored(folder, "s", [b"a"])
    ends = pty.openpty()
    printed = subprocess.check_output(
        [*COMMAND, "digest", "--resume", "s"], stdin=ends[1], env=ENVIRONMENT, timeout=60, text=True
    )
    for end in ends:
        os.close(end)
    assert printed.strip() == wanted


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--resume", "plain", "--scheme", "muhash-3072"], "plain: the state is of the scheme"),
        (["--merge", "plain", "-", "--merge", "blinded"], "blinded: the state is of the scheme"),
        (["--resume", "keyed"], "made with a key, and none is given"),
        (["--resume", "keyed", "--key-file", "other-key"], "made with another key"),
        (["--resume", "plain", "--key-file", "key"], "made without a key"),
        (["--resume", "plain", "--param", "table-bits=4"], "other parameters"),
        (["--resume", "key"], "key: this is not a saved state"),
        (["--resume", "missing"], "cannot read missing"),
        (["--resume", "."], "Is a directory"),
        (["--resume", "short"], "damaged or cut short"),
        (["--resume", "later"], "format version 2"),
        ([*SCHEME, "plain"], "plain is a saved state, not a list of elements"),
        ([*SCHEME, "--save", "key"], "key is not a saved state, so it will not be overwritten"),
        ([*SCHEME, "--save", "/dev/null"], "will not be overwritten"),
        ([*SCHEME, "--save", "missing/s"], "cannot write missing/s"),
        ([*SCHEME, "--save", "key/s"], "cannot write key/s"),
        (["--resume", "plain", "--save", "plain", "--format", "hex"], "line 1: bad hex"),
        ([], "give --scheme"),
    ],
)
def test_a_mix_up_is_refused_and_changes_no_file(folder, options, message):
    stored(folder, "plain", [b"a"])
    stored(folder, "keyed", [b"a"], key=KEY)
    stored(folder, "blinded", [b"a"], "ecmh-gls254-blinded")
    plain = (folder / "plain").read_bytes()
    (folder / "short").write_bytes(plain[:-1])
    (folder / "later").write_bytes(plain[:8] + b"\2" + plain[9:])
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in refusal("digest", *options, stdin=b"x\n")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_write_that_fails_half_way_leaves_the_old_state(folder):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

    stored(folder, "s", [b"a"])
    before = {path: path.read_bytes() for path in folder.iterdir()}
    options = ["--resume", "s", "--save", "s"]
    done = msetbench("digest", *options, stdin=b"b\n", status=1, preexec_fn=small_disk)
    assert "cannot write s" in done.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_update_by_another_process_is_not_overwritten(folder):
    stored(folder, "s", [b"a"])
    command = [*COMMAND, "digest", "--resume", "s", "--save", "s"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, env=ENVIRONMENT, **pipes) as slow:
        # More than a pipe holds, so it has read the state when this returns.
        slow.stdin.write(b"x" * 2**21)
        theirs = digest("--resume", "s", "--save", "s", data=b"b\n")
        assert b"changed by another process" in slow.communicate()[1]
    assert slow.returncode == 1
    assert MultisetHash.load((folder / "s").read_bytes()).hexdigest() == theirs


def test_saving_keeps_a_link_and_the_mode(folder):
    stored(folder, "s", [])
    (folder / "s").chmod(0o640)
    (folder / "link").symlink_to("s")
    saved = digest(*SCHEME, "--save", "link", data=b"a\n")
    assert (folder / "link").is_symlink()
    assert (folder / "s").stat().st_mode & 0o777 == 0o640
    assert MultisetHash.load((folder / "s").read_bytes()).hexdigest() == saved
