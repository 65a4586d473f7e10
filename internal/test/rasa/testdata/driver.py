"""Runs Rasa for the Go tests. It prints its loopback URL, and takes one command a request."""

import asyncio
import gc
import json
import os
import socket
import sys
import tempfile
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import Any

import rasa
from aiohttp import web
from phone import AppStream, AudioCodesStream, Exchange, GenesysStream, Stream
from rasa.builder.copilot.mcp_server.tools.scenario import load_scenario
from rasa.core.agent import Agent
from rasa.core.channels.voice_ready.jambonz_protocol import NewSessionMessage
from rasa.core.channels.voice_stream import jambonz
from rasa.core.config.configuration import Configuration
from rasa.core.tracker_stores.sql_tracker_store import SQLTrackerStore
from rasa.e2e_test.utils.io import read_test_cases
from rasa.mantle.content.validation import load_project_responses_for_validation
from rasa.mantle.memory.schema import ProjectMemorySchema
from rasa.mantle.model_archive.snapshot import package_model_archive
from rasa.mantle.snapshot_lib import evict_snapshot_lib_modules
from rasa.mantle.validation import collect_project_findings
from rasa.shared.core.events import MemorySet, UserUttered
from rasa.utils.log_utils import configure_structlog

STREAMS = {
    "stream": Stream,
    "barge_in": Stream,
    "audiocodes_stream": AudioCodesStream,
    "genesys": GenesysStream,
    "websockets_voice": AppStream,
}
agents: dict[str, Any] = {}
calls: dict[str, Stream | Exchange] = {}


async def starter() -> str:
    return str(Path(rasa.__file__).parent / "cli/project_templates/mantle")


async def validate(project: str) -> list[str]:
    evict_snapshot_lib_modules()  # or Rasa validates with the last project's lib/
    return [f"{f.severity} {f.code}: {f.message}" for f in collect_project_findings(Path(project))]


async def read(project: str) -> dict[str, Any]:
    """Return a project's texts as Rasa's readers see them."""
    root = Path(project)
    responses = load_project_responses_for_validation(root)[0].responses
    fields = ProjectMemorySchema.from_yaml(root / "memory.yml").fields
    suites = [read_test_cases(str(path)) for path in root.glob("tests/e2e/*")]
    return {
        "responses": {name: [v.text for v in r.variants] for name, r in responses.items()},
        "values": {name: field.enum_values for name, field in fields.items()},
        "steps": [step.text for s in suites for case in s.test_cases for step in case.steps],
        "scenarios": [load_scenario(p).simulation_context for p in root.glob("eval/scenarios/*")],
    }


async def load(project: str, sql: bool = False) -> None:
    """Start an agent. The SQL store only appends, so it shows all that was ever stored."""
    os.chdir(project)
    evict_snapshot_lib_modules()
    folder = tempfile.mkdtemp(dir=Path(project).parent)
    # Rasa caches a file by the name given, so a relative one would give the first project's.
    archive = package_model_archive(f"{project}/agent.yml", folder)
    Configuration.initialise_endpoints(None)
    store = SQLTrackerStore(db=f"{folder}/trackers.db") if sql else None
    agents[project] = Agent.load(archive.model, tracker_store=store)
    await agents[project].prepare_runtime_integrations()
    gc.freeze()  # or each collection walks all of Rasa


async def connect(project: str, sender: str, channel: str, metadata: dict[str, Any]) -> None:
    """Open a line. The channel is one of Rasa's, or stream or barge_in for Twilio's stream."""
    if stream := STREAMS.get(channel):
        calls[sender] = stream(agents[project], sender, metadata, channel == "barge_in")
    else:
        calls[sender] = Exchange(agents[project], sender, metadata, channel)


async def jambonz_metadata(channel: str, call: dict[str, str]) -> dict[str, Any]:
    """Return the metadata that one of Rasa's jambonz channels makes of jambonz's first message."""
    if channel == "jambonz":
        return asdict(NewSessionMessage.from_message({"data": call}).call_params)
    return asdict(jambonz.map_call_params(call))


async def act(sender: str, kind: str, text: str, env: dict[str, str]) -> None:
    os.environ.update(env)
    await calls[sender].act(kind, text)


async def listen(sender: str, lines: int = -1) -> list[str]:
    return await calls[sender].listen(lines)


async def memory(project: str, sender: str) -> dict[str, Any]:
    tracker = await agents[project].processor.get_tracker(sender)
    values = {e.key: tracker.get_slot(e.key) for e in tracker.events if isinstance(e, MemorySet)}
    return {key: value for key, value in values.items() if value is not None}


async def stored(project: str, sender: str) -> list[dict[str, Any]]:
    tracker = await agents[project].tracker_store.retrieve_full_tracker(sender)
    return [event.as_dict() for event in tracker.events]


async def failed_assertions(project: str, sender: str) -> list[str]:
    """Judge a call that played the scripted rehearsal, with Rasa's own assertions."""
    (case,) = read_test_cases(str(Path(project, "tests/e2e"))).test_cases
    events = list((await agents[project].processor.get_tracker(sender)).events)
    starts = [i for i, event in enumerate(events) if isinstance(event, UserUttered)]
    results = (
        assertion.run(events[start:end], events[:start])[0]
        for step, start, end in zip(case.steps, starts, [*starts[1:], None], strict=True)
        for assertion in step.assertions
    )
    return [failure.error_message for failure in results if failure]


async def handle(request: web.Request) -> web.Response:
    functions = (starter, validate, read, load, connect, act, listen, memory, stored)
    commands: dict[str, Any] = {
        f.__name__: f for f in (*functions, failed_assertions, jambonz_metadata)
    }
    try:
        reply = {"result": await commands[request.match_info["command"]](**await request.json())}
    except Exception:
        reply = {"error": traceback.format_exc()}
    return web.Response(text=json.dumps(reply, default=str))


async def main() -> None:
    app = web.Application()
    app.router.add_post("/{command}", handle)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    listener = socket.create_server(("127.0.0.1", 0))
    await web.SockSite(runner, listener).start()
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    os.dup2(2, 1)  # Rasa logs to standard output
    configure_structlog(30)
    await asyncio.to_thread(sys.stdin.read)  # until the tests end, or die
    os._exit(0)


asyncio.run(main())
