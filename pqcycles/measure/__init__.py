"""Taking figures. docs/method.md gives the reason for each step."""
