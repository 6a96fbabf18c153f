import codecs

import pytest

from msetbench import published
from msetbench.errors import UsageError

PLAIN = "table,scheme,operation,bytes,value,unit\nT,a,add,1024,2.5,µs\nT,b,add,long,22850,cycles\n"


def figures(tmp_path, content):
    path = tmp_path / "figures.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(f.scheme, f.operation, f.bytes, f.value, f.unit) for f in published.read(path)]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        codecs.BOM_UTF8 + PLAIN.replace("\n", "\r\n").encode(),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", ";").replace("2.5", "2,5"),
        PLAIN.replace(",", ";")
        .replace("2.5", "2,5")
        .replace("22850", "22.850")
        .replace("1024", "1.024"),
        PLAIN.replace("2.5", '"2,5"').replace("22850", "22 850"),
        PLAIN.replace("22850", '"22,850"').replace("1024", "1024.0"),
        PLAIN.replace("22850", "2.285E+04"),
        "sep=;\nOur figures; from the paper\n;;\n" + PLAIN.replace(",", ";") + "\n;;;;;\nA note\n",
        PLAIN.replace("scheme", " Scheme ")
        .replace("value", "VALUE")
        .replace("long", "Long")
        .replace("cycles", "Cycles")
        .replace(",", " , "),
        PLAIN.replace("\n", ",,\n"),
    ],
    ids=range(12),
)
def test_ordinary_spellings_give_the_same_figures(tmp_path, content):
    wanted = [("a", "add", "1024", 2.5, "µs"), ("b", "add", "long", 22850, "cycles")]
    assert figures(tmp_path, content) == wanted


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "has no column 'scheme'"),
        (PLAIN.replace("unit", "units"), "has no column 'unit'"),
        (PLAIN.replace("operation", "opertion"), "did you mean 'operation'"),
        (PLAIN.replace("table", "value"), "twice"),
        (PLAIN.splitlines()[0], "no figures"),
        (PLAIN.replace("2.5", "2,5"), "line 2: there are more cells than columns"),
        (PLAIN.replace("2.5", "25").replace("22850", '"22,850"'), "line 3: in '22,850' the mark"),
        (PLAIN.replace(",", ";").replace("2.5", "2.500"), "line 2: in '2.500' the mark"),
        *(
            (PLAIN.replace("2.5", each), "not a positive number")
            for each in ["0", "-1", "nan", "1e999", "1_0", "."]
        ),
        (PLAIN.replace("2.5", ""), "line 2: the value is empty"),
        (PLAIN.replace("1024", "1 MiB"), "line 2: bytes is a whole number"),
        (b"PK\3\4", "workbook"),
    ],
)
def test_the_rest_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(UsageError, match=message):
        figures(tmp_path, content)
