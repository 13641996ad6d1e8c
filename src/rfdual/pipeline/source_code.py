"""Hashes of source code, following imports without running them."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rfdual.pipeline.errors import PipelineError, did_you_mean
from rfdual.pipeline.hashing import digest
from rfdual.pipeline.locations import PACKAGE
from rfdual.protocol.folders import CLAIMS_PACKAGE, OWN_FOLDERS, SHIPPED, claim_folder


def _module_files(name: str, root: Path) -> Iterator[Path]:
    """The files that importing ``name`` from ``root`` runs."""
    path = root
    for part in name.split("."):
        path = claim_folder(part) if path == SHIPPED else path / part
        for file in (path / "__init__.py", path.with_suffix(".py")):
            # The package's own __init__ imports the whole API, so it counts only if named itself.
            if file.is_file() and (file != PACKAGE / "__init__.py" or name == PACKAGE.name):
                yield file


def _own_package(file: Path) -> list[str] | None:
    """The parts of the name of a file's package, if the file belongs to a user's claim."""
    for claim_id, folder in OWN_FOLDERS.items():
        if file.is_relative_to(folder) and not file.is_relative_to(PACKAGE):
            return [*CLAIMS_PACKAGE.split("."), claim_id, *file.parent.relative_to(folder).parts]
    return None


def _parse(file: Path, source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except SyntaxError as error:
        raise PipelineError(f"{file}, line {error.lineno}: {error.msg}") from None


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Every statement, however deep; skipping expressions saves most of a walk."""
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, block, ()):
            yield child
            yield from _statements(child)


def _bound_names(statements: Iterable[ast.AST]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (alias.asname or alias.name for alias in node.names)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names = (child for child in ast.walk(node) if isinstance(child, ast.Name))
            yield from (name.id for name in names if isinstance(name.ctx, ast.Store))


def _imports(statements: Iterable[ast.AST]) -> Iterator[tuple[int, str]]:
    """The level and name of each module that may be imported."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            yield from ((node.level, prefix + alias.name) for alias in node.names)
            if node.module:
                yield node.level, node.module


def _content(file: Path) -> bytes:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise PipelineError(f"cannot read {file}: {error.strerror}") from None
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")


def file_hash(file: Path) -> str:
    """A text file has the same hash with either line ending."""
    return hashlib.sha256(_content(file)).hexdigest()


class _File(NamedTuple):
    hash: str
    imports: set[tuple[int, str]]
    names: set[str]


class Sources:
    """The source files as they are when first read; create a new instance to read them again."""

    def __init__(self) -> None:
        self._files: dict[Path, _File] = {}
        self._imported: dict[tuple[Path, Path | None], set[Path]] = {}
        self._closures: dict[str, set[Path]] = {}
        self._digests: dict[tuple[str, ...], str] = {}

    def digest(self, roots: Iterable[str]) -> str:
        """A hash of some modules or files and all they import, wherever the checkout is.

        A root is a module's full name, or a file's path if it has a slash.
        """
        roots = tuple(roots)
        if roots not in self._digests:
            named = [(file.name, self._read(file).hash) for file in self.closure(roots)]
            self._digests[roots] = digest(sorted(named))
        return self._digests[roots]

    def hashes(self, roots: Iterable[str]) -> dict[str, str]:
        """The hash of each file behind a digest."""
        return {str(file): self._read(file).hash for file in self.closure(roots)}

    def closure(self, roots: Iterable[str]) -> set[Path]:
        """The files of the roots, and the package's or user's files that they import."""
        return {file for root in roots for file in self._closure(root)}

    def require(self, root: str, name: str) -> None:
        """Refuse a name that the module or file does not define."""
        names = self._read(self._root_files(root)[-1]).names
        if not names & {name, "*"}:
            raise PipelineError(f"{root} does not define {name}{did_you_mean(name, names)}")

    def _root_files(self, root: str) -> list[Path]:
        if "/" in root:
            return [Path(root).resolve()]
        files = list(_module_files(root, PACKAGE.parent))
        if not (files and files[-1].stem == root.rpartition(".")[2]):
            raise PipelineError(f"there is no module {root}")
        return files

    def _closure(self, root: str) -> set[Path]:
        if root not in self._closures:
            waiting, found = self._root_files(root), set()
            home = waiting[0].parent if "/" in root else None
            while waiting:
                if (file := waiting.pop()) not in found:
                    found.add(file)
                    waiting += self._imported_by(file, home)
            self._closures[root] = found
        return self._closures[root]

    def _imported_by(self, file: Path, home: Path | None) -> set[Path]:
        """A user's modules and packages are found from ``home``, the folder of their first file."""
        home = None if file.is_relative_to(PACKAGE) else home
        if (file, home) not in self._imported:
            found = self._imported[file, home] = set()
            for level, name in self._read(file).imports:
                if level and (package := _own_package(file)):
                    absolute = ".".join([*package[: len(package) + 1 - level], name])
                    found.update(_module_files(absolute, PACKAGE.parent))
                elif level:
                    found.update(_module_files(name, file.parents[level - 1]))
                elif name.partition(".")[0] == PACKAGE.name:
                    found.update(_module_files(name, PACKAGE.parent))
                elif home:
                    found.update(_module_files(name, home))
        return self._imported[file, home]

    def _read(self, file: Path) -> _File:
        if file not in self._files:
            source = _content(file)
            statements = [*_statements(_parse(file, source))] if file.suffix == ".py" else []
            self._files[file] = _File(
                hashlib.sha256(source).hexdigest(),
                set(_imports(statements)),
                set(_bound_names(statements)),
            )
        return self._files[file]
