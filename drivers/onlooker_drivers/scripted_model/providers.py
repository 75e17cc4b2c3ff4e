"""Where products look for a model: the usual variables, and the providers' fixed hosts."""

DUMMY_KEY = "sk-onlooker-scripted-model"
OLLAMA_PORT = 11434
ORIGINAL_HOST = "X-Onlooker-Host"
"""The header in which the hook says where a request was bound."""
MODEL_DOMAINS = (
    "api.openai.com",
    "openai.azure.com",
    "services.ai.azure.com",
    "api.anthropic.com",
    "generativelanguage.googleapis.com",
    "aiplatform.googleapis.com",
    "openrouter.ai",
    "ai-gateway.vercel.sh",
    "api.cohere.com",
    "api.deepseek.com",
    "api.groq.com",
    "api.mistral.ai",
    "api.together.xyz",
    "api.x.ai",
)


def model_variables(url: str) -> dict[str, str]:
    """The variables that send the vendors' SDKs to the scripted model at this address."""
    return {
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_BASE": f"{url}/v1",
        "OPENAI_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": DUMMY_KEY,
        "GOOGLE_GENERATIVE_AI_API_KEY": DUMMY_KEY,
        "OLLAMA_HOST": url,
    }


def redirect_plan(url: str) -> dict[str, object]:
    """The model's entry in the plan of `redirect`."""
    return {"url": url, "domains": MODEL_DOMAINS, "key": DUMMY_KEY, "port": OLLAMA_PORT, "header": ORIGINAL_HOST}
