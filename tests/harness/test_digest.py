import codecs
import os
import random
import shlex
import subprocess

import pytest

from support.cli import COMMAND, ENVIRONMENT, msetbench, refusal
from support.native import Session

SCHEME = ["digest", "--scheme", "ecmh-gls254"]


def digest(data, *options):
    return msetbench(*SCHEME, *options, stdin=data).stdout.split()[0]


def expected(items, counts=None, **params):
    with Session("ecmh", "ecmh-gls254", "portable", **params) as session:
        session.call("add", items, counts)
        return session.digest().hex()


@pytest.mark.parametrize(
    ("data", "items"),
    [
        (b"abc\ndef\n", [b"abc", b"def"]),
        (codecs.BOM_UTF8 + b"abc\r\ndef", [b"abc", b"def"]),
        (b"", []),
        (codecs.BOM_UTF8, []),
        (b"\n", [b""]),
        (b" a \t\n\0\xff\n", [b" a \t", b"\0\xff"]),
        (b"a\rb\r\r\nc\r", [b"a\rb\r", b"c\r"]),
        (codecs.BOM_UTF8 * 2 + b"\n" + codecs.BOM_UTF8, [codecs.BOM_UTF8] * 2),
        # The first CR is the last byte of a read.
        (b"x" * (2**18 - 1) + b"\r\n" + b"y" * 2**20, [b"x" * (2**18 - 1), b"y" * 2**20]),
        # A file that ends just where a read does.
        (b"x" * (2**18 - 1) + b"\n", [b"x" * (2**18 - 1)]),
        (b"a\n" + b"x" * (2**18 - 2), [b"a", b"x" * (2**18 - 2)]),
    ],
    ids=range(11),
)
def test_only_line_ends_and_a_leading_bom_are_dropped(tmp_path, data, items):
    (tmp_path / "file").write_bytes(data)
    assert digest(b"", tmp_path / "file") == expected(items)


def test_each_file_has_its_own_bom_and_last_line(tmp_path):
    (tmp_path / "a").write_bytes(b"abc")
    (tmp_path / "b").write_bytes(codecs.BOM_UTF8 + b"def")
    both = digest(b"ghi", tmp_path / "a", "-", tmp_path / "b")
    assert both == expected([b"abc", b"def", b"ghi"])


def test_empty_lines_are_elements_and_are_counted():
    done = msetbench(*SCHEME, stdin=b"a\n\n\r\nb\n\n")
    assert done.stdout.strip() == expected([b"a", b"", b"", b"b", b""])
    assert "3 empty lines" in done.stderr
    assert msetbench(*SCHEME, stdin=b"a\n").stderr == ""


@pytest.mark.parametrize("batch", [1, 2, 1024])
def test_hex_and_counts_take_ordinary_spellings(batch):
    data = codecs.BOM_UTF8 + b" 6A6b \r\n0x00\n\n"
    assert digest(data, "--format", "HEX", "--batch", batch) == expected([b"jk", b"\0", b""])
    data = b"   +3\t6A\r\n\n-9223372036854775808 6b \n9223372036854775807\n0 6c"
    assert digest(data, "--format", "counts", "--batch", batch) == expected(
        [b"j", b"k", b""], [3, -(2**63), 2**63 - 1]
    )


def test_nul_separated_records_keep_every_other_byte():
    items = [codecs.BOM_UTF8 + b"a\r\n", b"", b"\n", b"b\r"]
    done = msetbench(*SCHEME, "-z", stdin=b"\0".join(items))
    assert done.stdout.strip() == expected(items)
    assert "1 empty record was" in done.stderr
    assert digest(b"61\n\x0062\0", "--null", "--format", "hex") == expected([b"a", b"b"])


@pytest.mark.parametrize("seed", range(3))
def test_threads_and_batches_change_nothing(tmp_path, seed):
    rng = random.Random(seed)
    sizes = [rng.choice([0, 1, 40, 40, 40, 300]) for _ in range(20_000)] + [300_000, 600_000]
    items = [rng.randbytes(size).hex()[:size].encode() for size in rng.sample(sizes, len(sizes))]
    (tmp_path / "a").write_bytes(b"".join(each + b"\n" for each in items[:9000]))
    rest = b"".join(each + b"\r\n" for each in items[9000:])
    options = ["--threads", [1, 2, 7][seed], "--batch", [5000, 100, 1024][seed]]
    done = msetbench(*SCHEME, *options, tmp_path / "a", "-", stdin=rest)
    assert done.stdout.strip() == expected(items)
    assert f"{items.count(b'')} empty lines" in done.stderr


def test_with_threads_the_first_bad_line_is_named():
    lines = [b"ab" * 20] * 60_000
    lines[25_000::5000] = [b"bad!"] * 7
    options = ["--format", "hex", "--threads", 4]
    assert "line 25001: bad hex" in refusal(*SCHEME, *options, stdin=b"\n".join(lines))


def test_a_file_is_removed(tmp_path):
    (tmp_path / "gone").write_bytes(b"b\nnever added\n")
    left = digest(b"a\nb\nb\n", "--remove", tmp_path / "gone")
    assert left == expected([b"a", b"b", b"never added"], [1, 1, -1])
    (tmp_path / "gone").write_bytes(b"-9223372036854775808 61\n")
    twice = digest(b"", "--format", "counts", *["--remove", tmp_path / "gone"] * 2)
    assert twice == expected([b"a"] * 3, [2**63 - 1, 2**63 - 1, 2])


KEY = bytes(range(0xA0, 0xB0))


@pytest.mark.parametrize(
    "content",
    [
        KEY,
        KEY.hex().encode(),
        codecs.BOM_UTF8 + b" 0x" + KEY.hex(" ").upper().encode() + b"\r\n",
        (KEY.hex() + "\r\n").encode("utf-16"),
    ],
    ids=["raw", "hex", "typed", "utf-16"],
)
def test_a_key_file_is_hex_or_raw(tmp_path, content):
    (tmp_path / "key").write_bytes(content)
    assert digest(b"a\n", "--key-file", tmp_path / "key") == expected([b"a"], key=KEY)


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"correct horse battery staple\n", [], "must be an even number of hex digits"),
        (KEY.hex()[1:].encode(), [], "must be an even number of hex digits"),
        (KEY.hex().encode() + b"\xa0", [], "stray character"),
        ((KEY.hex() + "\u200b").encode(), [], "stray character"),
        (b"\n", [], "is empty"),
        (bytes(2**23), [], "the limit is 4 MiB"),
        (KEY[:5], [], "16 to 32 bytes"),
        (KEY, ["--param", f"key={KEY.hex()}"], "given twice"),
        (KEY, ["--scheme", "merkle-sha256"], "merkle-sha256 takes no key"),
    ],
    ids=range(9),
)
def test_a_bad_key_is_refused_and_not_shown(tmp_path, content, options, message):
    (tmp_path / "key").write_bytes(content)
    line = refusal(*SCHEME, "--key-file", tmp_path / "key", *options)
    assert message in line
    assert "horse" not in line
    assert KEY.hex()[2:10] not in line


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{} --key-file key <&-", "cannot read standard input"),
        ("{} --key-file key /dev/null >&-", "standard output is closed"),
        ("{} --key-file /dev/stdin <key", "also given as the key file"),
        ("cat key | {} --key-file /dev/stdin", "also given as the key file"),
        ("echo a | {} /dev/stdin --remove -", "also given as the key file or as another input"),
    ],
)
def test_closed_or_reused_streams_give_no_digest(tmp_path, line, message):
    (tmp_path / "key").write_bytes(KEY)
    command = ["bash", "-c", line.format(shlex.join([*COMMAND, *SCHEME]))]
    done = subprocess.run(command, cwd=tmp_path, env=ENVIRONMENT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_broken_scheme_is_named_as_such():
    done = msetbench("digest", "--scheme", "ECC-secp256r1-sha256", stdin=b"a\n")
    assert "ecc-secp256r1-sha256 is broken" in done.stderr


def test_a_parameter_reaches_the_scheme():
    key = bytes(range(16))
    assert digest(b"a\n", "--param", f"key={key.hex()}") == expected([b"a"], key=key)


def test_an_accumulator_is_built_from_the_lines():
    with Session("rsa", "rsa-2048-sha256", "gmp") as session:
        session.call("build", [b"a", b"b"])
        done = msetbench("digest", "--scheme", "rsa-2048-sha256", "--batch", 1, stdin=b"b\na\n")
        assert done.stdout.strip() == session.digest().hex()


@pytest.mark.parametrize(
    ("options", "data", "message"),
    [
        (["--format", "hex"], b"61\n6g\n", "line 2: bad hex: 'g' is not a hex digit"),
        (["--format", "hex"], b"61\n\n616", "line 3: bad hex: an odd number of digits"),
        (["--format", "hex"], b"61 62", "line 1: bad hex: ' '"),
        (["--format", "counts"], b"1 61\n9223372036854775808 61", "line 2: the count"),
        (["--format", "counts"], b"-9223372036854775809", "does not fit in 64 signed bits"),
        (["--format", "counts"], b"1.0 61", "'1.0' is not a whole number"),
        (["--format", "counts"], b"+-1 61", "not a whole number"),
        (["--format", "counts"], b"1 \xff\x1b", r"'\xff' is not a hex digit"),
        ([], "a\n".encode("utf-16"), "UTF-16"),
        (["--format", "line"], b"", "did you mean 'lines'?"),
        (["--impl", "portabel"], b"", "did you mean 'portable'?"),
        (["--batch", "0"], b"", "--batch"),
        (["--param", "key=00"], b"", "key"),
        (["--param", "kee=00"], b"", "did you mean 'key'?"),
        (["--scheme", "ecmh-gls245"], b"", "did you mean 'ecmh-gls254'?"),
        (["--threads", "0"], b"", "--threads"),
        (["-", "--remove", "-"], b"", "only once"),
        (["--remove", "missing"], b"", "cannot read missing"),
        (["--scheme", "merkle-sha256", "--remove", "/dev/null"], b"", "all its elements at once"),
        (["missing"], b"", "cannot read missing"),
        (["/"], b"", "Is a directory"),
        (["--scheme", "sha256"], b"", "sha256 is of the kind function"),
    ],
)
def test_bad_input_is_refused_with_its_place(options, data, message):
    assert message in refusal(*SCHEME, *options, stdin=data)


def peak_kib(lines):
    """Of the runner itself: the Python front that it replaces peaks higher."""
    with subprocess.Popen(
        [*COMMAND, *SCHEME, "--threads", "2"],
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as process:
        block = b"".join(os.urandom(12).hex().encode() + b"\n" for _ in range(10_000))
        for _ in range(lines // 10_000):
            process.stdin.write(block)
        process.stdin.flush()
        with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
            peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
        assert len(process.communicate()[0]) == 65
    return peak


def test_memory_does_not_grow_with_the_input():
    assert peak_kib(10**7) <= peak_kib(10**6) + 256
