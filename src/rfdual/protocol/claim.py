"""What a claim tells the pipeline and the report about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rfdual.protocol.job import Job
from rfdual.protocol.settings import Settings

Jobs = Mapping[str, Sequence[Job]]


@dataclass(frozen=True)
class Correction:
    """A place where v1 needs another reading. Texts may hold ``$...$`` formulas.

    ``evidence`` says in words why the printed form cannot stand. ``check`` names the check whose
    numbers show it; a slip of notation has none.
    """

    where: str
    printed: str
    corrected: str
    evidence: str
    check: str | None = None


@dataclass(frozen=True)
class Claim:
    """A statement of the paper, defined as ``CLAIM`` in ``rfdual/claims/<id>/plan.py``.

    Beside that file, ``checks.py`` has ``tabulate(results)`` and ``check(results)``, and
    ``figure.py`` and the module of each extra figure have ``draw(table)``.
    """

    id: str
    title: str
    statement: str
    caption: str
    settings: type[Settings]
    jobs: Callable[[Any], Jobs]
    corrections: Sequence[Correction] = ()
    extra_figures: Sequence[str] = ()

    def module(self, name: str) -> str:
        """The full name of one of the claim's modules."""
        return f"rfdual.claims.{self.id}.{name}"

    @property
    def figures(self) -> dict[str, str]:
        """The name of each published figure, and the module that draws it."""
        return {self.id: self.module("figure")} | {n: self.module(n) for n in self.extra_figures}
