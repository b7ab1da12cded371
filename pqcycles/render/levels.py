"""Schemes by NIST level, as the papers group them."""

from collections.abc import Iterable, Mapping

from pqcycles.results.schema import Run

NAMES = {1: "I", 2: "II", 3: "III", 4: "IV", 5: "V"}

# The papers rank levels I and II together.
GROUPS = {1: 1, 2: 1, 3: 3, 4: 3, 5: 5}
UNKNOWN = 6


class Levels:
    def __init__(self, run: Run) -> None:
        self._levels = {build.scheme: build.level or 0 for build in run.builds}

    def name(self, scheme: str) -> str:
        return NAMES.get(self._levels.get(scheme, 0), "")

    def group(self, scheme: str) -> int:
        return GROUPS.get(self._levels.get(scheme, 0), UNKNOWN)

    def ranked(self, schemes: Iterable[str], costs: Mapping[str, float]) -> list[str]:
        return sorted(schemes, key=lambda s: (self.group(s), costs.get(s, float("inf"))))

    def over_best(self, cost: float, scheme: str, costs: Mapping[str, float]) -> float:
        return cost / min(x for s, x in costs.items() if self.group(s) == self.group(scheme))

    def breaks(self, schemes: list[str]) -> frozenset[int]:
        groups = list(map(self.group, schemes))
        return frozenset(i for i in range(1, len(groups)) if groups[i] != groups[i - 1])
