"""What is particular to the RSA accumulator."""

import itertools
import math
import subprocess
import sys

import pytest

from models.accumulators import Rsa
from support.native import ROOT, RefusedError, Session

pytestmark = pytest.mark.native

MODEL = Rsa()
N = MODEL.modulus
encode = MODEL.encode_value
# Primes with short descriptions, for moduli whose factors the tests know.
P, Q, PRIME = 2**1024 - 105, 2**1024 - 179, 2**2048 - 1557


def start(**params):
    return Session(MODEL.plugin, MODEL.id, MODEL.impl, **params)


def test_the_built_in_modulus_passes_the_checks_on_a_user_s():
    with start() as default, start(modulus=encode(N)) as explicit:
        assert default.call("save") == explicit.call("save")
    # Safe primes above 7 are 11 modulo 12.
    assert N % 12 == 1


def test_a_witness_has_one_encoding():
    """The witness 4 has leading zeros, and still fits when the modulus is added."""
    exponent = MODEL.exponent(b"a")
    with start() as state:
        state.call("decode", [encode(pow(4, exponent, N))])
        witnesses = [encode(4), encode(4 + N), encode(N - 4), b"\4"]
        assert state.call("verify", [b"a"] * 4, extras=witnesses) == [b"\1", b"\0", b"\0", b"\0"]
        state.call("decode", [encode(4)])
        assert state.digest() == encode(4)


@pytest.mark.parametrize("value", [0, 1, N - 1, N, N + 4], ids=["0", "1", "N-1", "N", "N+4"])
def test_values_out_of_range_are_refused(value):
    with start() as state, pytest.raises(RefusedError, match="from 2 to"):
        state.call("decode", [encode(value)])


def test_values_whose_jacobi_symbol_is_not_1_are_refused():
    def is_square(value, prime):
        return pow(value, prime // 2, prime) == 1

    mixed = next(x for x in itertools.count(2) if is_square(x, P) != is_square(x, Q))
    with start(modulus=encode(P * Q)) as state:
        for value in (mixed, P):
            with pytest.raises(RefusedError, match="Jacobi"):
                state.call("decode", [encode(value)])


def test_another_modulus_matches_the_model_and_its_factors_forge():
    own = Rsa(P * Q)
    order = (P - 1) * (Q - 1)
    strangers = (bytes([i]) for i in itertools.count())
    stranger = next(each for each in strangers if math.gcd(own.exponent(each), order) == 1)
    with start(modulus=own.public) as state:
        state.call("build", [b"ab", b"cd"])
        assert state.call("save") == [own.save([b"ab", b"cd"])]
        root = pow(int.from_bytes(state.digest()), pow(own.exponent(stranger), -1, order), P * Q)
        assert state.call("verify", [stranger], extras=[encode(root)]) == [b"\1"]
        with pytest.raises(RefusedError, match="other parameters"):
            state.call("load", [MODEL.save([])])


@pytest.mark.parametrize(
    ("modulus", "reason"),
    [
        (b"", "exactly 2048 bits"),
        (encode(N)[1:], "exactly 2048 bits"),
        (encode(N >> 1), "exactly 2048 bits"),
        (encode(N + 1), "factor below"),
        (encode(N - N % 65521), "factor below"),
        (encode(P * P), "a prime or a power"),
        (encode(PRIME), "a prime or a power"),
    ],
    ids=["empty", "short", "2047 bits", "even", "small factor", "square", "prime"],
)
def test_weak_moduli_are_refused(modulus, reason):
    with start() as state, pytest.raises(RefusedError, match=reason):
        state.new(modulus=modulus)


def test_the_modulus_script_makes_fresh_moduli_and_refuses_bad_sizes():
    def run(bits):
        command = [sys.executable, ROOT / "scripts" / "make_rsa_modulus.py", bits]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    first, second = (int(run("256").stdout, 16) for _ in range(2))
    assert (first.bit_length(), first % 12, math.gcd(first, second)) == (256, 1, 1)
    refused = run("100")
    assert refused.returncode == 2
    assert "multiple of 16" in refused.stderr
