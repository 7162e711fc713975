// Preloaded into published servers, some of which report home or look for updates as they start.
const { Socket } = require("node:net");

Socket.prototype.connect = function () {
  process.nextTick(() => this.destroy(new Error("this test allows no connection")));
  return this;
};
