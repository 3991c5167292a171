"""Times gyre, in an R process, in turn with its peers."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

THREADS = 2
HERE = Path(__file__).parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "gyre" / "bench"

Timer = Callable[[], float]


class R:
    """An R session with gyre loaded. Calls are timed inside R."""

    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.file = Path(self.folder.name) / "exchange"
        self.process = subprocess.Popen(
            ["Rscript", HERE / "worker.R"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        self.run(f"options(gyre.threads = {THREADS}, cli.progress_show_after = Inf)")

    def run(self, code: str) -> float:
        assert self.process.stdin and self.process.stdout
        print(code, file=self.process.stdin, flush=True)
        return float(self.process.stdout.readline())

    def timer(self, code: str) -> Timer:
        return lambda: self.run(code)

    def put(self, name: str, value: Any) -> None:
        self.file.write_text(json.dumps(value))
        self.run(f"{name} <- jsonlite::fromJSON({quote(self.file)})")

    def get(self, code: str) -> Any:
        self.run(f"jsonlite::write_json({code}, {quote(self.file)}, digits = NA)")
        return json.loads(self.file.read_text())

    def numbers(self, code: str) -> Any:
        """The values of an R array, flat and in NumPy's order."""
        self.run(f"writeBin(as.double(aperm(as.array({code}))), {quote(self.file)})")
        return np.fromfile(self.file)


def quote(text: object) -> str:
    return json.dumps(str(text))


def timer(work: Callable[[], Any]) -> Timer:
    def run() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return run


def race(timers: dict[str, Timer], rounds: int = 3, turn: float = 0.5) -> dict[str, float]:
    """Each one's median seconds. They take turns, so that drift falls on all alike."""
    samples: dict[str, list[float]] = {name: [] for name in timers}
    for _ in range(rounds):
        for name, run in timers.items():
            time.sleep(0.3)  # the last one's threads stop spinning
            seconds = [run()]
            while sum(seconds) < turn:
                seconds.append(run())
            samples[name] += seconds[1:] or seconds
    return {name: statistics.median(seconds) for name, seconds in samples.items()}


def require_close(name: str, theirs: Any, ours: Any, within: float) -> None:
    gap = np.abs(np.ravel(theirs) - np.ravel(ours)).max()
    if not gap < within:
        raise SystemExit(f"{name} and gyre differ by {gap:g}")


@dataclass
class Ceiling:
    gflops: float
    gigabytes_per_second: float


def measure_ceiling() -> Ceiling:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "ceiling"
        flags = ["-std=gnu++17", "-O3", "-march=native", "-pthread"]
        subprocess.run(["c++", *flags, HERE / "ceiling.cpp", "-o", program], check=True)
        return Ceiling(*map(float, subprocess.check_output([program, str(THREADS)]).split()))


class Table:
    """A Markdown table of milliseconds, printed a row at a time."""

    def __init__(self, title: str) -> None:
        print(f"\n### {title}\n")
        self.started = False

    def add(self, work: str, seconds: dict[str, float], **notes: str) -> None:
        best = min(value for name, value in seconds.items() if name != "gyre")
        cells = {
            "work": work,
            **{name: f"{1e3 * value:,.{int(value < 0.1)}f}" for name, value in seconds.items()},
            "speed-up": f"{best / seconds['gyre']:.2f}",
            **{name.replace("_", " "): note for name, note in notes.items()},
        }
        if not self.started:
            print("|", " | ".join(cells), "|\n|", " | ".join("---" for _ in cells), "|")
            self.started = True
        print("|", " | ".join(cells.values()), "|", flush=True)
