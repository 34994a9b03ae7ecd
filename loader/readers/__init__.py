"""One module per format. Each lists its `FORMATS`."""

from . import (
    dictionaries,
    hetionet,
    mesh,
    paper_years,
    pubtator,
    semantic_network,
    semmeddb,
    semrep,
    umls,
    umls_relations,
    user_concepts,
    user_triples,
    verdicts,
)

# A file is of the first format that recognises it, so the loosest come last.
# Verdicts come first, as a curator may add that column to any table.
_MODULES = (
    *(verdicts, semmeddb, semrep, umls, umls_relations, semantic_network, hetionet, pubtator),
    *(dictionaries, mesh, user_triples, paper_years, user_concepts),
)
FORMATS = {format_.kind: format_ for module in _MODULES for format_ in module.FORMATS}
