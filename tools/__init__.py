"""Scripts for developers of pqcycles."""
