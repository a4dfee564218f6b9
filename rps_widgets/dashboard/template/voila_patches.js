// All that the page knows of Voila's and ipywidgets' private parts. tests/test_adapters.py checks it.
// It announces "rps-voila-started", whose detail is the kernel, or undefined if Voila found none.
(() => {
  // Makes `get_model` check once more after its timeout. ipywidgets polls for two seconds, and a
  // slow phone can spend all of them in one sleep. ipywidgets 7 neither polls nor has `has_model`.
  function patchModelTimeout(manager) {
    const look = manager.get_model.bind(manager);
    manager.get_model = (id) =>
      look(id).catch((error) => (manager.has_model?.(id) ? look(id) : Promise.reject(error)));
  }

  // Voila sets this global just before it asks for the first model.
  let app;
  Object.defineProperty(window, "jupyterapp", {
    get: () => app,
    set(started) {
      app = started;
      if (app.widgetManager) patchModelTimeout(app.widgetManager);
      dispatchEvent(new CustomEvent("rps-voila-started", { detail: app.widgetManager?.kernel }));
    },
  });
})();
