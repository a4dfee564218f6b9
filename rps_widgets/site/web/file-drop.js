// The browser's half of teach/file_drop.py: a file input that fills its box, and so takes a drop.

const problem = (cause) => [{ event: "problem", values: [cause] }, []];

async function filesOf(input, maxBytes) {
  const files = [...input.files];
  input.value = ""; // or choosing the same file again would go unnoticed
  if (files.reduce((sum, file) => sum + file.size, 0) > maxBytes) return problem("too_large");
  try {
    const contents = await Promise.all(files.map((file) => file.arrayBuffer()));
    return [{ event: "files", values: files.map((file) => file.name.toWellFormed()) }, contents];
  } catch {
    return problem("unreadable"); // as a folder is
  }
}

export default ({ DOMWidgetView }) =>
  class extends DOMWidgetView {
    render() {
      const make = (name, properties) => Object.assign(document.createElement(name), properties);
      const caption = this.model.get("caption");
      const input = make("input", { type: "file", multiple: this.model.get("multiple"), title: "" });
      input.setAttribute("aria-label", caption);
      input.onchange = async () => {
        if (input.files.length) this.send(...(await filesOf(input, this.model.get("max_bytes"))));
      };
      input.ondragenter = input.ondragleave = input.ondrop = ({ type }) => {
        this.el.classList.toggle("rps-dragged-over", type === "dragenter");
      };
      const hint = make("span", { textContent: this.model.get("hint") });
      this.el.append(make("b", { textContent: caption }), hint, input);
    }
  };
