"""The errors that end a command, and the wording for a mistyped name."""

from collections.abc import Iterable
from difflib import get_close_matches


class CommandError(Exception):
    """Ends a command with one line on standard error."""

    status = 1


class UsageError(CommandError):
    """The user's input is at fault."""

    status = 2


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """Says that `name` is not a `what`, and which valid name is nearest."""
    names = {each.casefold(): each for each in valid}
    nearest = get_close_matches(name.casefold(), names, n=1, cutoff=0)
    hint = f"did you mean {names[nearest[0]]!r}?" if nearest else "there is none to choose from"
    return f"unknown {what} {name!r}; {hint}"
