"""What the figure, notebook and report steps compute and publish. It imports no plotting code."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from rfdual.pipeline.locations import FIGURES, PACKAGE, REPORT, RESULTS, WORKFLOW
from rfdual.protocol.claim import Claim
from rfdual.protocol.settings import Settings


class FigureSettings(Settings):
    """The config's ``figures`` section."""


@dataclass(frozen=True)
class Rendering:
    """The call ``target(inputs, **params)``, which returns the bytes of each member by name.

    ``sources`` lists the modules and files in its key besides the target's own. ``files`` maps
    each published path to a member, with the path that stands for the step first.
    """

    target: str
    params: dict[str, Any]
    sources: list[str]
    files: dict[Path, str]


def _templates() -> list[str]:
    return sorted(str(path) for path in (PACKAGE / "report" / "templates").glob("*.*"))


def figure_rendering(claim: Claim, config: Mapping[str, Any]) -> Rendering:
    """Its one input is ``aggregate``."""
    members = [f"{name}.{extension}" for name in claim.figures for extension in ("png", "pdf")]
    return Rendering(
        "rfdual.report.figures:render_figures",
        {"figures": claim.figures},
        list(claim.figures.values()),
        {FIGURES / member: member for member in members},
    )


def notebook_rendering(claim: Claim, config: Mapping[str, Any]) -> Rendering:
    """Its inputs are ``aggregate`` and ``figure``."""
    return Rendering(
        "rfdual.report.notebooks:execute_notebook",
        {"claim": claim.id, "title": claim.title},
        [str(WORKFLOW / "notebooks" / f"{claim.id}.py"), *_templates()],
        {RESULTS / "notebooks" / f"{claim.id}.ipynb": "notebook.ipynb"},
    )


def report_rendering(claims: Sequence[Claim], config: Mapping[str, Any]) -> Rendering:
    """Its inputs are ``<id>/aggregate``, ``<id>/figure`` and ``<id>/notebook`` of each claim."""
    texts = [
        {name: getattr(claim, name) for name in ("id", "title", "statement", "caption")}
        | {"figures": list(claim.figures), "corrections": [*map(asdict, claim.corrections)]}
        for claim in claims
    ]
    captions = {REPORT / "captions" / f"{claim.id}.rst": f"{claim.id}.rst" for claim in claims}
    return Rendering(
        "rfdual.report.index:render_report",
        {"claims": texts, "config": config},
        _templates(),
        {REPORT / "index.html": "index.html"} | captions,
    )
