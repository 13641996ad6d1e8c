"""A claim's page of the built manual: its texts, committed verdict, figures and proofs."""

import json
import re
from pathlib import Path
from string import ascii_lowercase

from rfdual.protocol.claim import Claim, Correction
from rfdual.report.findings import KINDS, is_ours
from rfdual.report.pages import claim_label

_VERDICTS = Path(__file__).parents[2] / "results/verdicts.json"


def _opening(claim: Claim) -> list[str]:
    (item,) = (i for i in json.loads(_VERDICTS.read_bytes())["claims"] if i["id"] == claim.id)
    subject = ", on a statement that we chose" if is_ours(item) else ""
    return [
        f"# {claim_label(claim.id)}: {claim.title}",
        claim.summary,
        f"**[Verdict](/docs/verdicts.md):** `{item['verdict']}`{subject}. {claim.finding}",
        f"**Evidence:** {claim.evidence}",
    ]


def _picture(name: str, caption: str) -> list[str]:
    """A click opens the picture at its full size."""
    alt = re.sub(r"\$.*?\$", "…", caption)
    return [f"```{{image}} /figures/{name}.png\n:alt: {json.dumps(alt)}\n:width: 680\n```", caption]


def _figures(claim: Claim) -> list[str]:
    parts = ["## Figure", *_picture(claim.id, claim.caption)]
    for letter, caption in zip(ascii_lowercase, claim.panels.values(), strict=False):
        parts.append(f"**({letter})** {caption}" if len(claim.panels) > 1 else caption)
    for name, caption in claim.extra_figures.items():
        parts += _picture(name, caption)
    return parts


def _correction(correction: Correction) -> list[str]:
    word, _, _ = KINDS[correction.kind]
    return [
        f"**{correction.where}** ({word})",
        f"- *As we read it:* {correction.printed}\n"
        f"- *What is wrong:* {correction.evidence}\n"
        f"- *What holds:* {correction.corrected} {correction.effect}",
    ]


def claim_page(claim: Claim) -> str:
    parts = [*_opening(claim), "## What the paper states", claim.statement]
    if claim.ours:
        parts += ["## What we add", claim.ours]
    parts += _figures(claim)
    parts.append(
        f"The [report](/docs/figures.md) of a run has every check in `{claim.id}.html`. "
        f"You can [change the settings](/config/README.md#{claim.id})."
    )
    if claim.corrections:
        parts.append("## Corrections to the paper")
        parts += [line for correction in claim.corrections for line in _correction(correction)]
    if (proofs := claim.folder / "proofs.md").is_file():
        parts += ["## Proofs", re.sub(r"(?m)^##", "###", proofs.read_text(encoding="utf-8"))]
    return "\n\n".join(parts)
