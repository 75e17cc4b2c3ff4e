"""Times rivals side by side: interleaved, so that a busy moment costs all of them alike."""

import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

Contender = Callable[[], float]


def timed(command: Sequence[str | Path], cwd: Path, env: Mapping[str, str] | None = None) -> Contender:
    """A contender that runs a command and gives its seconds. A run that fails is no result."""

    def run() -> float:
        start = time.perf_counter()
        done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode:
            raise SystemExit(f"{command} exited with {done.returncode}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return seconds

    return run


def fastest(settings: Mapping[str, Contender]) -> dict[str, Contender]:
    """Tries each of a peer's settings once, and keeps its best."""
    seconds = {name: contender() for name, contender in settings.items()}
    print("\nTried: " + "; ".join(f"{name}: {each:.1f} s" for name, each in seconds.items()), flush=True)
    best = min(seconds, key=seconds.__getitem__)
    return {best: settings[best]}


def compare(title: str, contenders: Mapping[str, Contender], rounds: int = 3, unit: str = "s") -> dict[str, float]:
    """Prints each median, its range, and its ratio to the first contender's."""
    results: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            results[name].append(contender())
    medians = {name: median(values) for name, values in results.items()}
    ours = next(iter(medians.values()))
    print(f"\n{title} (median of {rounds})")
    for name, values in results.items():
        spread = f"{min(values):.2f} to {max(values):.2f}"
        print(f"  {name:<52}{medians[name]:>10.2f} {unit}  {medians[name] / ours:>6.2f}x  ({spread})", flush=True)
    return medians
