"""Files for an article in LaTeX: the table of verdicts, a macro for each number, the references."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pylatexenc import latexencode

from rfdual.report.findings import is_ours, main_check_of
from rfdual.report.pages import claim_label, strength
from rfdual.report.references import bibtex

_UNITS = ["", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"]
_UNITS += ["Eleven", "Twelve", "Thirteen", "Fourteen", "Fifteen", "Sixteen", "Seventeen"]
_UNITS += ["Eighteen", "Nineteen"]
_TENS = ["", "", "Twenty", "Thirty", "Forty", "Fifty", "Sixty", "Seventy", "Eighty", "Ninety"]
_TABLE = r"""% The verdicts of an rfdual run. It needs \usepackage{booktabs}.
\begin{tabular}{@{}lp{0.38\linewidth}ll@{}}
\toprule
Claim & Statement & Verdict & Evidence \\
\midrule
ROWS
\bottomrule
\end{tabular}
"""
# Latin, Greek and punctuation. Other characters need packages, and so show as their codes.
_PLAIN = {*range(0x180), *range(0x391, 0x3CA), *range(0x2012, 0x201F)} - {ord("ŉ")}
_ESCAPES = {
    c: latex for c, latex in latexencode.get_builtin_uni2latex_dict().items() if c in _PLAIN
}
_ENCODER = latexencode.UnicodeToLatexEncoder(
    conversion_rules=[latexencode.UnicodeToLatexConversionRule(latexencode.RULE_DICT, _ESCAPES)],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)

Macro = tuple[str, str | None, str]  # a name, its LaTeX unless the run has no value, its meaning


def _text(text: str) -> str:
    return str(_ENCODER.unicode_to_latex(" ".join(text.split())))


def _number(value: float | str | None, digits: int = 3) -> str | None:
    """For text and formulas alike. JSON holds infinity as text and NaN as null."""
    if value is None:
        return None
    number = float(value)
    if math.isinf(number):
        return r"\ensuremath{\infty}" if number > 0 else r"\ensuremath{-\infty}"
    if number.is_integer() and abs(number) < 1e6:
        return rf"\ensuremath{{{number:.0f}}}"  # a size, which rounding would falsify
    rounded = f"{float(f'{number:.{digits}g}'):g}"
    formula = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", rounded)
    return rf"\ensuremath{{{formula}}}"


def _spelt(digits: re.Match[str]) -> str:
    number = int(digits[0])
    words = _UNITS[number] if number < 20 else _TENS[number // 10] + _UNITS[number % 10]
    return f" {words or 'Zero'} "


def _letters(name: str) -> str:
    """``lemma_07`` is LemmaSeven, since the name of a macro holds only letters."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    words = re.findall("[A-Za-z]+", re.sub(r"\d\d?", _spelt, plain))
    return "".join(word[0].upper() + word[1:] for word in words)


def _verdict(claim: Mapping[str, Any]) -> str:
    words = claim["verdict"].replace("_", ", ")
    return f"{words} (our result)" if is_ours(claim) else str(words)


def _sharpness(case: Mapping[str, Any]) -> Iterator[Macro]:
    name, basis = f"sharpness {case['case']} {case['part']}", case["basis"]
    if case["kind"] == "power":
        stated, true = case["exponents"]
        found = "Measured" if case["interval"] else "True"
        yield f"{name} stated", _number(stated), f"Stated exponent: {basis}"
        yield f"{name} found", _number(true), f"{found} exponent there"
    elif case["kind"] != "unknown":
        caveat = ", where the bound is about that of predicting 0" * (case["kind"] == "trivial")
        yield name, _number(case["value"], 5), f"Least ratio of the two sides{caveat}: {basis}"
        if case["highest"] is not None:
            yield f"{name} most", _number(case["highest"], 5), "Greatest ratio there"


def _macros(item: Mapping[str, Any]) -> Iterator[Macro]:
    main = main_check_of(item)
    yield "verdict", _verdict(item), "The verdict"
    about = f"Main check ({main['status']}), in its tightest case: {main['description']}"
    yield "measured", _number(main["measured"], 4), about
    yield "bound", _number(main["bound"], 4), f"The other side: measured {main['relation']} bound"
    yield "tolerance", _number(main["tolerance"]), "The tolerance of that comparison"
    yield "cases", _number(main["cases"]), "The number of cases compared"
    for end, value in zip(("low", "high"), main["interval"] or (), strict=False):
        yield f"measured {end}", _number(value, 4), f"The {end} end of the measured interval"
    if main["status"] == main["expected"]:  # as in the report, a missed bound has no sharpness
        for case in item["sharpness_cases"]:
            yield from _sharpness(case)
    for name, (value, meaning) in item["quoted"].items():
        yield name, _number(value), meaning


def _comment(text: str) -> str:
    return "% " + " ".join(text.encode("ascii", "backslashreplace").decode().split())


def _numbers(claims: Sequence[Mapping[str, Any]]) -> str:
    lines = ["% The numbers of an rfdual run. Each macro works in text and in formulas."]
    taken: list[str] = []
    for claim in claims:
        lines += ["", _comment(f"=== {claim['id']}: {claim['title']}")]
        for name, latex, meaning in _macros(claim["item"]):
            macro = rf"\rf{_letters(claim['id'])}{_letters(name)}"
            while macro in taken:  # users' names can differ in other signs than letters
                macro += "X"
            taken.append(macro)
            missing = f"% {macro} has no value in this run"
            lines += [
                _comment(meaning),
                rf"\newcommand{{{macro}}}{{{latex}}}" if latex else missing,
            ]
    return "\n".join(lines) + "\n"


def _row(claim: Mapping[str, Any]) -> str:
    label, title = _text(claim_label(claim["id"])), _text(claim["title"])
    evidence = strength(claim["evidence"]) if claim["evidence"] else "not given"
    return rf"{{{label}}} & \raggedright {{{title}}} & {_verdict(claim['item'])} & {evidence} \\"


def article_files(claims: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """Each claim has its ``id``, ``title``, ``evidence`` and its ``item`` of ``verdicts.json``."""
    return {
        "article/verdicts.tex": _TABLE.replace("ROWS", "\n".join(map(_row, claims))),
        "article/numbers.tex": _numbers(claims),
        "article/references.bib": bibtex(),
    }
