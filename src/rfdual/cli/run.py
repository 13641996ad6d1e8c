"""``rfdual run``: Snakemake on the packaged workflow, with results in the current folder."""

import argparse
import json
from importlib.util import find_spec
from pathlib import Path

import yaml

from rfdual.pipeline.config_file import check_config_file
from rfdual.pipeline.locations import WORKFLOW
from rfdual.pipeline.locks import require_posix

_PRESETS = {"quick": "quick.yaml", "default": "config.yaml", "large": "large.yaml"}
_CLUSTER_PROFILES = ("slurm", "cluster-generic")
_FAILED_VERDICT = 3  # an exit status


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
        "--snakemake-output", action="store_true", help="show Snakemake's log, not a progress bar"
    )
    parser.epilog = (
        "Name a target to build only a part: tables, figures, a claim such as lemma_07, or a file. "
        "Other options, such as --directory, --config and --dry-run, go to Snakemake. The exit "
        f"status is 1 if a job fails, 2 for bad input, {_FAILED_VERDICT} if a verdict is 'fails'."
    )


def _profile(name: str) -> str:
    """A folder of that name wins over the packaged profile."""
    packaged = name.removeprefix("profiles/")
    if packaged not in _CLUSTER_PROFILES or Path(name).exists():
        return name
    if find_spec(f"snakemake_executor_plugin_{packaged.replace('-', '_')}") is None:
        raise ValueError(f"--profile {name} needs an executor plugin: install rfdual's 'hpc' extra")
    return str(WORKFLOW / "profiles" / packaged)


def _default_options() -> list[str]:
    """The default profile as options. Snakemake would take any folder named "default" for it."""
    profile = yaml.safe_load((WORKFLOW / "profiles" / "default" / "config.yaml").read_bytes())
    options = ["--workflow-profile", "none"]
    for name, value in profile.items():
        values = [] if value is True else value if isinstance(value, list) else [value]
        options += [f"--{name}", *values]
    return options


def _settings_and_rest(words: list[str]) -> tuple[list[str], list[str]]:
    """The KEY=VALUE words of every --config, and all other words.

    Snakemake would take a target after --config for a setting, and keep only the last --config.
    """
    settings, rest, in_config = [], [], False
    for word in words:
        if word in ("--config", "-C"):
            in_config = True
        elif in_config and "=" in word and not word.startswith("-"):
            settings.append(word)
        else:
            in_config = False
            rest.append(word)
    return settings, rest


def snakemake_arguments(args: argparse.Namespace) -> list[str]:
    for file in args.configfile:
        if not Path(file).is_file():
            raise ValueError(f"--configfile: there is no file {file}")
        check_config_file(Path(file))
    configs = [str(WORKFLOW / "config" / _PRESETS[args.preset]), *args.configfile]
    settings, rest = _settings_and_rest(args.forwarded)
    options = [*_default_options(), "--configfile", *configs]
    options += ["--config", *settings] if settings else []
    # --snakefile ends these lists, so that a target is not taken for a part of them.
    options += ["--snakefile", str(WORKFLOW / "Snakefile")]
    if args.profile:
        options += ["--profile", _profile(args.profile)]
    if args.cores or not (args.profile or {"--jobs", "-j"} & set(args.forwarded)):
        options += ["--cores", args.cores or "all"]
    return [*options, *rest]


def run(args: argparse.Namespace) -> int:
    require_posix()
    arguments = snakemake_arguments(args)
    from rfdual.cli import run_progress
    from rfdual.pipeline.invocation import Run
    from rfdual.pipeline.snakemake_adapter import run_snakemake

    try:
        run_snakemake(arguments, None if args.snakemake_output else run_progress)
    except SystemExit as ended:
        if ended.code:
            raise
    items = json.loads(Run.verdicts_file.read_bytes())["claims"] if Run.verdicts_file else []
    return _FAILED_VERDICT if any(item["verdict"] == "fails" for item in items) else 0
