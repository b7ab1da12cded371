from dataclasses import dataclass, field


@dataclass
class Tally:
    passed: int = 0
    failures: list[str] = field(default_factory=list)

    def expect(self, holds: object, complaint: str) -> None:
        if holds:
            self.passed += 1
        else:
            self.failures.append(complaint)

    def expect_none(self, problem: str | None, context: str) -> None:
        self.expect(problem is None, f"{context}: {problem}")

    def excuse(self, known: tuple[str, ...]) -> None:
        """Those that hold any of these words count neither way."""
        self.failures = [f for f in self.failures if not any(words in f for words in known)]

    @property
    def cause(self) -> str | None:
        if not self.failures:
            return None
        more = len(self.failures) - 1
        return self.failures[0] + (f" (and {more} more failed)" if more else "")
