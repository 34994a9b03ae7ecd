"""Dictionaries of genes and diseases."""

from . import disease_ontology, genes

FORMATS = [*genes.FORMATS, *disease_ontology.FORMATS]
