from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from msetbench import catalog, checking, native
from msetbench.terminal import print_table, progress


def verify(
    scheme_patterns: Sequence[str], impl_patterns: Sequence[str], plugins: Sequence[Path]
) -> int:
    """Implementations outside the filter still run, because agreement needs them."""
    found = catalog.load(plugins)
    schemes = found.matching(scheme_patterns)
    shown = catalog.select_impls(schemes, impl_patterns or ["*"])
    schemes = [scheme for scheme in schemes if any(impl in shown for impl in scheme.impls)]
    with progress("checking", sum(len(scheme.runnable) for scheme in schemes)) as advance:
        verdicts = checking.check(schemes, native.DEFAULT_HANG_SECONDS, advance)

    rows = [[path.name, "", "failed", reason] for path, reason in found.broken.items()]
    for impl in shown:
        if impl.unavailable:
            result = ["skipped", impl.unavailable]
        elif failure := verdicts[impl].failure:
            result = ["failed", failure]
        else:
            result = ["ok", f"{verdicts[impl].answers} known answers"]
        rows.append([impl.scheme, impl.name, *result])
    print_table(["scheme", "impl", "status", "detail"], rows, right=[])
    counts = Counter(row[2] for row in rows)
    print(f"{counts['ok']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] else 0
