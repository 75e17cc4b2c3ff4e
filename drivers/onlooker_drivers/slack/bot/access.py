"""What a bot needs in order to reach a workspace."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class SlackAccess:
    api_url: str
    bot_token: str = field(repr=False)
    app_token: str = field(default="", repr=False)
    signing_secret: str = field(default="", repr=False)
