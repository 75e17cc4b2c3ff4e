import pytest

from support.simulated_live_slack import simulated_live_slack


@pytest.fixture
def workspace(tmp_path):
    with simulated_live_slack(tmp_path) as running:
        yield running
