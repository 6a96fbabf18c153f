"""Turns stored results into tables and plots. It knows the results format and nothing else."""

from typing import Any

Json = dict[str, Any]


class ResultsError(Exception):
    """A results file is missing, damaged or too new. The message says which."""
