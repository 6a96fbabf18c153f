#!/usr/bin/env python3
"""Prints impls/ecmh/answers.txt, the ECMH plugin's known answers, from tests/vectors."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

VECTORS = Path(__file__).resolve().parents[1] / "tests" / "vectors"


def case_lines(case: dict[str, Any]) -> Iterator[str]:
    yield f"new key={case['key']}" if case.get("key") else "new"
    words = [("" if count == 1 else f"{count}*") + (data or ".") for count, data in case["items"]]
    if words:
        yield "add " + " ".join(words)
    yield f"digest -> {case['digest']}"


def curve_lines(name: str, cases: list[dict[str, Any]]) -> Iterator[str]:
    yield ""
    yield f"[ecmh-{name} ecmh-{name}-blinded]"
    for case in cases:
        yield from case_lines(case)

    digests = {json.dumps(case["items"]): case["digest"] for case in cases if "key" not in case}
    one, both = digests['[[1, "616263"]]'], digests['[[1, "616263"], [1, "646566"]]']
    yield "new"
    yield f"load {one}"
    yield f"decode {one[2:]} -> refused"
    yield "add 646566"
    yield f"save -> {both}"
    yield "remove 646566"
    yield f"digest -> {one}"


def answers() -> str:
    curves = json.loads((VECTORS / "ecmh.json").read_text())["curves"]
    extra = json.loads((VECTORS / "multiset-extra.json").read_text())
    lines = ["# Written by scripts/ecmh_answers.py from tests/vectors."]
    for name, vectors in curves.items():
        keyed = [case for case in extra if case["scheme"] == f"ecmh-{name}"]
        lines += curve_lines(name, vectors["cases"] + keyed)
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(answers(), end="")
