"""Whether one piece of code is really faster than another."""
