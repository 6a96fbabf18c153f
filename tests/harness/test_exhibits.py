import dataclasses

import pytest

from msetbench import catalog, plan, results, suite
from msetbench.errors import UsageError
from msetbench.outcome import Outcome
from msetbench.rounds import Round
from msetbench_report import exhibits
from msetbench_report.exhibit_spec import Exhibit
from msetbench_report.pivot import pivot
from msetbench_report.reader import read_run
from support.native import ROOT

STORED = read_run(ROOT / "tests" / "fixtures" / "results-v1")


def row(scheme, **wanted):
    (found,) = (r for r in STORED.rows if r["scheme"] == scheme and wanted.items() <= r.items())
    return found


def table(**spec):
    context = STORED.context | {"suite": {"exhibits": [{"title": "t", **spec}]}}
    (laid_out,) = exhibits.lay_out(dataclasses.replace(STORED, context=context))
    return laid_out


def test_cells_and_ratios_come_from_the_right_rows():
    exhibit = Exhibit(
        title="t",
        where={"operation": "add-batch"},
        series=[
            {"label": "b{batch_size}"},
            {"label": "small", "where": {"batch_size": 16}, "hidden": True},
            {"label": "stated", "figures": [("adhash-4096", 50)]},
            {"label": "ratio", "ratio": ("small", "stated")},
        ],
    )
    columns = pivot(STORED, exhibit)
    assert list(columns) == ["b16", "b1024", "stated", "ratio"]
    assert columns["b1024"]["ecmh-gls254"].value == row("ecmh-gls254", batch_size=1024)["ns"]
    assert (columns["b16"]["toy"].value, columns["b16"]["toy"].note) == (None, "failed")
    small, ratio = row("adhash-4096", batch_size=16), columns["ratio"]["adhash-4096"]
    assert ratio.value == pytest.approx(small["ns"] / 50)
    assert ratio.bounds == pytest.approx((small["ci_low_ns"] / 50, small["ci_high_ns"] / 50))


def test_several_cases_in_one_cell_give_no_figure():
    laid_out = table(where={"scheme": "ecmh-*"}, series=[{"label": "cost"}])
    assert laid_out.rows[0][1][0]["text"] == "several cases"


def test_a_broken_scheme_is_marked_under_any_heading():
    laid_out = table(by="{impl} {family}", where={"operation": "verify"}, series=[{"label": "v"}])
    marked = [head["text"] for head, _ in laid_out.rows if "broken" in head["flags"]]
    assert marked == ["openssl ecc"]


def test_one_schemes_mark_does_not_spread_to_a_column_of_sizes():
    where = {"scheme": ["adhash-4096", "ecmh-gls254"], "batch_size": 1024}
    laid_out = table(where=where, series=[{"label": "size", "value": "state_bytes"}])
    assert laid_out.columns[0]["flags"] == []
    assert [head["flags"] for head, _ in laid_out.rows if head["flags"]] == [["sets-only"]]


def test_a_mistyped_field_is_caught_before_the_run(tmp_path):
    (tmp_path / "s.toml").write_text(
        '[[benchmark]]\nschemes = "sha256"\n[[exhibit]]\ntitle = "t"\n'
        'series = [{ label = "a", where = { operaton = "hash" } }]'
    )
    with pytest.raises(
        UsageError, match="line 5: unknown field 'operaton'; did you mean 'operation'"
    ):
        plan.plan(
            suite.load(str(tmp_path / "s.toml")), catalog.load(), plan.Filters(), ad_hoc=False
        )


@pytest.mark.parametrize("name", suite.builtin_suites())
def test_every_series_of_a_builtin_suite_finds_one_row_for_each_cell(name):
    loaded, found = suite.load(name), catalog.load()
    cases = plan.plan(loaded, found, plan.Filters(), ad_hoc=False)
    rounds = [[Round(n, n, n, n, n, 8, 1, "counter", 0, 0, "")] for n in range(1, len(cases) + 1)]
    run = dataclasses.replace(
        STORED,
        context={"schemes": {key: each.to_json() for key, each in found.schemes.items()}},
        rows=[results.row(Outcome(*each)) for each in zip(cases, rounds, strict=True)],
    )
    for exhibit in loaded.contents.exhibit:
        columns = pivot(run, exhibit)
        for series in exhibit.series:
            if not series.hidden and series.figures is None:
                alone = exhibit.model_copy(update={"series": [series]})
                assert columns[series.label] if series.ratio else pivot(run, alone), series
        for label, column in columns.items():
            assert all(cell.value is not None for cell in column.values()), (exhibit.title, label)
