// Asks the server for a place. It names the kernel that this tab has just left, if there is one,
// so that a reload keeps its place in a full arcade. page.js notes that kernel.
(() => {
  function takeFormerKernel() {
    try {
      const kernelId = sessionStorage.getItem("rps_widgets place");
      sessionStorage.removeItem("rps_widgets place");
      return kernelId;
    } catch {
      return null; // the browser refuses storage
    }
  }

  const url = new URL(location.href);
  if (url.searchParams.has("place")) {
    // The URL has asked for a place already, so asking again would loop for ever.
    url.searchParams.delete("place");
    history.replaceState(null, "", url);
    return;
  }
  const place = takeFormerKernel();
  if (!place && !("always" in document.currentScript.dataset)) return;
  url.searchParams.set("place", place ?? "new");
  location.replace(url);
})();
