"""The planner's groups against kafka-clients' own assignors. plan's own tests have live groups."""

import json

import pytest

CLASSES = {
    "range": "RangeAssignor",
    "round-robin": "RoundRobinAssignor",
    "sticky": "StickyAssignor",
    "cooperative-sticky": "CooperativeStickyAssignor",
}
IDS = "bdfhjlnp"


def changed_hands(before, after):
    return sorted(p for name, own in before.items() for p in own if p not in after.get(name, []))


@pytest.mark.parametrize("start,grown", [(3, 5), (6, 8), (12, 16), (7, 30)])
@pytest.mark.parametrize("assignor", CLASSES)
def test_assigns_as_planned_through_growth_joins_and_leaves(keyway, java, assignor, start, grown):
    flags = ["--partitions", start, "--to", grown, "--consumers", "2,3,4,5,6,8"]
    rows = keyway.json("plan", "gen:null:records=1", *flags, "--assignor", assignor)["results"]

    def outcomes(*steps):
        name = f"org.apache.kafka.clients.consumer.{CLASSES[assignor]}"
        return json.loads(java.ask("assign", assignor=name, steps=" ".join(steps)))

    for before, after in zip(rows[0]["groups"], rows[1]["groups"], strict=True):
        ids = IDS[: before["consumers"]]
        history = [f"{start}:{ids}", f"{grown}:{ids}"]
        first, second = outcomes(*history)
        assert list(first.values()) == before["partitions_per_consumer"]
        assert changed_hands(first, second) == after["handovers"]["growth"]["partitions"]
        planned = after["partitions_per_consumer"]
        assert sorted(map(len, second.values())) == sorted(map(len, planned))
        assert after["depends_on_history"] or list(second.values()) == planned

        changes = {
            "join": [ids + newcomer for newcomer in "acegikmoq"[: len(ids) + 1]],
            "leave": [ids.replace(leaver, "") for leaver in ids],
        }
        for change, groups in changes.items():
            moved = [
                len(changed_hands(second, outcomes(*history, f"{grown}:{g}")[2])) for g in groups
            ]
            handover = after["handovers"][change]
            assert (min(moved), max(moved)) == (handover["least"], handover["most"]), (change, ids)
