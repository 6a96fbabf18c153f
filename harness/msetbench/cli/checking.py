"""The commands that time no scheme."""

from pathlib import Path
from typing import Annotated, NoReturn

from typer import Argument, Option, Typer

from msetbench.cli.options import (
    AsJson,
    Cpu,
    Fence,
    Impls,
    Plugins,
    Schemes,
)

app = Typer()


@app.command("list")
def _list(as_json: AsJson = False, scheme: Schemes = None, plugin: Plugins = None) -> int:
    """List the schemes, and the implementations that run on this CPU."""
    from msetbench.commands.listing import list_schemes

    return list_schemes(scheme or [], plugin or [], as_json=as_json)


@app.command("digest")
def _digest(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="Standard input if none, or for -.")
    ] = None,
    scheme: Annotated[
        str | None, Option(metavar="ID", help="The scheme. A saved state names its own.")
    ] = None,
    remove: Annotated[
        list[str] | None, Option(metavar="FILE", help="Take this file's elements away.")
    ] = None,
    line_format: Annotated[
        str, Option("--format", metavar="lines|hex|counts", help="What a line holds.")
    ] = "lines",
    null: Annotated[bool, Option("--null", "-z", help="NUL ends a record, not a newline.")] = False,
    key_file: Annotated[
        Path | None, Option(metavar="FILE", help="A secret key, in hex or as raw bytes.")
    ] = None,
    native: Annotated[bool, Option("--native", help="Print it as its own system does.")] = False,
    save: Annotated[str | None, Option(metavar="STATE", help="Save the result here.")] = None,
    resume: Annotated[
        list[str] | None, Option(metavar="STATE", help="Go on from this saved state.")
    ] = None,
    merge: Annotated[list[str] | None, Option(metavar="STATE", help="Add a saved state.")] = None,
    subtract: Annotated[
        list[str] | None, Option(metavar="STATE", help="Take a saved state away.")
    ] = None,
    threads: Annotated[
        int | None, Option(metavar="N", min=1, max=1024, help="One for each CPU, up to 16.")
    ] = None,
    impl: Annotated[str | None, Option(metavar="NAME", help="The fastest by default.")] = None,
    batch: Annotated[
        int, Option(metavar="N", min=1, max=1 << 24, help="Elements a call; 1 adds one at a time.")
    ] = 1024,
    param: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A parameter of the scheme.")
    ] = None,
    plugin: Plugins = None,
) -> NoReturn:
    """Print the digest of the multiset of all lines of the files."""
    from msetbench.commands.digest import Job, digest

    digest(
        Job(
            scheme=scheme,
            impl=impl,
            params=param or [],
            key_file=key_file,
            plugins=plugin or [],
            files=files or [],
            removed=remove or [],
            line_format=line_format,
            null=null,
            batch=batch,
            threads=threads,
            resumed=resume or [],
            merged=merge or [],
            subtracted=subtract or [],
            save=save,
            native_form=native,
        )
    )


@app.command("verify")
def _verify(scheme: Schemes = None, impl: Impls = None, plugin: Plugins = None) -> int:
    """Check known answers, laws, and agreement between implementations."""
    from msetbench.commands.verify import verify

    return verify(scheme or [], impl or [], plugin or [])


@app.command("doctor")
def _doctor(as_json: AsJson = False, fence: Fence = None, cpu: Cpu = None) -> int:
    """Show what this machine grants, and how to get the rest. It changes nothing."""
    from msetbench.commands.doctor import doctor

    return doctor(fence, cpu, as_json=as_json)
