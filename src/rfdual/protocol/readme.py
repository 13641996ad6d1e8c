"""Reads a claim's texts from its README.md; docs/adding-a-claim.md shows the form."""

import re
from pathlib import Path
from typing import Any

_PROSE = {
    "In short": "summary",
    "Statement": "statement",
    "What we add": "ours",
    "Finding": "finding",
    "Evidence": "evidence",
}
_LISTS = {"Further figures": "extra_figures", "Table columns": "columns"}
_HEADINGS = (*_PROSE, "Figure", *_LISTS, "Corrections")
_CORRECTION_FIELDS = ("Kind", "Printed", "Corrected", "Evidence", "Check", "Effect")
_CHECKS_SHOWN = re.compile(r" Checks?: ((?:`[^`]+`(?:, )?)+)\.?$")  # ends a picture's caption


def _sections(text: str, marker: str) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first heading of this level, and each heading with its text."""
    opening, *parts = (part.strip() for part in re.split(rf"(?m)^{marker} (.+)$", text))
    return opening, list(zip(parts[::2], parts[1::2], strict=True))


def _named_items(text: str) -> tuple[str, dict[str, str]]:
    """The text before a list, and the list's items ``- name: text``, each joined into one line."""
    opening, *entries = re.split(r"(?m)^- ", text)
    items = {}
    for entry in entries:
        name, colon, meaning = " ".join(entry.split()).partition(": ")
        name = name.strip("`*")
        if not colon:
            raise ValueError(f"the item {name!r} should read '- name: text'")
        if name in items:
            raise ValueError(f"the item {name!r} stands twice in one list")
        items[name] = meaning
    return " ".join(opening.split()), items


def _correction(where: str, text: str) -> dict[str, str]:
    _, fields = _named_items(text)
    if not {"Printed", "Corrected", "Evidence"} <= fields.keys() <= set(_CORRECTION_FIELDS):
        raise ValueError(
            f"the correction {where!r} needs the items Printed, Corrected and Evidence, "
            "and may have Kind, Check and Effect"
        )
    if "Check" in fields:
        fields["Check"] = fields["Check"].strip("`")
    return {"where": where} | {name.lower(): value for name, value in fields.items()}


def _take_checks(captions: dict[str, str]) -> dict[str, list[str]]:
    """The checks that each picture shows, cut from the end of its caption."""
    shown = {}
    for picture, caption in captions.items():
        if match := _CHECKS_SHOWN.search(caption):
            captions[picture] = caption[: match.start()]
            shown[picture] = re.findall(r"`([^`]+)`", match[1])
    return shown


def read_texts(path: Path) -> dict[str, Any]:
    """The text fields of a ``Claim``, with each correction as a dict."""
    opening, sections = _sections(path.read_text(encoding="utf-8-sig"), "##")
    if not opening.startswith("# "):
        raise ValueError("the first line should be '# ' and the claim's title")
    texts: dict[str, Any] = {"title": opening.splitlines()[0].removeprefix("# ")}
    for heading, text in sections:
        if heading in _PROSE:
            texts[_PROSE[heading]] = text
        elif heading in _LISTS:
            texts[_LISTS[heading]] = _named_items(text)[1]
        elif heading == "Figure":
            texts["caption"], texts["panels"] = _named_items(text)
        elif heading == "Corrections":
            texts["corrections"] = [_correction(*part) for part in _sections(text, "###")[1]]
        else:
            raise ValueError(f"unknown heading {heading!r}; allowed: {', '.join(_HEADINGS)}")
    if not {"statement", "caption"} <= texts.keys():
        raise ValueError("the headings Statement and Figure are needed")
    if not texts.get("evidence", "Weak").startswith(("Strong", "Weak")):
        raise ValueError("the text under Evidence should begin with Strong or Weak")
    texts["checks_shown"] = {
        **_take_checks(texts["panels"]),
        **_take_checks(texts.get("extra_figures", {})),
    }
    return texts
