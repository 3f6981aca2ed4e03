"""Records a release's interfaces and stored state into release/. See release/README.md."""

import contextlib
import json
import tempfile
from pathlib import Path

from conftest import Keyway
from support import KEYWAY
from support.broker import Broker
from support.cluster import Cluster

from compatibility import RELEASE, interfaces, stored_state
from compatibility.scenarios import ON_THREE_BROKERS, SCENARIOS, fields_of


def save(name: str, content: object) -> None:
    (RELEASE / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")


def main() -> None:
    keyway = Keyway()
    tables = interfaces.option_tables(keyway)
    specs = interfaces.keyed_specs(tables)
    save("options", tables)
    save("placements", {spec: interfaces.placements(keyway, spec) for spec in specs})
    save("flags", interfaces.flags_in_help(keyway))
    save("jar", interfaces.jar_api(KEYWAY.parents[1] / "java" / "keyway-partitioners.jar"))
    with tempfile.TemporaryDirectory() as directory, contextlib.ExitStack() as running:
        kafka = Broker(Path(directory) / "kafka")
        running.callback(kafka.kill)
        save("checkpoints", stored_state.record_checkpoints(keyway, kafka, Path(directory)))
        save("growths", stored_state.record_growths(keyway, kafka))
        cluster = Cluster(Path(tempfile.mkdtemp(dir=directory)))
        running.callback(cluster.kill)
        fields = {}
        for name, scenario in SCENARIOS.items():
            runs = scenario(keyway, cluster if name in ON_THREE_BROKERS else kafka)
            fields[name] = {run: fields_of(objects) for run, objects in runs}
        save("fields", fields)


if __name__ == "__main__":
    main()
