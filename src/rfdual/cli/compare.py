"""``rfdual compare``: whether a second run reproduced the first."""

import argparse
import json
import math
from pathlib import Path

from rfdual.claims.tolerances import LOOSER
from rfdual.pipeline.compare import compare_runs
from rfdual.serialise import jsonable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    for name in ("old", "new"):
        parser.add_argument(name, type=Path, metavar=name.upper(), help="a run's working directory")
    parser.add_argument("--rtol", type=float, default=1e-3, help="relative tolerance (1e-3)")
    parser.add_argument("--atol", type=float, default=1e-6, help="absolute tolerance (1e-6)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    for name in ("rtol", "atol"):
        if not 0 <= getattr(args, name) < math.inf:
            raise ValueError(f"--{name} must be finite and not negative")
    claims = compare_runs(args.old, args.new, args.rtol, args.atol, LOOSER)
    agree = not any(claim.differences for claim in claims)
    if args.json:
        content = {"agree": agree, "rtol": args.rtol, "atol": args.atol, "claims": claims}
        print(json.dumps(jsonable(content)))
        return int(not agree)
    for claim in claims:
        close = f"agrees ({claim.values:,} values, within {claim.largest:.2g} of the tolerance)"
        print(f"{claim.id:<15} {'differs' if claim.differences else close}")
        if looser := LOOSER.get(claim.id):
            print("    allowed more: " + ", ".join(f"{name} {v:.0%}" for name, v in looser.items()))
        print(*(f"    {text}\n" for text in claim.differences), sep="", end="")
    print(
        f"The runs {'agree' if agree else 'do not agree'}. Settings, verdicts and checks must be "
        f"equal, and values within {args.atol:g} + {args.rtol:g} times their size."
    )
    return int(not agree)
