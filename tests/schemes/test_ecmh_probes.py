"""Each probe does the work that its name says. Called with no items, it shows its last result."""

import functools

import pytest

from models.ecmh import curve
from models.expand import expand
from support.native import Session, implementations, schemes

pytestmark = pytest.mark.native

POOL = 1024
DONE = 3  # So the last operand is number 2


@functools.cache
def expected(name):
    model = curve(name)
    field = model.field
    base = getattr(field, "base", field)
    low = (1 << 8 * base.size) - 1

    def operand(i):
        """Field probes take the hash's bytes as they are, so these need reducing."""
        value = int.from_bytes(expand(i.to_bytes(2, "little"), field.size), "little")
        return base.reduce(value & low) | base.reduce(value >> 8 * base.size) << 8 * base.size

    def squared(value, times):
        for _ in range(times):
            value = base.square(value)
        return value

    a = operand(DONE - 1)
    chain = a & low
    for _ in range(16):
        chain = base.multiply(squared(chain, base.m // 2 + 2), a & low)
    values = {
        "field-multiply": field.multiply(a, operand(DONE)),
        "field-square": field.square(a),
        "field-multi-square": a & ~low | squared(a & low, base.m // 2),
        "inversion-steps": a & ~low | base.square(chain),
        "field-invert": field.inverse(a),
        "field-qs": field.solve(field.square(a) ^ a),
    }
    results = {probe: value.to_bytes(field.size, "little") for probe, value in values.items()}

    points = [model.point(i.to_bytes(2, "little")) for i in range(DONE)]
    total = functools.reduce(model.add, points)
    x = model.hashed((DONE - 1).to_bytes(2, "little"))
    while (ratio := model.lift(x)) is None:
        x += 1
    return results | {
        "encode": model.compress(points[-1]),
        "encode-try-increment": model.compress((x, field.multiply(x, ratio))),
        "compress": model.compress(total),
        "decompress": model.compress(total),
    }


@pytest.mark.parametrize(
    ("scheme", "impl"), implementations("ecmh", lambda s: "gls254" in s or "sect163r1" in s)
)
def test_probes_give_the_models_results(scheme, impl):
    name = scheme.split("-")[1]
    described = next(i for i in schemes("ecmh")[scheme]["impls"] if i["name"] == impl)
    probes = {operation["name"] for operation in described["operations"] if operation["probe"]}
    plain = not scheme.endswith("-blinded")
    params = {"step_squarings": 2, "step_tables": 3} if plain else {}
    assert probes >= {"field-invert", "field-qs", "encode"}

    with Session("ecmh", scheme, impl) as session:

        def after(probe, count):
            session.new(**params)
            session.call(probe, [b""] * count)
            return session.call(probe)[0]

        for probe in probes - {"point-add", "point-double"}:
            assert after(probe, DONE) == expected(name)[probe], probe
        if not plain:
            return

        # Point probes start from the sum of the whole pool, which the multiset hash can redo.
        pool = [i.to_bytes(2, "little") for i in range(POOL)]
        for probe, counts in [
            ("point-add", [2] * DONE + [1] * (POOL - DONE)),
            ("point-double", [2**DONE] * POOL),
        ]:
            result = after(probe, DONE)
            session.call("add-batch", pool, counts)
            assert session.digest() == result, probe
