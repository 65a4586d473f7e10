"""Runs Rasa's own turn loop for the Go tests: one JSON request a line in, one reply out."""

import asyncio
import gc
import json
import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

import rasa
from rasa.builder.copilot.mcp_server.tools.scenario import load_scenario
from rasa.core.agent import Agent
from rasa.core.channels.channel import CollectingOutputChannel, UserMessage
from rasa.core.config.configuration import Configuration
from rasa.core.voice.event_composition.events.composite_events import (
    SilenceTimeoutInteractionEvent,
)
from rasa.e2e_test.utils.io import read_test_cases
from rasa.mantle.content.validation import load_project_responses_for_validation
from rasa.mantle.memory.schema import ProjectMemorySchema
from rasa.mantle.model_archive.snapshot import package_model_archive
from rasa.mantle.skills.catalog import load_skill_catalog_result
from rasa.mantle.validation import collect_project_findings
from rasa.shared.core.events import MemorySet, UserUttered
from rasa.utils.log_utils import configure_structlog

agents: dict[str, Any] = {}


async def starter() -> str:
    return str(Path(rasa.__file__).parent / "cli/project_templates/mantle")


async def validate(project: str) -> list[str]:
    return [f"{f.severity} {f.code}: {f.message}" for f in collect_project_findings(Path(project))]


async def read(project: str) -> dict[str, Any]:
    """Return a project's texts as Rasa's readers see them."""
    root = Path(project)
    responses = load_project_responses_for_validation(root)[0].responses
    skills = load_skill_catalog_result(root).catalog.skills
    fields = ProjectMemorySchema.from_yaml(root / "memory.yml").fields
    suites = [read_test_cases(str(path)) for path in root.glob("tests/e2e/*")]
    return {
        "responses": {name: [v.text for v in r.variants] for name, r in responses.items()},
        "skills": {name: skill.description for name, skill in skills.items()},
        "values": {name: field.enum_values for name, field in fields.items()},
        "steps": [step.text for s in suites for case in s.test_cases for step in case.steps],
        "scenarios": [load_scenario(p).simulation_context for p in root.glob("eval/scenarios/*")],
    }


async def load(project: str) -> None:
    os.chdir(project)
    archive = package_model_archive("agent.yml", tempfile.mkdtemp(dir=Path(project).parent))
    Configuration.initialise_endpoints(None)
    agents[project] = Agent.load(archive.model)
    await agents[project].prepare_runtime_integrations()
    gc.freeze()  # or each collection walks all of Rasa


async def turn(
    project: str, sender: str, kind: str, text: str, number: str, env: dict[str, str]
) -> list[str]:
    """Play one turn. Silence and the keypad go in where a voice channel puts them."""
    os.environ.update(env)
    agent, channel = agents[project], CollectingOutputChannel()
    if kind == "silence":
        event = SilenceTimeoutInteractionEvent(timeout=7)
        await agent.processor._handle_voice_input_event(event, channel, sender, "test")
    else:
        field = None
        if kind == "keypad":
            collect = await agent.processor._resolve_active_dtmf_collect(sender)
            if collect is None or collect.length != len(text):
                raise ValueError(f"the keypad does not wait for {len(text)} digits: {collect}")
            field = collect.field_name
        metadata = {"user_phone": number}
        message = UserMessage(text, channel, sender, metadata=metadata, dtmf_field_name=field)
        caller = asyncio.create_task(barge_in(project, sender))
        await agent.handle_message(message)
        caller.cancel()
    return [message["text"] for message in channel.messages]


async def memory(project: str, sender: str) -> dict[str, Any]:
    tracker = await agents[project].processor.get_tracker(sender)
    values = {e.key: tracker.get_slot(e.key) for e in tracker.events if isinstance(e, MemorySet)}
    return {key: value for key, value in values.items() if value is not None}


async def barge_in(project: str, sender: str) -> None:
    """Cancel the turn, as a voice channel does, once the test has made a file."""
    signal = Path(project, "barge-in")
    while not signal.exists():
        await asyncio.sleep(0.05)
    signal.unlink()
    agents[project].cancel_background_tasks(sender)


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


async def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # Rasa logs to standard output
    configure_structlog(30)
    functions = (starter, validate, read, load, turn, memory, failed_assertions)
    commands: dict[str, Any] = {function.__name__: function for function in functions}
    while line := await asyncio.to_thread(sys.stdin.readline):
        request = json.loads(line)
        try:
            reply = {"result": await commands[request.pop("command")](**request)}
        except Exception:
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply), file=replies, flush=True)


asyncio.run(main())
