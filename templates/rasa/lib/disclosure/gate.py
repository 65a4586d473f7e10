"""A client of the gate's turn route. It knows nothing of any agent framework."""

import asyncio
import contextlib
import os
from typing import Any, NotRequired, TypedDict, cast

import aiohttp


class Line(TypedDict):
    id: str
    text: str


class ModelTurn(TypedDict):
    text: str
    context: str


class Reply(TypedDict):
    stage: str
    tier: str
    closed: bool
    say: NotRequired[list[Line]]
    expects: NotRequired[str]
    model: NotRequired[ModelTurn]
    rewrite: NotRequired[dict[str, str]]
    forget: NotRequired[bool]
    memory: NotRequired[dict[str, dict[str, Any]]]
    skill: NotRequired[str]
    transfer: NotRequired[dict[str, str]]
    hang_up: NotRequired[bool]


class GateError(OSError):
    """The gate gave no usable reply. It holds no value from the call; errno is any HTTP status."""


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
            timeout=aiohttp.ClientTimeout(float(os.environ.get("DISCLOSURE_GATE_TIMEOUT", 5))),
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
