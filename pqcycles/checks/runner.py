"""Runs the checks of a build, and remembers those that passed."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import numpy as np

from pqcycles import oracles, paths
from pqcycles.build.compiling import digest, files_digest
from pqcycles.checks.kernels import check_kernel
from pqcycles.checks.signatures import check_exchange, check_signatures
from pqcycles.checks.tally import Tally
from pqcycles.errors import CodeError
from pqcycles.files import write_atomically
from pqcycles.lab import Build, Lab
from pqcycles.oracles import Case

SEED = 20230719


def tallied(checks: Callable[[Tally], None]) -> Tally:
    """A crash, a hang or a failed build counts as one failure, and ends the checks."""
    tally = Tally()
    try:
        checks(tally)
    except CodeError as error:
        tally.failures.insert(0, str(error))
    return tally


def run_built_in(lab: Lab, build: Build, reference: Build) -> Tally:
    """`reference` is the scheme's `ref`, which may be `build` itself."""
    scheme = build.recipe.scheme

    def checks(tally: Tally) -> None:
        chance = np.random.default_rng(SEED)
        with ExitStack() as stack:
            impl = stack.enter_context(lab.running(build))
            peer = None if build is reference else stack.enter_context(lab.running(reference))
            for kernel in oracles.kernels(scheme).values():
                if kernel.op in impl.kernels:
                    check_kernel(kernel, impl, peer, chance, tally)
            if tally.failures:  # signing on a wrong kernel may never end
                return
            check_signatures(impl, chance, tally)
            if peer is not None:
                check_exchange(impl, peer, chance, tally)
            if not tally.failures:
                oracles.of_module(scheme.family).check(scheme, impl, chance, tally)

    return tallied(checks)


def run_cases(lab: Lab, build: Build, cases: list[Case]) -> Tally:
    def checks(tally: Tally) -> None:
        with lab.running(build) as impl:
            for case in cases:
                own = Tally()
                case.check(impl, own)
                tally.passed += own.passed
                tally.failures += [f"{case.label}: {failure}" for failure in own.failures]

    return tallied(checks)


@cache
def checks_digest() -> str:
    """A new or changed check must run again."""
    folders = (paths.PACKAGE / "checks", paths.PACKAGE / "oracles")
    files = (file for folder in folders for file in folder.rglob("*"))
    return files_digest(sorted(file for file in files if file.suffix in (".py", ".json")))


class Checker:
    """Built-in checks for the builds of one command. Only passes are kept between commands."""

    def __init__(self, lab: Lab, trust_cache: bool) -> None:
        self._lab = lab
        self._trust_cache = trust_cache
        self._tallies: dict[Build, Tally] = {}
        self._context = [checks_digest(), lab.harness_digest, lab.target.device().cpu]

    def _record(self, build: Build, reference: Build) -> Path:
        key = digest([*self._context, build.recipe.scheme.name, build.digest, reference.digest])
        return paths.cache_dir() / "passed" / key

    def _run(self, build: Build, reference: Build, share: float) -> Tally:
        if build.error is not None:
            return Tally(0, [build.error])
        if build is not reference and (cause := self.check(reference, reference, share).cause):
            return Tally(0, [f"cannot be checked, because ref failed: {cause}"])
        record = self._record(build, reference)
        if self._trust_cache and record.exists() and (passed := record.read_bytes()).isdigit():
            return Tally(int(passed))
        self._lab.progress.update(f"Checking {build.recipe}", share)
        tally = run_built_in(self._lab, build, reference)
        if tally.failures:
            record.unlink(missing_ok=True)
        else:
            write_atomically(record, b"%d" % tally.passed)
        return tally

    def check(self, build: Build, reference: Build, share: float) -> Tally:
        if build not in self._tallies:
            self._tallies[build] = self._run(build, reference, share)
        return self._tallies[build]
