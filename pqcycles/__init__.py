"""Benchmarks for post-quantum signatures."""

__version__ = "0.1.0"
