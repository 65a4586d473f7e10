"""When lines were played, and when the caller spoke. It knows nothing of any agent framework.

Times are those of time.time().
"""

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from . import gate

_T = TypeVar("_T")
_TRANSCRIPT_DELAY = 3  # seconds after which a sound with no transcript is taken for noise
_HOLDING_LINE_INTERVAL = 10


def slow_reply() -> float:
    """Return the seconds for which a caller waits before they hear the holding line."""
    return gate.seconds("DISCLOSURE_SLOW_REPLY", 2)


async def with_holding_line(
    work: Coroutine[Any, Any, _T], say: Callable[[], Awaitable[None]]
) -> _T:
    """Do some work, and say the holding line now and then if it is slow."""
    task, delay = asyncio.create_task(work), slow_reply()
    while True:
        await asyncio.wait([task], timeout=delay)
        if task.done():
            return task.result()
        await say()
        delay = _HOLDING_LINE_INTERVAL


class _Watched:
    def __init__(self) -> None:
        self._changed = asyncio.Event()

    async def _wait_until(self, deadline: Callable[[], float]) -> None:
        """Wait for a time that may move whenever something changes."""
        while (left := deadline() - time.time()) > 0:
            self._changed.clear()
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(None if left == math.inf else left):
                    await self._changed.wait()


class Playback(_Watched):
    """The gate's latest lines, each under the key by which the channel reports on its audio."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: dict[str, gate.Line] = {}
        self._starts: dict[str, float] = {}
        self._ends: dict[str, float] = {}
        self._interrupted_at = 0.0

    def add(self, key: str, line: gate.Line) -> None:
        self._lines[key] = line

    def start(self, key: str, at: float) -> None:
        self._starts.setdefault(key, at)

    def finish(self, key: str, at: float) -> None:
        self._ends[key] = at
        self._changed.set()

    def interrupt(self) -> None:
        """Take back the times that lie ahead, since that audio will not be played."""
        now = self._interrupted_at = time.time()
        self._starts = {key: at for key, at in self._starts.items() if at <= now}
        self._ends = {key: at for key, at in self._ends.items() if at <= now}

    def clear(self) -> None:
        self._lines, self._starts, self._ends = {}, {}, {}

    def played(self, at: float) -> list[str]:
        """Return the IDs of the lines that a caller who spoke at that time had heard."""
        heard = []
        for key, line in self._lines.items():
            times = self._starts if line.get("may_overlap") else self._ends
            if times.get(key, math.inf) > at:
                break
            heard.append(line["id"])
        return heard

    def all_played(self, at: float) -> bool:
        return 0 < len(self.played(at)) == len(self._lines)

    def forbids_barge_in(self, at: float) -> bool:
        """Report whether the line that was playing at that time may not be talked over."""
        return any(
            line.get("no_barge_in")
            and self._interrupted_at < self._starts.get(key, math.inf) <= at
            and at < self._ends.get(key, math.inf)
            for key, line in self._lines.items()
        )

    async def wait(self) -> None:
        """Wait until every line has ended, which a line that was cut short never does."""
        await self._wait_until(
            lambda: max((self._ends.get(key, math.inf) for key in self._lines), default=0)
        )


class Speech(_Watched):
    """The caller's speech that has not yet been taken as a turn.

    A transcript comes well after its words began, and noise has none.
    """

    def __init__(self) -> None:
        super().__init__()
        self._awaited: list[float] = []  # when each sound began that has no final transcript yet
        self._transcribed: list[float] = []
        self._speaking = self._closed = False
        self._latest = 0.0

    def start(self, at: float) -> None:
        """Note that a sound has begun."""
        if not self.is_under_way():
            self._awaited.clear()
        self._awaited.append(at)
        self._speaking = True
        self._note_activity()

    def stop(self) -> None:
        self._speaking = False
        self._note_activity()

    def interim(self, at: float) -> None:
        """Note a transcript that is not final."""
        self._awaited = self._awaited or [at]
        self._note_activity()

    def final(self, at: float) -> None:
        """Note a final transcript, which is of the earliest sound that has none."""
        self._transcribed.append(self._awaited.pop(0) if self._awaited else at)
        self._note_activity()

    def take(self, default: float) -> float:
        """Take the final transcripts as a turn, and return when their words began."""
        began, self._transcribed = min(self._transcribed, default=default), []
        self._changed.set()
        return began

    def close(self) -> None:
        """End all waiting, since the caller has hung up."""
        self._closed = True
        self._changed.set()

    def is_under_way(self) -> bool:
        return time.time() < self._expected_until()

    def began(self, default: float) -> float:
        """Return when the speech that is under way began, if that is before the default."""
        if not self.is_under_way():
            return default
        return min([default, *self._awaited, *self._transcribed])

    async def wait(self) -> None:
        """Wait until no speech is under way."""
        await self._wait_until(lambda: 0 if self._closed else self._expected_until())

    async def goes_on(self) -> bool:
        """Give the caller a moment to add to an answer, and report whether they did."""
        pause_ends = time.time() + gate.seconds("DISCLOSURE_APPROVAL_PAUSE", 1)

        def deadline() -> float:
            if self._closed or self._transcribed:
                return 0
            return max(pause_ends, self._expected_until())

        await self._wait_until(deadline)
        return self.is_under_way()

    def _expected_until(self) -> float:
        if self._speaking:
            return math.inf
        return self._latest + _TRANSCRIPT_DELAY if self._awaited or self._transcribed else 0

    def _note_activity(self) -> None:
        self._latest = time.time()
        self._changed.set()
