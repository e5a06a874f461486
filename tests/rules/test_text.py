import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.errors import Refusal
from bot.rules.text import clean, escape, pick, plain

NAMES = ["Wasp", "Wasp II", "Raven's Eye", "Étoile Noire"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("wasp", "Wasp"), ("waspii", "Wasp II"), ("raven’s  eye", "Raven's Eye"), ("ETOILE", "Étoile Noire")],
)
def test_names_match_loosely_and_an_exact_match_wins(typed, meant):
    assert pick(typed, NAMES, str, "ship") == meant


def test_an_ambiguous_name_lists_the_candidates():
    with pytest.raises(Refusal, match="Wasp or Wasp II"):
        pick("was", NAMES, str, "ship")


def test_cleaning():
    assert clean(" Red\n\u202eFive\x00 ") == "Red Five"
    for bad, cause in (("\u200b ", "empty"), ("x" * 65, "64")):
        with pytest.raises(Refusal, match=cause):
            clean(bad)


@given(
    st.lists(
        st.sampled_from(
            ["@everyone", "<@1>", "<#2>", "https://a.b", "[x](y)", "**", "`", "\\", "||", "_", "a"]
        )
    )
)
def test_escaped_text_is_inert_and_loses_nothing(parts):
    text = "".join(parts)
    unescaped = re.sub(r"\\.", "", escape(text))
    assert not re.search(r"@everyone|<[@#]|://|[*`|_\[]", unescaped)
    assert plain(escape(text)) == text
