"""Embeddings in which texts that share words lie close, in each API's format."""

import re
import struct
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from math import hypot, sqrt

from onlooker_drivers.scripted_model.api_format import Json, estimate_tokens, text_of

# Scripts that have no spaces are read a character at a time.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_COMMON = re.compile(
    "a|an|and|are|as|at|be|by|can|do|does|for|from|how|i|in|is|it|my|of|on|or|our|that|the|this|to|was|we|what"
    "|when|where|which|who|why|with|you|your"
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")
_PLACES_OF_A_WORD = 4
"""So that two words that collide in one place do not look alike."""
_MOST_DIMENSIONS = 8192
_DIMENSIONS = {"3-large": 3072, "gemini-embedding": 3072, "minilm": 384, "mxbai": 1024, "bge-m3": 1024, "nomic": 768}
"""By a part of the model's name. A product's index often has a fixed size."""


def embed(text: str | Sequence[int], dimensions: int) -> list[float]:
    """A vector of length 1. Some clients send a text as its tokens' numbers."""
    if not 0 < dimensions <= _MOST_DIMENSIONS:
        raise ValueError(f"dimensions has to be from 1 to {_MOST_DIMENSIONS}")
    words = _WORD.findall(text.casefold()) if isinstance(text, str) else list(map(str, text))
    vector = [0.0] * dimensions
    for word, count in Counter(words).items():
        weight = sqrt(count) * (0.1 if _COMMON.fullmatch(word) else 1)
        digest = blake2b(_ENDING.sub("", word).encode(), digest_size=4 * _PLACES_OF_A_WORD).digest()
        for (number,) in struct.iter_unpack("<I", digest):
            vector[(number >> 1) % dimensions] += weight if number & 1 else -weight
    if not (length := hypot(*vector)):
        return [1.0, *vector[1:]]
    return [each / length for each in vector]


def openai_embeddings(request: Json) -> Json:
    given = request["input"]
    texts = [given] if isinstance(given, str) or isinstance(given[0], int) else given
    dimensions = request.get("dimensions") or _dimensions(request["model"], 1536)
    vectors: list[object] = []
    for text in texts:
        vector = embed(text, dimensions)
        is_packed = request.get("encoding_format") == "base64"
        vectors.append(b64encode(struct.pack(f"<{dimensions}f", *vector)).decode() if is_packed else vector)
    tokens = sum(estimate_tokens(text) if isinstance(text, str) else len(text) for text in texts)
    return {
        "object": "list",
        "model": request["model"],
        "data": [{"object": "embedding", "index": index, "embedding": each} for index, each in enumerate(vectors)],
        "usage": {"prompt_tokens": tokens, "total_tokens": tokens},
    }


def ollama_embed(request: Json) -> Json:
    given = request.get("input") or []
    texts = [given] if isinstance(given, str) else given
    dimensions = request.get("dimensions") or _dimensions(request["model"], 768)
    vectors = [embed(text, dimensions) for text in texts]
    return {"model": request["model"], "embeddings": vectors, "prompt_eval_count": sum(map(estimate_tokens, texts))}


def ollama_embeddings(request: Json) -> Json:
    prompt = request.get("prompt")
    return {"embedding": embed(prompt, _dimensions(request["model"], 768)) if prompt else []}


def gemini_embedding(request: Json) -> Json:
    dimensions = request.get("outputDimensionality") or request.get("output_dimensionality")
    text = text_of(request["content"]["parts"])
    return {"embedding": {"values": embed(text, dimensions or _dimensions(request["model"], 768))}}


def gemini_embeddings(request: Json) -> Json:
    return {"embeddings": [gemini_embedding(each)["embedding"] for each in request["requests"]]}


def _dimensions(model: str, otherwise: int) -> int:
    return next((size for name, size in _DIMENSIONS.items() if name in model.lower()), otherwise)
