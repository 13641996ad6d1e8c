"""What every figure must satisfy."""

from rfdual.report.figures import claim_figures


def assert_figures_are_readable(claim, table):
    for figure in claim_figures(claim, table).values():
        for ax in figure.axes:
            assert not ax.has_data() or ax.get_xlabel() or ax.get_ylabel()
