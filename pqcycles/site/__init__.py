"""The report: a static site made from result files. docs/report.md describes it."""
