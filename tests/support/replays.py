"""Records replies and makes reports of them, without a run."""

import json
from uuid import uuid4

from onlooker.report.replay_file import stored_form
from onlooker_drivers.reply.evidence.replay import BrokenVersions
from onlooker_drivers.slack.render.replay import replay_of


def recorded(reply):
    """The reply's replay, as it is read back from the results."""
    broken = BrokenVersions(reply, (), failed=False, blamed_frame=None)
    return json.loads(json.dumps(stored_form(replay_of(reply, broken))))


def versions_of(replay):
    """Each part's HTML after each moment that changes one."""
    parts = {}
    for moment in replay["moments"]:
        for number, edit in moment.get("edits", []):
            parts[number] = applied(edit, parts.get(number, ""))
            yield parts[number]


def applied(edit, before):
    return "".join(piece if isinstance(piece, str) else before[piece[0] : piece[1]] for piece in edit)


def report_of(folder, replays):
    """A report with one passed scenario for each replay, which is stored in the folder."""
    scenarios = []
    for number, replay in enumerate(replays, 1):
        (folder / f"{number}.json").write_text(json.dumps(replay))
        attempt = {"status": "passed", "message": "", "steps": [], "allure": f"{uuid4()}-result.json"}
        about = {"name": f"Number {number}", "feature": "Replies", "location": f"replies.feature:{number}"}
        attempts = [attempt | {"replays": [f"{number}.json"]}]
        scenarios.append(about | {"status": "passed", "flaky": False, "repetition": 0, "attempts": attempts})
    return {"scenarios": scenarios}
