"""What an application needs of a scheme, and why a scheme's stated facts rule it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msetbench_report import Json

# Each feature, with the operation that provides it where one does.
FEATURES = {
    "remove": "remove",
    "multiset": None,
    "merge": "merge",
    "membership": "verify",
    "non-membership": "verify-absent",
    "constant-time": None,
    "no-trusted-setup": None,
    "collision-free": None,
}
SECURITY_SLACK = 4
"""Estimates of one class differ by a few bits: a 3072-bit prime field has 124 or 128."""
SET_KINDS = ("multiset-hash", "accumulator")
PROOFS = {"build", "witness", "verify", "witness-absent", "verify-absent"}

_NEVER = {
    "broken": "it is broken",
    "legacy": "it rests on SHA-1, or is otherwise here only to reproduce a paper",
    "timing-only": "its parameters are fit only for timing",
}


@dataclass(frozen=True)
class Needs:
    security: float = 128
    max_multiplicity: int | None = None
    """None sets no bound, which is the safe reading where the user says nothing."""
    features: frozenset[str] = frozenset()
    most_bytes: Mapping[str, int] = field(default_factory=dict)
    """Limits on the `digest`, the `state` and the `witness`."""
    element_bytes: int | None = None
    set_size: int | None = None
    mix: Mapping[str, float] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        proves = {"membership", "non-membership"} & self.features or PROOFS & self.mix.keys()
        return "accumulator" if proves or "witness" in self.most_bytes else "multiset-hash"

    @property
    def shares(self) -> dict[str, float]:
        """The mix, summing to 1. By default, the operation that each kind is mostly used for."""
        proofs = [
            FEATURES[each] for each in ("membership", "non-membership") if each in self.features
        ]
        usual = (proofs or ["verify"]) if self.kind == "accumulator" else ["add-batch"]
        mix = self.mix or dict.fromkeys(map(str, usual), 1.0)
        return {name: weight / sum(mix.values()) for name, weight in mix.items()}

    @property
    def counts_copies(self) -> bool:
        return "multiset" in self.features or (self.max_multiplicity or 1) > 1

    def describe(self) -> str:
        parts = [f"the {self.security:g}-bit class", *sorted(self.features)]
        if self.max_multiplicity or self.kind == "multiset-hash":
            bound = self.max_multiplicity
            parts.append(f"multiplicities up to {bound:,}" if bound else "any multiplicities")
        parts += [f"a {name} of at most {size:,} bytes" for name, size in self.most_bytes.items()]
        return f"Needs: {', '.join(parts)}."

    def _multiplicity_objection(self, scheme: Json) -> str | None:
        if scheme["kind"] == "accumulator":
            return "it holds a set, not a multiset" if self.counts_copies else None
        hint = "" if self.max_multiplicity else " (--max-multiplicity sets a bound)"
        if (bits := scheme["properties"].get("multiplicity_bits", "")).isdecimal():
            if self.max_multiplicity is None or self.max_multiplicity.bit_length() > int(bits):
                return f"multiplicities can wrap its {bits}-bit lanes{hint}"
        elif "sets-only" in scheme["flags"] and (self.counts_copies or not self.max_multiplicity):
            return f"it is collision resistant only for sets{hint}"
        return None

    def objection(self, scheme: Json) -> str | None:
        """The first reason, if any, that needs no measurement."""
        flags, offered = scheme["flags"], scheme["capabilities"]
        for flag, reason in _NEVER.items():
            if flag in flags:
                return reason
        if scheme["kind"] != self.kind:
            if self.kind == "accumulator":
                return "it proves no membership"
            return "it is an accumulator, and no proofs are needed"
        if scheme["security_bits"] < self.security - SECURITY_SLACK:
            return f"it has {scheme['security_bits']:g} bits of security"
        if wraps := self._multiplicity_objection(scheme):
            return wraps
        for name in (*(FEATURES[each] for each in sorted(self.features)), *self.shares):
            if name and name not in offered:
                return f"it has no operation {name}"
        claims = [each["constant_time"] for each in scheme["implementations"].values()]
        unmet = {
            "constant-time": ("it is not constant-time", not any(claims)),
            "no-trusted-setup": ("it needs a trusted set-up", "trusted-setup" in flags),
            "collision-free": ("it is not collision-free", "not-collision-free" in flags),
        }
        return next(
            (why for name, (why, so) in unmet.items() if so and name in self.features), None
        )
