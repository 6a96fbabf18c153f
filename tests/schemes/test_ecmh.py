"""Every curve, mode and implementation of ECMH against the vectors and the Python model."""

import functools
import json
import random
import subprocess
import sys

import pytest

from models.ecmh import curve
from support import multisets
from support.multisets import KEY, feed, net, once
from support.native import ROOT, VECTORS, RefusedError, Session, implementations, schemes

pytestmark = pytest.mark.native

CURVES = json.loads((VECTORS / "ecmh.json").read_text())["curves"]
EVERY = implementations("ecmh")
GLS = implementations("ecmh", lambda scheme: "gls254" in scheme)


def name_of(scheme):
    return scheme.split("-")[1]


def items_of(case):
    return [(count, bytes.fromhex(item)) for count, item in case["items"]]


def digest_after(session, operation, multiset, batch=None, **params):
    session.new(**params)
    feed(session, operation, multiset, batch)
    return session.digest()


@functools.cache
def stream(name):
    """A long list of elements, and the model's digest of each prefix that ends at a boundary.

    On GLS254 they are all different. The model is slow, so other curves repeat a few.
    """
    longest = max(multisets.BOUNDARY_COUNTS)
    items = multisets.elements(longest, 1, range(4, 65))
    if name != "gls254":
        items = random.Random(2).choices(items[:7], k=longest)
    model, total, digests, done = curve(name), None, {}, 0
    for count in multisets.BOUNDARY_COUNTS:
        total = model.add(total, model.total(net(once(items[done:count]))))
        digests[count], done = model.compress(total), count
    return once(items), digests


@functools.cache
def stream_total():
    return curve("gls254").total(stream("gls254")[0])


@functools.cache
def edge_case(name, case):
    multiset = multisets.EDGE_CASES[case]()
    return multiset, curve(name).digest(net(multiset))


@functools.cache
def varied(name, key=b""):
    """Few elements, with every kind of length and multiplicity among them."""
    rng = random.Random(3)
    items = [rng.randbytes(length) for length in (0, 1, 32, 65, 126, 127, 300)]
    multiset = [(rng.choice([1, 1, 1, -1, -1, 0, 2, -7]), rng.choice(items)) for _ in range(600)]
    return multiset, curve(name).digest(net(multiset), key)


def test_every_curve_is_offered_plain_and_blinded():
    assert set(schemes("ecmh")) == {f"ecmh-{c}{end}" for c in CURVES for end in ("", "-blinded")}
    for scheme, description in schemes("ecmh").items():
        for impl in description["impls"]:
            assert bool(impl["constant_time"]) == scheme.endswith("-blinded")


def test_known_answers_are_the_vectors():
    made = subprocess.check_output([sys.executable, ROOT / "scripts/ecmh_answers.py"], text=True)
    assert made == (ROOT / "impls/ecmh/answers.txt").read_text()


@pytest.mark.parametrize(
    "name",
    [
        name if name in ("gls254", "sect163r1") else pytest.param(name, marks=pytest.mark.slow)
        for name in CURVES
    ],
)
def test_the_model_gives_the_vectors(name):
    model = curve(name)
    for case in CURVES[name]["cases"]:
        assert model.digest(items_of(case)).hex() == case["digest"]
    for w, digest in CURVES[name]["encode"]:
        point = model.encode(int.from_bytes(bytes.fromhex(w), "little"))
        assert model.compress(point).hex() == digest
    for key, multiset, digest in multisets.extra_vectors(f"ecmh-{name}"):
        assert model.digest(multiset, key) == digest


@pytest.mark.parametrize(("scheme", "impl"), EVERY)
def test_vectors_and_model(scheme, impl):
    name = name_of(scheme)
    with Session("ecmh", scheme, impl) as session:
        for operation in ("add", "add-batch"):
            for case in CURVES[name]["cases"]:
                assert digest_after(session, operation, items_of(case)).hex() == case["digest"]
            for key, multiset, digest in multisets.extra_vectors(f"ecmh-{name}"):
                assert digest_after(session, operation, multiset, key=key) == digest

        multiset, digest = varied(name)
        assert digest_after(session, "add", multiset) == digest
        assert digest_after(session, "remove-batch", multisets.negated(multiset), 41) == digest
        assert digest_after(session, "add-batch", multiset, key=KEY) == varied(name, KEY)[1]

        items, digests = stream(name)
        for count in (9, 15, 33, 257, 1025):
            assert digest_after(session, "add-batch", items[:count]) == digests[count]


@pytest.mark.parametrize(("scheme", "impl"), GLS)
def test_counts_around_every_boundary(scheme, impl):
    items, digests = stream(name_of(scheme))
    with Session("ecmh", scheme, impl) as session:
        for count, digest in digests.items():
            assert digest_after(session, "add-batch", items[:count]) == digest, count
        for batch in multisets.BOUNDARY_COUNTS[1:]:
            assert digest_after(session, "add-batch", items, batch) == digests[len(items)], batch


@pytest.mark.parametrize(("scheme", "impl"), GLS)
def test_edge_cases(scheme, impl):
    with Session("ecmh", scheme, impl) as session:
        for case in multisets.EDGE_CASES:
            multiset, digest = edge_case(name_of(scheme), case)
            for operation, batch in (("add", None), ("add-batch", None), ("add-batch", 13)):
                assert digest_after(session, operation, multiset, batch) == digest, case
            feed(session, "remove-batch", multiset)
            assert not any(session.digest()), case


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "impl"), [case for case in EVERY if case not in GLS])
def test_boundaries_and_edge_cases_on_the_other_curves(scheme, impl):
    test_counts_around_every_boundary(scheme, impl)
    test_edge_cases(scheme, impl)


@pytest.mark.parametrize(
    ("scheme", "impl"), implementations("ecmh", lambda scheme: scheme == "ecmh-gls254")
)
def test_one_element_a_million_times(scheme, impl):
    with Session("ecmh", scheme, impl) as session:
        for _ in range(100):
            session.call("add-batch", [b"x"] * 10_000)
        assert session.digest() == curve("gls254").digest([(10**6, b"x")])


@pytest.mark.parametrize(("scheme", "impl"), GLS)
def test_a_stream_long_enough_to_use_every_accumulator(scheme, impl):
    items, _ = stream("gls254")
    with Session("ecmh", scheme, impl) as session:
        digest = digest_after(session, "add-batch", items * 7, 3000)
    assert digest == curve("gls254").compress(curve("gls254").times(7, stream_total()))


@pytest.mark.parametrize(("scheme", "impl"), GLS)
def test_merge_subtract_and_resume(scheme, impl):
    items, digests = stream("gls254")
    with Session("ecmh", scheme, impl) as session:
        feed(session, "add-batch", items[:513])
        session.new()
        feed(session, "add-batch", items[513:1024])
        session.call("merge")
        assert session.call("save") == [digests[1024]]
        session.call("subtract")
        feed(session, "add", items[:513])
        assert session.digest() == digests[1024]

        # Loading must also forget what batches left in the accumulators.
        session.call("load", [digests[32]])
        feed(session, "add-batch", items[32:65])
        assert session.digest() == digests[65]


@pytest.mark.parametrize(("scheme", "impl"), GLS)
def test_decoding_accepts_what_the_model_does(scheme, impl):
    model, rng = curve("gls254"), random.Random(4)
    special = [bytes(32), bytes(31) + b"\x80", b"\xff" * 32, b"", bytes(31), bytes(33)]
    with Session("ecmh", scheme, impl) as session:
        state = session.digest()
        for data in special + [rng.randbytes(32) for _ in range(60)]:
            if model.is_digest(data):
                session.call("decode", [data])
                state = data
            else:
                with pytest.raises(RefusedError, match="digest"):
                    session.call("decode", [data])
            assert session.digest() == state


def declaring(parameter):
    """(scheme, impl) on two curves, for the implementations that have this parameter."""
    return [
        case
        for case in implementations("ecmh", lambda s: name_of(s) in ("gls254", "sect193r1"))
        for impl in schemes("ecmh")[case.values[0]]["impls"]
        if impl["name"] == case.values[1] and parameter in json.dumps(impl["params"])
    ]


@pytest.mark.parametrize(
    ("scheme", "impl", "parameter", "good", "bad"),
    [
        pytest.param(*case.values, parameter, good, bad, marks=case.marks)
        for parameter, good, bad in [
            ("table-bits", [1, 3, 4, 7, 11, 16], [0, 17]),
            ("coordinates", ["affine", "projective"], ["jacobian"]),
            ("vpclmulqdq", [0, 1], [2]),
        ]
        for case in declaring(f'"{parameter}"')
    ],
)
def test_techniques_do_not_change_the_digest(scheme, impl, parameter, good, bad):
    multiset, digest = varied(name_of(scheme))
    with Session("ecmh", scheme, impl) as session:
        for value in good:
            assert digest_after(session, "add-batch", multiset, 19, **{parameter: value}) == digest
        for value in bad:
            with pytest.raises(RefusedError, match=parameter):
                session.new(**{parameter: value})
