"""The scripted model's HTTP routes."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

import orjson
from aiohttp import web
from aiohttp.typedefs import Handler

from onlooker_drivers.scripted_model import embeddings
from onlooker_drivers.scripted_model.anthropic_messages import AnthropicMessages
from onlooker_drivers.scripted_model.api_format import ApiFormat, Json
from onlooker_drivers.scripted_model.gemini_api import Gemini, GeminiArray, GeminiEvents
from onlooker_drivers.scripted_model.model_listings import add_listings
from onlooker_drivers.scripted_model.ollama_api import OllamaChat, OllamaGenerate
from onlooker_drivers.scripted_model.openai_chat import OpenAIChat
from onlooker_drivers.scripted_model.openai_responses import OpenAIResponses
from onlooker_drivers.scripted_model.playback import ScriptPlayback
from onlooker_drivers.scripted_model.providers import ORIGINAL_HOST
from onlooker_drivers.scripted_model.script_registry import ScriptRegistry

LARGEST_REQUEST = 32 * 1024 * 1024

_BAD_REQUEST = (ValueError, LookupError, TypeError, AttributeError)
_BROWSER_HEADER = "anthropic-dangerous-direct-browser-access"
_GEMINI = "models/{model}:"
_CONVERSATIONS: dict[str, type[ApiFormat]] = {
    "chat/completions": OpenAIChat,
    "responses": OpenAIResponses,
    "messages": AnthropicMessages,
    "api/chat": OllamaChat,
    "api/generate": OllamaGenerate,
    f"{_GEMINI}generateContent": Gemini,
    f"{_GEMINI}streamGenerateContent": GeminiArray,
}
# Each has the API whose form its errors take. Ollama's come first, as one of them also ends in "embeddings".
_FUNCTIONS: dict[str, tuple[type[ApiFormat], Callable[[Json], Json]]] = {
    "api/embed": (OllamaChat, embeddings.ollama_embed),
    "api/embeddings": (OllamaChat, embeddings.ollama_embeddings),
    "embeddings": (OpenAIChat, embeddings.openai_embeddings),
    "messages/count_tokens": (AnthropicMessages, lambda body: {"input_tokens": AnthropicMessages(body).input_tokens}),
    f"{_GEMINI}countTokens": (Gemini, lambda body: {"totalTokens": Gemini(body).input_tokens}),
    f"{_GEMINI}embedContent": (Gemini, embeddings.gemini_embedding),
    f"{_GEMINI}batchEmbedContents": (Gemini, embeddings.gemini_embeddings),
}


def application(scripts: ScriptRegistry, client: str) -> web.Application:
    async def converse(api_format: type[ApiFormat], request: web.Request) -> web.StreamResponse:
        if api_format is GeminiArray and request.query.get("alt") == "sse":
            api_format = GeminiEvents
        try:
            api = api_format(await _body(request))
            if previous := api.request.get("previous_response_id"):
                if (earlier := scripts.call_by_id(previous)) is None:
                    return _error_response(api_format, 400, f"Previous response with id '{previous}' not found.")
                api.follow(earlier)
            if answer := api.immediate_answer():
                return web.Response(body=orjson.dumps(answer) + b"\n", content_type="application/json")
            refusal = _refusal(request, api)
            playback = ScriptPlayback(request, api, scripts.match(api.messages, client))
        except _BAD_REQUEST as error:
            return _error_response(api_format, 400, f"This is no request to {api_format.name}: {error!r}")
        return playback.refuse(*refusal) if refusal else await playback.play()

    async def compute(api: type[ApiFormat], function: Callable[[Json], Json], request: web.Request) -> web.Response:
        try:
            return web.Response(body=orjson.dumps(function(await _body(request))), content_type="application/json")
        except _BAD_REQUEST as error:
            return _error_response(api, 400, f"This is no request to {request.path}: {error!r}")

    @web.middleware
    async def on_request(request: web.Request, handler: Handler) -> web.StreamResponse:
        scripts.was_reached = True
        return web.Response(status=204) if request.method == "OPTIONS" else await handler(request)

    app = web.Application(client_max_size=LARGEST_REQUEST, middlewares=[on_request])
    app.on_response_prepare.append(_allow_any_origin)
    # Any prefix will do: clients disagree on whether the base address holds /v1, and gateways add their own.
    for endpoint, api_format in _CONVERSATIONS.items():
        app.router.add_post(f"/{{prefix:(?:.*/)?}}{endpoint}", partial(converse, api_format))
    for endpoint, (api_format, function) in _FUNCTIONS.items():
        app.router.add_post(f"/{{prefix:(?:.*/)?}}{endpoint}", partial(compute, api_format, function))
    add_listings(app.router, lambda: scripts.pulled[client])
    app.router.add_route("*", "/{path:.*}", _unknown)
    return app


async def _body(request: web.Request) -> Json:
    """Gemini names the model in the path."""
    return {"model": request.match_info.get("model", "scripted"), **orjson.loads(await request.read())}


def _refusal(request: web.Request, api: ApiFormat) -> tuple[int, str] | None:
    """The status and the reason with which the real API would refuse this. Servers that imitate one are laxer."""
    host = request.headers.get(ORIGINAL_HOST, request.host)
    is_ours = host == request.host == "{}:{}".format(*request.get_extra_info("sockname"))
    if not (is_ours or (urlsplit(f"//{host}").hostname or "").endswith(api.vendor_hosts)):
        return None
    if isinstance(api, AnthropicMessages) and "Origin" in request.headers and _BROWSER_HEADER not in request.headers:
        return 401, f"CORS requests must set '{_BROWSER_HEADER}' header"
    return next(((400, fault) for fault in api.faults()), None)


async def _allow_any_origin(request: web.Request, response: web.StreamResponse) -> None:
    if "Origin" in request.headers:
        response.headers["Access-Control-Allow-Origin"] = "*"
        for name in ("Method", "Headers"):
            if asked := request.headers.get(f"Access-Control-Request-{name}"):
                response.headers[f"Access-Control-Allow-{name.removesuffix('s')}s"] = asked


async def _unknown(request: web.Request) -> web.Response:
    served = ", ".join(f"/{endpoint}" for endpoint in (*_CONVERSATIONS, *_FUNCTIONS))
    return _error_response(OpenAIChat, 404, f"Onlooker's scripted model has no {request.path}. It serves {served}.")


def _error_response(api: type[ApiFormat], status: int, message: str) -> web.Response:
    return web.json_response(api.error(status, message), status=status)
