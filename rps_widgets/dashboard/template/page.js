// The dashboard's page owns one kernel. This frees it at Exit and when the tab goes away.
(() => {
  const url = new URL(location.href);
  const theme = url.searchParams.get("theme");
  if (theme) document.documentElement.dataset.theme = theme;

  // This removes the `place` that enter.js added, so that it is not in a copied link.
  if (url.searchParams.has("place")) {
    url.searchParams.delete("place");
    history.replaceState(null, "", url);
  }

  // The server wants a request to repeat the `_xsrf` cookie, but standalone Voila never sets
  // one, so it refuses its own shutdown request and keeps every visitor's kernel.
  const xsrf = () => document.cookie.match(/\b_xsrf=([^;]*)/)?.[1];
  if (!xsrf()) {
    const bytes = crypto.getRandomValues(new Uint8Array(16));
    const token = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    document.cookie = `_xsrf=${token}; path=/; SameSite=Lax`;
  }

  let freed = false;
  function freeKernel() {
    const config = document.getElementById("jupyter-config-data");
    if (freed || !config) return;
    freed = true;
    const { baseUrl, kernelId } = JSON.parse(config.text);
    const form = new FormData();
    form.append("_xsrf", xsrf());
    navigator.sendBeacon(`${baseUrl}voila/api/shutdown/${kernelId}`, form);
    try {
      sessionStorage.setItem("rps_widgets place", kernelId); // enter.js reads it after a reload
    } catch {
      // The browser refuses storage, so a reload has to wait its turn.
    }
  }

  // Voila's own shutdown request waits for `beforeunload`, which phones do not fire, and is not
  // there until the page has loaded. Ours replaces it, because a second request would be an error.
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
  addEventListener("pagehide", freeKernel);
  // Back can bring the page out of the browser's cache, without the kernel that it freed.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  function offerAnotherGame() {
    const notice = document.createElement("div");
    notice.className = "rps-notice";
    const again = document.createElement("button");
    again.className = "rps-button";
    again.textContent = "Play again";
    again.onclick = () => location.reload();
    notice.append(again);
    document.getElementById("rendered_cells").append(notice);
    again.focus();
  }

  addEventListener("rps-exit", (event) => {
    if (event.target.closest(".rps-arena")) return; // only a sparring match has ended
    document.body.classList.add("rps-exited");
    freeKernel();
    offerAnotherGame();
  });
})();
