"""Tables, figures, notebooks and the report.

Snakemake deletes the outputs of a job that fails. So each job here declares only an empty flag
file as its output, and copies the real files out of the cache itself.
"""

TRIGGER = ".snakemake/rfdual/triggers/{name}"


rule trigger:
    """Starts a job whose published files are missing or out of date.

    Snakemake does not examine the jobs downstream of one that it reruns for a reason of its own.
    Nothing is upstream of this rule, so it is always examined.
    """
    input:
        RUN.marker(TRIGGER),
    output:
        touch(TRIGGER),
    localrule: True


use rule compute_spectrum as aggregate_statistics with:
    """A claim's tidy table, with its checks and verdict."""
    output:
        "results/cache/{folder}/{job}.published",
    wildcard_constraints:
        folder="aggregate",
    localrule: True


use rule aggregate_statistics as render_figure with:
    """A claim's figures and their panels, drawn from its table alone."""
    wildcard_constraints:
        folder="figure",
    localrule: True


use rule aggregate_statistics as execute_notebook with:
    """A claim's notebook, run with papermill."""
    wildcard_constraints:
        folder="notebook",
    localrule: True


use rule aggregate_statistics as render_report with:
    """The HTML report, with a copy of all that it links."""
    wildcard_constraints:
        folder="report",
    localrule: True
