"""Renders a notebook that has its outputs already, as Voila's `NotebookRenderer` would."""

from typing import Any

from voila.exporter import VoilaExporter


async def render(voila: Any, notebook: Any, page_config: dict[str, Any], kernel_id: str) -> str:
    look = {"theme": voila.voila_configuration.theme, "base_url": voila.base_url}
    exporter = VoilaExporter(
        template_paths=voila.template_paths,
        template_name=voila.voila_configuration.template,
        show_margins=False,
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        **look,
    )
    context = {
        "frontend": "voila",
        "main_js": "voila.js",
        "kernel_start": lambda _notebook: kernel_id,
        "cell_generator": lambda notebook, _kernel_id: notebook.cells,
    }
    pieces = exporter.generate_from_notebook_node(notebook, look, context, page_config)
    return "".join([html async for html, _resources in pieces])
