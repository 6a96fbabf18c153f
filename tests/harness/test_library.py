"""The Python API, and through it the C library."""

import array
import contextlib
import copy
import json
import mmap
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import numpy as np
import pytest

from msetbench import Accumulator, MultisetHash, SchemeWarning, catalog
from support.cli import ENVIRONMENT
from support.native import ROOT, Session

SCHEME = "ecmh-gls254"
KEY = bytes(range(0xA0, 0xC0))
SCHEMES = catalog.load().schemes
FIXTURES = ROOT / "tests" / "fixtures" / "states-v1"

pytestmark = pytest.mark.filterwarnings("ignore:.*do not rely on it")


def expected(counts, scheme=SCHEME, **params):
    """From the plugin alone, one unbuffered element at a time."""
    counts = Counter(counts)
    impl = SCHEMES[scheme].default
    with Session(impl.plugin.stem, scheme, impl.name, **params) as session:
        session.call("add", list(counts), list(counts.values()))
        return session.digest()


def one_of_each_family(kind):
    chosen = {}
    for each in SCHEMES.values():
        if each.kind == kind:
            chosen.setdefault((each.facts["family"], "verify-absent" in each.operations), each.id)
    return list(chosen.values())


def holding(items, scheme=SCHEME, **options):
    state = MultisetHash(scheme, **options)
    state.add_many(items)
    return state


@pytest.mark.parametrize("scheme", one_of_each_family("multiset-hash"))
def test_any_sequence_of_calls_gives_the_digest_of_its_multiset(scheme):
    rng = random.Random(scheme)
    pool = [rng.randbytes(size) for size in [0, 1, 3000, 300_000, *[8] * 30]]
    impls = [impl.name for impl in SCHEMES[scheme].runnable]
    state, counts = MultisetHash(scheme), Counter()
    for _ in range(60):
        verb, sign = rng.choice([("add", 1), ("remove", -1)])
        items = rng.choices(pool, k=rng.randrange(6))
        copies = [1] * len(items)
        match rng.randrange(6):
            case 0:
                copies = [rng.choice([1, 1, 0, -1, 77]) for _ in items]
                for item, each in zip(items, copies, strict=True):
                    getattr(state, verb)(bytearray(item), each)
            case 1:
                getattr(state, f"{verb}_many")(iter(items))
            case 2:
                copies = [rng.randint(-9, 9) for _ in items]
                getattr(state, f"{verb}_many")(items, copies)
            case 3:
                items = rng.choices(pool[4:], k=len(items))
                copies = [rng.randint(-9, 9) for _ in items]
                getattr(state, f"{verb}_many")(b"".join(items), np.array(copies), element_size=8)
            case 4:
                other = MultisetHash(scheme, impl=rng.choice(impls))
                for item in items:
                    other.add(item)
                (state.merge if sign > 0 else state.subtract)(other)
            case 5:
                items, copies = [], []
                saved = MultisetHash.load(state.save(), impl=rng.choice(impls))
                state = rng.choice([saved, copy.copy(state), pickle.loads(pickle.dumps(state))])
        for item, each in zip(items, copies, strict=True):
            counts[item] += sign * each
    assert state.digest() == expected(counts, scheme)


def test_every_way_in_agrees_across_the_buffers_sizes():
    table = np.random.default_rng(1).integers(0, 2**32, (20_001, 3), np.uint32)
    items = [row.tobytes() for row in table]
    singly, counted, buffer = (MultisetHash(SCHEME) for _ in range(3))
    for item in items:
        singly.add(item)
        counted.remove(item, -1)
    buffer.add_many(array.array("I", table.tobytes()), element_size=12)
    ways = [singly, counted, buffer, holding(items), holding(table), holding(table[::-1])]
    ways.append(holding(np.asfortranarray(table)))
    assert {each.digest() for each in ways} == {expected(items)}


def test_an_iterable_may_reuse_its_buffer():
    def reusing():
        buffer = bytearray(1)
        for buffer[0] in b"abc":
            yield buffer

    assert holding(reusing()).digest() == expected([b"a", b"b", b"c"])


def test_a_set_merges_with_itself_and_a_copy_is_apart():
    state = holding([b"a"])
    twin = copy.deepcopy(state)
    state.merge(state)
    assert (state.digest(), twin.digest()) == (expected([b"a", b"a"]), expected([b"a"]))
    assert MultisetHash.from_digest(SCHEME, twin.digest()).save() == twin.save()


@pytest.mark.parametrize(
    ("misuse", "error", "message"),
    [
        (lambda s: s.add("text"), TypeError, "encode it"),
        (lambda s: s.add(5), TypeError, "not int"),
        (lambda s: s.add(b"a", 1.0), TypeError, "float"),
        (lambda s: s.add(b"a", 2**63), OverflowError, "64 signed bits"),
        (lambda s: s.remove(b"a", -(2**63)), OverflowError, "64 signed bits"),
        (lambda s: s.add_many(b"abc"), TypeError, "needs element_size"),
        (lambda s: s.add_many(b"abc", element_size=2), ValueError, "no whole number"),
        (lambda s: s.add_many(b"abc", element_size=0), ValueError, "at least 1 byte"),
        (lambda s: s.add_many(b"ab", [1], element_size=1), ValueError, "2 elements and 1"),
        (lambda s: s.add_many([b"a"], np.array([2**63], np.uint64)), OverflowError, "64 signed"),
        (lambda s: s.add_many(np.array([[b"a"]], object)), TypeError, "array of objects"),
        (lambda s: s.add_many(np.arange(3)), TypeError, "element_size"),
        (lambda s: s.add_many(np.array(["a", "bc"])), TypeError, "element_size"),
        (lambda s: s.add(np.array([b"a"], object)), TypeError, "array of objects"),
        (lambda s: s.add(np.str_("a")), TypeError, "encode"),
        (lambda s: s.add_many(np.array([["a"]])), TypeError, "encode"),
        (lambda s: s.add_many(np.zeros(1, "i4,i4")[["f0"]], element_size=8), TypeError, "gaps"),
        (lambda s: s.add_many(Counter([b"a", b"a"])), TypeError, "lose its counts"),
        (lambda s: s.add_many(mmap.mmap(-1, 8)), TypeError, "needs element_size"),
        (lambda s: s.add_many([b"a", b"b"], [1]), ValueError, "more elements"),
        (lambda s: s.add_many([b"a"] * 20_000, [1] * 20_001), ValueError, "more multiplicities"),
        (lambda s: s.add_many([*[b"a"] * 20_000, None]), TypeError, "NoneType"),
        (lambda s: s.merge(MultisetHash("muhash-3072")), ValueError, "of the scheme 'muhash-3072'"),
        (lambda s: s.merge(MultisetHash(SCHEME, key=KEY)), ValueError, "made with a key"),
        (lambda s: s.merge(Accumulator("merkle-sha256")), TypeError, "not Accumulator"),
        (lambda s: s.unlock(KEY), ValueError, "not locked"),
        (lambda s: Accumulator.load(s.save()), ValueError, "is for a MultisetHash"),
        (lambda _: MultisetHash("ecmh-gls245"), ValueError, "did you mean 'ecmh-gls254'"),
        (lambda _: MultisetHash(SCHEME + "\0"), ValueError, "NUL"),
        (lambda _: MultisetHash(SCHEME, params={"Key": KEY}), ValueError, "key="),
        (lambda _: MultisetHash(SCHEME, key=b""), ValueError, "16 to 32 bytes"),
        (lambda _: MultisetHash(SCHEME, params={"table-bits": 99}), ValueError, "from 1 to 16"),
        (lambda _: MultisetHash.from_digest(SCHEME, b"short"), ValueError, "32 bytes"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(misuse, error, message):
    state = MultisetHash(SCHEME)
    state.add(b"kept")
    with pytest.raises(error, match=message):
        misuse(state)
    assert state.digest() == holding([b"kept"]).digest()


def test_no_damaged_state_loads():
    saved = holding([b"a"], key=KEY, params={"table-bits": 8}).save()
    flipped = [saved[:i] + bytes([saved[i] ^ 0x80]) + saved[i + 1 :] for i in range(len(saved))]
    for damaged in [*flipped, *(saved[:i] for i in range(len(saved))), saved + b"\0"]:
        with pytest.raises(ValueError, match="saved state"):
            MultisetHash.load(damaged, key=KEY)


def test_neither_a_state_nor_a_pickle_holds_the_key():
    kinds = {"multiset-hash": MultisetHash, "accumulator": Accumulator}
    keyed = [s for s in SCHEMES.values() if s.kind in kinds and "key" in s.default.params]
    assert {each.kind for each in keyed} == set(kinds)
    for scheme in {each.facts["family"]: each for each in keyed}.values():
        state = kinds[scheme.kind](scheme.id, key=KEY)
        for stored in state.save(), pickle.dumps(state):
            assert KEY[:8] not in stored
            assert KEY[:8].hex().encode() not in stored
        pickle.loads(pickle.dumps(state)).unlock(KEY)


def test_a_keyed_pickle_is_locked_until_it_meets_its_key():
    locked = pickle.loads(pickle.dumps(holding([b"a"], key=KEY)))
    locked = pickle.loads(pickle.dumps(locked.copy()))
    for use in (locked.digest, lambda: locked.add(b"b"), lambda: locked.add_many([])):
        with pytest.raises(ValueError, match="unlock"):
            use()
    with pytest.raises(ValueError, match="another key"):
        locked.unlock(KEY[::-1])
    total = holding([b"b"], key=KEY)
    total.merge(locked)
    locked.unlock(KEY)
    locked.add(b"b")
    assert locked.digest() == total.digest() == expected([b"a", b"b"], key=KEY)


def test_threads_that_share_a_set_lose_nothing():
    state = MultisetHash(SCHEME)

    def work(element):
        for i in range(30_000):
            state.add(element)
            if i % 1000 == 0:
                state.digest()

    elements = [b"a", b"b", b"c"]
    threads = [threading.Thread(target=work, args=[each]) for each in elements]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    sys.setswitchinterval(interval)
    assert state.digest() == expected(dict.fromkeys(elements, 30_000))


def test_an_interrupt_loses_no_accepted_element():
    def interrupt(*_):
        raise KeyboardInterrupt

    wanted = expected({b"a": 50})
    before = signal.signal(signal.SIGALRM, interrupt)
    for delay in range(1, 400):
        state = MultisetHash(SCHEME)
        for _ in range(50):
            state.add(b"a")
        with contextlib.suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, delay * 2e-7 + 1e-6)
            state.digest()
            while signal.getitimer(signal.ITIMER_REAL)[0]:
                pass
            time.sleep(0.01)
        assert state.digest() == wanted
    signal.signal(signal.SIGALRM, before)


def test_a_set_in_use_during_a_fork_raises_in_the_child():
    script = """
import os, threading
from msetbench import MultisetHash
busy, idle, inside = MultisetHash("ecmh-gls254"), MultisetHash("ecmh-gls254"), threading.Event()
def hold():
    with busy._lock:
        inside.set()
        threading.Event().wait()
threading.Thread(target=hold, daemon=True).start()
inside.wait()
if os.fork() == 0:
    idle.digest()
    busy.digest()
os.wait()
"""
    done = subprocess.run(
        [sys.executable, "-c", script], env=ENVIRONMENT, capture_output=True, timeout=60
    )
    assert done.stderr.endswith(b"another thread was using this set when the process forked\n")


def test_a_users_attributes_are_copied_and_pickled():
    state = MultisetHash(SCHEME, key=KEY)
    state.tables = ["a"]
    for twin in (state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert vars(twin) == {"tables": ["a"]}


@pytest.mark.parametrize("scheme", one_of_each_family("accumulator"))
def test_an_accumulator_proves_its_members_to_a_verifier(scheme):
    members = Accumulator(scheme)
    members.build(each for each in (b"a", b"", b"c"))
    members = pickle.loads(pickle.dumps(members))
    verifier = Accumulator.from_digest(scheme, members.digest())
    witness = members.witness(b"")
    assert verifier.verify(b"", witness)
    assert not verifier.verify(b"d", witness)
    assert not verifier.verify(b"", witness + b"\1")
    if "verify-absent" in SCHEMES[scheme].operations:
        absence = members.witness_absent(b"d")
        assert verifier.verify_absent(b"d", absence)
        assert not verifier.verify_absent(b"a", absence)
    else:
        with pytest.raises(ValueError, match="has no operation 'witness-absent'"):
            members.witness_absent(b"d")


def test_an_accumulator_changes_and_survives_a_refusal():
    changed, built = Accumulator("rsa-2048-sha256-prime"), Accumulator("rsa-2048-sha256-prime")
    changed.build([b"a", b"b"])
    changed.add(b"c")
    changed.remove(b"a")
    with pytest.raises(ValueError, match="only a member"):
        changed.remove(b"a")
    built.build([b"c", b"b"])
    assert changed.digest() == built.digest()


def test_a_broken_scheme_warns_at_the_callers_line():
    with pytest.warns(SchemeWarning, match="is broken") as caught:
        Accumulator("ecc-secp256r1-sha256")
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "entry", json.loads((FIXTURES / "index.json").read_text()), ids=lambda each: each["name"]
)
def test_states_and_pickles_of_the_first_format_still_open(entry):
    kind = {"MultisetHash": MultisetHash, "Accumulator": Accumulator}[entry["class"]]
    key = bytes.fromhex(entry["key"]) if "key" in entry else None
    loaded = kind.load((FIXTURES / f"{entry['name']}.state").read_bytes(), key=key)
    unpickled = pickle.loads((FIXTURES / f"{entry['name']}.pickle").read_bytes())
    if key:
        unpickled.unlock(key)
    assert loaded.hexdigest() == unpickled.hexdigest() == entry["digest"]
