"""Entry point: picks the subcommand and turns bad input into a one-line error."""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence

from rfdual import __version__

COMMANDS = {
    "run": "run the study of the paper, with its results in the current folder",
    "compare": "check whether two runs of the study agree",
    "spectrum": "list the eigenvalues of a kernel on the sphere, and their tail sums",
    "samples": "count the samples, or features, needed to reach an error on the sphere",
    "duality": "compute the worst errors of estimation and of approximation for your matrix",
    "certify": "bound the worst error of learning a function from its values at your points",
    "predict": "predict a column of your table for new rows, with intervals",
    "design": "choose which of your candidate points to measure next",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand; each module has ``add_arguments(parser)`` and ``run(args)``."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows pipe's encoding has no Greek letters
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="rfdual", description="Tools for arXiv:2305.05642v1.")
    parser.add_argument("--version", action="version", version=f"rfdual {__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=summary, allow_abbrev=False
        )
        # Before Python 3.14, argparse takes a value such as -1.2e3 or -1:3 for an option.
        subparser._negative_number_matcher = re.compile(r"-\.?\d")
        # Only the chosen command is imported: the others would load solvers for nothing.
        if words[:1] == [name]:
            module = importlib.import_module(f"rfdual.cli.{name}")
            module.add_arguments(subparser)
    args, forwarded = parser.parse_known_args(words)
    args.forwarded = forwarded
    if words[0] != args.command:
        parser.error(f"write {words[0]} after the command {args.command}")
    if args.forwarded and args.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(args.forwarded)}")
    try:
        return int(module.run(args) or 0)
    except BrokenPipeError:  # a reader such as head has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError) as error:
        print(f"rfdual {args.command}: error: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"rfdual {args.command}: error: out of memory; try a smaller input", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
