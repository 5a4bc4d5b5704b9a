"""Jobs run off the screen's thread. In each lane a newer job replaces the older, whose result is dropped.

Textual's own thread workers are joined at exit, so quitting would wait for a model to load.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, TypeVar

from polite_tui.analysis.progress import reporting_to
from polite_tui.userdata.userfile import explained

T = TypeVar("T")
Failed = Callable[[Exception], None]


class _ReplacedError(Exception):
    """This is raised inside a job that nobody waits for any more, to stop it."""


@dataclass(frozen=True)
class Stage:
    name: str
    done: int
    total: int
    started: float

    @property
    def seconds_left(self) -> float | None:
        if not (self.done and self.total):
            return None
        return (time.monotonic() - self.started) * (self.total / self.done - 1)


@dataclass(eq=False)
class _Job:
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Failed
    stage: Stage | None = None
    asked: float = field(default_factory=time.monotonic)


@dataclass
class _Lane:
    queue: SimpleQueue[_Job | None] = field(default_factory=SimpleQueue)
    latest: _Job | None = None
    is_working: bool = False


class Jobs:
    def __init__(self, call_on_screen: Callable[..., object], failed: Failed) -> None:
        self._call_on_screen, self._failed = call_on_screen, failed
        self._lanes: dict[str, _Lane] = {}

    @property
    def is_busy(self) -> bool:
        return any(lane.latest or lane.is_working for lane in self._lanes.values())

    @property
    def stage(self) -> Stage | None:
        """The stage of the first job that reports its progress."""
        return next((job.stage for lane in self._lanes.values() if (job := lane.latest) and job.stage), None)

    def youngest(self, *names: str) -> float:
        """Return the age in seconds of these lanes' newest unfinished job, or infinity if there is none."""
        jobs = [lane.latest for name, lane in self._lanes.items() if name in names]
        return min((time.monotonic() - job.asked for job in jobs if job), default=math.inf)

    def run(
        self,
        name: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Failed | None = None,
    ) -> None:
        """Run `work` in the named lane, then call `done` or `failed` on the screen's thread."""
        if name not in self._lanes:
            self._lanes[name] = _Lane()
            threading.Thread(target=self._serve, args=[self._lanes[name]], name=name, daemon=True).start()
        lane = self._lanes[name]
        lane.latest = _Job(work, done, failed or self._failed)
        lane.queue.put(lane.latest)

    def cancel(self, *names: str) -> None:
        """Cancel the jobs of the named lanes, or of all lanes if none is named."""
        for name, lane in self._lanes.items():
            if name in names or not names:
                lane.latest = None

    def close(self) -> None:
        self.cancel()
        for lane in self._lanes.values():
            lane.queue.put(None)

    def _serve(self, lane: _Lane) -> None:
        while job := lane.queue.get():
            lane.is_working = True
            if job is lane.latest:
                self._work(lane, job)
            lane.is_working = False

    def _work(self, lane: _Lane, job: _Job) -> None:
        def check() -> None:
            if job is not lane.latest:
                raise _ReplacedError

        def progress(name: str, done: int, total: int) -> None:
            check()
            started = job.stage.started if job.stage and job.stage.name == name else time.monotonic()
            job.stage = Stage(name, done, total, started)

        def deliver(callback: Callable[[Any], object], outcome: object) -> None:
            if job is lane.latest:
                lane.latest = None
                callback(outcome)

        outcome: tuple[Callable[[Any], object], object]
        try:
            with reporting_to(progress, check):
                outcome = job.done, job.work()
        except _ReplacedError:
            return
        except Exception as error:  # Whatever goes wrong in a job is shown, and the app goes on.
            outcome = job.failed, explained(error)
        if job is lane.latest:
            self._call_on_screen(deliver, *outcome)
