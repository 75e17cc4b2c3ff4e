// Vercel's Chat SDK over HTTP, with OpenAI's chat completions.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { createSlackAdapter } from "@chat-adapter/slack";
import { createMemoryState } from "@chat-adapter/state-memory";
import { Chat } from "chat";
import OpenAI from "openai";

const bot = new Chat({ userName: "bot", adapters: { slack: createSlackAdapter() }, state: createMemoryState() });
const model = new OpenAI();

async function* answer(content) {
  const request = { model: "any", messages: [{ role: "user", content }], stream: true };
  for await (const chunk of await model.chat.completions.create(request)) yield chunk.choices[0]?.delta.content ?? "";
}

bot.onNewMention(async (thread, message) => {
  await thread.post(answer(message.text));
});

createServer(async (incoming, outgoing) => {
  const { method, headers, url } = incoming;
  const request = new Request(`http://${headers.host}${url}`, { method, headers, body: await buffer(incoming) });
  const response = await bot.webhooks.slack(request);
  outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
}).listen(process.env.PORT, "127.0.0.1");
