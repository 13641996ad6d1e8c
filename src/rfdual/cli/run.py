"""``rfdual run``: Snakemake on the packaged workflow, with results in the current folder."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path

from rfdual.cli.run_progress import follow
from rfdual.pipeline.config_files import check_config_file
from rfdual.pipeline.locations import WORKFLOW

_PRESETS = {"quick": "quick.yaml", "default": "config.yaml", "large": "large.yaml"}
_CLUSTER_PROFILES = ("slurm", "cluster-generic")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", choices=_PRESETS, default="default", help="size of the study")
    parser.add_argument(
        "--configfile",
        "--configfiles",
        action="append",
        default=[],
        metavar="FILE",
        help="your own config, applied on top of the preset; may be repeated",
    )
    parser.add_argument("--profile", help="slurm, cluster-generic, or your own Snakemake profile")
    parser.add_argument("--cores", "-c", help="cores to use (default: all, or the profile's)")
    parser.add_argument(
        "--snakemake-output", action="store_true", help="show Snakemake's own output, and no bar"
    )
    parser.epilog = "Targets and all other options go to Snakemake."


def _profile(name: str) -> str:
    """A folder of that name wins over the packaged profile."""
    packaged = name.removeprefix("profiles/")
    if packaged not in _CLUSTER_PROFILES or Path(name).exists():
        return name
    if find_spec(f"snakemake_executor_plugin_{packaged.replace('-', '_')}") is None:
        raise ValueError(f"--profile {name} needs the executor plugins of rfdual's 'hpc' extra")
    return str(WORKFLOW / "profiles" / packaged)


def snakemake_command(args: argparse.Namespace) -> list[str]:
    for file in args.configfile:
        if not Path(file).is_file():
            raise ValueError(f"--configfile: there is no file {file}")
        check_config_file(Path(file))
    configs = [str(WORKFLOW / "config" / _PRESETS[args.preset]), *args.configfile]
    # --snakefile ends the list of config files, so that a target is not taken for one.
    options = ["--configfile", *configs, "--snakefile", str(WORKFLOW / "Snakefile")]
    # Named, because Snakemake would take any folder called "default" for it.
    options += ["--workflow-profile", str(WORKFLOW / "profiles" / "default" / "config.yaml")]
    if args.profile:
        options += ["--profile", _profile(args.profile)]
    if args.cores or not (args.profile or {"--jobs", "-j"} & set(args.forwarded)):
        options += ["--cores", args.cores or "all"]
    return [sys.executable, "-P", "-m", "snakemake", *options, *args.forwarded]


def run(args: argparse.Namespace) -> int:
    command = snakemake_command(args)
    if args.snakemake_output:
        # Snakemake takes this process's place, so signals and the exit status are its own.
        os.execv(sys.executable, command)
    return follow(command)
