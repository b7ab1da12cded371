"""Result files. docs/results.md describes the format."""
