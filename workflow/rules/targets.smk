"""Names for sets of published files.
"""

rule tables:
    """Every table, and the verdicts."""
    localrule: True
    input:
        RUN.target("aggregate"),


rule figures:
    """Every table and figure."""
    localrule: True
    input:
        RUN.target("aggregate", "figure"),


rule notebooks:
    """Every table, figure and notebook."""
    localrule: True
    input:
        RUN.target("aggregate", "figure", "notebook"),


rule report:
    """The same as all."""
    localrule: True
    input:
        RUN.target("aggregate", "figure", "notebook", "report"),


for claim in CLAIM_IDS:

    rule:
        """One claim's table, figure and notebook."""
        name:
            claim
        localrule: True
        input:
            RUN.target("aggregate", "figure", "notebook", claim=claim),
