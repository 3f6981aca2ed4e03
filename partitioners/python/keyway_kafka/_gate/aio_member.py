"""Shuts and opens an aiokafka consumer's partitions, and says which offsets it may commit.

aiokafka has no public hook that runs at the moment of an assignment, or before an automatic commit.
So this module uses its private state, and `check_client` refuses a version that lacks any of it.
"""

from __future__ import annotations

import asyncio
import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import aiokafka  # type: ignore[import-untyped]
from aiokafka import AIOKafkaConsumer, OffsetAndMetadata, TopicPartition
from aiokafka.consumer import (  # type: ignore[import-untyped]
    fetcher,
    group_coordinator,
    subscription_state,
)

from keyway_kafka._config_error import ConfigError
from keyway_kafka._gate.aio_brokers import AioBrokers
from keyway_kafka._gate.aio_progress import AioProgress
from keyway_kafka._gate.aio_requests import fetch_commits
from keyway_kafka._gate.keeper import Place
from keyway_kafka._gate.state import LOG_START, PATIENCE, RequestError

# The gate replaces these methods, so it matters that aiokafka still calls them, and from where.
HOOKS = (
    ("_on_join_complete", "assign_from_subscribed"),
    ("_maybe_do_autocommit", "all_consumed_offsets"),
    ("_maybe_do_last_autocommit", "all_consumed_offsets"),
    ("_maybe_refresh_commit_offsets", "update_committed"),
)


def check_client() -> None:
    def calls(caller: str, hook: str) -> bool:
        method = getattr(group_coordinator.GroupCoordinator, caller, None)
        return method is not None and hook in inspect.unwrap(method).__code__.co_names

    missing = [hook for caller, hook in HOOKS if not calls(caller, hook)]
    used = (
        (subscription_state.SubscriptionState, "assign_from_user"),
        (subscription_state.TopicPartitionState, "await_reset"),
        (fetcher.Fetcher, "request_offset_reset"),
    )
    missing += [name for kind, name in used if not hasattr(kind, name)]
    if missing:
        raise ConfigError(
            f"aiokafka {aiokafka.__version__} does not use {missing[0]}, which the gate needs: "
            "upgrade keyway-kafka, or install a version of aiokafka that it was tested with"
        )


class AioMember:
    def __init__(
        self, consumer: Any, brokers: AioBrokers, on_assigned: Callable[[list[Place]], None]
    ) -> None:
        self._consumer, self._brokers, self._on_assigned = consumer, brokers, on_assigned
        self._never_resets = consumer._auto_offset_reset.lower() not in ("earliest", "latest")
        self._assignment: Any = None
        self._shut: set[Place] = set()
        # With auto_offset_reset="none", aiokafka would raise for a partition that has no commit.
        # So these are put at their beginning until the gate opens.
        self._placed_for_now: set[Place] = set()
        self.placed_by_program: set[Place] = set()
        self.paused_by_program: set[Place] = set()
        self.progress = AioProgress()
        subscription = consumer._subscription
        for name in ("assign_from_subscribed", "assign_from_user"):
            setattr(subscription, name, partial(self._assign_shut, getattr(subscription, name)))

    @property
    def is_assigned(self) -> bool:
        return self._assignment is not None and bool(self._assignment.active)

    @property
    def is_rebalancing(self) -> bool:
        return bool(self._consumer._subscription.reassignment_in_progress)

    def is_shut(self, place: Place) -> bool:
        return self.is_assigned and place in self._shut

    def is_unplaced(self, place: Place) -> bool:
        """Returns True if the gate may yet move the partition to its beginning."""
        return self.is_shut(place) and place not in self.placed_by_program

    def positions(self) -> dict[TopicPartition, OffsetAndMetadata]:
        """Returns what commit() without arguments commits."""
        positions = subscription_state.Assignment.all_consumed_offsets(self._assignment)
        return {place: each for place, each in positions.items() if not self.is_unplaced(place)}

    def open(self, place: Place, rewinds: bool) -> bool:
        if not self.is_assigned:
            return False
        state = self._assignment.state_value(place)
        if self.is_unplaced(place) and (rewinds or place in self._placed_for_now):
            # aiokafka would take the answer to the reset in flight as the answer to this one.
            if state.awaiting_reset:
                return False
            # With no strategy, aiokafka starts again from the commit and auto_offset_reset.
            strategy = LOG_START if rewinds else None
            self._consumer._fetcher.request_offset_reset([TopicPartition(*place)], strategy)
        self._shut.discard(place)
        if place not in self.paused_by_program:
            state.resume()
        return True

    async def commits(self, topic: str, partitions: Sequence[int]) -> dict[int, int]:
        coordinator = self._consumer._coordinator
        await asyncio.wait_for(coordinator.ensure_coordinator_known(), PATIENCE)
        broker = self._consumer._client.cluster.broker_metadata(coordinator.coordinator_id)
        if broker is None:
            raise RequestError("the group's coordinator is not known")
        connection = await self._brokers.connection((broker.host, broker.port))
        return await fetch_commits(connection, coordinator.group_id, topic, partitions)

    async def commit_if_idle(self, place: Place, committed: int) -> None:
        if not self.is_assigned or self.is_rebalancing:
            return
        state = self._assignment.state_value(place)
        is_ahead = state.has_valid_position and state.position > max(committed, 0)
        if is_ahead and self.progress.is_all_committed(place, committed):
            offsets = {TopicPartition(*place): state.position}
            await asyncio.wait_for(AIOKafkaConsumer.commit(self._consumer, offsets), PATIENCE)

    def _assign_shut(self, assign: Callable[[Any], None], partitions: Any) -> None:
        """Pauses the partitions before any other task can run, and so before any fetch."""
        assign(partitions)
        assignment = self._assignment = self._consumer._subscription.subscription.assignment
        self._shut = set(assignment.tps)
        self._placed_for_now, self.placed_by_program, self.paused_by_program = set(), set(), set()
        self.progress.start_assignment()
        assignment.all_consumed_offsets = partial(self._processed_offsets, assignment, self._shut)
        for place in assignment.tps:
            state = assignment.state_value(place)
            state.pause()
            if self._never_resets:
                state.update_committed = partial(self._learn_commit, place, state)
        self._on_assigned([(each.topic, each.partition) for each in assignment.tps])

    def _processed_offsets(
        self, assignment: Any, shut: set[Place]
    ) -> dict[TopicPartition, OffsetAndMetadata]:
        """Returns what an automatic commit commits. aiokafka would commit every position."""
        positions = subscription_state.Assignment.all_consumed_offsets(assignment)
        return {
            place: OffsetAndMetadata(self.progress.processed_up_to(place, each.offset), "")
            for place, each in positions.items()
            if place not in shut
        }

    def _learn_commit(self, place: Place, state: Any, commit: OffsetAndMetadata) -> None:
        is_current = self.is_unplaced(place) and self._assignment.state_value(place) is state
        if is_current and commit.offset < 0:
            state.await_reset(LOG_START)
            self._placed_for_now.add(place)
        subscription_state.TopicPartitionState.update_committed(state, commit)
