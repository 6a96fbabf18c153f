import base64
import json
import re
import shutil
from html.parser import HTMLParser

import pytest

from msetbench_report import wording
from msetbench_report.reader import read_run
from support.cli import BRIEFLY, msetbench, refusal, rows_in, toy_plugin
from support.native import ROOT

VERSION_1 = ROOT / "tests" / "fixtures" / "results-v1"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = [], [], ""
        self.feed(path.read_text())
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += f" {data}"

    @property
    def plots(self):
        images = [link.partition(",")[2] for link in self.links if link.startswith("data:image")]
        return [base64.b64decode(image).decode() for image in images]


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(VERSION_1, tmp_path / "run")


def test_format_version_1_opens_whole():
    rows = read_run(VERSION_1).rows
    for row, line in zip(rows, rows_in(VERSION_1), strict=True):
        assert (row["case_id"], row["status"]) == (line["case_id"], line["status"])
        assert row["ns"] == (pytest.approx(float(line["ns"])) if line["ns"] else None)
    assert {row["status"] for row in rows} == {"ok", "unconverged", "skipped", "failed"}


def test_the_page_is_self_contained_and_tells_everything(stored):
    assert msetbench("report", stored).stdout.strip() == str(stored / "report.html")
    page, run = Page(stored / "report.html"), read_run(stored)
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert run.context["machine"]["cpu"] in page.text
    for warning in run.context["warnings"]:
        assert warning["text"] in page.text
    for row in run.rows:
        assert (wording.duration(row["ns"]) if row["ns"] else row["reason"]) in page.text
        if row["ci_low_ns"]:
            assert wording.span(row) in page.text
    for caveat in run.schemes["ecc-secp256r1-sha256"]["caveats"]:
        assert caveat in page.text
    assert "rsa-2048-sha256 not-collision-free" in page.text
    assert any("digest size in bytes" in plot for plot in page.plots)
    for plot in page.plots:
        assert not re.search(r"ecc-secp256r1-sha256(?! \[broken\])", plot)


def test_runs_stay_apart_on_one_page(stored, tmp_path):
    msetbench("report", stored, VERSION_1 / "results.json", "--out", tmp_path / "both.html")
    assert Page(tmp_path / "both.html").tags.count("article") == 2


def test_a_plugins_text_stays_text(tmp_path):
    name = '=1+1<script>alert("$\\x$")</script>'
    plugin = toy_plugin(tmp_path, scheme=name)
    out = tmp_path / "out"
    options = ["--scheme", "=*", "--operation", "add-batch", *BRIEFLY, "--out", out]
    assert name in msetbench("run", "--plugin", plugin, *options).stdout
    assert rows_in(out)[-1]["scheme"] == f"'{name}"
    page = Page(out / "report.html")
    assert name in page.text
    assert page.tags.count("script") == 1, "only the one that sorts the tables"
    assert page.plots
    assert not any("<script" in plot for plot in page.plots)


def first_row(document):
    return next(each for each in document["benchmarks"] if each.get("status") == "ok")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda d: d["context"].update(format_version=2), "needs a newer msetbench"),
        (lambda d: d["context"].pop("format_version"), "not a results file"),
        (lambda d: d["context"].pop("timer"), "timer: field required"),
        (lambda d: d["context"]["timer"].update(issue_rate=None), "issue_rate"),
        (lambda d: d["context"]["schemes"]["sha256"].pop("capabilities"), "capabilities"),
        (lambda d: first_row(d).update(set_size=None), "lacks a size"),
        (lambda d: d.pop("benchmarks"), "'benchmarks' is missing"),
        (lambda d: first_row(d).update(ns="fast"), "ns: input should be a valid number"),
        (lambda d: first_row(d).update(ns=None), "do not fit its status"),
        (lambda d: d["context"]["schemes"].clear(), "is not described"),
    ],
)
def test_damage_gets_a_clear_error(stored, damage, message):
    document = json.loads((stored / "results.json").read_text())
    damage(document)
    (stored / "results.json").write_text(json.dumps(document))
    assert message in refusal("report", stored)


def test_a_cut_or_missing_file_gets_a_clear_error(stored):
    path = stored / "results.json"
    assert ".html file" in refusal("report", stored, "--out", path)
    path.write_bytes(path.read_bytes()[:5000])
    assert "not valid JSON at line" in refusal("report", stored)
    path.unlink()
    assert "cannot read" in refusal("report", stored)


@pytest.mark.parametrize(
    ("ns", "text"),
    [(0.1234, "0.123 ns"), (99.96, "100 ns"), (999.6, "1.00 µs"), (12_345_678, "12.3 ms")],
)
def test_durations_keep_three_digits(ns, text):
    assert wording.duration(ns) == text


def test_intervals_are_rounded_outwards():
    row = {"ns": 1234.0, "ci_low_ns": 1229.9, "ci_high_ns": 1240.1}
    assert wording.span(row) == "1.22–1.25 µs"
    assert wording.interval(row) == "-0.4% +0.5%"
