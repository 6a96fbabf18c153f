import json
from collections.abc import Sequence
from pathlib import Path

from msetbench import catalog
from msetbench.terminal import note, print_table


def list_schemes(patterns: Sequence[str], plugins: Sequence[Path], *, as_json: bool) -> int:
    found = catalog.load(plugins)
    schemes = [scheme.to_json() for scheme in found.matching(patterns)]
    if as_json:
        print(json.dumps(schemes, indent=2))
    else:
        rows = [
            [
                each["id"],
                each["kind"],
                f"{each['security_bits']:g}",
                str(each["digest_bytes"] or "varies"),
                " ".join(each["impls"]) or "(none runs here)",
                ", ".join(each["flags"]),
            ]
            for each in schemes
        ]
        header = ["scheme", "kind", "security", "digest bytes", "implementations", "notes"]
        print_table(header, rows, right=["security", "digest bytes"])
    for path, reason in found.broken.items():
        note(f"msetbench: {path.name} {reason}")
    return 1 if found.broken else 0
