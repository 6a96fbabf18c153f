"""Every implementation of a deployed scheme gives the bytes that its own project publishes."""

import pytest

from support import third_party

pytestmark = pytest.mark.native

SCHEMES = [
    "solana-lthash",
    "folly-lthash16",
    "folly-lthash20",
    "folly-lthash32",
    "sui-ecmh",
    "bch-ecmh",
    "bitcoin-muhash3072",
]


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_plugin_has_the_scheme(scheme):
    assert third_party.providers(scheme)


@pytest.mark.parametrize(
    ("plugin", "scheme", "impl"),
    [each for scheme in SCHEMES for each in third_party.providers(scheme)],
)
def test_the_published_cases(plugin, scheme, impl):
    third_party.check(plugin, scheme, impl)
