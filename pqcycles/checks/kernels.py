"""Each kernel against its definition and against `ref`, on extreme and random inputs."""

from numpy.random import Generator

from pqcycles.checks.tally import Tally
from pqcycles.harness import Implementation
from pqcycles.oracles import Kernel

RANDOM_INPUTS = 24
SHOWN_BYTES = 16


def check_kernel(
    kernel: Kernel,
    impl: Implementation,
    reference: Implementation | None,
    chance: Generator,
    tally: Tally,
) -> None:
    """Stops at the first wrong answer."""
    if kernel.difference is None:
        return
    inputs = kernel.extremes() | {
        f"random {i}": kernel.random(chance) for i in range(RANDOM_INPUTS)
    }
    for name, data in inputs.items():
        output = impl.run(kernel.op, data)
        answers = {"its definition": kernel.expected(data)} if kernel.expected else {}
        if reference is not None:
            answers["ref"] = reference.run(kernel.op, data)
        for source, answer in answers.items():
            problem = kernel.difference(output, answer)
            shown = f"{name} ({data[:SHOWN_BYTES].hex()}...)"
            tally.expect_none(problem, f"{kernel.op} differs from {source} on input {shown}")
            if problem is not None:
                return
