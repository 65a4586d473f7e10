"""Stands in for the module that is generated from each spec."""

STAGES: list[str] = []
TIERS: list[str] = []
FACTS: list[str] = []
FIELDS: list[str] = []
MEMORY: dict[str, dict[str, str]] = {}
SKILLS: dict[str, str] = {}
INPUTS: dict[str, dict[str, str | dict[str, str]]] = {}
OPTIONAL_BOOLS: dict[str, list[str]] = {}
OPTIONAL_LISTS: dict[str, list[str]] = {}
IRREVERSIBLE: list[str] = []
LABELS: dict[str, dict[str, str]] = {}
CANCELLED = ""
IDLE_SECONDS = 0
