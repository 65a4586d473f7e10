"""Keeping a closed call's values, and checked secrets, out of later prompts.

Whole turns are taken out, and no text is searched for: some customers are called Will.
"""

import re
from typing import Any

from rasa.shared.core.events import (
    BotUttered,
    Event,
    MemorySet,
    SkillCancelled,
    SkillInterrupted,
    SkillResumed,
    ToolExecuted,
    UserUttered,
)

from lib.disclosure import engine, names
from lib.disclosure.call import CALL_ID, CLOSED

Message = dict[str, Any]

_SECRET = f"{engine.CHECK}.secret"
_EXPECTS = f"{engine.CHECK}.disclosure_expects"
_NEXT = f"{engine.CHECK}.disclosure_next"
_MEMORY_LINE = re.compile(r"^- (\w[\w-]*\.\w+): .*\n?", re.MULTILINE)


def clean(messages: list[Message], events: list[Event]) -> list[Message]:
    """Return a prompt without what the model may no longer see."""
    system, *history = messages
    start = engine.session_start(events)  # the history can reach into the sender's last call
    if engine.read(CLOSED):
        written = {event.key: i for i, event in enumerate(events) if isinstance(event, MemorySet)}
        system = {**system, "content": _without_released(system["content"], written)}
        start = written[CLOSED]
    dated = zip(history, _turns(history, events), strict=True)
    kept = _without_secrets([(message, turn) for message, turn in dated if turn > start], events)
    return [system, *(kept or [{"role": "user", "content": "[Earlier turns were removed.]"}])]


def _without_released(system_prompt: str, written: dict[str, int]) -> str:
    """Drop the memory that was written while the call was open, except facts about the call."""

    def visible(line: re.Match[str]) -> str:
        key = line[1]
        released = written[CALL_ID] < written.get(key, -1) < written[CLOSED]
        return "" if released and key.removeprefix("project.") not in names.FACTS else line[0]

    return _MEMORY_LINE.sub(visible, system_prompt)


def _without_secrets(dated: list[tuple[Message, int]], events: list[Event]) -> list[Message]:
    """Blank each turn that may hold a secret, and drop what the model made of it."""
    harmless = {turn: _harmless(events, turn) for turn in _secret_turns(events)}
    kept = []
    keep = True
    for message, turn in dated:
        role = message["role"]
        if role != "tool":  # a result goes with its call
            keep = turn not in harmless or role == "system" or _mark(message) in harmless[turn]
        if role == "user" and turn in harmless:
            kept.append({**message, "content": "[The answer to a security question, removed.]"})
        elif keep:
            kept.append(message)
    return kept


def _harmless(events: list[Event], turn: int) -> set[str]:
    """Return the marks of a turn's responses, and of all that followed the secret's check."""
    marks = set()
    recorded = checked = False
    for event in events[turn + 1 :]:
        if isinstance(event, UserUttered):
            break
        if isinstance(event, MemorySet):
            checked = checked or (recorded and event.key == _NEXT)
            recorded = recorded or event.key == _SECRET
        elif isinstance(event, ToolExecuted) and checked and "secret" not in event.arguments:
            marks.add(event.metadata.get("tool_call_id", ""))
        elif isinstance(event, BotUttered) and (checked or "utter_action" in event.metadata):
            marks.add(event.text)
    return marks


def _mark(message: Message) -> str:
    """Return the ID of a message's first tool call, or else its text."""
    calls = message.get("tool_calls")
    return str(calls[0]["id"] if calls else message["content"])


def _turns(messages: list[Message], events: list[Event]) -> list[int]:
    """Return for each message the index of the caller's event that began its turn, or -1."""
    spoken = [i for i, event in enumerate(events) if isinstance(event, UserUttered)]
    turns: list[int] = []
    since = 0  # how many messages await the utterance that precedes them
    for message in reversed(messages):
        since += 1
        if message["role"] != "user":
            continue
        same = [n for n, i in enumerate(spoken) if events[i].text == message["content"]]
        # Rasa rewords a button's payload, so an unknown text is the latest utterance.
        n = same[-1] if same else len(spoken) - 1
        turns += [spoken[n] if spoken else -1] * since
        spoken, since = spoken[:n], 0
    # The history can begin in the middle of a turn.
    return (turns + [spoken[-1] if spoken else -1] * since)[::-1]


def _secret_turns(events: list[Event]) -> set[int]:
    """Return the turns in which a secret was asked for or recorded.

    The model has to see an answer until it has recorded it, and also the latest turn if
    the caller used it to ask for something else.
    """
    recorded: set[int] = set()
    over: set[int] = set()
    awaited: list[int] = []
    turn, expects, waiting = -1, None, False
    for i, event in enumerate(events):
        if isinstance(event, UserUttered):
            turn = i
            awaited += [i] if waiting else []
        elif isinstance(event, MemorySet) and event.key == _SECRET:
            recorded.add(turn)
        elif isinstance(event, MemorySet) and event.key == _EXPECTS:
            expects = event.value
        elif isinstance(event, MemorySet) and event.key == _NEXT:
            waiting = expects == "factor" and event.value in ("ask", "listen", "hear")
        elif isinstance(event, SkillResumed) and event.skill_id == engine.CHECK:
            waiting = expects == "factor"
        elif isinstance(event, (SkillCancelled, SkillInterrupted)):
            waiting = waiting and event.skill_id != engine.CHECK
        if not waiting:
            over.update(awaited)
            awaited = []
    if engine.active_skill() != engine.CHECK:  # a correction or a closing ends it unannounced
        over.update(awaited)
    return recorded | (over - {turn})
