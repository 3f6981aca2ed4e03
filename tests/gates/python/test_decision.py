"""The decision that the Python gates share, against the cases that every gate passes."""

from keyway_kafka._gate.decision import NO_PARTITION, Facts, History, decide
from support import ROOT


def test_passes_the_conformance_cases():
    text = (ROOT / "partitioners" / "conformance" / "gate-cases.txt").read_text()
    expected, decided = {}, {}
    for case in text.split("\ncase ")[1:]:
        title, *lines = case.splitlines()
        history, facts = History(), Facts()
        for name, _, value in (line.partition(" ") for line in lines):
            if name == "record":
                offset, record = value.split(" ", 1)
                history.apply(int(offset), record)
            elif name in ("commits", "starts", "ends"):
                listed = enumerate(value.split(","))
                setattr(facts, name, {at: int(each) for at, each in listed if each != "-"})
            elif name in ("count", "was_open", "passed"):
                setattr(facts, name, int(value))
            elif name == "id":
                facts.topic_id = value
            elif name == "expect":
                expected[title] = value
        decision = decide(history, facts)
        fields = {name: getattr(decision, name) for name in ("open_below", "cause", "rewind_from")}
        fields["to_go"] = ",".join(f"{at}:{n}" for at, n in enumerate(decision.to_go) if n)
        fields["passed"] = decision.passed
        nothing = ("", -1, NO_PARTITION)
        decided[title] = " ".join(f"{k}={v}" for k, v in fields.items() if v not in nothing)
    assert decided == expected and len(expected) > 80
