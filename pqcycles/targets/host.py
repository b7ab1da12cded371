"""This machine."""

import os
import platform
import re
import sys
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pqcycles.names import slug
from pqcycles.targets import Target

if TYPE_CHECKING:
    from pqcycles.results.schema import Device

CPUS = Path("/sys/devices/system/cpu")
ARCH_NAMES = {"amd64": "x86_64", "arm64": "aarch64"}
DARWIN_FEATURE_NAMES = {"lzcnt": "abm", "sha": "sha_ni"}


def read_setting(path: Path) -> str | None:
    try:
        return path.read_text().strip()
    except OSError:
        return None


def parse_cpu_list(text: str) -> set[int]:
    """As in "0-3,8"."""
    spans = [[int(end) for end in span.split("-")] for span in text.split(",") if span]
    return {cpu for span in spans for cpu in range(span[0], span[-1] + 1)}


def parse_cpuinfo(text: str) -> dict[str, str]:
    pairs = (line.partition(":") for line in reversed(text.splitlines()))
    return {key.strip(): value.strip() for key, _, value in pairs}


def darwin_cpuinfo() -> dict[str, str]:
    import subprocess

    listing = subprocess.run(["sysctl", "machdep.cpu"], capture_output=True, text=True, check=False)
    facts = parse_cpuinfo(listing.stdout)
    flags = " ".join(value for key, value in facts.items() if key.endswith("features")).lower()
    return {
        "model name": facts.get("machdep.cpu.brand_string", ""),
        "flags": " ".join(DARWIN_FEATURE_NAMES.get(flag, flag) for flag in flags.split()),
    }


def turbo() -> bool | None:
    if (off := read_setting(CPUS / "intel_pstate/no_turbo")) is not None:
        return off == "0"
    boost = read_setting(CPUS / "cpufreq/boost")
    return None if boost is None else boost == "1"


class Host(Target):
    name = "host"
    summary = "This machine"

    @cached_property
    def cpuinfo(self) -> dict[str, str]:
        if sys.platform == "darwin":
            return darwin_cpuinfo()
        return parse_cpuinfo(read_setting(Path("/proc/cpuinfo")) or "")

    @property
    def arch(self) -> str:
        machine = platform.machine().lower()
        return ARCH_NAMES.get(machine, machine)

    @cached_property
    def features(self) -> frozenset[str]:
        return frozenset((self.cpuinfo.get("flags") or self.cpuinfo.get("Features", "")).split())

    @cached_property
    def cores(self) -> list[int]:
        """The fastest that we may use. The first is in use; core 0 takes most interrupts."""
        if not hasattr(os, "sched_getaffinity"):
            return [-1]
        performance = parse_cpu_list(read_setting(Path("/sys/devices/cpu_core/cpus")) or "")

        merits = {
            cpu: (cpu in performance, int(read_setting(CPUS / f"cpu{cpu}/cpu_capacity") or 0))
            for cpu in sorted(os.sched_getaffinity(0), reverse=True)
        }
        return [cpu for cpu, merit in merits.items() if merit == max(merits.values())]

    def change_core(self) -> None:
        self.cores.append(self.cores.pop(0))

    def device(self) -> "Device":
        import archspec.cpu

        from pqcycles.results.schema import Device

        model = re.sub(r"\((R|TM)\)| CPU\b| Processor\b", "", self.cpuinfo.get("model name", ""))
        microarchitecture = archspec.cpu.host().name
        cpu = f"{' '.join(model.split()) or self.arch} ({microarchitecture})"
        virtual = "hypervisor" in self.features
        version = re.match(r"[\d.]*", platform.release())  # the rest may name the machine's owner
        return Device(
            name=slug(cpu + (" vm" if virtual else "")),
            cpu=cpu,
            arch=self.arch,
            os=f"{platform.system()} {version[0] if version else ''}".strip(),
            cores=os.cpu_count() or 1,
            virtual=virtual,
            governor=read_setting(CPUS / f"cpu{self.cores[0]}/cpufreq/scaling_governor"),
            turbo=turbo(),
        )

    def command(self, harness: Path, timeout: int) -> list[str]:
        return [str(harness), str(timeout), str(self.cores[0])]


TARGETS = [Host()]
