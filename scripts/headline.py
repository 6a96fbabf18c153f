"""Rewrites the README's table and plot from the reference run.

Usage: PYTHONPATH=harness:report .venv/bin/python scripts/headline.py
"""

import re
import textwrap
from pathlib import Path

from msetbench_report import findings, wording
from msetbench_report.needs import Needs
from msetbench_report.reader import Run, read_run
from msetbench_report.recommendation import recommend

ROOT = Path(__file__).resolve().parents[1]
PLOT = "results/reference/frontier.svg"
SECTION = re.compile(r"(?<=<!-- headline -->\n).*(?=<!-- end of headline -->)", re.DOTALL)
SCHEMES = (
    *("ecmh-gls254", "ecmh-gls254-blinded", "adhash-4096", "solana-lthash", "bitcoin-muhash3072"),
    *("folly-lthash16", "muhash-3072", "sui-ecmh", "bch-ecmh"),
)


def reference() -> Run:
    run = read_run(ROOT / "results" / "reference")
    assert isinstance(run, Run)
    return run


def section(run: Run) -> str:
    batch, single = (
        {
            each.scheme["id"]: each
            for each in recommend(
                run, Needs(max_multiplicity=1, element_bytes=32, mix={name: 1}), run.schemes
            ).ranking
        }
        for name in ("add-batch", "add")
    )
    lines = [
        "| Multiset hash | Security bits | State bytes | In batches | One at a time |",
        "| --- | ---: | ---: | ---: | ---: |",
    ]
    for name in (each for each in batch if each in SCHEMES):
        scheme = batch[name].scheme
        marks = "".join(f" ({flag})" for flag in wording.cautions(scheme))
        times = (wording.duration(each[name].cost.value or 0) for each in (batch, single))
        sizes = f"{scheme['security_bits']:g}", f"{scheme['state_bytes']:,}"
        lines.append(f"| `{name}`{marks} | {' | '.join((*sizes, *times))} |")
    machine = run.context["machine"]
    vectors = "AVX-512" if "avx512f" in machine["features"] else "AVX2"
    method = (
        "Median time to add a 32-byte element, hashing included, in the "
        f"[reference run](results/README.md) on one core of an {machine['cpu']} with {vectors}. "
        "[ECMH's speed](docs/schemes/ecmh-speed.md) has more."
    )
    plot = f"![Time for an element against the size of the state]({PLOT})"
    return "\n".join([textwrap.fill(method, 100), "", *lines, "", plot, ""])


def main() -> None:
    run, readme = reference(), ROOT / "README.md"
    readme.write_text(SECTION.sub(lambda _: section(run), readme.read_text()))
    (ROOT / PLOT).write_bytes(findings.frontiers(run)[0].encoded("svg"))


if __name__ == "__main__":
    main()
