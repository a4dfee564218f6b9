// Keeps a login's token. Each tab has its own, and a new tab starts with the browser's latest.

import { isOnVoila, ownElements } from "./dom.js";
import { keyFor, read, write } from "./storage.js";

const SIGNED_OUT = "-"; // such a tab must not take over another tab's login at a reload
const MAX_DEVICE_TOKENS = 5;

// Completes a private link, whose token Python leaves out of the markup.
export function fillToken(root, bridge) {
  for (const input of ownElements(root, "[data-rps-token]")) {
    input.value = input.defaultValue + bridge.token();
  }
}

export function connectLogin(bridge) {
  if (!bridge.get("login_memory")) return;
  const shared = keyFor(bridge.get("login_memory"));
  // A notebook can show two lobbies, and there each keeps its id over a reload.
  const own = isOnVoila() ? shared : `${shared} ${bridge.id}`;
  const devices = `${shared} devices`;
  const earlierTokens = () => read("localStorage", devices).split(" ").filter(Boolean);

  let token = read("sessionStorage", own) || read("localStorage", shared);
  bridge.send({ origin: location.origin });
  bridge.send({ devices: earlierTokens().join(" ") });
  bridge.send({ recall: token === SIGNED_OUT ? "" : token });
  write("sessionStorage", own, token);

  bridge.token = () => token;
  bridge.onMessage("remember", ({ text }) => {
    if (text || read("localStorage", shared) === token) write("localStorage", shared, text);
    token = text || SIGNED_OUT;
    write("sessionStorage", own, token);
  });
  // An account's token outlives its login here, as proof that this browser has been let in.
  bridge.onMessage("remember_device", ({ text }) => {
    const tokens = [...new Set([text, ...earlierTokens()])];
    write("localStorage", devices, tokens.slice(0, MAX_DEVICE_TOKENS).join(" "));
  });
  bridge.onReconnect(() => bridge.send({ resend: "memory" }));
}
