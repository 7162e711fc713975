// Preloaded into published servers, some of which report home or look for updates as they start.
// `STAND_IN` is the one loopback origin that a server may reach, in place of its web API.
const { Socket } = require("node:net");

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  // `net.connect` passes its arguments on as one array.
  const [{ host, port, path }] = args.flat();
  if (!path && `http://${host}:${port}` === process.env.STAND_IN) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error("this test allows no connection")));
  return this;
};
