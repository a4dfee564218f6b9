// Keeps a dashboard's #address and its screen in step. JupyterLab's address is not ours to change.

function followAddress(model, signal) {
  if (!document.body.dataset.voila || !model.get("address")) return;
  const home = model.get("address");
  const here = () => location.hash.slice(1) || home;
  const report = () => model.send({ address: here() });
  addEventListener("hashchange", report, { signal });
  model.on("change:address", () => {
    if (model.get("address") !== here()) history.pushState(null, "", `#${model.get("address")}`);
  });
  if (location.hash) report();
}
