"""The [slack.live] section."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from onlooker_drivers.core.settings import ProjectPath, Seconds, SettingsSection

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def _safe_for_credentials(url: str) -> str:
    parts = urlsplit(url)
    if not parts.hostname or not (parts.scheme == "https" or (parts.scheme == "http" and parts.hostname in _LOOPBACK)):
        raise ValueError("credentials are sent there, so it has to be an https:// address, or http:// on loopback")
    return url.rstrip("/") + "/"


Address = Annotated[str, AfterValidator(_safe_for_credentials)]


def _qa(name: str) -> str:
    return f'[data-qa="{name}"]'


class Selectors(SettingsSection):
    """All that Onlooker knows of Slack's web client, as CSS. Slack documents none of it."""

    signed_in: str = _qa("tab_rail_home_button")
    signed_out: str = f"#email, #password, #enter_code_app_root, {_qa('sign_in_password_link')}"
    open_in_browser: str = _qa("ssb_redirect_open_in_browser")
    sidebar_row: str = _qa("channel-sidebar-channel")
    sidebar_id_attribute: str = "data-qa-channel-sidebar-channel-id"
    composer: str = f"{_qa('message_input')} .ql-editor"
    send_button: str = _qa("texty_send_button")
    autocomplete_option: str = f'{_qa("texty_autocomplete_menu")} [role="option"]'
    typed_mention: str = "ts-mention"
    typed_mention_id_attribute: str = "data-id"
    thread_pane: str = _qa("threads_flexpane")
    start_thread: str = _qa("start_thread")
    message_list: str = _qa("slack_kit_scrollbar")
    message: str = _qa("message_container")
    message_ts_attribute: str = "data-msg-ts"
    sender: str = _qa("message_sender_name")
    sender_id_attribute: str = "data-message-sender"
    message_body: str = f".c-message_kit__blocks, {_qa('message-text')}"
    not_text: str = '.c-message__edited_label, [role="img"], [role="alert"], svg'
    line_break: str = "br, .c-mrkdwn__br"
    heading: str = "h1, h2, h3, h4, h5, h6, .p-header_block"
    emoji_attribute: str = "data-stringify-emoji"
    user_mention_attribute: str = "data-member-id"
    channel_mention: str = ".c-mrkdwn__channel"
    broadcast: str = ".c-mrkdwn__broadcast"
    menu: str = 'select, [role="combobox"]'
    dialog: str = '[role="dialog"]'


class LiveSettings(SettingsSection):
    channel: str | None = None
    dm: str | None = Field(default=None, pattern=r"^D[A-Z0-9]+$")
    api_url: Address = "https://slack.com/api/"
    client_url: Address = "https://app.slack.com/"
    profile: ProjectPath | None = None
    use_browser: bool = True
    sample_interval: Seconds = 0.7
    reads_per_minute: int = Field(default=50, ge=1)
    page_timeout: Seconds = 30
    ready_output: str | None = None
    selectors: Selectors = Field(default_factory=Selectors)
