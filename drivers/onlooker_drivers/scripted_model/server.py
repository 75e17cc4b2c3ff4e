"""The scripted model's routes."""

import orjson
from aiohttp import web

from onlooker_drivers.scripted_model.anthropic_messages import AnthropicMessages
from onlooker_drivers.scripted_model.api_format import ApiFormat
from onlooker_drivers.scripted_model.cues import Cues
from onlooker_drivers.scripted_model.openai_chat import ChatCompletions
from onlooker_drivers.scripted_model.openai_responses import Responses
from onlooker_drivers.scripted_model.playback import Playback

LARGEST_REQUEST = 32 * 1024 * 1024

_WIRES: dict[str, type[ApiFormat]] = {
    "chat/completions": ChatCompletions,
    "responses": Responses,
    "messages": AnthropicMessages,
    "messages/count_tokens": AnthropicMessages,
}


def application(cues: Cues) -> web.Application:
    async def answer(request: web.Request) -> web.StreamResponse:
        endpoint = request.match_info["endpoint"]
        kind = _WIRES[endpoint]
        try:
            wire = kind(orjson.loads(await request.read()))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            return _refusal(kind, 400, f"This is no request to {kind.name}: {error!r}")
        if endpoint.endswith("count_tokens"):
            return web.json_response({"input_tokens": wire.input_tokens})
        if previous := wire.request.get("previous_response_id"):
            earlier = cues.conversation_of(previous)
            if earlier is None:
                return _refusal(kind, 400, f"Previous response with id '{previous}' not found.")
            wire.messages = (*earlier, *wire.messages)
        return await Playback(request, wire, *cues.match(wire.messages)).play()

    async def list_models(_: web.Request) -> web.Response:
        model = {"id": "scripted", "object": "model", "type": "model", "created": 0, "owned_by": "onlooker"}
        return web.json_response({"object": "list", "data": [model], "has_more": False})

    async def unknown(request: web.Request) -> web.Response:
        served = ", ".join(f"/v1/{endpoint}" for endpoint in _WIRES)
        return _refusal(ChatCompletions, 404, f"Onlooker's scripted model has no {request.path}. It serves {served}.")

    app = web.Application(client_max_size=LARGEST_REQUEST)
    # Any prefix will do: clients disagree on whether the base address holds /v1, and gateways add their own.
    app.router.add_post(f"/{{prefix:(?:.*?/)?}}{{endpoint:{'|'.join(_WIRES)}}}", answer)
    app.router.add_get("/{prefix:(?:.*/)?}models", list_models)
    app.router.add_route("*", "/{path:.*}", unknown)
    return app


def _refusal(wire: type[ApiFormat], status: int, message: str) -> web.Response:
    return web.json_response(wire.error(status, message), status=status)
