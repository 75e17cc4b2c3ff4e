// The side panel asks OpenAI at its fixed address, with the key from the options page.
import { postForLines, startChat } from "./chat.js";

const ADDRESS = "https://api.openai.com/v1/chat/completions";

startChat(document.querySelector("main"), async function* (messages, signal) {
  const { openaiKey = "none" } = await chrome.storage.local.get();
  const body = { model: "gpt-4o-mini", messages, stream: true };
  for await (const line of postForLines(ADDRESS, body, signal, { Authorization: `Bearer ${openaiKey}` })) {
    const choice = line.startsWith("data: {") && JSON.parse(line.slice(6)).choices[0];
    if (choice) yield { text: choice.delta.content, finish: choice.finish_reason };
  }
});
