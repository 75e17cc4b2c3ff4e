// Bolt for JavaScript 5 over Socket Mode, with Anthropic's SDK.
import Anthropic from "@anthropic-ai/sdk";
import { App } from "@slack/bolt";

const app = new App({ token: process.env.SLACK_BOT_TOKEN, appToken: process.env.SLACK_APP_TOKEN, socketMode: true });
const model = new Anthropic();

app.event("app_mention", async ({ event, client, sayStream }) => {
  if (event.text.includes("Export")) {
    const place = { channel_id: event.channel, thread_ts: event.ts };
    return client.filesUploadV2({ ...place, filename: "totals.csv", content: "city\nParis" });
  }
  const stream = sayStream();
  const messages = [{ role: "user", content: event.text }];
  for await (const update of model.messages.stream({ model: "any", max_tokens: 1000, messages })) {
    if (update.delta?.type === "text_delta") await stream.append({ markdown_text: update.delta.text });
  }
  await stream.stop();
});

await app.start();
