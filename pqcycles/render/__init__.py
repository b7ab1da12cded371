"""Tables and pages. They are made from result files alone, so they need no compiler."""
