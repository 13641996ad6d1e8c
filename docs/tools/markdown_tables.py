"""Tables in Markdown."""


def table(header: list[str], rows: list[list[str]]) -> str:
    # A bare | would end the cell, also inside a formula.
    def line(cells: list[str]) -> str:
        safe = (cell.replace(r"\|", r"\Vert ").replace("|", r"\vert ") for cell in cells)
        return f"| {' | '.join(safe)} |"

    return "\n".join([line(header), line(["---"] * len(header)), *map(line, rows)])
