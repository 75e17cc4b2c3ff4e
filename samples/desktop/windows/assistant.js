// The assistant asks a local Ollama, on its usual port.
import { postForLines, startChat } from "../../chat/chat.js";

startChat(document.getElementById("assistant"), async function* (messages, signal) {
  for await (const line of postForLines("http://localhost:11434/api/chat", { model: "llama3.2", messages }, signal)) {
    const { message, done_reason } = JSON.parse(line);
    yield { text: message?.content, finish: done_reason };
  }
});
