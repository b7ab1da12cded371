"""From an interval to a decision."""

from dataclasses import dataclass

from pqcycles.results.schema import GateOutcome, Verdict
from pqcycles.stats import CONFIDENCE, Estimate

SAME_WITHIN = 0.005
LOOKS = 4  # a borderline row is measured again up to three times


def verdict(ratio: Estimate) -> Verdict:
    if ratio.high < 1:
        return "faster"
    if ratio.low > 1:
        return "slower"
    return "same" if max(1 - ratio.low, ratio.high - 1) <= SAME_WITHIN else "inconclusive"


@dataclass(frozen=True)
class Gate:
    percent: float
    rows: int

    @property
    def confidence(self) -> float:
        """Bonferroni's correction, over the rows and over the looks at each."""
        return 1 - (1 - CONFIDENCE) / (max(self.rows, 1) * LOOKS)

    def outcome(self, ratio: Estimate) -> GateOutcome:
        """`ratio` has the gate's own confidence."""
        threshold = 1 + self.percent / 100
        if ratio.low > threshold:
            return "fail"
        return "pass" if ratio.high <= threshold else "undecided"
