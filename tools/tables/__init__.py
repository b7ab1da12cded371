"""Generators of the constant tables under impls/. Each module has `headers()`."""
