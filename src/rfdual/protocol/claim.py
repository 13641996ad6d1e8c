"""What a claim tells the pipeline and the report about itself."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self, get_args

from rfdual.protocol.folders import CLAIMS_PACKAGE, ClaimError, claim_folder
from rfdual.protocol.job import Job
from rfdual.protocol.readme import read_texts
from rfdual.protocol.settings import Settings

Jobs = Mapping[str, Sequence[Job]]
Kind = Literal["error", "proof", "slip", "transcription"]


@dataclass(frozen=True)
class Correction:
    """A place where v1 needs another reading. Texts may hold ``$...$`` formulas.

    ``evidence`` says in words why the printed form cannot stand, and ``check`` names the check
    whose numbers show it. ``effect`` says in a short sentence what follows for other statements.
    ``kind`` says how serious it is:

    - ``error``: a numbered statement is false, whatever its constants. It needs a ``check``.
    - ``proof``: the statement stands, but a step of its proof does not.
    - ``slip``: a typo whose meaning is plain, or a misprint that changes only a constant.
    - ``transcription``: probably a fault of the copy that we read.

    Only an error, or a correction of no kind, makes a verdict ``holds_corrected``.
    """

    where: str
    printed: str
    corrected: str
    evidence: str
    check: str | None = None
    kind: Kind | None = None
    effect: str = ""

    def __post_init__(self) -> None:
        if self.kind not in (None, *get_args(Kind)):
            raise ValueError(f"unknown kind {self.kind!r}; allowed: {', '.join(get_args(Kind))}")
        if self.kind == "error" and self.check is None:
            raise ValueError(f"the error in {self.where} needs the check of its counterexample")


@dataclass(frozen=True)
class Claim:
    """A statement to test, defined as ``CLAIM`` in ``plan.py`` of a folder named by its id.

    Its texts stand in ``README.md`` beside that file; see `from_readme`. ``checks.py`` has
    ``tabulate(results)``, ``check(results)`` and, optionally, ``sharpness(results)``.
    ``proofs.md``, if there is one, holds the proofs that we add.

    Attributes
    ----------
    summary
        What is claimed, in a plain sentence or two with no formula.
    statement
        What the paper states. What we prove beyond it goes in ``ours``.
    finding
        What the experiment shows, in a plain sentence with no formula or measured number.
    evidence
        "Strong" or "Weak", then which rival fails the main check, and what the test does not reach.
    main_check
        The name of the check that tests the statement itself.
    panels
        Each panel's name and caption, the leading one first. ``figure.py`` has a function
        ``name(ax, table)`` for each.
    extra_figures
        Modules beside ``figure.py`` that have ``draw(table)``, each with its caption.
    checks_shown
        For a panel or a further figure, the names of the checks whose data it shows.
    columns
        The meaning of each experiment, parameter and quantity in the table.
    """

    id: str
    title: str
    statement: str
    caption: str
    settings: type[Settings]
    jobs: Callable[[Any], Jobs]
    main_check: str
    panels: Mapping[str, str]
    corrections: Sequence[Correction] = ()
    extra_figures: Mapping[str, str] = field(default_factory=dict)
    ours: str = ""
    finding: str = ""
    evidence: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    summary: str = ""
    checks_shown: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not (isinstance(self.settings, type) and issubclass(self.settings, Settings)):
            raise TypeError("settings must be a class that derives from Settings")
        if not self.panels:
            raise ClaimError(
                f"{self.id} has no panel: list each under Figure in its README.md, "
                "as '- `name`: caption'"
            )

    @classmethod
    def from_readme(
        cls,
        plan_file: str,
        *,
        settings: type[Settings],
        jobs: Callable[[Any], Jobs],
        main_check: str,
    ) -> Self:
        """The claim in the folder of ``plan_file``, with the texts of that folder's README.md."""
        readme = Path(plan_file).with_name("README.md")
        try:
            texts = read_texts(readme)
            texts["corrections"] = [Correction(**c) for c in texts.get("corrections", ())]
        except ValueError as error:
            raise ClaimError(f"{readme}: {error}") from None
        return cls(readme.parent.name, settings=settings, jobs=jobs, main_check=main_check, **texts)

    @property
    def folder(self) -> Path:
        return claim_folder(self.id)

    def module(self, name: str) -> str:
        """The full name of one of the claim's modules."""
        return f"{CLAIMS_PACKAGE}.{self.id}.{name}"

    @property
    def figures(self) -> dict[str, str]:
        """The name of each published figure, and the module that draws it."""
        return {self.id: self.module("figure")} | {n: self.module(n) for n in self.extra_figures}

    @property
    def reading(self) -> dict[str, Any]:
        """What the item of ``verdicts.json`` records of the claim besides its checks."""
        corrections = [
            {"where": c.where, "kind": c.kind, "check": c.check} for c in self.corrections
        ]
        return {"main_check": self.main_check, "corrections": corrections, "panels": [*self.panels]}
