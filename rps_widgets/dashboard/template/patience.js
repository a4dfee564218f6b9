// Two libraries give up for good if the widgets take two seconds to arrive, as they can on a
// slow phone or a crowded server. This page waits.
(() => {
  // anywidget's limit for setting up a widget, after which it drops all its messages.
  const timeout = AbortSignal.timeout.bind(AbortSignal);
  AbortSignal.timeout = (ms) => timeout(ms === 2000 ? 300_000 : ms);

  // ipywidgets looks for a model, sleeps, and gives up without a last look.
  function addLastLook(manager) {
    const look = manager.get_model.bind(manager);
    manager.get_model = (id) =>
      look(id).catch((error) => (manager.has_model(id) ? look(id) : Promise.reject(error)));
  }

  // Voila names its app just before it asks for the first model.
  let app;
  Object.defineProperty(window, "jupyterapp", {
    get: () => app,
    set(started) {
      app = started;
      if (app.widgetManager) addLastLook(app.widgetManager);
    },
  });
})();
