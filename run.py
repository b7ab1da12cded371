#!/usr/bin/env python3
"""The pqcycles command line in a checkout. It sets up .venv on first use."""

import sys

if __name__ == "__main__":
    if sys.hexversion < 0x030B0000:
        sys.stderr.write("error: pqcycles needs Python 3.11 or later: make PYTHON=python3.11\n")
        sys.exit(2)
    from pqcycles.bootstrap import enter_and_run

    enter_and_run()
