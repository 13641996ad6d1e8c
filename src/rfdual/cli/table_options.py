"""The options that say how a table is written, and the layout that they give each file."""

import argparse
import re
from typing import Any

from rfdual.readers.table import Layout

PER_FILE = ("columns", "header", "rows", "delimiter", "decimal", "encoding")
"""Options that also exist for each further file, as in ``--at-header``."""

_DELIMITERS = {"tab": "\t", r"\t": "\t", "blank": " ", "space": " ", "comma": ",", "semicolon": ";"}
_NO_LAST_ROW = 2**62


def add_table_arguments(parser: argparse.ArgumentParser, *others: str, first: str = "data") -> None:
    """Add the options for the file in the argument ``first``, and for the ``others``."""
    parser.set_defaults(first_file=first)
    group = parser.add_argument_group(
        "reading tables",
        "The layout is guessed and shown, and these options correct it. --columns, --header and "
        "--rows apply to the first file, the others to all. To set one of the first six for "
        f"another file, prefix it as in {', '.join(f'--{other}-header' for other in others)}.",
    )
    options: dict[str, tuple[Any, str, str]] = {
        "columns": (
            str,
            "COLUMNS",
            "the input columns, by heading or number from 1: x,y,z or 2-11",
        ),
        "header": (_header, "ROW", "the number of the row with the headings, from 1, or none"),
        "rows": (_rows, "ROWS", "the rows of the file to use: 12- or 2-50,60-80"),
        "delimiter": (_delimiter, "D", "one character, tab, or blank for any run of blanks"),
        "decimal": (_decimal, "MARK", "the decimal mark, . or , (the other may group thousands)"),
        "encoding": (_encoding, "NAME", "such as cp1251 or shift_jis"),
    }
    for name, (kind, metavar, text) in options.items():
        group.add_argument(f"--{name}", type=kind, metavar=metavar, help=text)
        for other in others:
            shown = f"the input columns of --{other}" if name == "columns" else argparse.SUPPRESS
            group.add_argument(f"--{other}-{name}", type=kind, metavar=metavar, help=shown)
    group.add_argument(
        "--missing",
        type=_missing,
        action="extend",
        default=[],
        metavar="VALUE",
        help="a number or text that means a missing value, such as -99.99; may be repeated",
    )
    group.add_argument(
        "--skip-incomplete", action="store_true", help="leave out rows with a missing value"
    )
    group.add_argument("--normalize", action="store_true", help="scale every point to length 1")


def refuse_unused_options(args: argparse.Namespace) -> None:
    """Refuse an option such as ``--at-rows`` without its file."""
    for key, value in vars(args).items():
        argument, _, name = key.partition("_")
        if name in PER_FILE and value is not None and getattr(args, argument, "") is None:
            raise ValueError(f"--{argument}-{name} needs --{argument}")


def layout_of(args: argparse.Namespace, argument: str, headings: list[str]) -> Layout:
    """The layout of the file in ``argument``, which should have ``headings`` if it is another."""
    is_first = getattr(args, argument) == getattr(args, args.first_file)

    def option(name: str, inherited: bool = True) -> Any:
        own = getattr(args, f"{argument}_{name}", None)
        return getattr(args, name) if own is None and inherited else own

    if is_first or not headings:
        asked = [getattr(args, "target", None) or "", *(args.columns or "").split(",")]
        headings = [word.strip() for word in asked if not word.strip().isdecimal()]
    elif "1" in headings:  # pandas' 0, 1, 2 could as well be a point
        headings = []
    return Layout(
        header=option("header", is_first),
        rows=option("rows", is_first) or (),
        delimiter=option("delimiter"),
        decimal=option("decimal"),
        encoding=option("encoding"),
        missing=tuple(args.missing),
        skip_incomplete=args.skip_incomplete,
        headings=frozenset(filter(None, headings)),
    )


def _header(text: str) -> int:
    if not text.isdecimal() and text.lower() != "none":
        raise argparse.ArgumentTypeError(f"{text!r} is neither a row's number nor 'none'")
    return int(text) if text.isdecimal() else 0


def _rows(text: str) -> tuple[range, ...]:
    spans = []
    for word in text.replace(" ", "").split(","):
        match = re.fullmatch(r"(\d+)|(\d*)[-:](\d*)", word)
        if match:
            first, last = match[1] or match[2] or 1, match[1] or match[3] or _NO_LAST_ROW
            spans.append(range(int(first), int(last) + 1))
        if not match or not 0 < spans[-1].start < spans[-1].stop:
            raise argparse.ArgumentTypeError(f"{word!r} is no range of rows, such as 12- or 2-50")
    return tuple(spans)


def _delimiter(text: str) -> str:
    mark = _DELIMITERS.get(text.lower(), text)
    if len(mark) != 1 or mark in '"\r\n' or mark.isdigit():
        raise argparse.ArgumentTypeError(
            f"{text!r} cannot be a delimiter; give one character, tab or blank"
        )
    return mark


def _decimal(text: str) -> str:
    mark = {"point": ".", "dot": ".", "comma": ","}.get(text.lower(), text)
    if mark not in (".", ","):
        raise argparse.ArgumentTypeError(f"{text!r} is not a point or a comma")
    return mark


def _encoding(text: str) -> str:
    try:
        "a".encode(text)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{text!r} is not an encoding, such as cp1251") from None
    return text


def _missing(text: str) -> list[str]:
    """``NA,-999`` is a list, and ``-99,99`` one number."""
    from rfdual.readers.cells import is_number  # here, since pandas would slow down --help

    return [text] if is_number(text) else [word.strip() for word in text.split(",")]
