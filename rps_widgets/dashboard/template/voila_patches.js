// All that the page knows of Voila's and ipywidgets' private parts. tests/test_adapters.py checks it.
// It announces "rps-voila-started", whose detail is the kernel, or undefined if Voila found none.
(() => {
  // Makes `get_model` check once more after its timeout. ipywidgets polls for two seconds, and a
  // slow phone can spend all of them in one sleep.
  function patchModelTimeout(manager) {
    const look = manager.get_model.bind(manager);
    manager.get_model = (id) =>
      look(id).catch((error) => (manager.has_model(id) ? look(id) : Promise.reject(error)));
  }

  // Voila's manager for ipywidgets 7 does not fetch the widgets again after a cut, as that for 8 does.
  async function patchRestoring(manager) {
    await manager.loadedModelsFromKernel;
    manager.restoreWidgets = () => manager._loadFromKernel().then(() => manager.restored.emit());
    manager.kernel.connectionStatusChanged.connect((_, status) => {
      if (status === "connected") manager.restoreWidgets();
    });
  }

  // Voila sets this global just before it asks for the first model.
  let app;
  Object.defineProperty(window, "jupyterapp", {
    get: () => app,
    set(started) {
      app = started;
      const manager = app.widgetManager;
      if (manager?.loadedModelsFromKernel) patchRestoring(manager);
      else if (manager) patchModelTimeout(manager);
      dispatchEvent(new CustomEvent("rps-voila-started", { detail: manager?.kernel }));
    },
  });
})();
