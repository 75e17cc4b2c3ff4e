// Requests to each provider's fixed address. Pages, workers and Node all load this.
const messages = [{ role: "user", content: "Tell me about the Greek letters." }];
const anthropic = ["https://api.anthropic.com/v1/messages", { model: "m", max_tokens: 999, stream: true, messages }];
globalThis.REQUESTS = {
  OpenAI: ["https://api.openai.com/v1/chat/completions", { model: "m", stream: true, messages }],
  Anthropic: [...anthropic, { "anthropic-dangerous-direct-browser-access": "true" }],
  Careless: anthropic,
  Gemini: [
    "https://generativelanguage.googleapis.com/v1beta/models/m:streamGenerateContent?alt=sse&key=real",
    { contents: [{ parts: [{ text: messages[0].content }] }] },
  ],
  Ollama: ["http://localhost:11434/api/chat", { model: "m", messages }],
};

globalThis.relay = async (response, show) => {
  const reader = response.body.getReader();
  try {
    for (let read; !(read = await reader.read()).done; ) show(new TextDecoder().decode(read.value));
  } catch {}
};

globalThis.ask = async (name, show, send = fetch) => {
  const [url, body, headers] = REQUESTS[name];
  const options = { method: "POST", body: JSON.stringify(body), headers: { "content-type": "application/json", ...headers } };
  await send(url, options).then((response) => relay(response, show), (error) => show(`${error} ${error.cause}`));
};
