"""Other projects' published known answers, which are kept outside this repository.

A file `SCHEME.json` has a list of `cases`. A case starts from the empty multiset or from the saved
state `initial_state`, perhaps under a `key`, applies `add` and then `remove`, and gives the
`expected` bytes of its `output`: the `digest` or the saved `state`. `display_hex` and
`display_base58` are the digest as that project shows it.
"""

import json
from dataclasses import dataclass

import pytest

from support.native import BUILD, ROOT, Session, schemes

FOLDER = ROOT.parent / "shared" / "vectors" / "third-party"
OPERATIONS = {"digest": "digest", "state": "save"}
DISPLAYS = ("display_hex", "display_base58")
# These say where a case is from, and need no check.
NOTES = ("published", "origin")


@dataclass(frozen=True)
class Case:
    add: list[bytes]
    remove: list[bytes]
    operation: str
    expected: bytes
    key: bytes
    initial_state: bytes | None
    shown: str | None

    @property
    def multiset(self):
        return [(1, item) for item in self.add] + [(-1, item) for item in self.remove]


def _case(fields):
    fields = {name: value for name, value in fields.items() if name not in NOTES}
    initial = fields.pop("initial_state", None)
    case = Case(
        add=[bytes.fromhex(item) for item in fields.pop("add")],
        remove=[bytes.fromhex(item) for item in fields.pop("remove")],
        operation=OPERATIONS[fields.pop("output")],
        expected=bytes.fromhex(fields.pop("expected")),
        key=bytes.fromhex(fields.pop("key", "")),
        initial_state=None if initial is None else bytes.fromhex(initial),
        shown=next((fields.pop(name) for name in DISPLAYS if name in fields), None),
    )
    assert not fields, f"a case has fields that nothing checks: {sorted(fields)}"
    return case


def cases(scheme):
    """The scheme's cases. Skips the test if the folder is absent."""
    if not FOLDER.is_dir():
        pytest.skip("the published vectors are not in ../shared/vectors/third-party")
    document = json.loads((FOLDER / f"{scheme}.json").read_text())
    assert document["scheme"] == scheme
    assert document["cases"]
    return [_case(fields) for fields in document["cases"]]


def providers(scheme):
    """pytest parameters (plugin, scheme, impl) from every plugin that lists the scheme."""
    return [
        pytest.param(
            path.stem,
            scheme,
            impl["name"],
            id=f"{scheme}/{impl['name']}",
            marks=pytest.mark.skipif(bool(impl["unavailable"]), reason=impl["unavailable"]),
        )
        for path in sorted((BUILD / "plugins").glob("*.so"))
        for impl in schemes(path.stem).get(scheme, {"impls": []})["impls"]
    ]


def check(plugin, scheme, impl):
    """Runs the scheme's cases on one implementation, one element at a time and in batches."""
    published = cases(scheme)
    with Session(plugin, scheme, impl) as session:
        for number, case in enumerate(published):
            for suffix in ("", "-batch"):
                session.new(**({"key": case.key} if case.key else {}))
                if case.initial_state is not None:
                    session.call("load", [case.initial_state])
                session.call(f"add{suffix}", case.add)
                session.call(f"remove{suffix}", case.remove)
                (got,) = session.call(case.operation)
                assert got.hex() == case.expected.hex(), f"case {number} by add{suffix}"
