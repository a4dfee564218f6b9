"""How a test runs a notebook, and reads its cells, in each program that shows notebooks."""

import nbformat

from tests.support import PATIENCE

PUBLIC_URL = "https://school.example/games/"
NOTEBOOK = "jupyterapp.shell.currentWidget"


def write_notebook(path, cells):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, path)


class Lab:
    """JupyterLab, and what is built from its parts: Notebook 7 and JupyterLite."""

    def __init__(self, page):
        self.page = page

    def command(self, name, **arguments):
        script = "async ([name, args]) => void await jupyterapp.commands.execute(name, args)"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        status = f"window.jupyterapp && {NOTEBOOK}?.sessionContext?.session?.kernel?.status"
        # In JupyterLite, Python has yet to start.
        self.page.wait_for_function(f"({status}) === 'idle'", timeout=3 * PATIENCE * 1000)
        self.command("notebook:run-all-cells")

    def notebook(self):
        return nbformat.from_dict(self.page.evaluate(f"{NOTEBOOK}.model.toJSON()"))

    def cells(self):
        return [
            (cell.cell_type, cell.source, cell.get("execution_count"))
            for cell in self.notebook().cells
        ]


class Notebook6(Lab):
    def run_all(self):
        self.page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
        # The page first asks the kernel for its widgets, and loses any that are shown meanwhile.
        # A kernel answers in order, so that is over when a second such question is answered.
        self.page.evaluate("Jupyter.notebook.kernel.widget_manager._loadFromKernel()")
        self.page.evaluate("Jupyter.notebook.execute_all_cells()")

    def notebook(self):
        return nbformat.from_dict(self.page.evaluate("Jupyter.notebook.toJSON()"))


class Voila(Lab):
    def run_all(self):
        """Voila has run the cells before it shows them."""

    def cells(self):
        return self.page.locator(".jp-Cell").evaluate_all(
            "all => all.map((cell) => cell.className)"
        )
