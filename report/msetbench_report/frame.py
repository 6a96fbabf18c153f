"""A run's measured rows as a data frame, with what the plots group and label them by."""

import pandas as pd

from msetbench_report import Json, wording
from msetbench_report.reader import Run


def scheme_label(scheme: Json) -> str:
    """The id and its gravest caution, so that no plot shows a weak scheme as merely a fast one."""
    marks = wording.cautions(scheme)
    return f"{scheme['id']} [{marks[0]}]" if marks else str(scheme["id"])


def measured(run: Run) -> pd.DataFrame:
    schemes = run.schemes
    records = []
    for row in run.rows:
        if row["ns"] is None:
            continue
        scheme = schemes[row["scheme"]]
        known = row["ci_low_ns"] is not None
        records.append(
            row
            | {
                "kind": scheme["kind"],
                "family": scheme["family"],
                "security_bits": scheme["security_bits"],
                "digest_bytes": row["digest_bytes"] or scheme["digest_bytes"],
                "label": scheme_label(scheme),
                "entrant": f"{scheme_label(scheme)} · {row['impl']}",
                "case": wording.sizes(row),
                "title": wording.operation(row),
                "settled": row["status"] == "ok",
                "low": row["ci_low_ns"] if known else row["ns"],
                "high": row["ci_high_ns"] if known else row["ns"],
            }
        )
    return pd.DataFrame.from_records(records)
