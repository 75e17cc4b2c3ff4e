"""Recognises a Slack bot for `onlooker init`, and guesses how it is started."""

import re
from pathlib import Path

from onlooker_drivers.target.interface import Table
from onlooker_drivers.target.product_folder import ProductFolder

_NODE_SLACK = {"@slack/bolt", "@slack/socket-mode", "@slack/web-api", "@chat-adapter/slack"}
_PYTHON_START = re.compile(r"__name__\s*==\s*.__main__|^\S.*\.start\(", re.MULTILINE)
_SOCKET_MODE = re.compile(r"SocketMode(Handler|Client|Receiver)|socketMode\s*:\s*(?!false)|mode:\s*.socket")


def recognise_bot(folder: ProductFolder) -> Table | None:
    if _NODE_SLACK & folder.dependencies:
        sources = folder.sources(".js", ".mjs", ".cjs", ".ts")
        entry = folder.package.get("main") or _likeliest(list(sources)) or "index.js"
        command = ["npm", "start"] if "start" in folder.scripts else ["node", entry]
    else:
        sources = folder.sources(".py")
        of_slack = [name for name, text in sources.items() if re.search(r"\bslack_(bolt|sdk)\b", text)]
        if not of_slack:
            return None
        startable = [name for name, text in sources.items() if _PYTHON_START.search(text)]
        entry = _likeliest([name for name in startable if name in of_slack] or startable or of_slack)
        command = [*folder.python_command(), entry]
    section: Table = {"command": command}
    if not any(map(_SOCKET_MODE.search, sources.values())):
        section |= {"env": {"PORT": "{port}"}, "events_url": "http://127.0.0.1:{port}/slack/events"}
    for manifest in sorted(folder.root.glob("*manifest.*")):
        if manifest.suffix in (".json", ".yaml", ".yml") and "display_information" in folder.read_text(manifest.name):
            return section | {"manifest": manifest.name}
    return section


def place_to_ask(folder: ProductFolder, bot: Table) -> str | None:
    """Where a bot listens, if its manifest shows that it hears no mentions."""
    manifest = folder.read_text(bot.get("manifest", ""))
    if "app_mention" in manifest or "message.channels" in manifest or "message.im" not in manifest:
        return None
    return "an assistant thread" if "assistant_thread_started" in manifest else "a direct message"


def _likeliest(names: list[str]) -> str:
    usual = ("app", "main", "bot", "index", "server")
    return min(names, key=lambda name: (name.count("/"), Path(name).stem not in usual, name), default="")
