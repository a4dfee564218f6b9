// All that the page knows of Voila's and ipywidgets' private parts. tests/test_adapters.py checks it.
// It announces "rps-voila-started", whose detail is the kernel, or undefined if Voila found none.
(() => {
  // ipywidgets looks for a model and sleeps, and after two seconds it gives up without a last look.
  // A slow phone can sleep through all of that time.
  function patchModelTimeout(manager) {
    const look = manager.get_model.bind(manager);
    manager.get_model = (id) =>
      look(id).catch((error) => (manager.has_model(id) ? look(id) : Promise.reject(error)));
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
