"""The cluster-generic profile's status command, on a stand-in for squeue."""

import os
import subprocess

import pytest
import yaml
from checkout_kit import ROOT

PROFILE = yaml.safe_load((ROOT / "profiles/cluster-generic/config.yaml").read_text())
WARNING = "squeue: warning: FAILED to read a plugin"


@pytest.mark.parametrize(
    ("state", "message", "expected"),
    [
        ("COMPLETED", "", "success"),
        ("COMPLETED", WARNING, "success"),
        ("RUNNING", WARNING, "running"),
        ("PENDING", "", "running"),
        ("NODE_FAIL", WARNING, "failed"),
        ("TIMEOUT", WARNING, "failed"),
        ("PREEMPTED", "", "failed"),
        ("", "slurm_load_jobs error: Invalid job id specified", "failed"),
        ("", "slurm_load_jobs error: Unable to contact slurm controller", "running"),
    ],
)
def test_a_state_is_read_through_any_warning(state, message, expected, tmp_path):
    answer = f'echo "$5" | sed s/%T/{state}/' if state else "exit 1"
    (tmp_path / "squeue").write_text(f"#!/bin/sh\nprintf '{message}\\n' >&2\n{answer}\n")
    (tmp_path / "squeue").chmod(0o755)
    command = f"{PROFILE['cluster-generic-status-cmd']} 12"
    env = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    assert subprocess.check_output(command, shell=True, env=env, text=True).strip() == expected
