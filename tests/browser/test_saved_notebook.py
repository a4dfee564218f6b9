"""A notebook that was saved with its widgets' state, and is read without its kernel."""

import nbformat
from nbclient import NotebookClient
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect


def test_a_game_that_is_drawn_from_saved_state_says_that_it_is_not_live(jupyter, page):
    cell = nbformat.v4.new_code_cell("from rps_widgets import Arcade\nArcade()")
    notebook = NotebookClient(nbformat.v4.new_notebook(cells=[cell])).execute()
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    data_folder = jupyter.log.with_name(".JUPYTER_DATA_DIR")
    data_folder.mkdir(exist_ok=True)
    NotebookNotary(data_dir=str(data_folder)).sign(notebook)  # Lab draws no untrusted widget
    nbformat.write(notebook, jupyter.log.with_name("saved.ipynb"))
    page.goto(f"{jupyter.url}user/ada/lab/tree/saved.ipynb?token=test&reset")
    expect(page.get_by_text("This page is not live")).to_be_visible(timeout=60_000)
    expect(page.locator(".rps-classic")).to_be_visible()
