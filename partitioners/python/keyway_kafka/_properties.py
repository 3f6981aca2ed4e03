"""Reads the `keyway.*` properties into the options of each selected topic."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from keyway_kafka._config_error import ConfigError
from keyway_kafka._options import Options, parse_option

_ELASTIC_OPTIONS = ("base", "steps")


def read_properties(properties: Mapping[str, object]) -> tuple[dict[str, Options], Options | None]:
    """Returns the options of the named topics, and those of all others if they are selected."""
    if not isinstance(properties, Mapping):
        raise ConfigError('the properties are not a dict: write them as in {"keyway.topics": "a"}')
    for_all: dict[str, Any] = {}
    by_topic: dict[str, dict[str, Any]] = {}
    for name, value in properties.items():
        if name.startswith("keyway."):
            try:
                text = _text_of(name, value)
                _read_property(name.removeprefix("keyway."), text, for_all, by_topic)
            except ValueError as error:
                raise ConfigError(f"{name}={value!r:.80}: {error}") from None
        elif "keyway" in name.lower():
            raise ConfigError(f'the name {name!r:.80} is wrong: start it with exactly "keyway."')
    merged = {topic: for_all | own for topic, own in by_topic.items()}
    if any(option in given for given in merged.values() for option in _ELASTIC_OPTIONS):
        for topic, given in merged.items():
            _check_elastic(topic, given)
    named = {topic: Options(**given) for topic, given in merged.items()}
    return named, None if named else Options(**for_all)


def _text_of(name: str, value: object) -> str:
    if name == "keyway.topics" and isinstance(value, (list, tuple)):
        return ",".join(_text_of("", topic) for topic in value)
    if isinstance(value, bool) or not isinstance(value, (str, int)):
        raise ValueError(f"the value is of the type {type(value).__name__}: give it as text")
    return value if isinstance(value, str) else str(value)


def _read_property(
    name: str, text: str, for_all: dict[str, Any], by_topic: dict[str, dict[str, Any]]
) -> None:
    if name == "topics":
        for topic in text.split(","):
            by_topic.setdefault(_checked_topic(topic.strip(" \t")), {})
    elif name.startswith("topic."):
        topic, dot, option = name.removeprefix("topic.").rpartition(".")
        if not dot:
            raise ValueError("write keyway.topic.TOPIC.OPTION")
        own = by_topic.setdefault(_checked_topic(topic), {})
        own[option.replace("-", "_")] = parse_option(option, text)
    elif name in _ELASTIC_OPTIONS:
        raise ValueError(f"this option is per topic: set keyway.topic.TOPIC.{name} instead")
    else:
        for_all[name.replace("-", "_")] = parse_option(name, text)


def _checked_topic(name: str) -> str:
    if name in (".", "..") or not re.fullmatch("[A-Za-z0-9._-]{1,249}", name):
        raise ValueError(
            f"{name[:60]!r} is not a topic's name: use up to 249 letters, digits, '.', '_' and '-'"
        )
    return name


def _check_elastic(topic: str, given: dict[str, Any]) -> None:
    for option in ("base", "function"):
        if option not in given:
            raise ConfigError(
                f"keyway.topic.{topic}.{option} is missing: once a topic has base or steps, every "
                "selected topic needs base and function. Copy them from keyway plan or grow."
            )
    steps = given.get("steps")
    if steps and (steps.function, steps.base) != (given["function"], given["base"]):
        raise ConfigError(
            f"keyway.topic.{topic}.steps was planned for function={steps.function} and "
            f"base={steps.base}: set those, or plan the growth again"
        )
