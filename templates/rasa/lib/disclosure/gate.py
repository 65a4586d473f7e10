"""A client of the gate's turn route. It knows nothing of any agent framework."""

import asyncio
import contextlib
import logging
import math
import os
from typing import Any, NotRequired, TypedDict, cast

import aiohttp

APPROVALS = ("approval", "again")  # the values of `expects` at which a yes runs an action

# The lines of a reply to one of these events follow those that are already queued.
FROM_AGENT = ("tools", "resume", "need", "played")

# The gate gives its backend 10 seconds for a request, and itself 20 for an event. So one try
# outlasts a backend that hangs, and a second outlasts any event that is still being worked on.
_TIMEOUT = 12


class Line(TypedDict):
    id: str
    text: str
    no_barge_in: NotRequired[bool]
    may_overlap: NotRequired[bool]


class ModelTurn(TypedDict):
    text: str
    context: str
    secret: NotRequired[bool]


class Reply(TypedDict):
    stage: str
    tier: str
    closed: bool
    say: NotRequired[list[Line]]
    expects: NotRequired[str]
    question: NotRequired[str]
    awaits_played: NotRequired[bool]
    model: NotRequired[ModelTurn]
    rewrite: NotRequired[dict[str, str]]
    forget: NotRequired[bool]
    memory: NotRequired[dict[str, dict[str, Any]]]
    skill: NotRequired[str]
    transfer: NotRequired[dict[str, str]]
    hang_up: NotRequired[bool]


class GateError(OSError):
    """The gate gave no usable reply. It holds no value from the call; errno is any HTTP status."""


def ends_call(reply: Reply) -> bool:
    """Report whether the agent is to transfer or hang up, once the reply's lines have played."""
    return "transfer" in reply or reply.get("hang_up", False)


def awaits_played(kind: str, reply: Reply) -> bool:
    """Report whether to send `played` after the lines so far, given the reply to such an event."""
    already_told = kind == "played" and not reply.get("say")
    return reply.get("awaits_played", False) and not already_told


def seconds(variable: str, default: float) -> float:
    """Read a time from the environment. A mistake in it is logged, and does not stop a call."""
    text = os.environ.get(variable) or str(default)
    with contextlib.suppress(ValueError):
        if 0 <= float(text) < math.inf:
            return float(text)
    logging.getLogger(__name__).error("%s is %r, which is not a number of seconds", variable, text)
    return default


async def turn(event: dict[str, Any], tries: int = 3) -> Reply:
    """Deliver an event. Trying again is safe, since the gate acts once on each ID."""
    for _ in range(tries - 1):
        with contextlib.suppress(GateError):
            return await _post(event)
        await asyncio.sleep(0.2)
    return await _post(event)


async def _post(event: dict[str, Any]) -> Reply:
    try:
        async with aiohttp.request(
            "POST",
            os.environ["DISCLOSURE_GATE_URL"].rstrip("/") + "/turn",
            json=event,
            headers={"Authorization": "Bearer " + os.environ["DISCLOSURE_GATE_TOKEN"]},
            timeout=aiohttp.ClientTimeout(seconds("DISCLOSURE_GATE_TIMEOUT", _TIMEOUT)),
            allow_redirects=False,
        ) as response:
            reply = dict(await response.json() if "json" in response.content_type else {})
    except KeyError as error:
        raise GateError(f"{error} is not set") from None
    except (aiohttp.ClientError, TimeoutError, TypeError, ValueError) as error:
        raise GateError(f"{type(error).__name__}: check DISCLOSURE_GATE_URL and _TIMEOUT") from None
    if not response.ok or "closed" not in reply:
        raise GateError(response.status, f"the gate answered: {reply.get('message', 'no turn')}")
    return cast(Reply, reply)
