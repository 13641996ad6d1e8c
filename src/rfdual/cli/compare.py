"""``rfdual compare``: whether a second run reproduced the first."""

import argparse
import json
import math
from pathlib import Path

from rfdual.claims.tolerances import ALLOWANCES, Allowance
from rfdual.pipeline.compare import DEFAULT_TOLERANCE, Results, changed_libraries, compare_claim
from rfdual.serialise import jsonable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    folder = "a run's working directory, or its results or report folder"
    for name in ("old", "new"):
        parser.add_argument(name, type=Path, metavar=name.upper(), help=folder)
    for name, meaning in (("rtol", "relative"), ("atol", "absolute")):
        default = getattr(DEFAULT_TOLERANCE, name)
        parser.add_argument(
            f"--{name}", type=float, default=default, help=f"{meaning} tolerance ({default:g})"
        )
    parser.add_argument(
        "--claim", action="append", metavar="ID", help="compare only this claim; can be repeated"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _in_words(allowance: Allowance) -> str:
    parts = [f"±{allowance.atol:g}"] if allowance.atol else []
    if allowance.rtol:
        parts.append(f"{100 * allowance.rtol:g}%")
    return " + ".join(parts)


def _chosen(wanted: list[str] | None, old: Results, new: Results) -> list[str]:
    names = list(dict.fromkeys(old.claims + new.claims))
    if not names:
        raise ValueError("neither run has any claim")
    for name in wanted or ():
        if name not in names:
            raise ValueError(f"neither run has the claim {name!r}; they have {', '.join(names)}")
    return list(dict.fromkeys(wanted or names))


def run(args: argparse.Namespace) -> int:
    for name in ("rtol", "atol"):
        if not 0 <= getattr(args, name) < math.inf:
            raise ValueError(f"--{name} must be finite and not negative")
    old, new, tolerance = Results(args.old), Results(args.new), Allowance(args.atol, args.rtol)
    claims = [compare_claim(name, old, new, tolerance) for name in _chosen(args.claim, old, new)]
    agree = not any(claim.differences for claim in claims)
    if args.json:
        content = {"agree": agree, "rtol": args.rtol, "atol": args.atol, "claims": claims}
        print(json.dumps(jsonable(content)))
        return int(not agree)
    for claim in claims:
        used = f"the largest gap is {claim.largest:.0%} of its tolerance"
        close = f"agrees ({claim.values:,} values; {used})"
        print(f"{claim.id:<15} {'differs' if claim.differences else close}")
        if listed := ALLOWANCES.get(claim.id):
            allowed = ", ".join(f"{name} {_in_words(more)}" for name, more in listed.items())
            print(f"    wider tolerances: {allowed}")
        for text in claim.differences:
            print(f"    {text}")
    for line in [] if agree else changed_libraries(old, new):
        print(line)
    scope = f" on {', '.join(claim.id for claim in claims)}" if args.claim else ""
    print(
        f"The runs {'agree' if agree else 'do not agree'}{scope}. Settings, verdicts and statuses "
        f"must be equal, and numbers within {_in_words(tolerance) or '0'}."
    )
    in_both = [claim.id for claim in claims if claim.id in old.items and claim.id in new.items]
    if 0 < len(in_both) < len(claims):
        print(f"To leave out what one run lacks, name the claims, as in --claim {in_both[0]}.")
    return int(not agree)
