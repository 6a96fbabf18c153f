"""What `digest` and the library do with a scheme's stated display and multiplicity limit."""

import itertools
import warnings

import pytest

from msetbench import MultisetHash, SchemeWarning
from support import third_party
from support.cli import msetbench

BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


def counted(scheme, multiset, *options):
    data = "".join(f"{count} {item.hex()}\n" for count, item in multiset).encode()
    return msetbench("digest", "--scheme", scheme, "--format", "counts", *options, stdin=data)


@pytest.mark.parametrize("scheme", ["bitcoin-muhash3072", "solana-lthash"])
def test_native_output_is_what_the_system_publishes(scheme):
    shown = [case for case in third_party.cases(scheme) if case.shown]
    assert shown
    for case in shown:
        assert counted(scheme, case.multiset, "--native").stdout.strip() == case.shown


def test_bitcoins_digest_is_reversed_only_on_request():
    raw, native = (
        counted("bitcoin-muhash3072", [(1, b"a")], *o).stdout for o in ([], ["--native"])
    )
    assert bytes.fromhex(raw) == bytes.fromhex(native)[::-1] != bytes.fromhex(native)


def test_base58_keeps_leading_zero_bytes():
    state = MultisetHash("solana-lthash")
    for _ in itertools.takewhile(lambda _: state.digest()[0] != 0, range(100_000)):
        state.add(b"a")
        text, digest = state.native_digest(), state.digest()
        number = sum(BASE58.index(digit) * 58**place for place, digit in enumerate(text[::-1]))
        assert number == int.from_bytes(digest)
        assert len(text) - len(text.lstrip("1")) == len(digest) - len(digest.lstrip(b"\0"))
    assert state.native_digest().startswith("1")


@pytest.mark.parametrize("threads", [1, 3])
def test_a_count_that_wraps_gets_one_warning(threads):
    filler = [(1, b"x" * 1000), (-1, b"x" * 1000)] * 200
    multiset = [*filler, (65_536, b"a"), *filler, (-65_536, b"b")]
    done = counted("solana-lthash", multiset, "--threads", threads)
    assert done.stdout.strip() == MultisetHash("solana-lthash").hexdigest()
    assert done.stderr.count("65536 copies of an element cancel") == 1


def test_the_library_warns_from_the_first_multiplicity_that_wraps():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        MultisetHash("folly-lthash16").add(b"a", 65_535)
        MultisetHash("folly-lthash20").add(b"a", 65_536)
        MultisetHash("ecmh-gls254").add(b"a", 2**62)
    for use in (
        lambda state: state.remove(b"a", 2**20),
        lambda state: state.add_many(b"a", [-(2**20)], element_size=1),
        lambda state: state.add_many([b"a"] * 9000, [1] * 8999 + [2**20]),
    ):
        with pytest.warns(SchemeWarning, match="wraps"):
            use(MultisetHash("folly-lthash20"))
