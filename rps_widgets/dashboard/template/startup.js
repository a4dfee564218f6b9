// Retries when the page fails to load. On a bad network Voila fails or hangs silently.
(() => {
  const MAX_RELOADS = 3; // in a row; after that the visitor decides
  const CHECK_EVERY_MS = 1000;
  const FIRST_HANDSHAKE_MS = 4000; // each further try gets twice as long
  const SLOW_MS = 20_000;

  const loading = new AbortController();
  const whileLoading = { signal: loading.signal, capture: true };

  // The count is in the window's name, which a reload keeps even if storage is refused.
  const reloads = Number(window.name.match(/^rps-reloads-(\d+)$/)?.[1] ?? 0);
  const noteReloads = (count) => (window.name = count ? `rps-reloads-${count}` : "");

  function offerReload(words) {
    document.querySelector(".rps-stuck")?.remove();
    const notice = Object.assign(document.createElement("div"), { className: "rps-notice rps-stuck" });
    const text = Object.assign(document.createElement("p"), { textContent: words });
    const again = Object.assign(document.createElement("button"), { className: "rps-button" });
    again.textContent = "Try again";
    again.onclick = () => location.reload();
    notice.setAttribute("role", "alert");
    notice.append(text, again);
    document.body.append(notice);
  }

  async function retryLoading() {
    if (loading.signal.aborted) return;
    loading.abort();
    offerReload("The game could not be loaded.");
    if (reloads >= MAX_RELOADS) return;
    // Without a network, a reload would swap this page for the browser's error page.
    const picture = document.querySelector("link[rel=icon]").href;
    const isOnline = () => fetch(picture, { cache: "no-store" }).then((response) => response.ok, () => false);
    while (!(await isOnline())) await new Promise((wake) => setTimeout(wake, CHECK_EVERY_MS));
    if (document.querySelector(".rps-screen[tabindex]")) return;
    noteReloads(reloads + 1);
    location.reload();
  }

  // Retries a websocket handshake that hangs, and reloads if the socket closes during loading.
  function watchSocket(kernel) {
    let [since, wait] = [performance.now(), FIRST_HANDSHAKE_MS];
    let hasConnected = kernel.connectionStatus === "connected";
    kernel.connectionStatusChanged.connect((_, status) => {
      if (status === "connected") hasConnected = true;
      else if (hasConnected) retryLoading();
    });
    const timer = setInterval(() => {
      if (kernel.status === "dead") retryLoading();
      if (hasConnected || loading.signal.aborted) return clearInterval(timer);
      if (performance.now() - since < wait) return;
      [since, wait] = [performance.now(), 2 * wait];
      kernel.reconnect().catch(retryLoading);
    }, CHECK_EVERY_MS);
  }

  addEventListener("rps-voila-started", ({ detail: kernel }) =>
    kernel ? watchSocket(kernel) : retryLoading(),
  );

  // Another notebook may use this template, and show no game of ours that could say it is ready.
  const hasWidgets = () => document.querySelector(".jupyter-widgets");
  setTimeout(() => {
    if (!loading.signal.aborted && !hasWidgets()) offerReload("This is taking long.");
  }, SLOW_MS);

  addEventListener("error", ({ target }) => target.tagName === "SCRIPT" && retryLoading(), whileLoading);
  // A page that was cut short lacks the script that starts Voila.
  const isCutShort = () =>
    document.readyState === "complete" && !document.querySelector('script[src$="/voila.js"]');
  document.addEventListener("readystatechange", () => isCutShort() && retryLoading());
  addEventListener("rps-ready", () => {
    loading.abort();
    document.querySelector(".rps-stuck")?.remove();
    if (reloads) noteReloads(0);
  });
})();
