// Makes the main process's web requests meet the scenario's backend fault, and knows which are under way.
// It covers Node's http, https and fetch, and Electron's net.
({ require, electron, note }) => {
  const http = require("http");
  const net = require("net");
  const { Readable } = require("stream");
  const HEADERS = { "content-type": "application/json" };
  const underWay = new Set();
  let fault = null;
  let changes = [];

  // Resolves to the fault that a request ends with, or to null if a stall has ended and it may go on.
  async function outcome(address) {
    while (fault) {
      note("struck", fault.name);
      note("log", `the backend was to ${fault.name}: ${address}`);
      if (!fault.stalls) break;
      await new Promise((resolve) => changes.push(resolve));
    }
    return fault;
  }

  // Returns a function to call at the request's end.
  function track() {
    const request = { began: Date.now() };
    underWay.add(request);
    return () => underWay.delete(request);
  }

  const refused = () => Object.assign(new Error("connect ECONNREFUSED"), { code: "ECONNREFUSED", syscall: "connect" });

  // The request gets a real socket, on which the app's timeouts work. Its other end is a server for it alone.
  const { addRequest } = http.Agent.prototype;
  http.Agent.prototype.addRequest = function (request, options, ...rest) {
    if (options.socketPath) return addRequest.call(this, request, options, ...rest);
    request.once("close", track());
    if (!fault) return addRequest.call(this, request, options, ...rest);
    const result = outcome(`${request.protocol}//${request.getHeader("host") ?? options.host}${request.path}`);
    const server = net.createServer(async (far) => {
      server.close();
      far.on("error", () => {});
      const met = await result;
      if (request.destroyed) return far.destroy();
      if (met?.status) {
        const answer = (asked, response) =>
          asked.resume().on("end", () => response.writeHead(met.status, { ...HEADERS, connection: "close" }).end(met.body));
        return http.createServer(answer).emit("connection", far);
      }
      if (met) return request.destroy(refused());
      const servername = net.isIP(options.host) ? "" : options.host;
      const real = this.createConnection({ servername, ...options, ...this.options, path: null });
      real.on("error", (error) => request.destroy(error));
      far.on("close", () => real.destroy()).pipe(real).pipe(far);
    });
    server.listen(0, "127.0.0.1", () => {
      const near = net.connect(server.address().port, "127.0.0.1");
      request.onSocket(near.setTimeout(request.timeout ?? this.options.timeout ?? 0));
    });
  };

  const { fetch } = globalThis;
  if (fetch) {
    globalThis.fetch = async function (resource, options) {
      const address = String(resource?.url ?? resource);
      if (fault && /^https?:/i.test(address)) {
        const signal = options?.signal ?? resource.signal;
        signal?.throwIfAborted();
        const aborted = new Promise((_, reject) => signal?.addEventListener("abort", () => reject(signal.reason)));
        const met = await Promise.race([outcome(address), aborted]);
        if (met?.status) return new Response(met.body, { status: met.status, headers: HEADERS });
        if (met) throw new TypeError("fetch failed", { cause: refused() });
      }
      return fetch(resource, options).finally(track());
    };
  }

  // net.fetch and session.fetch go through net.request. Nothing is sent before a request's stream is written.
  const { request: netRequest } = electron.net;
  electron.net.request = (options, ...rest) => {
    const request = netRequest(options, ...rest);
    const address = String(options.url ?? options.href ?? (typeof options === "string" ? options : (options.protocol ?? "http:")));
    if (!/^https?:/i.test(address)) return request;
    const end = track();
    for (const event of ["response", "abort", require("events").errorMonitor]) request.once(event, end);
    if (!fault) return request;
    const result = outcome(address);
    const { _write, _final } = request;
    request._write = (chunk, encoding, done) => void result.then((met) => (met ? done() : _write.call(request, chunk, encoding, done)));
    request._final = (done) =>
      void result.then((met) => {
        if (request.destroyed) return;
        if (!met) return _final.call(request, done);
        done();
        if (!met.status) return setImmediate(() => request.emit("error", new Error("net::ERR_CONNECTION_REFUSED")));
        const head = { statusCode: met.status, statusMessage: http.STATUS_CODES[met.status] ?? "", headers: HEADERS };
        request.emit("response", Object.assign(Readable.from([Buffer.from(met.body)], { objectMode: false }), head));
      });
    return request;
  };

  let releaseReady = () => {};
  return {
    setBackendFault(next) {
      fault = next;
      for (const change of changes.splice(0)) change();
    },
    hasRequestUnderWay: (since) => !fault?.stalls && [...underWay].some(({ began }) => began >= since),
    // No window can be made before `ready`, so this gives Onlooker the time to get between windows and the network.
    holdReady() {
      const { app } = electron;
      const { emit, isReady, whenReady } = app;
      const released = new Promise((resolve) => (releaseReady = resolve));
      const ready = Promise.all([whenReady.call(app), released]).then(() => {});
      Object.assign(app, {
        emit: (name, ...values) => (name === "ready" ? !!released.then(() => setReady(values)) : emit.call(app, name, ...values)),
        isReady: () => false,
        whenReady: () => ready,
      });
      function setReady(values) {
        app.isReady = isReady;
        emit.call(app, "ready", ...values);
      }
    },
    releaseReady: () => void setImmediate(releaseReady),
  };
}
