"""Every implementation of MuHash and AdHash against the plain Python models."""

import functools
import subprocess

import pytest

from models import muhash
from support import modular, multisets
from support.multisets import feed
from support.native import (
    BUILD,
    RUNNER,
    RefusedError,
    Session,
    implementations,
    plugin_path,
    schemes,
)

pytestmark = pytest.mark.native

FAMILIES = list(modular.MODELS)
MAIN = [f"{family}-{bits}" for family, bits in modular.MAIN_SIZE.items()]


def for_each(wanted):
    def ours(scheme):
        return scheme.split("-")[0] in FAMILIES and wanted(scheme)

    found = [case for family in FAMILIES for case in implementations(family, ours)]
    return pytest.mark.parametrize(("scheme", "impl"), found)


every_size = for_each(lambda scheme: True)
main_sizes = for_each(MAIN.__contains__)


def parts(scheme):
    family, bits = scheme.split("-")
    return family, int(bits)


def start(scheme, impl, **params):
    return Session(parts(scheme)[0], scheme, impl, **params)


@functools.cache
def _modelled(scheme, multiset, key):
    family, bits = parts(scheme)
    return modular.MODELS[family].digest(bits, multisets.net(multiset), key)


def expected(scheme, multiset, key=b""):
    return _modelled(scheme, tuple(multiset), key)


@pytest.mark.parametrize("scheme", MAIN)
def test_the_model_gives_the_shared_vectors(scheme):
    vectors = multisets.extra_vectors(scheme)
    assert len(vectors) == 8
    for key, multiset, digest in vectors:
        assert expected(scheme, multiset, key) == digest


@pytest.mark.parametrize("family", FAMILIES)
def test_the_known_answers_come_from_the_model(family):
    listed = [name for name, scheme in schemes(family).items() if scheme["family"] == family]
    assert listed == [f"{family}-{bits}" for bits in modular.SIZES[family]]
    assert modular.answers_path(family).read_text() == modular.answers(family)


@pytest.mark.parametrize("family", FAMILIES)
def test_reconstructed_sizes_are_labelled_and_match_their_curves(family):
    matched = {
        int(scheme["properties"]["matching_field_bits"]): scheme
        for scheme in schemes(family).values()
        if scheme["properties"].get("size") == "reconstructed"
    }
    assert list(matched) == [163, 193, 233, 239, 254, 283, 409, 571]
    for degree, scheme in matched.items():
        assert abs(scheme["security_bits"] - degree / 2) <= 2
        assert any("reconstructed" in caveat for caveat in scheme["caveats"])


@main_sizes
def test_shared_vectors(scheme, impl):
    with start(scheme, impl) as session:
        for key, multiset, digest in multisets.extra_vectors(scheme):
            session.new(**({"key": key} if key else {}))
            feed(session, "add", multiset)
            assert session.digest() == digest


@every_size
def test_the_harness_accepts_it(scheme, impl, request):
    if scheme not in MAIN and not request.config.getoption("--all"):
        pytest.skip("slow: needs --all")
    subprocess.run([*RUNNER, "check", plugin_path(parts(scheme)[0]), scheme, impl], check=True)


@every_size
def test_random_multiset(scheme, impl):
    multiset = multisets.once(multisets.elements(41, 1, range(200))) + multisets.signed(30)
    with start(scheme, impl) as session:
        for operation in ("add", "add-batch"):
            session.new(key=multisets.KEY)
            feed(session, operation, multiset, 41)
            assert session.digest() == expected(scheme, multiset, multisets.KEY)


@main_sizes
@pytest.mark.parametrize("case", multisets.EDGE_CASES)
def test_edge_cases(scheme, impl, case):
    multiset = multisets.EDGE_CASES[case]()
    with start(scheme, impl) as session:
        for operation in ("add", "add-batch", "remove", "remove-batch"):
            session.new()
            feed(session, operation, multiset)
            meant = multisets.negated(multiset) if "remove" in operation else multiset
            assert session.digest() == expected(scheme, meant), operation


@main_sizes
def test_every_batch_size(scheme, impl):
    with start(scheme, impl) as session:
        for count in multisets.BOUNDARY_COUNTS:
            multiset = multisets.once(multisets.elements(count + 3, count))
            session.new()
            feed(session, "add-batch", multiset[:count])
            feed(session, "add-batch", multiset[count:])
            assert session.digest() == expected(scheme, multiset), count


@main_sizes
@pytest.mark.parametrize("batch", [pytest.param(1, marks=pytest.mark.slow), 1000])
def test_one_element_many_times(scheme, impl, batch, request, tmp_path):
    times = 10**6 if request.config.getoption("--all") else 10**4
    lines = tmp_path / "lines"
    lines.write_bytes(b"same\n" * times)
    options = {"plugins": BUILD / "plugins", "scheme": scheme, "impl": impl, "batch": batch}
    options |= {"threads": 1, "add": lines}
    command = [*RUNNER, "digest", *(f"{name}={value}" for name, value in options.items())]
    done = subprocess.run(command, capture_output=True, check=True)
    assert done.stdout.split()[0].decode() == expected(scheme, [(times, b"same")]).hex()


@main_sizes
def test_merge_and_subtract(scheme, impl):
    first, second = multisets.signed(20, 1), multisets.signed(30, 2)
    with start(scheme, impl) as session:
        feed(session, "add-batch", first)
        session.new()
        feed(session, "add-batch", second)
        session.call("merge")
        assert session.digest() == expected(scheme, first + second)
        session.call("subtract")
        session.call("subtract")
        assert session.digest() == expected(scheme, second + multisets.negated(first))


@main_sizes
def test_merging_past_64_bits(scheme, impl):
    """MuHash's count of pending Montgomery factors doubles with each step here."""
    with start(scheme, impl) as session:
        feed(session, "add", [(1, b"a"), (-1, b"b")])
        for _ in range(70):
            session.new()
            session.call("merge")
            session.call("merge")
        assert session.digest() == expected(scheme, [(2**70, b"a"), (-(2**70), b"b")])


@every_size
def test_save_load_and_decode(scheme, impl):
    family, bits = parts(scheme)
    before, after = multisets.signed(12, 3), multisets.signed(4, 4)
    saved = modular.MODELS[family].saved(bits, before)
    assert len(saved) == schemes(family)[scheme]["state_bytes"]
    with start(scheme, impl) as session:
        feed(session, "add-batch", before)
        assert session.call("save") == [saved]
        for operation, given in (("load", saved), ("decode", expected(scheme, before))):
            session.call(operation, [given])
            feed(session, "add", after)
            assert session.digest() == expected(scheme, before + after)


@main_sizes
def test_bad_input_is_refused_and_changes_nothing(scheme, impl):
    family, bits = parts(scheme)
    multiset = multisets.signed(5)
    with start(scheme, impl) as session:
        feed(session, "add", multiset)
        saved, digest = session.call("save")[0], session.digest()
        bad = [
            (operation, wrong, f"has {len(good)} bytes, not {len(wrong)}")
            for operation, good in (("load", saved), ("decode", digest))
            for wrong in (b"", good[:-1], good + b"\0")
        ]
        if family == "muhash":
            p = muhash.modulus(bits)
            for value, why in ((0, "is zero"), (p, "is not below"), (2**bits - 1, "is not below")):
                wrong = value.to_bytes(bits // 8, "little")
                bad += [
                    ("decode", wrong, f"digest {why}"),
                    ("load", wrong + digest, f"numerator {why}"),
                    ("load", digest + wrong, f"denominator {why}"),
                ]
        for operation, wrong, message in bad:
            with pytest.raises(RefusedError, match=message):
                session.call(operation, [wrong])
        assert session.digest() == expected(scheme, multiset)
        for size in (0, 15, 33):
            with pytest.raises(RefusedError, match=f"16 to 32 bytes, not {size}"):
                session.new(key=bytes(size))
