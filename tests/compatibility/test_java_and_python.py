"""The public names of the jar and of the Python gate.

The Python gate's interface is GatedConsumer and its logger. The rest of that file is internal.
"""

import inspect

from support import BUILD, ROOT
from support.tools import install

from compatibility import RELEASE, released, run
from compatibility.interfaces import jar_api, load_module, parameters_of


def test_the_jar_has_every_released_class_and_member():
    install("java")
    run(ROOT / "scripts" / "java.sh", "build")
    today = jar_api(BUILD / "java" / "keyway-partitioners.jar")
    missing = [
        (name, declaration)
        for name, declarations in released("jar").items()
        for declaration in declarations
        if declaration not in today.get(name, [])
    ]
    assert missing == []


def gates():
    folders = [RELEASE / "python-gate", ROOT / "examples" / "python-gate"]
    return [load_module(folder / "growth_gate.py") for folder in folders]


def test_the_python_gate_takes_every_released_call():
    old, new = (module.GatedConsumer for module in gates())
    methods = [name for name in vars(old) if name == "__init__" or not name.startswith("_")]
    assert methods == ["__init__", "subscribe", "poll", "close"]
    for name in methods:
        before, now = parameters_of(getattr(old, name)), parameters_of(getattr(new, name))
        assert now[: len(before)] == before, name
        assert all(default is not inspect.Parameter.empty for *_, default in now[len(before) :])


def test_the_python_gate_has_every_released_attribute(kafka):
    modules = gates()
    config = {"bootstrap.servers": kafka.bootstrap, "group.id": "unused"}
    old, new = (module.GatedConsumer(config) for module in modules)
    old.close()
    new.close()
    types = {name: type(value) for name, value in vars(old).items() if not name.startswith("_")}
    assert list(types) == ["consumer", "gated"]
    assert all(isinstance(getattr(new, name), kind) for name, kind in types.items())
    assert modules[0].log.name == modules[1].log.name
