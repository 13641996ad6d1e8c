"""The notebook stage: run a claim's notebook with papermill, and convert it to HTML."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from markupsafe import Markup
from nbconvert import HTMLExporter

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.locations import RESULTS, WORKFLOW
from rfdual.pipeline.store import Entry
from rfdual.report.pages import markdown, render

_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _kernel_manager(folder: str) -> type[AsyncKernelManager]:
    class OwnKernel(AsyncKernelManager):
        """This interpreter, whatever kernels are installed, on sockets that no other can take."""

        def __init__(self, **options: Any) -> None:
            specs = KernelSpecManager(kernel_dirs=[])
            address = os.path.join(folder, "kernel")
            super().__init__(transport="ipc", ip=address, kernel_spec_manager=specs, **options)

    return OwnKernel


def _execute(notebook: nbformat.NotebookNode, source: Path) -> nbformat.NotebookNode:
    # It runs where it will be published, so the relative path also works in Jupyter.
    home = RESULTS / "notebooks"
    home.mkdir(parents=True, exist_ok=True)
    short = len(os.fsencode(tempfile.gettempdir())) < 70  # a socket's path has about 100 bytes
    with tempfile.TemporaryDirectory(dir=None if short else "/tmp") as folder:
        os.environ["IPYTHONDIR"] = folder  # no user's start-up files, no shared history
        executed: nbformat.NotebookNode = papermill.execute_notebook(
            notebook,
            None,
            parameters={"source": os.path.relpath(source, home)},
            cwd=str(home),
            progress_bar=False,
            start_timeout=300,
            kernel_manager_class=_kernel_manager(folder),
        )
    return executed


def execute_notebook(inputs: Mapping[str, Entry], *, claim: str, title: str) -> dict[str, bytes]:
    path = WORKFLOW / "notebooks" / f"{claim}.py"
    notebook = jupytext.read(path, fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": _KERNEL})
    tagged = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ())]
    if not any("source =" in cell.source for cell in tagged):  # papermill would only warn
        raise PipelineError(f"{path} needs a cell tagged 'parameters' that sets source")
    executed = _execute(notebook, inputs["figure"].path)
    # Handed a notebook and not a path, papermill records the whole notebook here.
    executed.metadata.papermill["input_path"] = f"notebooks/{path.name}"
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        filters={"markdown2html": markdown},
    )
    body = Markup(exporter.from_notebook_node(executed)[0])
    return {
        "notebook.ipynb": nbformat.writes(executed).encode(),
        "notebook.html": render("notebook.html", title=title, body=body).encode(),
    }
