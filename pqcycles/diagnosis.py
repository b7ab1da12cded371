"""What `doctor` finds out."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pqcycles import catalog
from pqcycles.build.toolchain import INSTALL_HINT, find_toolchain
from pqcycles.errors import InputError
from pqcycles.harness import CounterError
from pqcycles.lab import Lab
from pqcycles.measure import counters, noise
from pqcycles.targets import Target

NOISE_TRIALS = 100_000  # about half a second
QUIET_SHARE = 0.8
OPTIONAL_TOOLS = {
    "cargo": ("the baselines", "cargo, or Rust from rustup.rs"),
    "git": ("git:REV", "git"),
    "nm": ("your own code", "binutils"),
}


@dataclass(frozen=True)
class Finding:
    topic: str
    name: str
    status: Literal["ok", "warning", "unavailable"]
    detail: str
    fix: str | None = None


def advice(name: str, fine: bool, detail: str, fix: str) -> Finding:
    return Finding("noise", name, "ok" if fine else "warning", detail, None if fine else fix)


def of_machine(target: Target) -> list[Finding]:
    device = target.device()
    kind = "virtual cores" if device.virtual else "cores"
    about = f"{device.cpu}, {device.arch}, {device.cores} {kind}, {device.os}"
    findings = [Finding("cpu", device.name, "ok", about)]
    for family in (module for module in catalog.modules().values() if module.manifest.schemes):
        for name, variant in family.variants.items():
            reason = target.obstacle(variant)
            status: Literal["ok", "unavailable"] = "unavailable" if reason else "ok"
            findings.append(
                Finding("variant", f"{family.name} {name}", status, reason or "can run")
            )
    if device.governor is not None:
        fix = "run 'sudo cpupower frequency-set -g performance'"
        findings.append(advice("governor", device.governor == "performance", device.governor, fix))
    if device.turbo is not None:
        detail = "on, so ticks and nanoseconds drift; cycles do not" if device.turbo else "off"
        findings.append(advice("turbo", not device.turbo, detail, "turn it off in the firmware"))
    return findings


def of_compilers(target: Target, cc: str | None) -> list[Finding]:
    try:
        chosen = find_toolchain(target, cc)
    except InputError as error:
        why = str(error).removesuffix(f". {INSTALL_HINT}")
        return [Finding("compiler", cc or "cc", "unavailable", why, INSTALL_HINT)]
    findings = [
        Finding("compiler", Path(chosen.command[0]).name, "ok", f"{chosen.version}; in use")
    ]
    for name in filter(shutil.which, target.compilers):
        try:
            if (version := find_toolchain(target, name).version) != chosen.version:
                findings.append(Finding("compiler", name, "ok", f"{version}; choose it with --cc"))
        except InputError:
            findings.append(Finding("compiler", name, "unavailable", "it does not start"))
    return findings


def of_optional_tools() -> list[Finding]:
    return [
        Finding("tool", name, "ok", f"for {use}")
        if shutil.which(name)
        else Finding("tool", name, "unavailable", f"optional, for {use}", f"install {package}")
        for name, (use, package) in OPTIONAL_TOOLS.items()
    ]


def of_google_benchmark(lab: Lab) -> Finding:
    try:
        lab.add_google_benchmark()
    except InputError:
        return Finding(
            "tool",
            "Google Benchmark",
            "unavailable",
            "optional, for --driver gbench",
            "install libbenchmark-dev and g++",
        )
    return Finding("tool", "Google Benchmark", "ok", "for --driver gbench")


def of_noise(lab: Lab, counter: counters.Counter) -> Finding:
    long_trial = counters.try_counter(lab, counter.name, counter.unit, NOISE_TRIALS)
    share = float(noise.device_gate(lab, long_trial).is_quiet(long_trial.bursts).mean())
    fix = "stop other programs; on a shared machine, give bench a longer --wait"
    return advice("core", share >= QUIET_SHARE, f"quiet in {share:.0%} of probes just now", fix)


def of_counters(lab: Lab) -> list[Finding]:
    lab.build()
    findings = []
    default = None
    for name, unit in counters.built_counters(lab).items():
        try:
            counter = counters.try_counter(lab, name, unit)
        except CounterError as error:
            findings.append(Finding("counter", name, "unavailable", error.why, error.fix))
            continue
        detail = f"works: counts {unit}, and a read costs {counter.read_cost:.0f}"
        if unit in counters.TIMER_UNITS:
            detail += f"; a cycle is about {counter.counts_per_cycle:.2f} {unit}"
        findings.append(
            Finding("counter", name, "ok", detail + ("" if default else "; the default"))
        )
        default = default or counter
    return findings + ([of_noise(lab, default)] if default else [])


def untried_counters(cause: str) -> list[Finding]:
    why = "not tried: " + cause.removesuffix(INSTALL_HINT).rstrip(". \n")
    return [
        Finding("counter", name, "unavailable", why, "get the compiler working first")
        for name in catalog.counter_summaries()
    ]
