"""What apps ask when they start: whether the server is up, and which models it has."""

from collections.abc import Callable
from hashlib import sha256

import orjson
from aiohttp import web

from onlooker_drivers.scripted_model.api_format import Json

# Apps look for a model by name before they use it. Any other name can be pulled, and all are answered.
_OLLAMA_MODELS = ("llama3.2", "llama3.1", "llama3", "mistral", "gemma3", "qwen3", "nomic-embed-text")
_VERSION = "0.12.0"
_MODIFIED = "2025-01-01T00:00:00Z"
_SIZE = 2_000_000_000
_CONTEXT_LENGTH = 131_072
_DETAILS = {
    "parent_model": "",
    "format": "gguf",
    "family": "llama",
    "families": ["llama"],
    "parameter_size": "3.2B",
    "quantization_level": "Q4_K_M",
}


def add_listings(router: web.UrlDispatcher, pulled: Callable[[], set[str]]) -> None:
    """`pulled` gives the set of the models that this client has pulled."""

    async def home(_: web.Request) -> web.Response:
        return web.Response(text="Ollama is running")

    async def version(_: web.Request) -> web.Response:
        return web.json_response({"version": _VERSION})

    async def tags(_: web.Request) -> web.Response:
        names = dict.fromkeys(
            name if ":" in name else f"{name}:latest" for name in (*_OLLAMA_MODELS, *sorted(pulled()))
        )
        return web.json_response({"models": [_ollama_model(name) for name in names]})

    async def show(_: web.Request) -> web.Response:
        return web.json_response(
            {
                **dict.fromkeys(("license", "modelfile", "parameters"), ""),
                "template": "{{ .Tools }}{{ .Prompt }}",
                "details": _DETAILS,
                "model_info": {"general.architecture": "llama", "llama.context_length": _CONTEXT_LENGTH},
                "capabilities": ["completion", "tools", "thinking", "vision"],
                "modified_at": _MODIFIED,
            }
        )

    async def pull(request: web.Request) -> web.Response:
        body = orjson.loads(await request.read())
        pulled().add(name := body.get("model") or body["name"])
        if body.get("stream") is False:
            return web.json_response({"status": "success"})
        digest = _ollama_model(name)["digest"]
        layer = {"status": f"pulling {digest[:12]}", "digest": f"sha256:{digest}", "total": _SIZE, "completed": _SIZE}
        lines = [{"status": "pulling manifest"}, layer, {"status": "writing manifest"}, {"status": "success"}]
        return web.Response(
            body=b"".join(orjson.dumps(each) + b"\n" for each in lines), content_type="application/x-ndjson"
        )

    async def models(request: web.Request) -> web.Response:
        name = request.match_info.get("name")
        if request.path.rpartition("/models")[0].endswith(("v1beta", "v1alpha")) or "x-goog-api-key" in request.headers:
            model = _gemini_model(name or "gemini-scripted")
            return web.json_response(model if name else {"models": [model]})
        model = {"id": name or "scripted", "object": "model", "type": "model", "created": 0, "owned_by": "onlooker"}
        model |= {"display_name": model["id"], "created_at": _MODIFIED}
        return web.json_response(model if name else {"object": "list", "data": [model], "has_more": False})

    router.add_get("/", home)
    router.add_get("/api/version", version)
    router.add_get("/api/{list:tags|ps}", tags)
    router.add_post("/api/show", show)
    router.add_post("/api/pull", pull)
    router.add_get("/{prefix:(?:.*/)?}models", models)
    router.add_get("/{prefix:(?:.*/)?}models/{name}", models)


def _ollama_model(name: str) -> Json:
    digest = sha256(name.encode()).hexdigest()
    return {"name": name, "model": name, "modified_at": _MODIFIED, "size": _SIZE, "digest": digest, "details": _DETAILS}


def _gemini_model(name: str) -> Json:
    return {
        "name": f"models/{name}",
        "displayName": name,
        "inputTokenLimit": _CONTEXT_LENGTH,
        "outputTokenLimit": _CONTEXT_LENGTH,
        "supportedGenerationMethods": ["generateContent", "countTokens", "embedContent"],
    }
