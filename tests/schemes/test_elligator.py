"""The Elligator encodings against the plain Python model, RFC 9380 and libsodium."""

import ctypes
import ctypes.util
import math
import random
import subprocess
from collections import Counter

import pytest

from models import elligator as model
from models.elligator import EDWARDS, SCHEMES
from support import elligator
from support.elligator import edge_strings, element
from support.native import RUNNER, RefusedError, Session, implementations, plugin_path

pytestmark = pytest.mark.native

BINARY, PLAIN, SQUARED = SCHEMES
GROUPS = ["prime", "whole"]

# (u, Q.x, Q.y) of RFC 9380 for the messages "" and "abc", and for edwards25519 also the third.
CURVE25519_NU = [
    (
        0x608D892B641F0328523802A6603427C26E55E6F27E71A91A478148D45B5093CD,
        0x51125222DA5E763D97F3C10FCC92EA6860B9CCBBD2EB1285728F566721C1E65B,
        0x343D2204F812D3DFC5304A5808C6C0D81A903A5D228B342442AA3C9BA5520A3D,
    ),
    (
        0x46F5B22494BFEAA7F232CC8D054BE68561AF50230234D7D1D63D1D9ABECA8DA5,
        0x7D56D1E08CB0CCB92BAF069C18C49BB5A0DCD927EFF8DCF75CA921EF7F3E6EEB,
        0x404D9A7DC25C9C05C44AB9A94590E7C3FE2DCEC74533A0B24B188A5D5DACF429,
    ),
]
EDWARDS25519_NU = [
    (
        0x7F3E7FB9428103AD7F52DB32F9DF32505D7B427D894C5093F7A0F0374A30641D,
        0x42836F691D05211EBC65EF8FCF01E0FB6328EC9C4737C26050471E50803022EB,
        0x22CB4AAA555E23BD460262D2130D6A3C9207AA8BBB85060928BEB263D6D42A95,
    ),
    (
        0x09CFA30AD79BD59456594A0F5D3A76F6B71C6787B04DE98BE5CD201A556E253B,
        0x333E41B61C6DD43AF220C1AC34A3663E1CF537F996BAB50AB66E33C4BD8E4E19,
        0x51B6F178EB08C4A782C820E306B82C6E273AB22E258D972CD0C511787B2A3443,
    ),
    (
        0x475CCFF99225EF90D78CC9338E9F6A6BB7B17607C0C4428937DE75D33EDBA941,
        0x55186C242C78E7D0EC5B6C9553F04C6AEEF64E69EC2E824472394DA32647CFC6,
        0x5B9EA3C265EE42256A8F724F616307EF38496EF7EBA391C08F99F3BEA6FA88F0,
    ),
]


def each_implementation_of(*names):
    return pytest.mark.parametrize(
        ("scheme", "impl"), implementations("elligator", names.__contains__)
    )


everywhere = each_implementation_of(*SCHEMES)
on_curve25519 = each_implementation_of(PLAIN, SQUARED)
in_each_group = pytest.mark.parametrize("group", GROUPS)


def start(scheme, impl="portable", **params):
    return Session("elligator", scheme, impl, test_seed=bytes(32), **params)


def seeds(count):
    return [i.to_bytes(4, "little") for i in range(count)]


def random_strings(scheme, count):
    rng = random.Random(1)
    return [rng.randbytes(SCHEMES[scheme].size) for _ in range(count)]


def generated(session, base, count):
    """(scalar, point, string), from the generator if `base` is None."""
    if base is None:
        outputs = [session.call("generate-fixed")[0] for _ in range(count)]
    else:
        outputs = session.call("generate-variable", [base] * count)
    return [(each[:32], each[32:64], each[64:]) for each in outputs]


def test_the_known_answers_come_from_the_model():
    assert elligator.ANSWERS.read_text() == elligator.answers()


def test_the_map_is_that_of_rfc_9380():
    for u, *point in CURVE25519_NU:
        assert model.montgomery_map(u) == tuple(point)
    with start(PLAIN, group="whole") as session:
        for u, *point in EDWARDS25519_NU:
            assert EDWARDS.map(element(u)) == tuple(point)
            assert session.call("recover", [element(u)]) == [EDWARDS.compress(point)]


@everywhere
def test_the_harness_accepts_it(scheme, impl):
    subprocess.run([*RUNNER, "check", plugin_path("elligator"), scheme, impl], check=True)


@everywhere
@in_each_group
def test_every_string_decodes_to_a_point_that_round_trips(scheme, impl, group):
    strings = random_strings(scheme, 300) + edge_strings(scheme)
    with start(scheme, impl, group=group) as session:
        points = session.call("recover", strings)
        again = session.call("represent", points)
        assert session.call("recover", again) == points
    for i in range(6):
        assert SCHEMES[scheme].recover(strings[i], group) == points[i]
        assert SCHEMES[scheme].recover(again[i], group) == points[i]


@each_implementation_of(BINARY, SQUARED)
def test_points_of_small_order_round_trip(scheme, impl):
    curve = SCHEMES[scheme].curve
    points = [curve.compress(point) for point in curve.small_order_points] * 8
    with start(scheme, impl, group="whole") as session:
        strings = session.call("represent", points)
        assert session.call("recover", strings) == points
        assert SCHEMES[scheme].recover(strings[1], "whole") == points[1]
        session.new()
        assert set(session.call("recover", session.call("represent", points))) == {points[0]}


@everywhere
def test_the_prime_group_drops_a_points_small_part(scheme, impl):
    with start(scheme, impl, group="whole") as session:
        mixed = session.call("sample", seeds(32))
        session.new(test_seed=bytes(32))
        clean = session.call("sample", seeds(32))
        assert mixed != clean
        assert session.call("recover", session.call("represent", mixed)) == clean


def has_preimage(point):
    if point[0] == 0:
        return point != EDWARDS.identity
    s = model.divide(1 + point[1], 1 - point[1])
    return model.square_root(-2 * s * (s + model.A) % model.P, odd=False) is not None


@in_each_group
def test_elligator_2_refuses_exactly_the_points_without_a_preimage(group):
    shifts = EDWARDS.small_order_points if group == "prime" else [EDWARDS.identity]

    def representable(point):
        return any(has_preimage(EDWARDS.add(point, shift)) for shift in shifts)

    multiples = [EDWARDS.generator]
    while len(multiples) < 20 or representable(multiples[-1]):
        multiples.append(EDWARDS.add(multiples[-1], EDWARDS.generator))
    with start(PLAIN, group=group) as session:
        for point in [*EDWARDS.small_order_points, *multiples[-20:]]:
            if representable(point):
                (string,) = session.call("represent", [EDWARDS.compress(point)])
                assert SCHEMES[PLAIN].decode(string) in [EDWARDS.add(point, t) for t in shifts]
            else:
                with pytest.raises(RefusedError, match="no representation"):
                    session.call("represent", [EDWARDS.compress(point)])


@each_implementation_of(BINARY)
@in_each_group
def test_batches(scheme, impl, group):
    with start(scheme, impl, group=group) as session:
        special = [bytes(32), element(2**255 * (group == "whole"))]
        points = special + session.call("sample", seeds(300))
        for count in (1, 2, 3, 127, 128, 129, 302):
            strings = session.call("represent-batch", points[:count])
            assert session.call("recover", strings) == points[:count]
            assert session.call("recover-batch", strings) == points[:count]
        strings = edge_strings(scheme) + random_strings(scheme, 9)
        assert session.call("recover-batch", strings) == session.call("recover", strings)


@everywhere
def test_bad_input_is_refused(scheme, impl):
    if scheme == BINARY:
        curve = SCHEMES[scheme].curve.curve
        off_curve = next(x for x in range(1, 99) if not curve.is_digest(element(x)))
        bad = [off_curve, 2**127]
    else:
        off_curve = next(y for y in range(99) if EDWARDS.decompress(element(y)) is None)
        bad = [off_curve, model.P, model.P + 1, 2**255 + 1]
    with start(scheme, impl) as session:
        for value in bad:
            with pytest.raises(RefusedError, match="not a compressed point"):
                session.call("represent", [element(value)])
        with pytest.raises(RefusedError, match="a point has 32 bytes, not 0"):
            session.call("represent", [b""])
        with pytest.raises(RefusedError, match="bytes, not 65"):
            session.call("recover", [bytes(65)])
        with pytest.raises(RefusedError, match="group must be prime or whole"):
            session.new(group="odd")
        with pytest.raises(RefusedError, match="test-seed has 32 bytes, not 1"):
            session.new(test_seed=b"1")


@everywhere
def test_only_a_test_seed_repeats_the_strings(scheme, impl):
    with start(scheme, impl) as session:
        points = session.call("sample", seeds(64))
        runs = []
        for params in [{"test_seed": bytes(32)}] * 2 + [{"test_seed": element(1)}, {}, {}]:
            session.new(**params)
            runs.append(tuple(session.call("represent", points)))
    assert runs[0] == runs[1]
    assert len(set(runs)) == 4


@on_curve25519
def test_generated_points_are_libsodiums(scheme, impl):
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium"))
    assert sodium.sodium_init() >= 0
    product = ctypes.create_string_buffer(32)
    with start(scheme, impl) as session:
        for base in [None, *session.call("sample", seeds(3))]:
            rows = generated(session, base, 100)
            assert session.call("recover", [row[2] for row in rows]) == [row[1] for row in rows]
            assert len({row[0] for row in rows}) == len(rows)
            for scalar, point, _ in rows:
                given = base or EDWARDS.compress(EDWARDS.generator)
                assert sodium.crypto_scalarmult_ed25519_noclamp(product, scalar, given) == 0
                assert product.raw == point


@on_curve25519
@in_each_group
def test_generating_from_a_base_outside_the_prime_subgroup(scheme, impl, group):
    base = EDWARDS.add(EDWARDS.generator, EDWARDS.small_order_points[1])
    with start(scheme, impl, group=group) as session:
        shifts = set()
        for scalar, point, string in generated(session, EDWARDS.compress(base), 4):
            assert session.call("recover", [string]) == [point]
            product = EDWARDS.times(int.from_bytes(scalar, "little"), base)
            coset = [EDWARDS.compress(EDWARDS.add(product, t)) for t in EDWARDS.small_order_points]
            shifts.add(coset.index(point))
        assert (shifts == {0}) == (group == "prime")
        for small in EDWARDS.small_order_points:
            with pytest.raises(RefusedError, match="small order"):
                generated(session, EDWARDS.compress(small), 1)


# Uniformity. Each test of it allows 5 standard deviations.


def even_split(hits, count, share=0.5):
    return abs(hits - count * share) <= 5 * math.sqrt(count * share * (1 - share))


def bits_look_uniform(strings):
    """Each bit, and each pair of neighbours."""
    values = [int.from_bytes(each, "little") for each in strings]
    width = 8 * len(strings[0])
    rows = [f"{v:0{width}b}{(v ^ v >> 1):0{width}b}" for v in values]
    return all(even_split(column.count("1"), len(rows)) for column in zip(*rows, strict=True))


def cosets_look_uniform(scheme, strings):
    """Which point of small order the decoded points differ by from the prime subgroup."""
    curve = SCHEMES[scheme].curve
    with start(scheme, group="whole") as session:
        decoded = session.call("recover", strings)
        session.new()
        components = session.call("recover", strings)
    counts = Counter()
    for point, component in zip(decoded, components, strict=True):
        if scheme == BINARY:
            counts[int(point != component)] += 1
        else:
            x, y = curve.decompress(component)
            difference = curve.add(curve.decompress(point), (-x, y))
            counts[curve.small_order_points.index(difference)] += 1
    share = 1 / curve.cofactor
    return all(even_split(counts[i], len(strings), share) for i in range(curve.cofactor))


def roots_look_uniform(strings):
    """u and -u on Curve25519, for each way of telling them apart."""
    values = [int.from_bytes(each[-32:], "little") % 2**255 for each in strings]
    tests = [lambda u: u % 2, lambda u: u > model.P // 2]
    tests.append(lambda u: pow(u * u, (model.P + 3) // 8, model.P) == u)
    shares = [0.5, 0.5, 0.25]
    return all(
        even_split(sum(map(test, values)), len(values), share)
        for test, share in zip(tests, shares, strict=True)
    )


def assert_uniform(scheme, strings):
    assert bits_look_uniform(strings)
    assert cosets_look_uniform(scheme, strings[:500])
    assert scheme == BINARY or roots_look_uniform(strings[:300])


@everywhere
def test_representations_of_the_prime_subgroup_look_uniform(scheme, impl):
    with start(scheme, impl) as session:
        points = session.call("sample", seeds(2000))
        assert_uniform(scheme, session.call("represent", points))
        if scheme == BINARY:
            assert_uniform(scheme, session.call("represent-batch", points))


@on_curve25519
def test_generated_representations_look_uniform(scheme, impl):
    with start(scheme, impl) as session:
        for base in (None, *session.call("sample", [b""])):
            assert_uniform(scheme, [row[2] for row in generated(session, base, 500)])


def test_one_attempt_succeeds_for_half_of_uniform_points():
    with start(SQUARED) as session:
        points = session.call("sample", seeds(2000))
    with start(PLAIN) as session:
        outputs = session.call("try-represent", points)
        strings = list(filter(None, outputs))
        kept = [point for point, string in zip(points, outputs, strict=True) if string]
        assert session.call("recover", strings) == kept
    assert even_split(len(strings), len(points))
    assert_uniform(PLAIN, strings)


@each_implementation_of(BINARY)
def test_each_candidate_of_the_map_is_used_as_often_as_by_random_strings(scheme, impl):
    """This tells a wrong choice of slot, which leaves the bits balanced."""
    curve = SCHEMES[scheme].curve.curve
    field = curve.field
    ratios = [curve.divide(numerator, 0b111) for numerator in (0b10, 0b11, 0b110)]
    with start(scheme, impl) as session:
        strings = session.call("represent", session.call("sample", seeds(400)))
    counts = Counter()
    for string in strings:
        w = int.from_bytes(string[32:], "little") & field.mask
        c = field.square(w) ^ w ^ curve.a
        counts[ratios.index(curve.divide(curve.encode(w)[0], c))] += 1
    for index, share in enumerate([0.5, 0.25, 0.25]):
        assert even_split(counts[index], len(strings), share)


@everywhere
def test_strings_without_the_point_of_small_order_are_told_apart(scheme, impl):
    with start(scheme, impl) as session:
        points = session.call("sample", seeds(400))
        session.new(group="whole", test_seed=bytes(32))
        strings = session.call("try-represent" if scheme == PLAIN else "represent", points)
    strings = list(filter(None, strings))
    assert bits_look_uniform(strings)
    assert not cosets_look_uniform(scheme, strings)


def test_compressed_points_are_told_apart():
    with start(BINARY) as session:
        assert not bits_look_uniform(session.call("sample", seeds(200)))
    # On Curve25519 their bits are balanced, but only half of all strings are points.
    with start(PLAIN) as session:
        points = session.call("sample", seeds(200))
        for strings, uniform in ((points, False), (session.call("represent", points), True)):
            on_curve = sum(EDWARDS.decompress(each) is not None for each in strings)
            assert even_split(on_curve, len(strings)) == uniform
