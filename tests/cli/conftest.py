import pytest
from support import BUILD


@pytest.fixture(scope="session")
def plugin():
    """The path of a library from tests/plugins."""
    return lambda name: str(BUILD / "tests" / "plugins" / f"{name}.so")


@pytest.fixture
def key_file(tmp_path):
    def write(content, name="keys.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write
