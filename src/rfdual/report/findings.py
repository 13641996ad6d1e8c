"""What the report says of each claim, from its verdict and checks."""

import math
from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import Any

KINDS = {  # the word for each kind of correction, its plural and its meaning, the gravest first
    "error": (
        "error",
        "errors",
        "A numbered statement is false, and needs more than a typo mended.",
    ),
    "proof": (
        "gap in a proof",
        "gaps in proofs",
        "The statement stands, but a step of its proof does not.",
    ),
    "slip": (
        "slip",
        "slips",
        "A typo whose meaning is plain, or that changes only a constant once the features are "
        "fixed. It does not change the verdict.",
    ),
    "transcription": (
        "fault of our copy",
        "faults of our copy",
        "We read a machine transcription of the paper; the original is probably right.",
    ),
    None: ("note", "notes", "A correction whose kind is not given."),
}
CASES = {"best": "In the best case that we ran", "neural": "In cases from neural networks"}


def _rounded(ratio: float) -> str:
    value = float(f"{ratio:.{3 if ratio < 1.2 else 2}g}")
    if value < 1e5:
        return f"{value:,g}"
    digits, exponent = f"{value:.0e}".split("e")
    return rf"${digits} \cdot 10^{{{int(exponent)}}}$"


def _rates(sharpness: Mapping[str, Any]) -> str:
    base = (sharpness["variable"] or "n").strip("$")
    base = base if len(base) == 1 else f"({base})"
    stated, true = sharpness["exponents"]
    found = f"the true one is ${base}^{{{true:.3g}}}$"
    if sharpness["interval"]:
        found = f"we measure ${base}^{{{true:.2f}}}$"
    return f"the stated rate is ${base}^{{{stated:.3g}}}$ and {found}"


def sharpness_words(sharpness: Mapping[str, Any]) -> str:
    """One stored sharpness as the clause of a sentence, with formulas between dollar signs."""
    kind = sharpness["kind"]
    if kind == "unknown":
        return "this run does not measure how near the two sides are"
    if kind == "attained":
        gap = 100 * max(abs(float(sharpness[end] or 1) - 1) for end in ("value", "highest"))
        return f"the two sides agree to within {math.ceil(gap) if gap > 0.01 else 0.01}%"
    if kind == "power":
        return _rates(sharpness)
    least = float(sharpness["value"])
    if least < 1:
        return f"the bound is exceeded by a factor of {_rounded(1 / least)}"
    ends = dict.fromkeys(map(_rounded, (least, float(sharpness["highest"] or least))))
    factor = f"the two sides differ by a factor of {' to '.join(ends)}"
    if kind == "trivial":
        return f"the bound is little or no better than predicting 0, and {factor}"
    return factor


def main_check_of(item: Mapping[str, Any]) -> Mapping[str, Any]:
    checks: Sequence[Mapping[str, Any]] = item["checks"]
    return next(check for check in checks if check["name"] == item["main_check"])


def is_ours(item: Mapping[str, Any]) -> bool:
    """Whether the verdict is on a result of ours, because the paper states none there."""
    return bool(main_check_of(item)["kind"] == "ours")


def sharpness_of(item: Mapping[str, Any]) -> list[dict[str, str]]:
    """How near each case comes to the statement. There is none unless the main check is met."""
    main = main_check_of(item)
    found = item["sharpness_cases"] if main["status"] == main["expected"] else []
    return [
        {"part": part["part"], "case": case, "words": sharpness_words(part), "basis": part["basis"]}
        for name, case in CASES.items()
        for part in found
        if part["case"] == name
    ]


def pictures_of(claim: Mapping[str, Any], item: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The panels, then the further figures, each with its letter and the checks that it shows."""
    panels, found = dict(claim["panels"]), []
    pictures = [*claim["panels"], *claim["extras"]]
    for letter, (stem, caption) in zip(ascii_lowercase, pictures, strict=False):
        checks = [item["main_check"]] if letter == "a" else []
        checks += claim["checks_shown"].get(stem, [])
        name = f"panel ({letter})" if stem in panels else f"figure ({letter})"
        picture = {"stem": stem, "caption": caption, "letter": letter}
        found.append(picture | {"name": name, "checks": checks})
    return found


def corrections_of(
    corrections: Sequence[Mapping[str, Any]], checks: Sequence[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """The corrections, the gravest first, each with its check and whether this run confirms it."""
    by_name, found = {check["name"]: check for check in checks}, []
    for index, correction in enumerate(corrections, 1):
        check = by_name.get(correction["check"])
        shown = check["status"] == check["expected"] if check else correction["check"] is None
        word, plural, meaning = KINDS[correction["kind"]]
        words = {"word": word, "plural": plural, "meaning": meaning}
        found.append(
            {**correction, **words, "anchor": f"correction-{index}", "check": check, "shown": shown}
        )
    return sorted(found, key=lambda correction: list(KINDS).index(correction["kind"]))


def summary(claims: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The claims behind each line of the front page's summary."""
    shipped = [claim for claim in claims if "folder" not in claim]
    papers = [claim for claim in shipped if not is_ours(claim)]
    groups = {"papers": papers, "ours": [claim for claim in shipped if is_ours(claim)]}
    groups["added"] = [claim for claim in claims if "folder" in claim]
    for verdict, among in (
        ("holds", papers),
        ("holds_corrected", papers),
        ("fails", claims),
        ("undecided", claims),
    ):
        groups[verdict] = [claim for claim in among if claim["verdict"] == verdict]
    standing = groups["holds"] + groups["holds_corrected"]
    groups["weak"] = [claim for claim in standing if claim["evidence"].startswith("Weak")]
    held = [claim for claim in shipped if claim["verdict"].startswith("holds")]
    for group, kind, among in (("errors", "error", shipped), ("gaps", "proof", held)):
        groups[group] = [
            claim
            for claim in among
            if any(c["kind"] == kind and c["shown"] for c in claim["corrections"])
        ]
    return groups
