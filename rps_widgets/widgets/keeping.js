// Files and the browser's own storage.

function download({ filename, content }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = filename;
  link.click();
  URL.revokeObjectURL(link.href);
}

function upload(root, model, limit) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = async () => {
    root.focus({ preventScroll: true }); // Enter is for the game again
    // One byte more than the limit is enough for Python to refuse a file of any size.
    const start = await input.files[0].slice(0, limit + 1).arrayBuffer();
    model.send({ upload: true }, undefined, [start]);
  };
  input.click();
}

// On a JupyterHub all users share one origin, so the server's path is part of the name.
function storageKey(model) {
  const config = document.getElementById("jupyter-config-data");
  return `rps_widgets ${config ? JSON.parse(config.text).baseUrl : ""} ${model.get("memory")}`;
}

// A browser can be set to refuse storage. The game then goes on without a memory.
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    console.warn("rps_widgets cannot use this browser's storage", error);
  }
}

function remember(model, text) {
  const key = storageKey(model);
  withStorage((storage) => (text ? storage.setItem(key, text) : storage.removeItem(key)));
}

function recall(model) {
  if (!model.get("memory")) return;
  withStorage((storage) => model.send({ recall: storage.getItem(storageKey(model)) ?? "" }));
}
