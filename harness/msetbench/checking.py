"""Known answers, laws and agreement: what an implementation must pass before it is timed."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from msetbench import native
from msetbench.catalog import Impl, Scheme


@dataclass
class Verdict:
    failure: str = ""
    answers: int = 0
    transcript: dict[str, str] = field(default_factory=dict)


def dissenters(results: Mapping[Impl, str], subject: str) -> dict[Impl, str]:
    """Those who differ from the majority, with the reason. Without a majority, that is all."""
    votes = Counter(results.values()).most_common()
    if len(votes) < 2:
        return {}
    trusted = votes[0][0] if 2 * votes[0][1] > len(results) else None
    return {
        impl: "it disagrees with "
        + ", ".join(other.name for other, theirs in results.items() if theirs != result)
        + f" on {subject}"
        + ("" if trusted is not None else ", and no majority shows which is right")
        for impl, result in results.items()
        if result != trusted
    }


def _check_alone(scheme: Scheme, impl: Impl, hang_seconds: float) -> Verdict:
    arguments = ["check", str(impl.plugin), scheme.id, impl.name]
    if scheme.plugin != impl.plugin:
        arguments.append(str(scheme.plugin))
    doing, verdict = "loading", None
    try:
        for event in native.events(arguments, hang_seconds=hang_seconds):
            if event["event"] == "begin":
                doing = event["name"]
            else:
                verdict = Verdict(answers=event["answers"], transcript=event["transcript"])
    except native.RunnerError as error:
        return Verdict(f"{error} during {doing}" if error.died else str(error))
    return verdict or Verdict(f"exited early with status 0 during {doing}")


def _require_agreement(verdicts: Mapping[Impl, Verdict]) -> None:
    results: defaultdict[str, dict[Impl, str]] = defaultdict(dict)
    for impl, verdict in verdicts.items():
        for subject, fingerprint in verdict.transcript.items():
            results[subject][impl] = fingerprint
    for subject, theirs in results.items():
        standing = {impl: each for impl, each in theirs.items() if not verdicts[impl].failure}
        for impl, reason in dissenters(standing, subject).items():
            verdicts[impl].failure = reason


def check(
    schemes: Sequence[Scheme], hang_seconds: float, advance: Callable[[str], None]
) -> dict[Impl, Verdict]:
    """Checks every implementation that runs here, each in its own process, several at a time."""
    verdicts: dict[Impl, Verdict] = {}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        try:
            pending = {
                impl: pool.submit(_check_alone, scheme, impl, hang_seconds)
                for scheme in schemes
                for impl in scheme.runnable
            }
            for scheme in schemes:
                for impl in scheme.runnable:
                    verdicts[impl] = pending[impl].result()
                    advance(f"{scheme.id}/{impl.name}")
                _require_agreement({impl: verdicts[impl] for impl in scheme.runnable})
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            native.kill_all()
            raise
    return verdicts
