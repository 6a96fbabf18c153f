"""The baselines against hashlib and plain models."""

import random

import pytest

from models import baselines as model
from support.native import RefusedError, Session, implementations

pytestmark = pytest.mark.native

DATA = random.Random(0).randbytes(5000)
MESSAGES = [DATA[:size] for size in [*range(131), 255, 256, 257, 511, 512, 1024, 1025, 5000]]


@pytest.mark.parametrize(
    ("scheme", "impl"),
    [*implementations("baselines", model.HASHES.__contains__), *implementations("blake3")],
)
def test_hashes(scheme, impl):
    with Session("blake3" if scheme == "blake3" else "baselines", scheme, impl) as session:
        assert session.call("hash", MESSAGES) == list(map(model.HASHES[scheme], MESSAGES))


@pytest.mark.parametrize(("scheme", "impl"), implementations("baselines", "ce-sha256-aes".__eq__))
def test_convergent_encryption(scheme, impl):
    messages = [DATA[:size] for size in (0, 1, 15, 16, 17, 48, 255, 256, 1023)]
    with Session("baselines", scheme, impl) as session:
        sealed = session.call("encrypt", messages)
        assert sealed == list(map(model.encrypt, messages))
        assert session.call("decrypt", sealed) == messages
        with pytest.raises(RefusedError, match="at least 32 bytes, not 31"):
            session.call("decrypt", [bytes(31)])
