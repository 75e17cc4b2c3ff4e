import pytest

from support.plain import PlainProject


@pytest.fixture
def plain(tmp_path):
    return PlainProject(tmp_path / "a project")
