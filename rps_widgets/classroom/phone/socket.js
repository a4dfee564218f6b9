// A websocket to the table server that comes back by itself.

const CHECK_MS = 5000; // a connection that is silent for so long is pinged, and then given up
const MAX_BACKOFF_MS = 3000;

// Returns `ask`, which sends a request and gives its result. It throws an error with the server's
// `code`, which is "lost" if no answer came.
export function connect(url, { onOpen, onClose, onPush }) {
  let [socket, lastId, failures, retry] = [null, 0, 0, null];
  let [heardAt, pingedAt] = [0, 0];
  const waiting = new Map();
  const lost = () => Object.assign(new Error("there is no connection"), { code: "lost" });

  function ask(type, fields) {
    return new Promise((resolve, reject) => {
      if (socket?.readyState !== WebSocket.OPEN) return reject(lost());
      waiting.set(++lastId, { resolve, reject });
      socket.send(JSON.stringify({ type, id: lastId, ...fields }));
    });
  }

  function receive({ data }) {
    [heardAt, failures] = [Date.now(), 0];
    const message = JSON.parse(data);
    const asker = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.type === "reply") asker?.resolve(message.result);
    else if (message.type === "error") asker?.reject(Object.assign(new Error(), message));
    else onPush(message);
  }

  // A socket that has died in a change of network never closes, so it is not waited for.
  function giveUp() {
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
    socket = null;
    for (const asker of waiting.values()) asker.reject(lost());
    waiting.clear();
    onClose(failures);
    // The wait is random, so that a whole hall does not come back in the same instant.
    retry = setTimeout(open, Math.random() * Math.min(250 * 2 ** failures++, MAX_BACKOFF_MS));
  }

  function open() {
    clearTimeout(retry);
    [socket, heardAt, pingedAt] = [new WebSocket(url), Date.now(), 0];
    Object.assign(socket, { onopen: onOpen, onclose: giveUp, onmessage: receive });
  }

  function ping() {
    if (!socket) return open();
    if (pingedAt <= heardAt) pingedAt = Date.now();
    ask("ping").catch(() => {});
  }

  setInterval(() => {
    if (!socket) return;
    const isUnanswered = pingedAt > heardAt;
    if (Date.now() - (isUnanswered ? pingedAt : heardAt) > CHECK_MS) (isUnanswered ? giveUp : ping)();
  }, 500);
  addEventListener("online", ping);
  addEventListener("offline", () => socket && giveUp());
  document.addEventListener("visibilitychange", () => document.hidden || ping());
  open();
  return ask;
}
