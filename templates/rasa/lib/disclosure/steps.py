"""What the generated skills share: one tool in a loop, which picks the next step.

The step before the tool sets disclosure_next to "run", and only then may the tool run,
so the model is never offered it. A tool that fails leaves that value in place, and the
skill then says that it is unavailable.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from rasa.mantle.tools.decorator import ToolContext
from rasa.shared.core.events import BotUttered, Event, MemorySet, SkillResumed, UserUttered

from lib.disclosure import engine
from lib.disclosure.call import Call

# The metadata key that marks a question. Its value is the skill that asked.
QUESTION = "disclosure_question"


class Next(StrEnum):
    """The steps that a tool can pick."""

    ASK = "ask"  # say disclosure_line, then listen
    LISTEN = "listen"  # wait for the caller
    HEAR = "hear"  # let the model record what the caller has said
    CHECK = "check"  # run the caller check toward disclosure_goal
    TELL = "tell"  # let the model word disclosure_line, then finish
    FINISH = "finish"  # let the conversation go on
    STOP = "stop"  # end the skill and the turn


@dataclass(frozen=True)
class Answer:
    """What the model, or the keypad, recorded as the answer to a question."""

    value: Any
    attempt: str  # the same for each delivery of this answer


class Steps:
    """The running skill's memory, and the question that it has open."""

    def __init__(self, context: ToolContext, skill: str = "") -> None:
        self.call = Call(context)
        self._memory = context.memory
        self._skill = skill or engine.active_skill()

    def get(self, field: str) -> Any:
        return engine.read(f"{self._skill}.{field}")

    def put(self, **fields: object) -> None:
        for field, value in fields.items():
            if self.get(field) != value:
                self._memory.set(field, value)

    def take(self, field: str, *, revocable: bool = False) -> Answer | Next | None:
        """Return the answer in a field, if the caller can have given it.

        The model can fill a field before the caller has heard the question or replied to
        it. Such a value is dropped, and the result is the step that waits for a real one.
        So is a revocable answer once the caller has said more. None means that the
        question has to be asked.
        """
        value = self.get(field)
        events = engine.events()
        asked = engine.last(events, self._is_question)
        if value is None or asked < 0 or asked < engine.last(events, self._is_resumption):
            return None
        key = f"{self._skill}.{field}"
        written = engine.last(events, lambda e: isinstance(e, MemorySet) and e.key == key)
        said_more = _has_replied(events[written:])
        if _has_replied(events[asked:written]) and not (revocable and said_more):
            return Answer(value, attempt=str(events[written].timestamp))
        self.put(**{field: None})
        return Next.HEAR if said_more else Next.LISTEN

    def _is_question(self, event: Event) -> bool:
        return isinstance(event, BotUttered) and event.metadata.get(QUESTION) == self._skill

    def _is_resumption(self, event: Event) -> bool:
        return isinstance(event, SkillResumed) and event.skill_id == self._skill


def is_blank(value: object) -> bool:
    """Report whether the model recorded nothing, which Rasa counts as an answer."""
    return isinstance(value, str) and not value.strip()


def plain(value: object) -> str:
    """Return a recorded word without the case and brackets that models vary."""
    return str(value).strip().strip("()[].").strip().lower()


def _has_replied(events: list[Event]) -> bool:
    """Report whether the last utterance is the caller's, and not a channel's signal."""
    texts = [event.text for event in events if isinstance(event, UserUttered)]
    return bool(texts) and texts[-1] not in ("/session_start", "/session_end", "/silence_timeout")
