"""One module per format. Each lists its `FORMATS`."""

from . import hetionet, semantic_network, semmeddb, semrep, umls, user_concepts, user_triples

# A file is of the first format that recognises it, so the loosest come last.
FORMATS = {
    format_.kind: format_
    for module in (semmeddb, semrep, umls, semantic_network, hetionet, user_triples, user_concepts)
    for format_ in module.FORMATS
}
