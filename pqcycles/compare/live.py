"""Comparing code that is measured now, interleaved."""

from pqcycles.compare.verdicts import LOOKS, Gate, verdict
from pqcycles.lab import Build
from pqcycles.measure.bench import Bench, Plan
from pqcycles.measure.campaign import Campaign
from pqcycles.measure.summary import rounded
from pqcycles.results.schema import Comparison, GateOutcome, Row
from pqcycles.selection import Entry


class Comparer(Bench):
    """The first build of each entry is the baseline."""

    def __init__(self, plan: Plan, gate: Gate | None) -> None:
        super().__init__(plan)
        self._limit = gate
        self._reported: set[Build] = set()

    def rows_among(self, sides: int) -> int:
        return max(sides - 1, 1)

    def contenders(self, entry: Entry, left: list[Build]) -> list[Build]:
        return left if len(left) > 1 and left[0] is entry.builds[0] else []

    def _outcomes(self, campaign: Campaign) -> list[GateOutcome | None]:
        candidates = range(1, len(campaign.job.builds))
        if (gate := self._limit) is None or campaign.job.op == "empty":
            return [None for _ in candidates]
        summary = self.summarise(campaign)
        ratios = (summary.ratio(side, gate.confidence) for side in candidates)
        return [gate.outcome(ratio) if ratio else "undecided" for ratio in ratios]

    def _decide(self, campaign: Campaign) -> list[GateOutcome | None]:
        """Measures longer while any candidate is borderline."""
        plan, rows = self.plan, self.rows_among(len(campaign.job.builds))
        outcomes = self._outcomes(campaign)
        for look in range(1, LOOKS):
            if "undecided" not in outcomes:
                break
            campaign.collect(plan.run.settings.seconds * rows * 2**look, plan.wait * rows)
            outcomes = self._outcomes(campaign)
        return outcomes

    def conclude(self, campaign: Campaign) -> list[Row]:
        plan, job = self.plan, campaign.job
        outcomes = self._decide(campaign)
        baseline, *others = measured = super().conclude(campaign)
        summary = self.summarise(campaign)
        for side, (row, outcome) in enumerate(zip(others, outcomes, strict=True), 1):
            found = Comparison(
                row.scheme, row.op, baseline.variant, row.variant, "ok", gate=outcome
            )
            if job.op != "empty" and (ratio := summary.ratio(side)):
                found.ratio, found.ci_low, found.ci_high = map(
                    rounded, (ratio.value, ratio.low, ratio.high)
                )
                found.verdict = verdict(ratio)
            else:
                found.verdict, found.reason = "inconclusive", "it costs too little to have a ratio"
            assert row.figures and baseline.figures
            found.baseline_cost, found.candidate_cost = baseline.figures.value, row.figures.value
            found.quiet = row.figures.quiet
            plan.run.comparisons.append(found)
        return measured

    def fails_whole(self, build: Build) -> bool:
        return True

    def measure_op(self, entry: Entry, op: str, causes: dict[Build, str]) -> dict[Build, Row]:
        rows = super().measure_op(entry, op, causes)
        baseline, *candidates = entry.builds

        def record(candidate: Build, row: Row, reason: str | None) -> None:
            labels = baseline.recipe.variant, candidate.recipe.variant
            made = Comparison(row.scheme, op, *labels, row.status, reason)
            made.gate = "undecided" if self._limit and row.status == "skipped" else None
            self.plan.run.comparisons.append(made)

        for candidate in (c for c in candidates if c not in self._reported):
            troubled = [b for b in (candidate, baseline) if b in rows and rows[b].status != "ok"]
            if culprit := min(troubled, key=lambda b: rows[b].status != "failed", default=None):
                whose = "the baseline: " if culprit is baseline else ""
                record(candidate, rows[culprit], f"{whose}{rows[culprit].reason}")
        labels = [build.recipe.variant for build in entry.builds]
        comparisons = self.plan.run.comparisons
        latest = [c for c in comparisons if (c.scheme, c.op) == (entry.choice.scheme.name, op)]
        comparisons[len(comparisons) - len(latest) :] = sorted(
            latest, key=lambda c: labels.index(c.candidate)
        )
        self._reported |= causes.keys() | (set(candidates) if baseline in causes else set())
        return rows
