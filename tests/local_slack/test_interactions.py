import pytest
from slack_sdk.webhook import WebhookClient

from onlooker_drivers.core.errors import ProductFault
from onlooker_drivers.slack.local.server import interactions
from onlooker_drivers.slack.model import actions
from onlooker_drivers.slack.model.journal import MessageVersion, RefusedCall, ViewVersion
from support.slack_space import plain, refused, section

COLOURS = [{"text": plain(name), "value": name.lower()} for name in ("Red", "Blue")]
MENU = {"type": "static_select", "action_id": "colour", "placeholder": plain("Colour"), "options": COLOURS}
CARD = [
    {"type": "markdown", "text": "# Sure?\n\nThink."},
    {"type": "actions", "elements": [{"type": "button", "text": plain("Approve"), "value": "42"}, MENU]},
]
MODAL = {
    "type": "modal",
    "title": plain("Feedback"),
    "submit": plain("Send"),
    "notify_on_close": True,
    "external_id": "feedback",
    "blocks": [
        {
            "type": "input",
            "block_id": "a",
            "label": plain("Comment"),
            "element": {"type": "plain_text_input", "action_id": "text"},
        },
        {"type": "input", "block_id": "b", "label": plain("Team colour"), "element": MENU, "optional": True},
    ],
}


def command(space, socket_bot, answer=None):
    space.perform(actions.RunCommand("/agent", "go"))
    return socket_bot.interaction(answer)


@pytest.fixture
def modal(space, socket_bot):
    return space.bot.views_open(trigger_id=command(space, socket_bot)["trigger_id"], view=MODAL)["view"]


def test_a_public_answer_shows_the_command_too(space, socket_bot):
    command(space, socket_bot, {"text": "Done", "response_type": "in_channel"})
    shown = space.wait_for(MessageVersion, count=2)
    assert [(each.text, each.ephemeral_to) for each in shown] == [("/agent go", None), ("Done", None)]


def test_a_response_url_is_ephemeral_by_default_and_works_five_times(space, socket_bot):
    hook = WebhookClient(command(space, socket_bot)["response_url"])
    hook.send(text="private")
    assert [hook.send(text="public", response_type="in_channel").status_code for _ in range(5)] == [200] * 4 + [404]
    assert [each.ephemeral_to for each in space.versions()] == [space.person.id, None, None, None, None]
    assert space.entries(RefusedCall)[0].error == "used_url"


def test_a_click_names_its_message_which_a_response_can_replace_or_delete(space, socket_bot):
    root = space.ask()
    ts = space.post(blocks=CARD, thread_ts=root)
    space.perform(actions.ClickButton("approve"))
    payload = socket_bot.interaction()
    (action,) = payload["actions"]
    assert (action["value"], payload["container"]["message_ts"], payload["message"]["thread_ts"]) == ("42", ts, root)
    assert action["block_id"] == payload["message"]["blocks"][-1]["block_id"]
    hook = WebhookClient(payload["response_url"])
    hook.send(text="Aside", replace_original=False)
    hook.send(text="Approved")
    hook.send(delete_original=True)
    assert [(each.text, each.ts == ts, each.deleted) for each in space.versions()[1:]] == [
        ("Aside", False, False),
        ("Approved", True, False),
        ("Approved", True, True),
    ]


def test_ids_tell_like_named_buttons_apart(space, socket_bot):
    buttons = [{"type": "button", "text": plain("Select"), "action_id": name} for name in ("first", "second")]
    space.post(blocks=[section("Pick", accessory=button) for button in buttons])
    space.perform(actions.ClickButton("Select", action_id="second"))
    assert socket_bot.interaction()["actions"][0]["action_id"] == "second"


def test_a_choice_is_reported_and_remembered(space, socket_bot):
    space.post(blocks=CARD)
    space.perform(actions.ChooseOption("Blue", action_id="colour"))
    assert socket_bot.interaction()["actions"][0]["selected_option"]["value"] == "blue"
    space.perform(actions.ClickButton("Approve"))
    (block,) = socket_bot.interaction()["state"]["values"].values()
    assert block["colour"]["selected_option"]["value"] == "blue"


def test_what_is_not_on_screen_cannot_be_used(space):
    grace = space.slack.person(space.key, "Grace")
    space.bot.chat_postEphemeral(channel=space.channel, user=space.person.id, text="Sure?", blocks=CARD)
    with pytest.raises(ProductFault, match=r'no button "Reject"\. There is: "Approve"'):
        space.perform(actions.ClickButton("Reject"))
    with pytest.raises(ProductFault, match="none at all"):
        space.perform(actions.ClickButton("Approve", user=grace.id))
    with pytest.raises(ProductFault, match='"Red", "Blue"'):
        space.perform(actions.ChooseOption("Green"))
    with pytest.raises(ProductFault, match="no modal open"):
        space.perform(actions.SubmitModal())


def test_a_modal_is_rejected_and_then_accepted(space, socket_bot, modal):
    with pytest.raises(ProductFault, match='"Comment" is required'):
        space.perform(actions.SubmitModal())
    with pytest.raises(ProductFault, match='no field "Name"'):
        space.perform(actions.SubmitModal({"Name": "Ada"}))
    space.perform(actions.SubmitModal({"Comment": "Hm"}))
    socket_bot.interaction({"response_action": "errors", "errors": {"a": "Say more"}})
    assert space.wait_for(ViewVersion, count=2)[1].errors == (("a", "Say more"),)
    space.perform(actions.SubmitModal({"Comment": "Lovely", "Team colour": "Red"}))
    values = socket_bot.interaction()["view"]["state"]["values"]
    assert (values["a"]["text"]["value"], values["b"]["colour"]["selected_option"]["value"]) == ("Lovely", "red")
    assert space.wait_for(ViewVersion, count=3)[2].closed


def test_modals_stack_three_deep_and_close_from_the_top(space, socket_bot, modal):
    second = {**MODAL, "title": plain("Second"), "external_id": ""}
    space.perform(actions.SubmitModal({"Comment": "a"}))
    trigger_id = socket_bot.interaction({"response_action": "push", "view": second})["trigger_id"]
    space.wait_for(ViewVersion, count=2)
    third = space.bot.views_push(trigger_id=trigger_id, view=second)["view"]
    assert third["root_view_id"] == modal["id"]
    with refused("push_limit_reached"):
        space.bot.views_push(trigger_id=command(space, socket_bot)["trigger_id"], view=second)
    space.perform(actions.CloseModal())
    closed = socket_bot.interaction()
    assert (closed["type"], closed["view"]["id"]) == ("view_closed", third["id"])


def test_a_view_is_updated_by_either_id_unless_its_hash_is_stale(space, modal):
    space.bot.views_update(external_id="feedback", view={**MODAL, "title": plain("New")}, hash=modal["hash"])
    assert space.entries(ViewVersion)[-1].title == "New"
    with refused("hash_conflict"):
        space.bot.views_update(view_id=modal["id"], view=MODAL, hash=modal["hash"])
    with refused("invalid_arguments") as answers:
        space.bot.views_update(view_id=modal["id"], view={**MODAL, "title": plain("a" * 25)})
    assert answers[0]["errors"] == ["must be less than 25 characters [json-pointer:/view/title/text]"]


def test_a_trigger_works_once_and_briefly(space, socket_bot, monkeypatch):
    trigger_id = command(space, socket_bot)["trigger_id"]
    space.bot.views_open(trigger_id=trigger_id, view=MODAL)
    with refused("exchanged_trigger_id"):
        space.bot.views_open(trigger_id=trigger_id, view=MODAL)
    monkeypatch.setattr(interactions, "TRIGGER_SECONDS", -1)
    with refused("expired_trigger_id"):
        space.bot.views_open(trigger_id=command(space, socket_bot)["trigger_id"], view=MODAL)


def test_a_home_tab_is_published_and_clicked(space, socket_bot):
    space.perform(actions.OpenAppHome())
    assert socket_bot.event(type="app_home_opened")["tab"] == "home"
    for blocks in ([section("Empty")], CARD):
        space.bot.views_publish(user_id=space.person.id, view={"type": "home", "blocks": blocks})
    assert len({view.id for view in space.entries(ViewVersion)}) == 1
    space.perform(actions.ClickButton("Approve"))
    assert socket_bot.interaction()["view"]["type"] == "home"
