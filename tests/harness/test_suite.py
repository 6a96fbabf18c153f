import codecs

import pytest

from msetbench import catalog, plan, suite
from msetbench.errors import UsageError

SWEEP = """\
[measure]
huge_pages = "off"

[[benchmark]]
schemes = ["adhash-4096"]
impls = "portable"
operations = ["add-batch", "add", "digest"]
element_bytes = [32, "1-64"]
batch_size = [16, 1024]
"""


@pytest.fixture(scope="module")
def schemes():
    return catalog.load()


@pytest.fixture
def cases(tmp_path, schemes):
    def planned(data):
        (tmp_path / "s.toml").write_bytes(data.encode() if isinstance(data, str) else data)
        loaded = suite.load(str(tmp_path / "s.toml"))
        return [case.work for case in plan.plan(loaded, schemes, plan.Filters(), ad_hoc=False)][2:]

    return planned


def test_a_size_is_swept_only_where_it_means_something(cases):
    assert cases(SWEEP) == [
        "add-batch/element_bytes:32/batch_size:16/set_size:0/threads:1",
        "add-batch/element_bytes:32/batch_size:1024/set_size:0/threads:1",
        "add-batch/element_bytes:64/batch_size:16/set_size:0/threads:1/lengths:1-64",
        "add-batch/element_bytes:64/batch_size:1024/set_size:0/threads:1/lengths:1-64",
        "add/element_bytes:32/batch_size:1/set_size:0/threads:1",
        "add/element_bytes:64/batch_size:1/set_size:0/threads:1/lengths:1-64",
        "digest/element_bytes:32/batch_size:1/set_size:1024/threads:1",
        "digest/element_bytes:64/batch_size:1/set_size:1024/threads:1/lengths:1-64",
    ]


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + SWEEP.replace("\n", " \r\n").encode(),
        SWEEP.replace("\n", "\r"),
        SWEEP.encode("utf-16"),
        SWEEP.upper(),
        SWEEP.replace('"adhash-4096"', '" adhash-4096 "'),
        SWEEP + SWEEP.partition("\n\n")[2],
    ],
    ids=["bom-crlf", "cr", "utf-16", "capitals", "spaces", "repeated"],
)
def test_ordinary_variants_give_the_same_cases(cases, data):
    assert cases(data) == cases(SWEEP)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("batch_size", "batch_sise", 9, "unknown key 'batch_sise'; did you mean 'batch_size'?"),
        ("schemes", "scheme", 5, "did you mean 'schemes'?"),
        ("[measure]", "[mesure]", 1, "did you mean 'measure'?"),
        ("[[benchmark]]", "[[benchmarks]]", 4, "did you mean 'benchmark'?"),
        ("huge_pages", "hugepages", 2, "did you mean 'huge_pages'?"),
        ('"off"', '"of"', 2, "did you mean 'off'?"),
        ('["adhash-4096"]', '[\n"sha256",\n"adhsh-4096"]', 7, "did you mean 'adhash-4096'?"),
        ('"portable"', '"protable"', 6, "did you mean 'portable'?"),
        ('"digest"', '"digets"', 7, "did you mean 'digest'?"),
        ('"1-64"', '"64-1"', 8, "not '64-1'"),
        ("[16, 1024]", "[16, 0]", 9, "greater than or equal to 1, not 0"),
        ("[16, 1024]", "[true]", 9, "not True"),
        ("[16, 1024]", "[]", 9, "at least 1 item"),
        ("batch_size = [16, 1024]", 'params = { kye = "00" }', 9, "did you mean 'key'?"),
        ("batch_size = [16, 1024]", 'params = { key = "zz" }', 9, "pairs of hex digits"),
        ('schemes = ["adhash-4096"]\n', "", 4, "the key 'schemes' is missing"),
        ("[16, 1024]", "[16, 1024]\n[[benchmark]]\nschemes = 'nope'", 11, "unknown scheme 'nope'"),
        ("[16, 1024]", "1\nBATCH_SIZE = 2", 9, "two spellings"),
    ],
)
def test_a_mistake_gets_its_line_and_the_nearest_name(cases, old, new, line, message):
    with pytest.raises(UsageError) as error:
        cases(SWEEP.replace(old, new))
    assert f"s.toml, line {line}: " in str(error.value)
    assert message in str(error.value)


def test_broken_toml_gets_its_line(cases):
    with pytest.raises(UsageError, match="line 6"):
        cases(SWEEP.replace('"portable"', "portable"))


@pytest.mark.parametrize("name", suite.builtin_suites())
def test_builtin_suites_plan(schemes, name):
    planned = plan.plan(suite.load(name), schemes, plan.Filters(), ad_hoc=False)
    assert len({case.id for case in planned}) == len(planned) > 2


def test_a_repeated_case_keeps_the_stricter_targets(tmp_path, schemes):
    (tmp_path / "s.toml").write_text(
        '[[benchmark]]\nschemes = "blake2s"\nprecision = 0.5\nmin_samples = 5000'
    )
    unit, _ = plan.plan(suite.load(str(tmp_path / "s.toml")), schemes, plan.Filters(), ad_hoc=False)
    assert (unit.measure.precision, unit.measure.min_samples) == (0.001, 5000)


def test_a_named_scheme_without_a_case_gets_a_warning(cases, capsys):
    cases(SWEEP.replace('"adhash-4096"', '"adhash-4096", "sha256"'))
    assert "line 5: no case applies to sha256" in capsys.readouterr().err
