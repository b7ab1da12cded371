"""From the names on a command line to the variants and ops of each scheme."""

from dataclasses import dataclass

from pqcycles.build.recipes import variant_recipe
from pqcycles.catalog import REFERENCE, Scheme
from pqcycles.errors import InputError
from pqcycles.lab import Build, Lab
from pqcycles.names import look_up
from pqcycles.targets import Target

DEFAULT_OPS = ["keygen", "sign", "verify"]


@dataclass(frozen=True)
class Choice:
    scheme: Scheme
    variants: list[str]
    skipped: dict[str, str]  # variants that cannot run, with the reason


@dataclass(frozen=True)
class Entry:
    """A choice, built. `reference` judges the checks, whether or not it was chosen."""

    scheme: Scheme
    builds: list[Build]
    reference: Build
    skipped: dict[str, str]


def choose_variants(
    schemes: list[Scheme], names: list[str], target: Target, by_name: bool
) -> list[Choice]:
    """A variant that cannot run is refused if the user named it, and otherwise skipped."""
    known = {name: name for scheme in schemes for name in scheme.family.variants}
    wanted = list(dict.fromkeys(look_up("variant", name, known) for name in names))
    choices = []
    for scheme in schemes:
        offered = scheme.family.variants
        choice = Choice(scheme, [], {})
        for name in wanted or offered:
            if name not in offered:
                choice.skipped[name] = f"{scheme.family.name} has no such variant"
            elif (reason := target.obstacle(offered[name])) is None:
                choice.variants.append(name)
            elif by_name:
                raise InputError(f"{scheme.name} {name} cannot run: {reason}")
            else:
                choice.skipped[name] = reason
        choices.append(choice)
    if not any(choice.variants for choice in choices):
        raise InputError("none of the selected variants can run on this CPU")
    return choices


def choose_ops(schemes: list[Scheme], names: list[str]) -> dict[Scheme, list[str]]:
    """Each scheme gets those of the ops that it has. `all` is every op."""
    every = [op for scheme in schemes for op in scheme.ops]
    known = {op: [op] for op in every} | {"all": every}
    wanted = [op for name in names or DEFAULT_OPS for op in look_up("op", name, known)]
    return {scheme: [op for op in dict.fromkeys(wanted) if op in scheme.ops] for scheme in schemes}


def build_choices(lab: Lab, choices: list[Choice]) -> list[Entry]:
    wanted = {
        (choice.scheme, variant): variant_recipe(choice.scheme, variant, lab.toolchain)
        for choice in choices
        for variant in (REFERENCE, *choice.variants)
    }
    built = dict(zip(wanted, lab.build(wanted.values()), strict=True))
    return [
        Entry(
            c.scheme,
            [built[c.scheme, v] for v in c.variants],
            built[c.scheme, REFERENCE],
            c.skipped,
        )
        for c in choices
    ]
