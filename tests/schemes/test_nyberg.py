"""What is particular to Nyberg's accumulator."""

import math

import pytest

from models.filters import Nyberg
from support.native import RefusedError, Session, implementations

pytestmark = pytest.mark.native


@pytest.mark.parametrize(
    ("scheme", "impl"), implementations("bloom", lambda name: name.startswith("nyberg-128"))
)
def test_a_code_of_many_stripes(scheme, impl):
    model = Nyberg(128, scheme.removeprefix("nyberg-128-"), capacity=1000)
    with Session("bloom", scheme, impl, capacity=1000) as state:
        state.call("add", [b"a"])
        assert state.digest() == model.digest([b"a"])
        assert len(state.digest()) == math.ceil(1024 * math.e * 128 * math.log(2) / 8) == 30_871
        assert state.call("verify", [b"a", b"b"]) == [b"\1", b"\0"]


def test_shake256_over_many_stripes():
    model = Nyberg(512, "shake256", capacity=100)
    with Session("bloom", model.id, "openssl", capacity=100) as state:
        state.call("add", [b"a"])
        assert state.digest() == model.digest([b"a"])


def test_the_capacity_is_rounded_up_to_one_below_a_power_of_two():
    items = [bytes([i]) for i in range(16)]
    with Session("bloom", "nyberg-128-sha256", "openssl", capacity=8) as state:
        state.call("build", items[:15])
        with pytest.raises(RefusedError, match=r"overfull.*capacity of 15 "):
            state.call("add", items[15:])
