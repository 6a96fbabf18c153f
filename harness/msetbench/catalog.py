"""The schemes that the plugins offer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from msetbench import native
from msetbench.errors import CommandError, UsageError, unknown
from msetbench.native import Json
from msetbench.terminal import note

DEFAULT_IMPL = "default"


@dataclass(frozen=True)
class Operation:
    name: str
    summary: str
    batch: bool
    probe: bool
    trapdoor: bool
    uses_set: bool
    uses_elements: bool
    raw_items: bool
    item_bytes: int
    composed: bool = False


@dataclass(frozen=True)
class Impl:
    plugin: Path
    scheme: str
    name: str
    summary: str
    unavailable: str
    constant_time: str
    operations: dict[str, Operation] = field(compare=False)
    params: dict[str, str] = field(compare=False)
    param_types: dict[str, str] = field(compare=False)
    stamp: tuple[int, int] | None = field(compare=False)

    def require_unchanged(self) -> None:
        """Each round loads the plugin again, and must get the code that was checked."""
        if _stamp(self.plugin) != self.stamp:
            raise CommandError(f"{self.plugin.name} was rebuilt or removed during the run")


@dataclass
class Scheme:
    id: str
    kind: str
    facts: Json
    plugin: Path
    """The plugin that describes it. Others may add implementations."""
    has_answers: bool
    impls: list[Impl]

    @property
    def runnable(self) -> list[Impl]:
        """The default first."""
        return [impl for impl in self.impls if not impl.unavailable]

    @property
    def operations(self) -> dict[str, Operation]:
        found: dict[str, Operation] = {}
        for impl in self.impls:
            found |= {name: each for name, each in impl.operations.items() if name not in found}
        return found

    @property
    def default(self) -> Impl:
        return (self.runnable or self.impls)[0]

    def chosen_impls(self, patterns: Sequence[str]) -> list[Impl]:
        wants_default = any(pattern.strip().lower() == DEFAULT_IMPL for pattern in patterns)
        return [
            impl
            for impl in self.impls
            if matches(impl.name, patterns) or (wants_default and impl == self.default)
        ]

    def impl(self, name: str | None) -> Impl:
        """The named implementation, or the default. It runs on this machine."""
        by_name = {impl.name: impl for impl in self.impls}
        if name is None:
            impl = self.default
        else:
            impl = by_name[resolve(f"implementation of {self.id}", name, by_name)]
        if impl.unavailable:
            raise UsageError(f"{self.id}/{impl.name} cannot run here: {impl.unavailable}")
        return impl

    def to_json(self) -> Json:
        """The form that `list --json` prints and that results keep."""
        own = [name for name, each in self.operations.items() if not (each.probe or each.composed)]
        extra = {
            "keyed": any("key" in impl.params for impl in self.impls),
            "constant-time": any(impl.constant_time for impl in self.runnable),
        }
        bits = self.facts["security_bits"]
        return self.facts | {
            "security_bits": int(bits) if bits == int(bits) else bits,
            "capabilities": own + [name for name, held in extra.items() if held],
            "impls": [impl.name for impl in self.runnable],
            "operations": {name: each.summary for name, each in self.operations.items()},
            "implementations": {
                impl.name: {
                    "summary": impl.summary,
                    "unavailable": impl.unavailable,
                    "constant_time": impl.constant_time,
                    "params": impl.params,
                }
                for impl in self.impls
            },
        }


@dataclass
class Catalog:
    schemes: dict[str, Scheme] = field(default_factory=dict)
    libraries: dict[str, str] = field(default_factory=dict)
    outside: list[Path] = field(default_factory=list)
    """The plugins that the user gave."""
    broken: dict[Path, str] = field(default_factory=dict)
    """Plugins that could not describe themselves, and why."""

    @property
    def yardsticks(self) -> list[Scheme]:
        return [each for each in self.schemes.values() if "yardstick" in each.facts["flags"]]

    def without_lost(self, patterns: Sequence[str]) -> list[str]:
        """If a plugin did not load, an unknown name may be one of its schemes and no mistake."""
        if not self.broken:
            return list(patterns)
        kept = [each for each in patterns if any(matches(name, [each]) for name in self.schemes)]
        for each in patterns:
            if each not in kept:
                note(f"warning: leaving out {each!r}, which is unknown or did not load")
        return kept

    def scheme(self, name: str) -> Scheme:
        if not self.without_lost([name]):
            raise CommandError("; ".join(f"{p.name}: {why}" for p, why in self.broken.items()))
        return self.schemes[resolve("scheme", name, self.schemes)]

    def matching(self, patterns: Sequence[str]) -> list[Scheme]:
        """All schemes if there is no pattern."""
        return [self.schemes[name] for name in select("scheme", patterns or ["*"], self.schemes)]

    def add(self, plugin: Path, description: Json) -> None:
        self.libraries |= description["libraries"]
        for facts in description["schemes"]:
            impls = [_impl(plugin, facts["id"], each) for each in facts.pop("impls")]
            new = Scheme(facts["id"], facts["kind"], facts, plugin, facts.pop("has_answers"), impls)
            old = self.schemes.setdefault(new.id, new)
            if old is new:
                continue
            if old.kind != new.kind:
                raise UsageError(f"{plugin} lists {new.id} as a {new.kind}, not a {old.kind}")
            if taken := {impl.name for impl in old.impls} & {impl.name for impl in impls}:
                raise UsageError(f"{plugin} lists {new.id}/{min(taken)}, which is already loaded")
            if new.has_answers and not old.has_answers:
                old, new = new, old
                self.schemes[old.id] = old
            old.impls += new.impls


def _stamp(plugin: Path) -> tuple[int, int] | None:
    try:
        status = plugin.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _impl(plugin: Path, scheme: str, facts: Json) -> Impl:
    operations = {each["name"]: Operation(**each) for each in facts.pop("operations")}
    return Impl(plugin, scheme, operations=operations, stamp=_stamp(plugin), **facts)


def matches(name: str, patterns: Iterable[str]) -> bool:
    """Whether a pattern is the name, or a glob for it, in any letter case."""
    name = name.casefold()
    folded = [pattern.strip().casefold() for pattern in patterns]
    return name in folded or any(fnmatchcase(name, pattern) for pattern in folded)


def select(what: str, patterns: Sequence[str], names: Iterable[str]) -> list[str]:
    """The names that the patterns match, in the patterns' order. Each must match something."""
    names = list(names)
    found: dict[str, None] = {}
    for pattern in patterns:
        if not (hits := [name for name in names if matches(name, [pattern])]):
            raise UsageError(unknown(what, pattern, names))
        found |= dict.fromkeys(hits)
    return list(found)


def select_impls(schemes: Sequence[Scheme], patterns: Sequence[str]) -> list[Impl]:
    """The implementations that the patterns choose. Each must match something."""
    names = {impl.name for scheme in schemes for impl in scheme.impls}
    select("implementation", patterns, [DEFAULT_IMPL, *sorted(names)])
    return [impl for scheme in schemes for impl in scheme.chosen_impls(patterns)]


def resolve(what: str, name: str, names: Iterable[str]) -> str:
    """The one name that is meant, in any letter case."""
    names = list(names)
    same = [each for each in names if each.casefold() == name.strip().casefold()]
    if not same:
        raise UsageError(unknown(what, name, names))
    return name if name in same else same[0]


def load(outside: Sequence[Path] = ()) -> Catalog:
    """The built-in plugins, then the user's. Each is read in a process of its own."""
    for path in outside:
        if not path.is_file():
            raise UsageError(f"the plugin {path} is not a file")
    builtin = [path.resolve() for path in native.builtin_plugins()]
    catalog = Catalog(outside=list(dict.fromkeys(path.resolve() for path in outside)))
    for path in dict.fromkeys(builtin + catalog.outside):
        try:
            catalog.add(path, native.ask(["describe", str(path)]))
        except native.RunnerError as error:
            if error.bad_input and path not in builtin:
                raise UsageError(str(error)) from None
            catalog.broken[path] = f"{error} while loading" if error.died else str(error)
    return catalog
