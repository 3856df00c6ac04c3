"""contrib/sandbox for the drivers in tests/ that are written in Python."""

import argparse
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SPILLWAY_BUILD", TOP / "build")).resolve()


class Failure(Exception):
    """Ends the driver with a message."""


class Sandbox:
    """A running cluster in a temporary folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = folder / "log/slurmctld.log"
        self.environment: dict[str, str] = {}

    def manage(self, command: str, *arguments: str) -> str:
        done = subprocess.run(
            [TOP / "contrib/sandbox", command, self.folder, *arguments],
            stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"sandbox {command}: {done.stderr.strip()}")
        return done.stdout

    def start(self, options: Iterable[str]) -> None:
        self.manage("up", *options)
        for setting in self.manage("run", "env", "-0").split("\0")[:-1]:
            name, _, value = setting.partition("=")
            self.environment[name] = value
        self.environment["SLURM_TIME_FORMAT"] = "%s"

    def attempt(self, *command: str, text: str = "") -> subprocess.CompletedProcess[str]:
        """Runs a command against the cluster, with text as its input."""
        return subprocess.run(command, env=self.environment, cwd=self.folder / "work",
                              input=text, capture_output=True, text=True)

    def run(self, *command: str, text: str = "") -> str:
        """The output of a command that must succeed."""
        done = self.attempt(*command, text=text)
        if done.returncode:
            raise Failure(f"{' '.join(command)}: {done.stderr.strip() or done.stdout}")
        return done.stdout

    def controller(self) -> Path:
        """slurmctld's folder in /proc."""
        return Path("/proc", (self.folder / "run/slurmctld.pid").read_text().split()[0])


@contextlib.contextmanager
def sandbox(options: Callable[[Path], Iterable[str]], keep: bool = False,
            parent: Path = Path("/tmp")) -> Iterator[Sandbox]:
    """Starts a cluster with the options for its folder. A failure keeps the files."""
    cluster = Sandbox(Path(tempfile.mkdtemp(prefix="spillway-lab.", dir=parent)))
    try:
        cluster.start(options(cluster.folder))
        yield cluster
    except Exception:
        keep = True
        raise
    finally:
        if keep:
            say(f"the logs are in {cluster.folder}")
        if (cluster.folder / "env").exists():
            cluster.manage("down")
        if not keep:
            shutil.rmtree(cluster.folder)


def say(message: str) -> None:
    print(f"{Path(sys.argv[0]).name}: {message}", file=sys.stderr, flush=True)


def poll(seconds: float, condition: Callable[[], object], pause: float = 0.2) -> bool:
    """Whether the condition came true in time."""
    end = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > end:
            return False
        time.sleep(pause)
    return True


def sleep_until(moment: float) -> None:
    time.sleep(max(0, moment - time.monotonic()))


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[len(values) - 1 - int(len(values) * (1 - share))]


def positive(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def parser_for(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description,
                                   formatter_class=argparse.RawDescriptionHelpFormatter)


def run_main(main: Callable[[], None]) -> None:
    """Runs a driver so that its clusters end with it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        main()
    except (Failure, OSError) as error:
        say(str(error))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
