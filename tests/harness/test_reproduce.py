import csv
import json

import pytest

from msetbench_report import paper_tables, verdicts
from msetbench_report.cells import Cell
from msetbench_report.paper_spec import Claim
from msetbench_report.quantities import paper_of
from support.cli import msetbench, refusal
from support.runs import CYCLES_PER_NS, loaded_catalog, made_up

PAPERS = ["ecmh", "accumulators", "hashstream", "fasthash", "elligator"]
ORDERING = {"kind": "ordering", "over": {}}
FIVE_TIMES = {"kind": "ratio", "over": {}, "at_least": 5}
RATE = {"kind": "rate", "at_most": 100}


@pytest.mark.parametrize(
    ("claim", "bounds", "word"),
    [
        (ORDERING, (0.5, 0.99), "holds"),
        (ORDERING, (0.9, 1.1), "cannot tell"),
        (ORDERING, (1.01, 1.02), "does not hold"),
        (FIVE_TIMES, (5.1, 50), "holds"),
        (FIVE_TIMES, (4.9, 50), "cannot tell"),
        (FIVE_TIMES, (3.0, 3.4), "cannot tell"),
        (FIVE_TIMES, (3.0, 3.3), "does not hold"),
        (FIVE_TIMES | {"at_least": 1.2}, (0.9, 0.95), "does not hold"),
        (RATE, (10, 100), "holds"),
        (RATE, (199, 300), "cannot tell"),
        (RATE, (201, 300), "does not hold"),
    ],
)
def test_a_verdict_follows_the_interval_and_allows_for_the_cpu(claim, bounds, word):
    cell = Cell(sum(bounds) / 2, "ratio", bounds)
    assert verdicts.judge(Claim(text="", source="", **claim), cell).word == word


def test_a_size_gets_no_allowance_and_a_cost_without_an_interval_no_verdict():
    claim = Claim(text="", source="", **RATE)
    assert verdicts.judge(claim, Cell(101, "digest_bits")).word == "does not hold"
    assert verdicts.judge(claim, Cell(1, "cycles", note="unconverged")).word == "cannot tell"
    assert verdicts.judge(claim, Cell(1, "cycles", (1, 2)), rounds=7).word == "cannot tell"


@pytest.mark.parametrize("quick", [False, True])
@pytest.mark.parametrize("paper", PAPERS)
def test_every_claim_and_timed_figure_finds_its_one_case(tmp_path, paper, quick):
    run = made_up(
        tmp_path / "run",
        f"{paper}-paper",
        lambda case: 100 + case.lengths[1],
        quick=quick,
        sizes=lambda _: {"digest_bytes": 64},
    )
    judged = verdicts.judge_all(run)
    assert len(judged) >= 5
    for each in judged:
        assert each.own.cell.span, each.claim.text
        assert each.best.cell.span, each.claim.text
    for each in paper_tables.entries_of(run, paper_of(run)):
        figure = each.figure
        elsewhere = figure.machine.startswith(("Cortex", "Ryzen")) or "Farfalle" in figure.scheme
        if elsewhere or figure.operation == "parameter":
            assert list(each.cells) == ["published"]
        else:
            assert each.cells["measured"].value is not None, figure


def test_figures_meet_in_the_papers_units(tmp_path):
    def cost(case):
        return (
            (600 + 2 * case.lengths[1]) / CYCLES_PER_NS / (1 if case.impl.name == "openssl" else 4)
        )

    run = made_up(tmp_path / "run", "hashstream-paper", cost, noise=0)
    (table,) = (each for each in paper_tables.lay_out(run) if each.title.startswith("Table 4"))
    rows = {
        head["text"].rpartition(" · ")[2]: {
            c["text"]: cell.get("value") for c, cell in zip(table.columns, cells, strict=True)
        }
        for head, cells in table.rows
        if head["text"].startswith("Hashstream/PC · siv · Skylake")
    }
    assert (rows["published"]["64 B"], rows["published"]["long"]) == (15.1, 1.8)
    assert rows["measured"]["64 B"] == pytest.approx(728 / 64)
    assert rows["measured"]["long"] == pytest.approx(2)
    assert rows["measured / published"]["long"] == pytest.approx(2 / 1.8)


@pytest.fixture
def ecmh(tmp_path):
    """AdHash overtakes ECMH only with today's implementations."""

    def cost(case):
        if case.impl.scheme.startswith("adhash"):
            return 1000 if case.impl.name == "portable" else 10
        return 100 if case.operation.batch else 500

    made_up(tmp_path / "run", "ecmh-paper", cost, noise=0, quick=True)
    return tmp_path / "run"


def test_a_stored_run_gives_verdicts_and_exports(ecmh, tmp_path):
    out = tmp_path / "out"
    done = msetbench("reproduce", "ECMH", "--from", ecmh, "--out", out)
    assert "Only the headline figure" in done.stdout
    found = {each["text"]: each for each in json.loads((out / "verdicts.json").read_text())}
    claim = found["In batches, ECMH is faster than AdHash at 128 bits"]
    assert (claim["verdict"], claim["value"]) == ("holds", pytest.approx(0.1))
    vectors = loaded_catalog().schemes["adhash-4096"].default.name != "portable"
    assert claim["changes"] == vectors
    assert claim["best"]["verdict"] == ("does not hold" if vectors else "holds")
    with (out / "tables" / "abstract-published-and-measured.csv").open() as file:
        (row,) = csv.DictReader(file)
    assert (float(row["Published"]), float(row["Measured"])) == (3e6, 1e7)
    assert r"\toprule" in (out / "tables" / "the-papers-claims.tex").read_text()
    assert "| holds |" in (out / "tables" / "the-papers-claims.md").read_text()
    for kind, start in {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}.items():
        assert (
            (out / "figures" / f"digest-size-against-security.{kind}")
            .read_bytes()
            .startswith(start)
        )


def test_a_users_figures_are_used_and_their_text_stays_text(ecmh, tmp_path):
    name = r"=1+1 <script>a|b</script> \input{x} $&%_ [l](u)"
    (tmp_path / "own.csv").write_text(
        f"Table;Scheme;Operation;Value;Unit\n../1;ECMH-gls254;add;750,0;cycles\n../1;{name};add;1;ms\n"
    )
    out = tmp_path / "out"
    done = msetbench(
        "reproduce", "ecmh", "--from", ecmh, "--published", tmp_path / "own.csv", "--out", out
    )
    assert "1 of 2 given figures have no measured counterpart" in done.stderr
    table = out / "tables" / "1-published-and-measured"
    with table.with_suffix(".csv").open() as file:
        ours, theirs = csv.DictReader(file)
    assert float(ours["Measured / published"]) == pytest.approx(2)
    assert theirs["Figure"].startswith(f"'{name}")
    assert (
        r"\<script\>a\|b\</script\> \\input{x} \$\&%\_ \[l\](u)"
        in table.with_suffix(".md").read_text()
    )
    assert (
        r"\textbackslash{}input\{x\} \$\&\%\_ {[}l{]}(u)" in table.with_suffix(".tex").read_text()
    )
    assert "<script>a" not in (out / "report.html").read_text()


def test_a_paper_is_measured_with_its_own_statistic(tmp_path):
    options = ["--quick", "--rounds", 1, "--budget", 0.02, "--make-up", 0, "--json"]
    done = msetbench("reproduce", "elligator", *options, "--out", tmp_path)
    assert len(json.loads(done.stdout)) == 6
    with (tmp_path / "results.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["operation"] == "generate-fixed"]
    assert {row["statistic"] for row in rows if row["ns"]} == {"mean", "median-of-calls"}
    assert len({row["case_id"] for row in rows}) == 4


def test_bad_input_is_refused_before_anything_runs(ecmh, tmp_path):
    (tmp_path / "own.csv").write_text("scheme,value,unit\na,fast,ns\n")
    here = {"cwd": tmp_path}
    assert "did you mean 'ecmh'" in refusal("reproduce", "emch", **here)
    assert "own.csv, line 2" in refusal("reproduce", "ecmh", "--published", "own.csv", **here)
    assert "not of fasthash-paper" in refusal("reproduce", "fasthash", "--from", ecmh, **here)
    assert not (tmp_path / "runs").exists()
