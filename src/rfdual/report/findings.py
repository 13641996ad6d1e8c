"""What the report says of each claim, from its verdict and checks."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

NEAR = 3  # a smaller factor is not called loose, since the paper leaves its constants open
KINDS = {  # the word for each kind of correction, and its meaning, the gravest first
    "error": ("error", "A numbered statement is false, whatever its constants."),
    "proof": ("gap in a proof", "The statement stands, but a step of its proof does not."),
    "slip": ("slip", "A typo or a clash of notation, whose meaning is plain."),
    "transcription": ("transcription", "Probably a fault of the copy that we read."),
    None: ("note", "A correction whose kind is not given."),
}


def _size(sharpness: Mapping[str, Any]) -> str:
    value = float(sharpness["value"])
    if sharpness["kind"] == "power":
        base = (sharpness["variable"] or "n").strip("$")
        return f"${base if len(base) == 1 else f'({base})'}^{{{value:.2g}}}$"
    ratio = max(value, 1 / value)
    rounded = float(f"{ratio:.{3 if ratio < 1.2 else 2}g}")
    return f"a factor\xa0{rounded:,g}"


def sharpness_of(item: Mapping[str, Any]) -> dict[str, Any]:
    """Its ``kind``, and ``words`` for a reader. A main check that is not met says nothing of it."""
    main = next((c for c in item["checks"] if c["name"] == item.get("main_check")), None)
    found = item.get("sharpness") or {"kind": "unknown"}
    blank = {"kind": "unknown", "basis": "", "interval": None}
    if main and main["status"] != main["expected"]:
        return blank | {"words": f"none: the main check is {main['status']}"}
    if found["kind"] == "unknown":
        return blank | {"words": "not measured"}
    if found["kind"] == "attained":
        return blank | found | {"words": "attained"}
    ratio = float(found["value"]) if found["kind"] == "factor" else math.inf
    kind = "exceeded" if ratio < 1 else "near" if ratio < NEAR else "loose"
    start = {"exceeded": "exceeded by", "near": "within", "loose": "loose by"}[kind]
    return blank | found | {"kind": kind, "size": _size(found), "words": f"{start} {_size(found)}"}


def corrections_of(
    corrections: Sequence[Mapping[str, Any]], checks: Sequence[Mapping[str, Any]]
) -> list[dict[str, Any]]:
    """The corrections, the gravest first, each with its check and whether this run bears it out."""
    by_name, found = {check["name"]: check for check in checks}, []
    for index, correction in enumerate(corrections, 1):
        check = by_name.get(correction["check"])
        shown = check["status"] == check["expected"] if check else correction["check"] is None
        word, meaning = KINDS[correction["kind"]]
        details = {"anchor": f"correction-{index}", "word": word, "meaning": meaning}
        found.append({**correction, **details, "check": check, "shown": shown})
    return sorted(found, key=lambda correction: list(KINDS).index(correction["kind"]))


def summary(claims: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The claims behind each line of the first screen."""
    words = ("holds", "holds_corrected", "fails", "undecided")
    groups = {word: [claim for claim in claims if claim["verdict"] == word] for word in words}
    held = [claim for claim in claims if claim["verdict"].startswith("holds")]
    for kind in ("attained", "near", "loose"):
        groups[kind] = [claim for claim in held if claim["sharpness"]["kind"] == kind]
    for group, kind, among in (("errors", "error", claims), ("gaps", "proof", held)):
        groups[group] = [
            claim
            for claim in among
            if any(c["kind"] == kind and c["shown"] for c in claim["corrections"])
        ]
    groups["remark_13"] = [claim for claim in held if claim["id"] == "theorem_12" and claim["ours"]]
    return groups | {"near_factor": NEAR}
