import json
import math
import os

import pytest

from msetbench import machine
from msetbench_report import findings
from msetbench_report.needs import SET_KINDS, Needs
from msetbench_report.recommendation import recommend
from support.cli import msetbench, refusal
from support.runs import made_up

CHEAP = {"adhash-4096": 1, "solana-lthash": 2, "folly-lthash20": 3, "ecmh-gls254": 4}
CHEAP |= {"ecmh-gls254-blinded": 5, "bloom-128-shake128": 6, "merkle-sha256": 7}
MEMBERSHIP = frozenset({"membership"})


def cost(case):
    """What must never be recommended is the cheapest of all."""
    name = case.impl.scheme
    base = 0.1 if "sha1" in name or name.startswith(("ecc-", "nguyen")) else CHEAP.get(name, 100)
    if case.operation.name == "digest" and name == "ecmh-gls254":
        base = 10_000
    growth = case.set_size if case.operation.name == "build" else 1
    return base * growth * (1 + (case.lengths[1] - 32) / 992)


def sizes(case):
    n = case.set_size
    if case.impl.scheme == "merkle-sha256":
        return {"digest_bytes": 32, "extra_bytes": round(33 * math.log2(n + 1))}
    if case.impl.scheme.startswith("rsa") and case.operation.name == "verify-absent":
        return {"extra_bytes": 419}
    return {"digest_bytes": 23 * n, "extra_bytes": 0} if n else {}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return made_up(tmp_path_factory.mktemp("full") / "run", "full", cost, noise=0, sizes=sizes)


def ask(run, **needs):
    return recommend(run, Needs(**needs), run.schemes)


@pytest.mark.parametrize(
    ("needs", "winner"),
    [
        ({}, "ecmh-gls254"),
        ({"max_multiplicity": 1}, "adhash-4096"),
        ({"max_multiplicity": 1, "features": {"multiset"}}, "solana-lthash"),
        ({"max_multiplicity": 2}, "solana-lthash"),
        ({"max_multiplicity": 2**16 - 1}, "solana-lthash"),
        ({"max_multiplicity": 2**16}, "folly-lthash20"),
        ({"max_multiplicity": 2**20}, "ecmh-gls254"),
        ({"max_multiplicity": 2, "most_bytes": {"state": 2047}}, "ecmh-gls254"),
        ({"max_multiplicity": 2, "security": 192}, "folly-lthash20"),
        ({"features": {"constant-time", "merge", "remove"}}, "ecmh-gls254-blinded"),
        ({"mix": {"add": 99, "digest": 1}}, "ecmh-gls254-blinded"),
        ({"features": MEMBERSHIP}, "bloom-128-shake128"),
        ({"features": MEMBERSHIP | {"remove"}}, "merkle-sha256"),
        ({"features": MEMBERSHIP | {"collision-free"}}, "merkle-sha256"),
        ({"features": {"non-membership"}}, "merkle-sha256"),
        (
            {"features": MEMBERSHIP, "most_bytes": {"digest": 3000}, "set_size": 100},
            "bloom-128-shake128",
        ),
        (
            {"features": MEMBERSHIP, "most_bytes": {"digest": 3000}, "set_size": 200},
            "merkle-sha256",
        ),
    ],
)
def test_the_needs_decide(run, needs, winner):
    assert ask(run, **needs).ranking[0].scheme["id"] == winner


@pytest.mark.parametrize("features", [set(), MEMBERSHIP])
def test_the_unfit_are_never_ranked_and_every_scheme_is_accounted_for(run, features):
    found = ask(run, security=0, features=features)
    ranked = {each.scheme["id"] for each in found.ranking}
    assert not [name for name in ranked if "sha1" in name or "lthash" in name]
    assert not [
        name for name in ranked if name.startswith(("ecc-", "adhash", "nguyen", "rsa-trap"))
    ]
    everything = {name for name, each in run.schemes.items() if each["kind"] in SET_KINDS}
    assert ranked ^ found.excluded.keys() == everything
    assert not [why for why in found.excluded.values() if "did not measure" in why]


def test_a_class_takes_estimates_a_little_under_it(run):
    found = ask(run)
    assert {"sui-ecmh", "muhash-3072"} <= {each.scheme["id"] for each in found.ranking}
    assert found.excluded["ecmh-sect239k1"] == "it has 119.5 bits of security"


def test_costs_and_sizes_scale_by_what_was_measured(run):
    found = ask(run, mix={"build": 1}, set_size=2**20 - 1, element_bytes=2016)
    (merkle,) = (each for each in found.ranking if each.scheme["id"] == "merkle-sha256")
    assert merkle.cost.value == pytest.approx(7 * (2**20 - 1) * 3)
    assert merkle.cost.bounds is None
    assert "scaled from n = 64 as n" in merkle.basis
    assert merkle.sizes["witness"] == pytest.approx(33 * 20, rel=0.01)
    tight = ask(run, most_bytes={"witness": 400, "digest": 400}, set_size=2**20)
    assert tight.ranking[0].scheme["id"].startswith("rsa-3072")
    assert (
        ask(run, features=MEMBERSHIP | {"no-trusted-setup"}).excluded[tight.ranking[0].scheme["id"]]
        == "it needs a trusted set-up"
    )


def test_a_limit_covers_the_witness_of_absence(run):
    found = ask(run, features={"non-membership"}, most_bytes={"witness": 400})
    assert found.excluded["rsa-3072-sha3-prime"] == "its witness has 419 bytes"


def test_a_cost_at_another_size_is_not_passed_off(run, tmp_path):
    one_size = made_up(tmp_path / "run", "quick", cost)
    assert not ask(one_size, element_bytes=10**6).ranking
    first = ask(run, element_bytes=1024, mix={"remove": 1}).ranking[0]
    assert (first.cost.value, first.basis) == (pytest.approx(8), "scaled from 32 B")


def test_the_report_opens_with_the_same_choice(run):
    first, *rest = findings.sentences(run)
    assert first.startswith(
        "For any multiplicities, the fastest multiset hash in batches is ecmh-gls254 ("
    )
    assert "4.00 ns for an element of 32 bytes" in first
    assert "takes 25.0 times as long" in first
    assert any("adhash-4096 [sets-only]" in each for each in rest)
    assert any("bloom-128-shake128 [not-collision-free]" in each for each in rest)


def test_it_prefers_this_machines_run_to_the_shipped_one_and_says_which(tmp_path):
    def source(*options):
        advice = json.loads(msetbench("recommend", "--json", *options, cwd=tmp_path).stdout)
        assert advice["ranking"]
        return advice["source"]["kind"]

    made_up(
        tmp_path / "runs" / "elsewhere", "quick", cost, edit=lambda c: c["machine"].update(cpu="X")
    )
    assert source() == "reference"
    here = machine.System().facts(sorted(os.sched_getaffinity(0)))
    made_up(tmp_path / "runs" / "here", "quick", cost, edit=lambda c: c["machine"].update(here))
    assert source() == "this machine"
    assert source("--need", "Non-Membership") == source("--reference") == "reference"
    assert source("--results", "runs/elsewhere") == "other"


def test_the_text_gives_exact_bits_reasons_and_caveats(run):
    text = " ".join(
        msetbench("recommend", "--results", run.path, "--need", "remove,merge").stdout.split()
    )
    assert "127" in text.partition("ecmh-gls254")[2][:80]
    assert "little deployed" in text
    assert "post-quantum" in text
    assert "multiplicities can wrap its 16-bit lanes" in text
    none = msetbench("recommend", "--results", run.path, "--security", 1000).stdout
    assert "No scheme meets these needs" in none


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--need", "marge"], "did you mean 'merge'"),
        (["--mix", "ad=1"], "did you mean 'add'"),
        (["--mix", "add=0"], "positive weight"),
        (["--mix", "add=x"], "positive weight"),
        (["--security", "inf"], "takes a number"),
        (["--max-multiplicity", "0"], "--max-multiplicity"),
        (["--results", "missing"], "cannot read missing"),
    ],
)
def test_bad_needs_are_refused(options, message):
    assert message in refusal("recommend", *options)
