"""Each probe does the work that its name says."""

import functools

import pytest

from models.ecmh import curve
from models.expand import expand
from support.native import Session, implementations, schemes

pytestmark = pytest.mark.native

POOL = 1024
# The units in one call of each probe.
UNITS = {"field-multiply": 1024, "field-square": 1024}
UNITS |= dict.fromkeys(["field-multi-square", "field-qs", "encode-try-increment"], 256)
UNITS |= dict.fromkeys(["point-add", "point-double"], 256)
UNITS |= dict.fromkeys(["field-invert", "inversion-steps", "encode", "compress", "decompress"], 16)


def seed(i):
    return i.to_bytes(2, "little")


@functools.cache
def expected(name, probe):
    model = curve(name)
    field = model.field
    base = getattr(field, "base", field)
    low = (1 << 8 * base.size) - 1
    last = UNITS[probe] - 1

    def operand(i):
        """Field probes take the hash's bytes as they are, so these need reducing."""
        value = int.from_bytes(expand(seed(i), field.size), "little")
        return base.reduce(value & low) | base.reduce(value >> 8 * base.size) << 8 * base.size

    def squared(value, times):
        for _ in range(times):
            value = base.square(value)
        return value

    def sum_of(indices):
        return model.total([(1, seed(i)) for i in indices])

    a = operand(last)
    match probe:
        case "field-multiply":
            value = field.multiply(a, operand(last + 1))
        case "field-square":
            value = field.square(a)
        case "field-multi-square":
            value = a & ~low | squared(a & low, base.m // 2)
        case "inversion-steps":
            power = a & low
            for _ in range(16):
                power = base.multiply(squared(power, base.m // 2 + 2), a & low)
            value = a & ~low | base.square(power)
        case "field-invert":
            value = field.inverse(a)
        case "field-qs":
            value = field.solve(field.square(a) ^ a)
        case "encode":
            return model.compress(sum_of([last]))
        case "encode-try-increment":
            x = model.hashed(seed(last))
            while (ratio := model.lift(x)) is None:
                x += 1
            return model.compress((x, field.multiply(x, ratio)))
        case "compress" | "decompress":
            return model.compress(sum_of(range(last + 1)))
        case "point-add":
            return model.compress(sum_of([*range(POOL), *range(last + 1)]))
        case "point-double":
            return model.compress(model.times(2 ** (last + 1), sum_of(range(POOL))))
    return value.to_bytes(field.size, "little")


@pytest.mark.parametrize(
    ("scheme", "impl"), implementations("ecmh", lambda s: "gls254" in s or "sect163r1" in s)
)
def test_probes_give_the_models_results(scheme, impl):
    described = next(i for i in schemes("ecmh")[scheme]["impls"] if i["name"] == impl)
    probes = {operation["name"] for operation in described["operations"] if operation["probe"]}
    if scheme.endswith("-blinded"):
        assert probes == {"field-invert", "field-qs", "encode"}
        params = {}
    else:
        assert probes == set(UNITS)
        params = {"step_squarings": 2, "step_tables": 3}

    with Session("ecmh", scheme, impl) as session:
        for probe in probes:
            session.new(show_result=1, **params)
            assert session.call(probe) == [expected(scheme.split("-")[1], probe)], probe
