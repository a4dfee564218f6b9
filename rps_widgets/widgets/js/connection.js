// Says "Connection lost" for as long as a Voila page cannot reach its kernel, and reconnects.
// Voila itself says nothing, and after an outage it waits up to 30 seconds to try again.

import { pageConfig } from "./dom.js";
import { read, tabKeyFor, write } from "./storage.js";

const CHECK_EVERY_MS = 1500;
const ANSWER_TIMEOUT_MS = 5000; // for the server or the kernel
const RESTORE_TIMEOUT_MS = 60_000; // for the widgets' state, which is one large message
const MAX_BACKOFF_MS = 40_000; // between two tries to reconnect
const RELOADED_NOTICE_MS = 10_000;

const LOST = "Connection lost. Moves wait until it is back.";
const GONE = "Connection lost for good. Reload to go on.";
const RELOADED = "Back online. If you tapped meanwhile, tap again.";

const removeBanner = () => document.querySelector(".rps-lost")?.remove();

function showBanner(words) {
  if (document.querySelector(".rps-lost")?.firstChild.data === words) return;
  removeBanner();
  const banner = Object.assign(document.createElement("div"), { className: "rps-lost" });
  const button = Object.assign(document.createElement("button"), { className: "rps-button" });
  const isOnline = words === RELOADED;
  banner.setAttribute("role", isOnline ? "status" : "alert");
  button.textContent = isOnline ? "OK" : "Reload";
  button.onclick = isOnline ? removeBanner : () => location.reload();
  banner.append(words, button);
  document.body.prepend(banner);
  if (isOnline) setTimeout(() => banner.remove(), RELOADED_NOTICE_MS);
}

// Only a reload gets a new kernel. A table or a room is kept by the server, and others wait there,
// so its page reloads by itself. Any other page may show something that a reload would wipe.
function reloadIfSafe() {
  const screens = [...document.querySelectorAll(".rps-connected")];
  if (document.hidden || !screens.some((screen) => screen.checkVisibility())) return;
  write("sessionStorage", tabKeyFor("reloaded"), "yes");
  location.reload();
}

function explainReload() {
  if (read("sessionStorage", tabKeyFor("reloaded"))) showBanner(RELOADED);
  write("sessionStorage", tabKeyFor("reloaded"), "");
}

// Returns "unreachable", "gone", or whether the server's end of the socket is "open" or "closed".
async function askServer(kernel) {
  // Without the flag, a forgotten tab would keep a Binder server alive.
  const url = `${pageConfig().baseUrl}api/kernels/${kernel.id}?no_track_activity=1`;
  // JupyterHub refuses a request that has its cookies and not this header.
  const headers = { "X-XSRFToken": document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "" };
  try {
    const signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS);
    const reply = await fetch(url, { cache: "no-store", headers, signal });
    if (!reply.ok) return reply.status === 404 ? "gone" : "unreachable";
    return (await reply.json()).connections ? "open" : "closed";
  } catch {
    return "unreachable";
  }
}

// Returns a function that gives the milliseconds since the first unanswered message. A socket can
// die and still look open.
function timeSilence(kernel) {
  let since = null;
  kernel.anyMessage.connect((_, { direction }) => {
    since = direction === "send" ? (since ?? performance.now()) : null;
  });
  return () => (since === null ? 0 : performance.now() - since);
}

// Pings the kernel on its control channel, where it answers even while it is busy.
function ping(kernel) {
  const header = {
    msg_id: `ping-${performance.now()}`,
    msg_type: "kernel_info_request",
    session: kernel.clientId,
    username: "",
    date: new Date().toISOString(),
    version: "5.3",
  };
  const message = { channel: "control", header, parent_header: {}, metadata: {}, content: {} };
  if (kernel.connectionStatus === "connected") kernel.sendControlMessage(message);
}

// Returns a function that reconnects with exponential backoff, since the network may only be slow.
function reconnector(kernel) {
  let [lastTry, wait] = [-Infinity, 0];
  return (isAfterOutage) => {
    const waited = performance.now() - lastTry;
    if (isAfterOutage || waited > 2 * MAX_BACKOFF_MS) wait = 0;
    if (waited < wait) return;
    [lastTry, wait] = [performance.now(), Math.min(2 * wait || ANSWER_TIMEOUT_MS, MAX_BACKOFF_MS)];
    kernel.reconnect().catch(() => {}); // the next check sees how it went
  };
}

// Calls `listener` each time that ipywidgets has fetched the widgets anew after a cut.
export function onRestored(manager, listener, signal) {
  let wasCut = false;
  const onStatus = () => (wasCut = true);
  const onDone = () => wasCut && listener();
  manager.kernel?.connectionStatusChanged.connect(onStatus);
  manager.restored?.connect(onDone);
  signal?.addEventListener("abort", () => {
    manager.kernel?.connectionStatusChanged.disconnect(onStatus);
    manager.restored?.disconnect(onDone);
  });
}

// Returns a function that says whether the widgets are still stale after a disconnect.
function trackRestoring(manager) {
  const { kernel } = manager;
  let [isFetching, isStale] = [false, false];
  kernel.connectionStatusChanged.connect((_, status) => {
    isStale = true;
    if (status !== "connected") return;
    // The fetch is restarted, because its answer was lost and ipywidgets would wait for ever.
    if (isFetching) manager.restoreWidgets();
    isFetching = true;
  });
  onRestored(manager, async () => {
    isFetching = false;
    await new Promise((wake) => setTimeout(wake)); // each screen now asks Python to send it again
    await kernel.requestKernelInfo(); // a kernel answers in order, so they have all come by then
    isStale = isFetching;
  });
  return () => isStale;
}

export async function watchConnection(manager) {
  const { kernel } = manager;
  const [silence, reconnect] = [timeSilence(kernel), reconnector(kernel)];
  const isRestoring = trackRestoring(manager);
  const hasExited = () => document.body.classList.contains("rps-exited");
  let [server, failures] = ["open", 0];
  explainReload();
  while (true) {
    await new Promise((wake) => setTimeout(wake, CHECK_EVERY_MS));
    if (hasExited()) return;
    const wasUnreachable = server === "unreachable";
    if (silence() > CHECK_EVERY_MS) ping(kernel);
    server = await askServer(kernel);
    if (hasExited()) return;
    if (server === "gone") break;
    const isReachable = server !== "unreachable";
    const isOpen = server === "open" && kernel.connectionStatus === "connected";
    const isDead = !isOpen || silence() > (isRestoring() ? RESTORE_TIMEOUT_MS : ANSWER_TIMEOUT_MS);
    failures = isDead || isRestoring() ? failures + 1 : 0;
    // A socket that closes is often back at once, which is not worth a banner.
    if (!isReachable || failures > 1 || silence() > ANSWER_TIMEOUT_MS) showBanner(LOST);
    else document.querySelector(".rps-lost[role=alert]")?.remove();
    if (isReachable && isDead && (wasUnreachable || failures > 1)) reconnect(wasUnreachable);
    if (!isReachable && !silence()) ping(kernel);
  }
  showBanner(GONE);
  reloadIfSafe();
  document.addEventListener("visibilitychange", reloadIfSafe);
}
