// Keeps a dashboard's #address and its screen in step. JupyterLab's address is not ours to change.

function followAddress(root, model, signal) {
  if (!document.body.dataset.voila || !model.get("address")) return;
  const home = model.get("address");
  const here = () => location.hash.slice(1) || home;
  const report = () => {
    model.send({ address: here() });
    // A link to a place within a page is followed once, and not again at every reload.
    if (here().includes("/")) history.replaceState(null, "", `#${here().split("/")[0]}`);
  };
  addEventListener("hashchange", report, { signal });
  model.on("change:address", () => {
    const page = model.get("address");
    if (page !== here().toLowerCase()) history.pushState(null, "", `#${page}`);
    root.focus({ preventScroll: true }); // the page that had the keys is hidden now
  });
  if (location.hash) report();
}

// Only an arcade on a dashboard has addresses, so only there can a link be shown.
function fillLinks(root) {
  if (!document.body.dataset.voila || !root.closest(".rps-arcade")) return;
  for (const input of root.querySelectorAll("[data-rps-link]:not([value])")) {
    // Without the query, which on Binder can hold the server's token.
    input.setAttribute("value", `${location.origin}${location.pathname}#${input.dataset.rpsLink}`);
    input.onfocus = () => input.select();
  }
}
