"""What an implementation must pass before it is timed."""
