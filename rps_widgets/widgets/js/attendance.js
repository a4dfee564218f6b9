// Tells Python that somebody is there, for as long as the page is connected and in use.

const IDLE_MS = 30 * 60_000; // a forgotten tab would otherwise keep its server busy for ever
const QUIET_MS = 2000;
const OVERDUE_MS = 10_000;

export function answerPings(bridge) {
  if (!bridge.get("wants_pings")) return;
  let [lastUsed, lastSent] = [Date.now(), 0];
  const answer = () => {
    if (Date.now() - lastUsed > IDLE_MS) return;
    lastSent = Date.now();
    bridge.send({ alive: true });
  };
  const onUse = () => {
    lastUsed = Date.now();
    if (lastUsed - lastSent > QUIET_MS) answer();
  };
  for (const type of ["pointerdown", "keydown", "visibilitychange"]) {
    addEventListener(type, onUse, { signal: bridge.signal, capture: true });
  }
  // If the pings stop, the page speaks first, and so finds out that its connection is dead.
  const timer = setInterval(() => Date.now() - lastSent > OVERDUE_MS && answer(), QUIET_MS);
  bridge.signal.addEventListener("abort", () => clearInterval(timer));
  bridge.onMessage("ping", answer);
  bridge.onReconnect(answer);
  answer();
}
