"""A benchmark of multiset hashes and cryptographic accumulators."""

__version__ = "0.1.0"
