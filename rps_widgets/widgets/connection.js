// A Voila page says nothing when its server or its kernel goes away, so ask after the kernel.
// JupyterLab has a warning of its own.

const ASK_EVERY_MS = 2000;
const GIVE_UP_MS = 5000;

function lostBanner() {
  const banner = document.createElement("div");
  banner.className = "rps-lost";
  banner.setAttribute("role", "alert");
  const reload = document.createElement("button");
  reload.className = "rps-button";
  reload.textContent = "Reload";
  reload.onclick = () => location.reload();
  banner.append("Connection lost", reload);
  return banner;
}

function showLost(lost) {
  const banner = document.querySelector(".rps-lost");
  if (!lost) banner?.remove();
  else if (!banner) document.body.prepend(lostBanner());
}

function watchConnection(signal) {
  if (!document.body.dataset.voila) return;
  const { baseUrl, kernelId } = JSON.parse(document.getElementById("jupyter-config-data").text);
  // Without the flag, a forgotten tab would keep a Binder server alive.
  const url = `${baseUrl}api/kernels/${kernelId}?no_track_activity=1`;
  const over = () => signal.aborted || document.body.classList.contains("rps-exited");
  const ask = async () => {
    if (over()) return;
    const options = { cache: "no-store", signal: AbortSignal.timeout(GIVE_UP_MS) };
    const reply = await fetch(url, options).catch(() => null);
    if (over()) return;
    showLost(!reply?.ok);
    if (reply?.status !== 404) setTimeout(ask, ASK_EVERY_MS); // a kernel that is gone stays gone
  };
  setTimeout(ask, ASK_EVERY_MS);
}
