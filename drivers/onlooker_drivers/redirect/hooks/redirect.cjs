// Runs first in every Node process of a product, and redirects it to this run's Slack and model.
// sitecustomize.py does the same for Python.
"use strict";

const dns = require("node:dns");
const http = require("node:http");
const https = require("node:https");
const net = require("node:net");
const tls = require("node:tls");
const { syncBuiltinESMExports } = require("node:module");
const { urlToHttpOptions } = require("node:url");

const { slack, model, tls: proxy, pinned = {} } = JSON.parse(process.env.ONLOOKER_REDIRECT ?? "{}");
const redirectedServices = [slack, model].filter(Boolean);

function belongsTo(service, host) {
  const name = `.${host}`.toLowerCase().replace(/\.$/, "");
  return service.domains.some((domain) => name.endsWith(`.${domain}`));
}

function isOllama(host, port) {
  return Number(port) === model?.port && /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1\]?)$/.test(host ?? "localhost");
}

// The port on loopback that answers for this host with the run's certificate, if there is one.
function tlsPort(host) {
  return Object.entries(proxy?.ports ?? {}).find(([domain]) => belongsTo({ domains: [domain] }, host))?.[1];
}

function isLocalService(url) {
  return url.hostname === "127.0.0.1" && redirectedServices.some((service) => new URL(service.url).host === url.host);
}

function isForAModel(url) {
  return belongsTo(model, url.hostname) || isOllama(url.hostname, url.port) || url.pathname.endsWith("/chat/completions");
}

// Where the request goes instead, with real credentials swapped for this run's; or null to leave it alone.
function reroute(url, given) {
  const headers = new Headers(given);
  if (slack && belongsTo(slack, url.hostname) && url.pathname.startsWith("/api/")) {
    url = new URL(slack.url + url.pathname.slice("/api/".length) + url.search);
  }
  const fromAnSdk = headers.has("anthropic-version") || /OpenAI|ai-sdk\/openai/.test(headers.get("user-agent"));
  if (slack && url.href.startsWith(slack.url)) {
    const token = slack.tokens[/xoxb|xapp/.exec(headers.get("authorization"))?.[0]];
    if (token) headers.set("authorization", `Bearer ${token}`);
  } else if (model && (fromAnSdk || isForAModel(url))) {
    if (!headers.has(model.header)) headers.set(model.header, url.host);
    // Of the query, which may hold a real key, only Gemini's choice of format is kept.
    url = new URL(model.url + url.pathname + (url.searchParams.get("alt") === "sse" ? "?alt=sse" : ""));
    for (const name of ["authorization", "x-api-key", "api-key", "x-goog-api-key"]) {
      if (headers.has(name)) headers.set(name, (name === "authorization" ? "Bearer " : "") + model.key);
    }
  } else if (!isLocalService(url)) {
    return null;
  }
  headers.delete("host");
  return { url, headers };
}

function refusal(host) {
  if (!redirectedServices.some((service) => belongsTo(service, host))) return null;
  const message = `Onlooker kept the bot from reaching ${host}: this request cannot be redirected.`;
  console.error(message);
  return Object.assign(new Error(message), { code: "ECONNREFUSED" });
}

function pinVariables() {
  process.env = new Proxy(Object.assign(process.env, pinned), {
    set(variables, name, value) {
      variables[name] = Object.hasOwn(pinned, name) ? pinned[name] : value;
      return true;
    },
  });
}

// Electron before 28 lacks URL.canParse.
function canParse(address) {
  try {
    return Boolean(new URL(address));
  } catch {
    return false;
  }
}

function patchFetch() {
  const original = globalThis.fetch;
  globalThis.fetch = async function fetch(input, options) {
    const route = reroute(new URL(input.url ?? input), options?.headers ?? input.headers);
    if (!route) return original(input, options);
    const changed = { ...options, headers: route.headers };
    if (isLocalService(route.url)) delete changed.dispatcher;
    return original(input instanceof Request ? new Request(route.url, input) : route.url, changed);
  };
}

function patchRequests() {
  const originals = { "http:": http.request, "https:": https.request };
  for (const [protocol, module] of [["http:", http], ["https:", https]]) {
    module.request = function request(...args) {
      const isUrl = (arg) => typeof arg === "string" || arg instanceof URL;
      const parts = args.map((arg) => (isUrl(arg) ? urlToHttpOptions(new URL(arg)) : arg));
      const options = Object.assign({}, ...parts.filter((part) => typeof part === "object"));
      const { hostname, host, port, path = "/" } = options;
      // A request to a proxy has the whole address as its path.
      const address = /^https?:/.test(path) ? path : `${protocol}//${hostname ?? host}:${port ?? ""}${path}`;
      const readable = canParse(address) && !Array.isArray(options.headers);
      const headers = Object.entries(options.headers ?? {}).filter(([name]) => !name.startsWith(":"));
      const route = readable && reroute(new URL(address), headers);
      if (!route) return originals[protocol](...args);
      const changed = { ...options, port: undefined, ...urlToHttpOptions(route.url) };
      changed.headers = Object.fromEntries(route.headers);
      // An agent may be for TLS or a proxy.
      if (isLocalService(route.url)) delete changed.agent;
      return originals[route.url.protocol](changed, args.find((arg) => typeof arg === "function"));
    };
    module.get = (...args) => module.request(...args).end();
  }
}

function guardConnections() {
  const { lookup } = dns;
  const { connect } = tls;
  dns.lookup = function (host, ...rest) {
    const error = refusal(host);
    return error ? process.nextTick(rest.at(-1), error) : lookup(host, ...rest);
  };
  // util.promisify reads the names of the results from a symbol.
  for (const key of Object.getOwnPropertySymbols(lookup)) dns.lookup[key] = lookup[key];
  // A proxy, or the client's own resolver, gets past the look-up. TLS still has to name the server.
  tls.connect = function (...args) {
    const options = args.find((arg) => typeof arg === "object");
    const host = options?.servername || options?.host || args.find((arg) => typeof arg === "string");
    if (tlsPort(host)) {
      const local = { host: "127.0.0.1", port: tlsPort(host), servername: host, ca: proxy.authority };
      const { socket, secureContext, lookup: _, ...kept } = options ?? {};
      // A tunnel that is open already may lead to the real host.
      socket?.destroy();
      return connect({ ...kept, ...local }, args.find((arg) => typeof arg === "function"));
    }
    const error = refusal(host);
    if (error) throw error;
    return connect(...args);
  };
}

function patchOllamaPort() {
  const { connect } = net.Socket.prototype;
  net.Socket.prototype.connect = function (...args) {
    // net.connect passes its arguments on as one array.
    const [first, ...rest] = Array.isArray(args[0]) ? args[0] : args;
    const options = typeof first === "object" ? first : { port: first, host: rest.find((arg) => typeof arg === "string") };
    if (!isOllama(options?.host, options?.port)) return connect.apply(this, args);
    const local = { ...options, host: "127.0.0.1", port: Number(new URL(model.url).port), family: 4 };
    return connect.call(this, local, rest.find((arg) => typeof arg === "function"));
  };
}

pinVariables();
// In a window of Electron, fetch is Chromium's, which has its own redirect.
if (globalThis.fetch && !["renderer", "worker"].includes(process.type)) patchFetch();
if (model) patchOllamaPort();
patchRequests();
guardConnections();
syncBuiltinESMExports();
