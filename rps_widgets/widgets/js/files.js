// Downloads and uploads.

export function download({ filename, content }, buffers) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(content === undefined ? buffers : [content]));
  link.download = filename;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function upload(root, bridge, limit) {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = async () => {
    const [file] = input.files;
    root.focus({ preventScroll: true }); // the game takes the focus back from the upload button
    // One byte more than the limit is enough for Python to refuse a file of any size.
    bridge.send({ upload: file.name }, [await file.slice(0, limit + 1).arrayBuffer()]);
  };
  input.click();
}
