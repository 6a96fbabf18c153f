"""Ranks the schemes that meet some needs by what one run measured."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from msetbench_report import Json, wording
from msetbench_report.cells import Cell
from msetbench_report.needs import SET_KINDS, Needs
from msetbench_report.reader import Run
from msetbench_report.scaling import scale
from msetbench_report.tables import Table, shown, words

UNMEASURED = "this run did not measure"
WITHOUT_ELEMENTS = ("merge", "subtract", "digest", "save", "load", "decode")


@dataclass(frozen=True)
class Candidate:
    scheme: Json
    impl: str
    cost: Cell
    """Of one operation of the mix, on average."""
    basis: str
    sizes: dict[str, int | None]

    @property
    def caveats(self) -> list[str]:
        flagged = [wording.FLAGS[each] for each in wording.cautions(self.scheme)]
        claim = self.scheme["implementations"].get(self.impl, {}).get("constant_time")
        timing = f"Constant time: {claim}" if claim else f"{self.impl} is not constant-time."
        assumed = [f"Assumes: {self.scheme['assumption']}"] if self.scheme["assumption"] else []
        return [*flagged, *self.scheme["caveats"], timing, *assumed]

    def to_json(self) -> Json:
        low, high = self.cost.bounds or (None, None)
        return {
            "scheme": self.scheme["id"],
            "impl": self.impl,
            "ns": self.cost.value,
            "ci_low_ns": low,
            "ci_high_ns": high,
            "basis": self.basis or "measured",
            "unconverged": bool(self.cost.note),
            "security_bits": self.scheme["security_bits"],
            **{f"{name}_bytes": size for name, size in self.sizes.items()},
            "flags": wording.cautions(self.scheme),
            "caveats": self.caveats,
        }


@dataclass(frozen=True)
class Recommendation:
    run: Run
    needs: Needs
    """With the sizes that were used, where the user gave none."""
    ranking: list[Candidate]
    excluded: dict[str, str]

    def to_json(self) -> Json:
        needs = self.needs
        return {
            "needs": {
                "security": needs.security,
                "max_multiplicity": needs.max_multiplicity,
                "features": sorted(needs.features),
                "most_bytes": dict(needs.most_bytes),
                "element_bytes": needs.element_bytes,
                "set_size": needs.set_size,
                "mix": needs.shares,
            },
            "ranking": [each.to_json() for each in self.ranking],
            "excluded": [{"scheme": name, "reason": why} for name, why in self.excluded.items()],
        }


def _plain_rows(run: Run) -> dict[str, list[Json]]:
    """By scheme: the measured cases with one thread, no parameters and the largest batch."""
    rows = [row for row in run.rows if row["ns"] and row["threads"] == 1 and not row["params"]]
    by_scheme: dict[str, dict[tuple[object, ...], Json]] = {}
    for row in sorted(rows, key=lambda each: (each["batch_size"], each["statistic"] == "median")):
        key = tuple(row[name] for name in ("impl", "operation", "element_bytes", "set_size"))
        by_scheme.setdefault(row["scheme"], {})[key] = row
    return {name: list(own.values()) for name, own in by_scheme.items()}


def _with_sizes(needs: Needs, rows: Sequence[Json]) -> Needs:
    """Where the user gave none, the sizes at which the run measured the most, or the smaller."""
    used = [row for row in rows if row["operation"] in needs.shares]

    def commonest(column: str) -> int | None:
        counts = Counter(row[column] for row in used if row[column])
        return max(counts, key=lambda size: (counts[size], -size), default=None)

    length = commonest("element_bytes") if needs.element_bytes is None else needs.element_bytes
    count = needs.set_size or commonest("set_size") if needs.kind == "accumulator" else None
    return replace(needs, element_bytes=length, set_size=count)


def _measured_size(rows: Sequence[Json], column: str, needs: Needs) -> int | None:
    showing = [row for row in rows if row[column] is not None]
    scaled = scale(showing, column, None, needs.set_size) if showing else None
    return round(scaled.row[column] * scaled.factor) if scaled else None


def _of(rows: Sequence[Json], operation: str) -> list[Json]:
    return [row for row in rows if row["operation"] == operation]


def _sizes(scheme: Json, rows: Sequence[Json], needs: Needs) -> dict[str, int | None]:
    """As the scheme states them or, where they depend on the set, as the run found them."""
    # An operation that changes the set ends with another size.
    steady = [row for row in rows if row["operation"] not in ("add", "remove")]
    witnesses = [
        scheme["witness_bytes"] or _measured_size(_of(rows, "verify"), "extra_bytes", needs)
    ]
    if "non-membership" in needs.features or any("absent" in each for each in needs.shares):
        witnesses.append(_measured_size(_of(rows, "verify-absent"), "extra_bytes", needs))
    return {
        "digest": scheme["digest_bytes"] or _measured_size(steady, "digest_bytes", needs),
        "state": scheme["state_bytes"] or _measured_size(_of(rows, "save"), "output_bytes", needs),
        "witness": None if None in witnesses else max(each or 0 for each in witnesses),
    }


def _cost(rows: Sequence[Json], needs: Needs) -> tuple[Cell, str] | None:
    """Of one implementation, or None if the rows do not cover the mix at these sizes."""
    value, low, high, bases = 0.0, 0.0, 0.0, []
    bounded, note = True, ""
    for operation, share in needs.shares.items():
        length = None if operation in WITHOUT_ELEMENTS else needs.element_bytes
        # Each of these hashes one element, as the operation does.
        like = "verify" if needs.kind == "accumulator" else operation.replace("remove", "add")
        own = _of(rows, operation)
        if not own or not (scaled := scale(own, "ns", length, needs.set_size, _of(rows, like))):
            return None
        row, weight = scaled.row, share * scaled.factor
        # The measured interval says nothing of the error of scaling.
        bounded &= row["ci_low_ns"] is not None and not scaled.basis
        value += weight * row["ns"]
        low += weight * (row["ci_low_ns"] or 0)
        high += weight * (row["ci_high_ns"] or 0)
        bases.append(scaled.basis)
        note = note if row["status"] == "ok" else row["status"]
    basis = "; ".join(filter(None, dict.fromkeys(bases)))
    return Cell(value, "ns", (low, high) if bounded else None, note), basis


def _candidate(scheme: Json, rows: Sequence[Json], needs: Needs) -> Candidate | str:
    """The scheme's cheapest implementation, or why there is none."""
    sizes = _sizes(scheme, rows, needs)
    options = []
    for impl, facts in scheme["implementations"].items():
        wanted = facts["constant_time"] or "constant-time" not in needs.features
        if wanted and (cost := _cost([row for row in rows if row["impl"] == impl], needs)):
            options.append(Candidate(scheme, impl, *cost, sizes))
    for name, most in needs.most_bytes.items():
        if (size := sizes[name]) is None:
            return f"its {name} depends on the set, and {UNMEASURED} how"
        if size > most:
            return f"its {name} has {size:,} bytes"
    if not options:
        return f"{UNMEASURED} its {' and '.join(needs.shares)} at these sizes"
    return min(options, key=lambda each: each.cost.value or 0)


def recommend(run: Run, needs: Needs, schemes: Mapping[str, Json]) -> Recommendation:
    rows = _plain_rows(run)
    failed = {row["scheme"] for row in run.rows if row["status"] == "failed"}
    objections = {
        name: needs.objection(each) or ("it failed a check in this run" if name in failed else None)
        for name, each in schemes.items()
        if each["kind"] in SET_KINDS
    }
    eligible = [name for name, objection in objections.items() if objection is None]
    needs = _with_sizes(needs, [row for name in eligible for row in rows.get(name, [])])
    ranking, excluded = [], {}
    for name, objection in objections.items():
        found = objection or _candidate(schemes[name], rows.get(name, []), needs)
        if isinstance(found, str):
            excluded[name] = found
        else:
            ranking.append(found)
    ranking.sort(key=lambda each: each.cost.value or 0)
    return Recommendation(run, needs, ranking, excluded)


def table(found: Recommendation) -> Table:
    needs = found.needs
    names = ["digest", "witness"] if needs.kind == "accumulator" else ["digest", "state"]
    names += [name for name in needs.most_bytes if name not in names]
    first = found.ranking[0].cost
    rows = []
    for each in found.ranking:
        tied = each.cost is not first and each.cost.overlaps(first)
        cells = [
            words(each.impl),
            shown(each.cost),
            shown(Cell(each.scheme["security_bits"], "bits")),
            *(shown(Cell(each.sizes[name], "bytes")) for name in names),
            words(each.basis or ("within the first one's interval" if tied else "")),
        ]
        rows.append(({"text": each.scheme["id"], "flags": wording.cautions(each.scheme)}, cells))
    heads = [
        "Implementation",
        "Time",
        "Security bits",
        *(f"{n.title()} bytes" for n in names),
        "Note",
    ]
    mix = " + ".join(f"{share:.3g} {name}" for name, share in needs.shares.items()).removeprefix(
        "1 "
    )
    sizes = f" on {needs.element_bytes:,}-byte elements" if needs.element_bytes else ""
    sizes += f" in a set of {needs.set_size:,}" if needs.set_size else ""
    caption = f"Time is for {mix}{sizes}."
    if any(each.cost.note for each in found.ranking):
        caption += " A * marks a case that missed its precision, or had a shared core."
    return Table("Ranking", caption, "Scheme", [*map(words, heads)], rows)
