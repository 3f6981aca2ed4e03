"""Prints examples/python-gate/growth_gate.py, which is released_api.py with all that it imports."""

from __future__ import annotations

import ast
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
NOTICE = """\
# `scripts/python.sh example` generates this file from the package keyway_kafka.
# It runs on Python 3.9, whose zip() has no `strict`.
# ruff: noqa: B905"""


class Bundle:
    """The modules' code in one namespace, with each module after those that it imports."""

    def __init__(self) -> None:
        self.imports: list[str] = []
        self.sections: dict[Path, str] = {}

    def add(self, path: Path) -> None:
        source = path.read_text()
        docstring, *statements = ast.parse(source).body
        head_end = docstring.end_lineno
        for statement in statements:
            if isinstance(statement, ast.ImportFrom) and is_own(statement):
                self._add_import(statement)
            elif isinstance(statement, (ast.Import, ast.ImportFrom)):
                self.imports.append(ast.unparse(statement))
            elif not ast.unparse(statement).startswith("__all__"):
                break
            head_end = statement.end_lineno
        self.sections[path] = "\n".join(source.splitlines()[head_end:])

    def _add_import(self, statement: ast.ImportFrom) -> None:
        path = HERE.parent.joinpath(*str(statement.module).split(".")).with_suffix(".py")
        if path not in self.sections:
            self.add(path)
            summary = docstring_of(path).splitlines()[0]
            self.sections[path] = f"# {summary}\n{self.sections[path]}"
        for name in statement.names:
            if name.asname:
                self.sections[path] = re.sub(rf"\b{name.name}\b", name.asname, self.sections[path])


def is_own(statement: ast.ImportFrom) -> bool:
    return str(statement.module).startswith("keyway_kafka.")


def docstring_of(path: Path) -> str:
    return ast.get_docstring(ast.parse(path.read_text())) or ""


def ruff(source: str, *arguments: str) -> str:
    name = ["--stdin-filename", str(ROOT / "examples" / "python-gate" / "growth_gate.py")]
    command = [sys.executable, "-m", "ruff", *arguments, "--quiet", *name]
    return subprocess.check_output(command, input=source, text=True, cwd=ROOT)


def main() -> None:
    api, bundle = HERE / "released_api.py", Bundle()
    bundle.add(api)
    head = [f'"""{docstring_of(api)}\n"""', NOTICE, "\n".join(bundle.imports)]
    source = "\n\n".join([*head, *bundle.sections.values()])
    print(ruff(ruff(source, "check", "--select", "I", "--fix"), "format"), end="")


if __name__ == "__main__":
    main()
