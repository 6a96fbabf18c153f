import os
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from msetbench import catalog, checking, native
from msetbench.catalog import resolve
from msetbench.errors import CommandError, UsageError

FORMATS = ("lines", "hex", "counts")


def digest(
    scheme_id: str,
    impl_name: str | None,
    line_format: str,
    batch: int,
    params: Sequence[str],
    files: Sequence[str],
    plugins: Sequence[Path],
) -> NoReturn:
    """Becomes the runner, which streams the files."""
    found = catalog.load(plugins)
    for path in found.broken.keys() & found.outside:
        raise CommandError(f"{path.name} {found.broken[path]}")
    scheme = found.scheme(scheme_id)
    if scheme.kind not in ("multiset-hash", "accumulator"):
        raise UsageError(f"{scheme.id} is of the kind {scheme.kind}, so a set has no digest in it")
    impl = scheme.impl(impl_name)
    line_format = resolve("format", line_format, FORMATS)
    settings = []
    for param in params:
        name, equals, value = param.partition("=")
        if not equals:
            raise UsageError("--param takes NAME=VALUE")
        settings.append(f"{resolve(f'parameter of {scheme.id}', name, impl.params)}={value}")
    # A mistyped last file should not wait for the first to be read.
    for name in files:
        if name != "-" and not Path(name).exists():
            raise UsageError(f"cannot read {name}: no such file")
    # The built-in plugins have passed the tests; an outside one has passed nothing yet.
    if impl.plugin in found.outside:
        verdicts = checking.check([scheme], native.DEFAULT_HANG_SECONDS, lambda _: None)
        if failure := verdicts[impl].failure:
            raise CommandError(f"{scheme.id}/{impl.name} failed its checks: {failure}")

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    runner = native.runner()
    target = [str(impl.plugin), scheme.id, impl.name]
    os.execv(runner, [runner, "digest", *target, line_format, str(batch), *settings, "--", *files])
