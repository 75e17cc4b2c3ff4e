import pytest

from support.stand_in import stand_in


@pytest.fixture
def workspace(tmp_path):
    with stand_in(tmp_path) as running:
        yield running
