// The least that a Node-RED node can do. Its own Function node would add a sandbox to every step.
module.exports = function (RED) {
  const define = (type, createHandler) =>
    RED.nodes.registerType(type, function (config) {
      RED.nodes.createNode(this, config);
      this.on('input', createHandler(this, config));
    });
  const step = (type, change) =>
    define(type, (node) => (message) => {
      change(message);
      node.send(message);
    });
  const branch = (type, test) =>
    define(type, (node) => (message) => node.send(test(message) ? [message, null] : [null, message]));

  step('increment', (message) => message.total++);
  branch('next', (message) => ++message.index < message.passes);
  step('multiply', (message) => (message.value = message.index * 7));
  step('modulo', (message) => (message.value %= 10));
  step('compare', (message) => (message.low = message.value < 5));
  branch('branch', (message) => message.low);
  step('accumulate', (message) => (message.total += message.index));
  define('join-two', (node) => {
    let first;
    return (message) => {
      if (first === undefined) return void (first = message.total);
      message.total += first;
      first = undefined;
      node.send(message);
    };
  });
  define('finish', (node) => (message) => node.onFinish(message.total));
};
