"""Near spellings, taken from the user's own words."""

from dataclasses import replace
from difflib import get_close_matches
from string import ascii_lowercase

from nexus_site.core.viewer import Viewer
from nexus_site.reads.catalogue.folding import spaced
from nexus_site.reads.search import index
from nexus_site.reads.search.query import SearchQuery

_MAX_TERMS = 6
_LENGTHS = range(3, 40)
_LEAST_LIKENESS = 0.75


def respelt(viewer: Viewer, query: SearchQuery) -> SearchQuery:
    """With the nearest word in place of each that no item has."""
    if len(query.terms) > _MAX_TERMS:
        return query
    return replace(query, terms=tuple(_nearest(viewer, term) for term in query.terms))


def _nearest(viewer: Viewer, term: str) -> str:
    word = spaced(term).strip()
    if not word.isalpha() or len(word) not in _LENGTHS or index.has_word(viewer, word):
        return term
    # Reading every word is slow, so only a slip in the first letter may change that letter.
    slips = [word[1:], word[1] + word[0] + word[2:]]
    slips += [letter + rest for letter in ascii_lowercase for rest in (word, word[1:])]
    known = index.words_like(viewer, word, slips)
    return next(iter(get_close_matches(word, known, 1, _LEAST_LIKENESS)), term)
