"""Published tables, and holding a run against them. docs/reproduce.md has the formats."""
