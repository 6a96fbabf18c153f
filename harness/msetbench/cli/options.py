"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

Plugins = Annotated[
    list[Path] | None, Option("--plugin", metavar="FILE", help="Also load this plugin.")
]
Schemes = Annotated[list[str] | None, Option("--scheme", metavar="GLOB", help="These schemes.")]
Impls = Annotated[
    list[str] | None, Option("--impl", metavar="GLOB", help="These implementations, or `default`.")
]
Operations = Annotated[
    list[str] | None, Option("--operation", metavar="GLOB", help="These operations.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The results' folder; a new one in runs/.")]
NoReport = Annotated[bool, Option("--no-report", help="Write no report.html.")]
Budget = Annotated[float | None, Option(metavar="SECONDS", help="Sampling time for each case.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Cpu = Annotated[int | None, Option(metavar="N", help="Pin to this CPU.")]
Fence = Annotated[str | None, Option(metavar="lfence|cpuid", help="What brackets a sample.")]


Rounds = Annotated[int | None, Option(metavar="N", help="Processes for each case.")]
MakeUp = Annotated[
    float | None,
    Option(metavar="SHARE", help="More time, as a share, to repeat rounds on a shared core."),
]
Quick = Annotated[bool, Option("--quick", help="The suite's shorter form, if it has one.")]
