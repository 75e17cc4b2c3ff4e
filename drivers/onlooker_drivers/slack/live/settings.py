"""The [slack.live] section."""

from onlooker_drivers.settings import Section


class LiveSettings(Section):
    channel: str | None = None
    api_url: str = "https://slack.com/api/"
    client_url: str = "https://app.slack.com/"
