"""Hashes of source code, following imports without running them."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from rfdual.pipeline.errors import PipelineError
from rfdual.pipeline.hashing import digest
from rfdual.pipeline.locations import PACKAGE


def _module_files(name: str, root: Path) -> Iterator[Path]:
    """The files that importing ``name`` from ``root`` runs."""
    path = root
    for part in name.split("."):
        path = path / part
        for file in (path / "__init__.py", path.with_suffix(".py")):
            # The package's own __init__ names the whole public API, so it counts only on request.
            if file.is_file() and (file != PACKAGE / "__init__.py" or name == PACKAGE.name):
                yield file


def _imported_files(file: Path, source: bytes) -> Iterator[Path]:
    try:
        tree = ast.parse(source)
    except SyntaxError as error:
        raise PipelineError(f"{file}, line {error.lineno}: {error.msg}") from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            level, names = 0, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            level, names = node.level, [prefix + alias.name for alias in node.names]
            names += [node.module] if node.module else []
        else:
            continue
        for name in names:
            if level:
                yield from _module_files(name, file.parents[level - 1])
            elif name.partition(".")[0] == PACKAGE.name:
                yield from _module_files(name, PACKAGE.parent)
            elif not file.is_relative_to(PACKAGE):  # a user's file may import those beside it
                yield from _module_files(name, file.parent)


class Sources:
    """The source files as they are when first read; make a new one to look again."""

    def __init__(self) -> None:
        self._files: dict[Path, tuple[str, set[Path]]] = {}
        self._digests: dict[tuple[str, ...], str] = {}

    def digest(self, roots: Iterable[str]) -> str:
        """A hash of some modules or files and all they import, wherever the checkout is.

        A root is a module's full name, or a file's path if it has a slash.
        """
        roots = tuple(roots)
        if roots not in self._digests:
            named = [(file.name, self._read(file)[0]) for file in self.closure(roots)]
            self._digests[roots] = digest(sorted(named))
        return self._digests[roots]

    def closure(self, roots: Iterable[str]) -> set[Path]:
        """The files of the roots, and the package's or user's files that they import."""
        waiting: list[Path] = []
        for root in roots:
            files = (
                [Path(root).resolve()] if "/" in root else [*_module_files(root, PACKAGE.parent)]
            )
            if "/" not in root and not (files and files[-1].stem == root.rpartition(".")[2]):
                raise PipelineError(f"there is no module {root}")
            waiting += files
        found: set[Path] = set()
        while waiting:
            if (file := waiting.pop()) not in found:
                found.add(file)
                waiting += self._read(file)[1]
        return found

    def _read(self, file: Path) -> tuple[str, set[Path]]:
        if file not in self._files:
            try:
                source = file.read_bytes().replace(b"\r\n", b"\n")
            except OSError as error:
                raise PipelineError(f"cannot read {file}: {error.strerror}") from None
            imports = set(_imported_files(file, source)) if file.suffix == ".py" else set()
            self._files[file] = (hashlib.sha256(source).hexdigest(), imports)
        return self._files[file]
