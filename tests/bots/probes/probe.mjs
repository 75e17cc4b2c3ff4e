// Makes a request in each of the ways that a Node bot might, and notes what came of each.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { Agent, get, request } from "node:https";
import { connect, Socket } from "node:net";
import { env } from "node:process";
import { json } from "node:stream/consumers";
import tls from "node:tls";
import Anthropic from "@anthropic-ai/sdk";
import { WebClient } from "@slack/web-api";
import axios from "axios";
import dotenv from "dotenv";
import OpenAI from "openai";
import { fetch as ownFetch } from "undici";

dotenv.config({ path: "bot.env", override: true, quiet: true });
const [token, apiKey, api] = ["xoxb-hard-coded", "hard-coded", "https://slack.test/api/"];
const post = { method: "POST", headers: { Authorization: `Bearer ${token}` }, body: "a=1" };
const answerTo = async (sent) => json((await once(sent, "response"))[0]);

const ways = {
  "slack: WebClient": () => new WebClient(token, { slackApiUrl: api, agent: new Agent() }).auth.test(),
  "slack: fetch": async () => (await fetch(`${api}auth.test`, post)).json(),
  "slack: Request": async () => (await fetch(new Request(`${api}auth.test`, post))).json(),
  "slack: request": () => answerTo(request({ ...post, host: "slack.test", port: 443, path: "/api/auth.test" }).end()),
  "slack: get": () => answerTo(get(`${api}auth.test`, { headers: post.headers })),
  "model: OpenAI": () => new OpenAI({ apiKey, baseURL: "https://gateway.test/v1" }).post("/responses"),
  "model: Anthropic": () => new Anthropic({ apiKey, baseURL: "https://gateway.test" }).post("/v1/messages"),
  "model: by hand": async () => (await fetch("https://model.test/v1/embeddings", post)).json(),
  "model: axios": async () => (await axios("http://gateway.test/v1/chat/completions", post)).data,
  "refused: webhook": () => fetch("https://hooks.slack.test/services/1", post),
  "refused: undici": () => ownFetch(`${api}auth.test`, post),
  "refused: socket": () => once(connect(443, "model.test"), "connect"),
  "refused: tunnel": () => tls.connect({ socket: new Socket(), servername: "slack.test" }),
  elsewhere: () => fetch("https://elsewhere.test/"),
  variables: () => ({ ...env }),
};

const results = {};
for (const [name, way] of Object.entries(ways)) {
  try {
    results[name] = await way();
  } catch (error) {
    results[name] = String(error.cause ?? error);
  }
}
writeFileSync("results.json", JSON.stringify(results));
