"""The self-test of `compare` on this machine: make calibrate."""
