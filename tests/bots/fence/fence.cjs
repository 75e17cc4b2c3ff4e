// Refuses every name look-up and connection but loopback's, before it leaves the process.
const dns = require("node:dns");
const net = require("node:net");

function refusal(host) {
  if (["127.0.0.1", "localhost", "::1"].includes(host)) return null;
  console.error(`the test's fence stopped ${host}`);
  return new Error(`the test's fence stopped ${host}`);
}

const { lookup } = dns;
dns.lookup = (host, ...rest) => {
  const error = refusal(host);
  return error ? process.nextTick(rest.at(-1), error) : lookup(host, ...rest);
};

// A literal address needs no look-up.
const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = first.host ?? second;
  const error = typeof host === "string" && net.isIP(host) && refusal(host);
  if (error) throw error;
  return connect.apply(this, args);
};
