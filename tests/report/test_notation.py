"""The Notation page explains every word that a title or legend does not use in its usual sense."""

import re

import pytest
from checkout_kit import ROOT
from figure_kit import claim_figures
from matplotlib.text import Text

from rfdual.claims.registry import CLAIM_IDS, get_claim
from rfdual.kernels.parameters import ACTIVATION_NAMES
from rfdual.report.glossary import link_terms, source
from rfdual.report.pivots import read_table

# Words of English or of a first course in machine learning. Any other word needs an entry.
ORDINARY = set((ROOT / "tests/data/ordinary_words.txt").read_text(encoding="utf-8").split())
TERMS = re.findall(r"\*+([^*\n]+)\*+", source("notation"))


def unexplained(text):
    text = " ".join(re.sub(r"\$.*?\$", " ", text).split())
    for term in sorted(TERMS, key=len, reverse=True):
        text = re.sub(rf"(?i)(?<![\w-]){re.escape(term)}s?(?![\w-])", " ", text)
    return set(re.findall(r"[^\W\d][\w-]+", text.lower())) - ORDINARY


@pytest.mark.parametrize("name", CLAIM_IDS)
def test_titles_and_legends_use_only_explained_words(name):
    claim, table = get_claim(name), read_table((ROOT / f"results/tables/{name}.csv").read_text())
    figures = claim_figures(claim, table).values()
    texts = [claim.title, *(t.get_text() for figure in figures for t in figure.findobj(Text))]
    assert set().union(*map(unexplained, texts)) == set()


def test_a_word_without_an_entry_is_noticed_and_no_term_passes_as_ordinary():
    assert unexplained("The yardstick of greedy points") == {"yardstick"}
    assert not ORDINARY & {term.lower() for term in TERMS}


def test_every_activation_is_named():
    listed = source("notation").partition("## Activations")[2].partition("##")[0].lower()
    assert [name for name in ACTIVATION_NAMES if name not in listed] == []


def test_a_word_with_an_everyday_sense_is_not_linked():
    assert "<a" not in link_terms("<p>The supremum is attained; a gap in this step.</p>")
