"""Point files as the commands read them, and the account of what was read."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rfdual.cli.kernel_options import kernel_from
from rfdual.cli.table_options import PER_FILE, layout_of, refuse_unused_options
from rfdual.fill_values import fill_value_rows
from rfdual.kernels.base import Kernel
from rfdual.readers.coordinates import Use
from rfdual.readers.points import PointFile, read_points, read_table
from rfdual.readers.table import as_ranges
from rfdual.sphere.spectrum import MAX_DIM

_MOST_LISTED = 12
_LONGITUDE = re.compile(r"(.*[ _.-]|decimal)?(lon|long|lng|longitude)([ _.(\[-].*)?", re.IGNORECASE)

Files = Mapping[str, PointFile]
"""By the name of the argument that holds each file's path."""


def kernel_and_files(
    args: argparse.Namespace, read: Callable[[bool], Files], *, on_sphere: bool
) -> tuple[Kernel, Files]:
    """The kernel, and the files of ``read(on_sphere)``; on the sphere if the kernel lives there."""
    files = read(on_sphere)
    argument, first = next(iter(files.items()))
    dim = first.points.shape[1]
    if on_sphere and dim > MAX_DIM:
        raise ValueError(
            f"{getattr(args, argument)}: the points have {dim} coordinates, and the limit is "
            f"{MAX_DIM}; is each point in its own row?"
        )
    kernel = kernel_from(args, dim, on_sphere=on_sphere)
    if kernel.sphere_only and not on_sphere:
        return kernel_and_files(args, read, on_sphere=True)
    return kernel, files


def kernel_name(args: argparse.Namespace, kernel: Kernel) -> str:
    """The kernel's own name, with its parameters, or else what the user wrote."""
    return kernel.name if kernel.original is None else args.kernel


def read_file(
    args: argparse.Namespace,
    argument: str,
    *,
    on_sphere: bool,
    like: PointFile | None = None,
    target: str | None = None,
    use: Use = "coordinates",
    max_rows: int | None = None,
) -> PointFile:
    """The points in the file that ``argument`` names, read as the options say."""
    refuse_unused_options(args)
    is_first = argument == args.first_file
    try:
        return read_points(
            getattr(args, argument),
            getattr(args, "columns" if is_first else f"{argument}_columns"),
            args.normalize,
            max_rows=max_rows,
            like=like,
            on_sphere=on_sphere,
            target=target,
            use=use,
            layout=layout_of(args, argument, like.headings if like else []),
            load=vars(args).setdefault("load", cache(read_table)),  # a pipe can be read only once
        )
    except ValueError as error:
        error.args = (_for_file(str(error), args, argument),)
        raise


def refuse_fill_values(args: argparse.Namespace, files: Files, labelled: str) -> None:
    """Refuse a value such as -999 in the ``labelled`` file, or in the inputs of another."""
    if args.keep_fill_values:
        return
    data = files[labelled]
    assert data.labels is not None
    suspects = [(labelled, f"the target {data.target!r}", data.labels, data.labels[:0])]
    for argument, file in files.items():
        for column, first in zip(file.columns, data.columns, strict=True):
            # A few queries cannot show what is far from the rest, so the data stand beside them.
            beside = data.table.values[: 0 if file is data else None, first]
            if first not in data.categories:
                values = file.table.values[:, column]
                suspects.append((argument, file.table.column_label(column), values, beside))
    for argument, name, values, beside in suspects:
        if found := [i for i in fill_value_rows(np.append(values, beside)) if i < len(values)]:
            rows = listed([str(files[argument].rows[index]) for index in found])
            fills = [f"{value:.15g}" for value in np.unique(values[found])]
            raise ValueError(
                f"{getattr(args, argument)}: {name} holds {' and '.join(fills)} in "
                f"row{'s' * (len(found) > 1)} {rows}, far outside its other values, so it may mean "
                f"'missing'. Leave such rows out with --missing {' --missing '.join(fills)} "
                "--skip-incomplete, or pass --keep-fill-values if it is a measurement"
            )


def show_files(args: argparse.Namespace, files: Files) -> dict[str, Any]:
    """Print what was read, while a wrong reading is cheap to stop, and return it for the JSON."""
    read = {name: _reading(getattr(args, name), file) for name, file in files.items()}
    notes = [
        f"{Path(getattr(args, argument)).name}: {_for_file(note, args, argument)}"
        for argument, file in files.items()
        for note in file.notes
    ]
    notes = list(dict.fromkeys(notes + _longitude_notes(files)))
    if not args.json:
        print(*map(_describe, read.values()), sep="\n", file=sys.stderr)
    print_notes(args, notes)
    return {"read": read, "notes": notes}


def input_names(file: PointFile) -> list[str]:
    return [name or f"column {c + 1}" for name, c in zip(file.headings, file.columns, strict=True)]


def listed(words: Sequence[str]) -> str:
    """The words with commas, and without the middle of a long list."""
    if len(words) > _MOST_LISTED:
        words = [*words[: _MOST_LISTED - 2], f"({len(words) - _MOST_LISTED + 1} more)", words[-1]]
    return ", ".join(words)


def print_notes(args: argparse.Namespace, notes: Iterable[str]) -> None:
    for note in notes:
        print(f"rfdual {args.command}: note: {note}", file=sys.stderr)


def _for_file(message: str, args: argparse.Namespace, argument: str) -> str:
    """The reader's message, with the options that concern this file: --at-rows for --rows."""
    if argument == args.first_file:
        return message
    return re.sub(rf"(?<!file's )(?<=[ (])--({'|'.join(PER_FILE)})\b", rf"--{argument}-\1", message)


def _reading(path: str, file: PointFile) -> dict[str, Any]:
    table = file.table
    first = [
        table.cells[c][0] if c in file.texts else float(table.values[0, c]) for c in file.columns
    ]
    return {
        "file": path,
        "n": len(file.rows),
        "rows": as_ranges(file.rows, 0),
        "header_row": table.layout.header or None,
        "delimiter": table.layout.delimiter,
        "encoding": table.layout.encoding,
        "target": file.target,
        "inputs": input_names(file),
        "first_row": {
            "row": file.rows[0],
            "target": None if file.labels is None else float(file.labels[0]),
            "inputs": first,
        },
    }


def _describe(read: Mapping[str, Any]) -> str:
    first, count = read["first_row"], read["n"]
    plural = "s" if count > 1 else ""
    form = [f"{count} point{plural} in row{plural} {listed(read['rows'].split(','))}"]
    if read["encoding"]:
        form.append(f"header in row {read['header_row']}" if read["header_row"] else "no header")
        delimiter = {" ": "blank", "\t": "tab"}.get(read["delimiter"], repr(read["delimiter"]))
        is_sheet = read["encoding"] == "xlsx"
        form += ["first sheet"] if is_sheet else [f"delimiter {delimiter}", read["encoding"]]
    pairs = zip(read["inputs"], first["inputs"], strict=True)
    shown = [f"{name} = {v if isinstance(v, str) else format(v, '.12g')}" for name, v in pairs]
    values = [f"inputs {listed(shown)}"]
    if read["target"]:
        values.insert(0, f"target {read['target']} = {first['target']:.12g}")
    lines = [
        f"Read {read['file']}: {'; '.join(form)}",
        f"  row {first['row']}: {'; '.join(values)}",
    ]
    # A heading may hold line ends, or codes that a terminal would obey.
    return "\n".join("".join(c if c.isprintable() else " " for c in line) for line in lines)


def _longitude_notes(files: Files) -> list[str]:
    """A kernel takes 179 and -179 degrees to be far apart."""
    notes = []
    for place, heading in enumerate(next(iter(files.values())).headings):
        if not _LONGITUDE.fullmatch(heading):
            continue
        angles = np.concatenate([file.points[:, place] for file in files.values()])
        if np.ptp(angles) > 180 and abs(angles).max() <= 360:
            notes.append(
                f"{heading!r} runs from {angles.min():g} to {angles.max():g}, and a longitude is "
                "taken as a plain number, so that 179 and -179, or 359 and 0, count as far apart. "
                "If your points lie on both sides of such a jump, shift the longitudes or convert "
                "the places to x, y, z"
            )
    return notes
