"""Whether a scenario needs to be skipped is read from the app's files."""

import pytest

from onlooker_drivers.desktop.registration import DesktopTarget
from onlooker_drivers.desktop.settings import DesktopSettings


@pytest.mark.parametrize(
    ("fuses", "inspect", "reason"),
    [(b"1011", True, None), (b"1010", True, "fuse is off"), (b"1011", False, "inspect = false")],
)
def test_only_main_process_steps_are_skipped_where_there_is_no_way_in(tmp_path, fuses, inspect, reason):
    (tmp_path / "app").write_bytes(b"\0dL7pKGdnNz796PbbjQWNKmHBZaB9tsX\x01\x04" + fuses)
    settings = DesktopSettings.model_construct(command=["app"], cwd=tmp_path, inspect=inspect)
    found = DesktopTarget().skip_reason(settings, {"DESKTOP", "MAIN_PROCESS"}, False)
    assert reason in found if reason else found is None
    assert DesktopTarget().skip_reason(settings, {"DESKTOP"}, False) is None
