// Bolt for JavaScript 4, which has no setting for Slack's address. Its .env overrides the environment.
require("dotenv").config({ path: "bot.env", override: true, quiet: true });
const { App } = require("bolt-4");
const { OpenAI } = require("openai");

const { SLACK_BOT_TOKEN: token, SLACK_APP_TOKEN: appToken, SLACK_SIGNING_SECRET: signingSecret } = process.env;
const app = new App({ token, signingSecret, ...(appToken && { appToken, socketMode: true }) });
const model = new OpenAI();

app.event("app_mention", async ({ event, say }) => {
  const reply = await model.responses.stream({ model: "any", input: event.text }).finalResponse();
  await say({ thread_ts: event.thread_ts ?? event.ts, markdown_text: reply.output_text });
});

app.start({ port: process.env.PORT, host: "127.0.0.1" });
