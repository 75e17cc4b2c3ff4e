// Serves the page, and asks for it from Node, Python and curl.
const { spawn } = require("node:child_process");
const { readFileSync, existsSync } = require("node:fs");
require("./requests.js");

const [port, python] = process.argv.slice(2);
require("node:http").createServer(async (request, response) => {
  const [, way, name] = request.url.split("/");
  if (!name) return response.end(existsSync(way || "index.html") ? readFileSync(way || "index.html") : "");
  response.writeHead(200, { "content-type": "text/event-stream" });
  const [address, json] = REQUESTS[name];
  const [url, body] = [new URL(address), JSON.stringify(json)];
  if (way === "node") return ask(name, (data) => response.write(data)).then(() => response.end());
  if (way === "socket") {
    // As undici and gRPC do: no part of `http` or `fetch` is used.
    const socket = require(url.port ? "node:net" : "node:tls").connect({ host: url.hostname, port: url.port || 443 });
    socket.write(`POST ${url.pathname}${url.search} HTTP/1.0\r\nHost: ${url.host}\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
    return socket.on("error", (error) => response.end(`${error}`)).pipe(response);
  }
  const child = way === "curl" ? spawn("curl", ["-sSN", address, "-d", body]) : spawn(python, ["ask.py", way, address, body]);
  child.stderr.pipe(process.stderr);
  child.stdout.pipe(response);
}).listen(port, "127.0.0.1");
