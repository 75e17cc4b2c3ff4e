import pytest

from onlooker_drivers.slack.local.server.info_types import GENERAL_SPACE
from onlooker_drivers.slack.markup.reader import read, read_markdown
from support.slack_space import refused, section

MARKDOWN = """# Plan

Some **bold _and_** `code`, a [link](https://example.com/?a=1&b=2) and <@U0000000001>.

1. First
   - inner
2. Second

> quoted

```python
if a < b:
    pass
```

| Name | Age |
|---|---|
| Ada | 36 |
"""


def test_a_long_thread_is_paged(space):
    root = space.ask()
    replies = [space.ask(str(number), root) for number in range(300)]
    pages = [page["messages"] for page in space.bot.conversations_replies(channel=space.channel, ts=root, limit=128)]
    assert [message["ts"] for page in pages for message in page[1:]] == replies
    assert [(page[0]["ts"], page[0]["reply_count"]) for page in pages] == [(root, 300)] * 3
    since = space.bot.conversations_replies(channel=space.channel, ts=root, oldest=replies[-2])
    assert [message["ts"] for message in since["messages"]] == [root, replies[-1]]
    with refused("invalid_cursor"):
        space.bot.conversations_replies(channel=space.channel, ts=root, cursor="nonsense")


def test_history_is_newest_first_with_only_the_replies_that_were_broadcast(space):
    first, second = space.ask(), space.ask()
    space.post(thread_ts=first)
    broadcast = space.post(thread_ts=first, reply_broadcast=True)

    def history(**fields):
        pages = space.bot.conversations_history(channel=space.channel, limit=2, **fields)
        return [message["ts"] for page in pages for message in page["messages"]]

    assert history() == [broadcast, second, first]
    assert history(oldest=first, latest=broadcast) == [second]
    assert history(oldest=second, inclusive=True) == [broadcast, second]


def test_markdown_is_read_back_as_other_blocks_that_show_the_same(space):
    message = space.read_back(space.post(text=None, markdown_text=MARKDOWN))
    assert [block["type"] for block in message["blocks"]] == ["header", "rich_text", "table"]
    sent, stored = read_markdown(MARKDOWN), read(message["text"], message["blocks"])
    for view in ("headings", "bold", "italic", "inline_code", "links", "mentions", "quotes", "code_blocks", "tables"):
        assert getattr(stored, view) == getattr(sent, view) != ()
    assert stored.list_items == ("First", "inner", "Second")
    assert "Ada" not in message["text"]


@pytest.mark.parametrize(
    "text", ["*bold* and **raw**", "```python\nx = 1\n```", "Open:\n```\nx = 1", "> a\nb &amp;lt;"]
)
def test_mrkdwn_gets_a_rich_text_block_with_the_same_flaws(space, text):
    message = space.read_back(space.post(text=text))
    sent, stored = read(text), read(message["text"], message["blocks"])
    assert stored.text == sent.text
    assert [flaw.kind for flaw in stored.flaws] == [flaw.kind for flaw in sent.flaws] != []


def test_stored_text_differs_from_sent_text(space):
    sent = "a < b && c &amp; https://example.com/x. <https://example.com|here> <@U1> 🚀"
    stored = "a &lt; b &amp;&amp; c &amp; <https://example.com/x>. <https://example.com|here> <@U1> :rocket:"
    assert space.read_back(space.post(text=sent))["text"] == stored
    assert space.versions()[0].text == sent


def test_a_bots_message_has_slacks_fields_and_defaults(space):
    metadata = {"event_type": "note", "event_payload": {"a": 1}}
    ts = space.post(blocks=[section("a")], metadata=metadata)
    message = space.read_back(ts)
    assert "subtype" not in message
    assert message["bot_id"] == message["bot_profile"]["id"] == space.bot.auth_test()["bot_id"]
    assert message["blocks"][0]["block_id"]
    assert message["blocks"][0]["text"]["verbatim"] is False
    assert message["metadata"] == {"event_type": "note"}
    whole = space.bot.conversations_history(channel=space.channel, include_all_metadata=True)["messages"][0]
    assert whole["metadata"] == metadata
    permalink = space.bot.chat_getPermalink(channel=space.channel, message_ts=ts)["permalink"]
    assert permalink.endswith(f"/archives/{space.channel}/p{ts.replace('.', '')}")


def test_a_user_tokens_post_carries_another_bot_id(space):
    general = space.slack.space_info(GENERAL_SPACE)
    person = space.client(space.credentials.user_token)
    assert "bot_id" not in person.auth_test().data
    message = person.chat_postMessage(channel=general.channel, text="hi")["message"]
    assert message["user"] == general.person.id
    assert message["bot_id"] != space.credentials.bot_id
    assert "client_msg_id" not in message
    assert person.conversations_open(users=space.credentials.bot_user_id)["channel"]["id"] == general.person.dm
    with refused("channel_not_found"):
        person.conversations_history(channel=space.person.dm)


def test_people_and_channels_can_be_looked_up(space):
    bot, grace = space.bot, space.slack.person(space.key, "Grace")
    user = bot.users_info(user=grace.id)["user"]
    assert (user["real_name"], user["is_bot"]) == ("Grace", False)
    assert bot.users_lookupByEmail(email=user["profile"]["email"])["user"] == user
    assert bot.users_profile_get(user=grace.id)["profile"] == user["profile"]
    assert user in [member for page in bot.users_list(limit=2) for member in page["members"]]
    assert bot.bots_info(bot=space.credentials.bot_id)["bot"]["user_id"] == space.credentials.bot_user_id
    assert bot.team_info()["team"]["id"] == space.credentials.team_id
    assert {grace.id, space.person.id} < set(bot.conversations_members(channel=space.channel)["members"])
    assert bot.conversations_open(users=[grace.id])["channel"]["id"] == grace.dm
    channel = bot.conversations_info(channel=space.channel)["channel"]
    assert channel["is_member"]
    assert bot.conversations_join(channel=space.channel)["channel"] == channel
    assert channel in bot.conversations_list()["channels"]
    assert grace.dm in [each["id"] for each in bot.users_conversations(types="im")["channels"]]
    with refused("user_not_found"):
        bot.users_info(user="U404")
