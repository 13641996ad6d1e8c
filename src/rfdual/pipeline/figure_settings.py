"""The config's ``figures`` section."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from rfdual.pipeline.locations import find
from rfdual.protocol.settings import Dim, Finite, Grid, Settings

_SEABORN_STYLES = [f"seaborn-{s}" for s in ("dark", "darkgrid", "ticks", "white", "whitegrid")]
_FEWEST_LETTERS = 22  # figure width over font size; below it, labels leave no room for data


def _style_names() -> list[str]:
    """Only matplotlib's own, since a style in the user's library would not be in the cache key."""
    import matplotlib  # slow, so planning loads it only for a config with a style

    files = Path(matplotlib.get_data_path(), "stylelib").glob("[!_]*.mplstyle")
    return sorted([*(file.stem for file in files), *_SEABORN_STYLES, "default"])


def _check_style_file(path: Path) -> None:
    """Refuse an unknown setting, which matplotlib would skip."""
    import matplotlib

    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        key, colon, _ = line.partition("#")[0].strip().partition(":")
        if key and not (colon and key.strip() in matplotlib.rcParams):
            raise ValueError(f"{path}, line {number}: {key!r} is no setting of matplotlib")


class FigureSettings(Settings):
    width: Annotated[Finite, Field(ge=2.5, le=20)] = Field(
        default=5.5, description="Width of a whole figure, in inches"
    )
    font_size: Annotated[Finite, Field(ge=5, le=30)] = Field(
        default=8, description="Size of labels in points; ticks and legends are 1 pt smaller"
    )
    formats: Grid[Literal["pdf", "png", "svg"]] = Field(
        default=["pdf", "png"], description="The file formats of the figures"
    )
    titles: bool = Field(default=True, description="Whether panels have titles")
    style: str | None = Field(
        default=None, description="A matplotlib style: its name, or the path of a style file"
    )

    kernel: str | None = Field(
        default=None, description="The kernel or activation for panels that show only one"
    )
    dim: Dim | None = Field(default=None, description="The dimension for panels that show only one")

    @field_validator("style")
    @classmethod
    def _locate(cls, style: str | None, info: ValidationInfo) -> str | None:
        """A file's path always has a slash in it, which distinguishes it from a style's name."""
        if style is None or style in _style_names():
            return style
        try:
            path = find("file", style, (info.context or {}).get("folders", [Path()]))
        except ValueError:
            styles = ", ".join(_style_names())
            raise ValueError(f"No such file or style; the styles are {styles}") from None
        _check_style_file(path)
        return f"./{os.path.relpath(path)}"

    @model_validator(mode="after")
    def _leaves_room(self) -> Self:
        if 72 * self.width < _FEWEST_LETTERS * self.font_size:
            least = _FEWEST_LETTERS * self.font_size / 72
            raise ValueError(f"A font_size of {self.font_size:g} needs a width over {least:.2f}")
        return self
