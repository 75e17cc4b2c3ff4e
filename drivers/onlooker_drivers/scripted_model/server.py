"""The scripted model's HTTP routes."""

import orjson
from aiohttp import web

from onlooker_drivers.scripted_model.anthropic_messages import AnthropicMessages
from onlooker_drivers.scripted_model.api_format import ApiFormat
from onlooker_drivers.scripted_model.openai_chat import OpenAIChat
from onlooker_drivers.scripted_model.openai_responses import OpenAIResponses
from onlooker_drivers.scripted_model.playback import ScriptPlayback
from onlooker_drivers.scripted_model.script_registry import ScriptRegistry

LARGEST_REQUEST = 32 * 1024 * 1024

_API_FORMATS: dict[str, type[ApiFormat]] = {
    "chat/completions": OpenAIChat,
    "responses": OpenAIResponses,
    "messages": AnthropicMessages,
    "messages/count_tokens": AnthropicMessages,
}


def application(scripts: ScriptRegistry, client: str) -> web.Application:
    async def answer(request: web.Request) -> web.StreamResponse:
        endpoint = request.match_info["endpoint"]
        api_format = _API_FORMATS[endpoint]
        try:
            api = api_format(orjson.loads(await request.read()))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            return _error_response(api_format, 400, f"This is no request to {api_format.name}: {error!r}")
        if endpoint.endswith("count_tokens"):
            return web.json_response({"input_tokens": api.input_tokens})
        if previous := api.request.get("previous_response_id"):
            earlier = scripts.conversation_of(previous)
            if earlier is None:
                return _error_response(api_format, 400, f"Previous response with id '{previous}' not found.")
            api.messages = (*earlier, *api.messages)
        return await ScriptPlayback(request, api, scripts.match(api.messages, client)).play()

    async def list_models(_: web.Request) -> web.Response:
        model = {"id": "scripted", "object": "model", "type": "model", "created": 0, "owned_by": "onlooker"}
        return web.json_response({"object": "list", "data": [model], "has_more": False})

    async def unknown(request: web.Request) -> web.Response:
        served = ", ".join(f"/v1/{endpoint}" for endpoint in _API_FORMATS)
        return _error_response(OpenAIChat, 404, f"Onlooker's scripted model has no {request.path}. It serves {served}.")

    app = web.Application(client_max_size=LARGEST_REQUEST)
    # Any prefix will do: clients disagree on whether the base address holds /v1, and gateways add their own.
    app.router.add_post(f"/{{prefix:(?:.*?/)?}}{{endpoint:{'|'.join(_API_FORMATS)}}}", answer)
    app.router.add_get("/{prefix:(?:.*/)?}models", list_models)
    app.router.add_route("*", "/{path:.*}", unknown)
    return app


def _error_response(api: type[ApiFormat], status: int, message: str) -> web.Response:
    return web.json_response(api.error(status, message), status=status)
