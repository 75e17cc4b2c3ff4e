"""What the tests of other people's bots share."""

import json

from support.npm import npm_packages
from support.projects import REPO

BOTS = REPO / "tests" / "bots"
FENCE = {"PYTHONPATH": str(BOTS / "fence"), "NODE_OPTIONS": f"--require {json.dumps(str(BOTS / 'fence/fence.cjs'))}"}
"""Under these variables, a Python or Node process can reach nothing but loopback."""
FENCED = "the test's fence stopped"


def link_node_modules(folder):
    packages = npm_packages(
        "@slack/bolt@5.2.0",
        "bolt-4@npm:@slack/bolt@4.7.3",
        "chat@4.41.0",
        "@chat-adapter/slack@4.41.0",
        "@chat-adapter/state-memory@4.41.0",
        "openai@7.83.0",
        "@anthropic-ai/sdk@1.25.0",
        "dotenv@18.0.10",
    )
    (folder / "node_modules").symlink_to(packages / "node_modules")
