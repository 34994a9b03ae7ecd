"""Invented entries in each dictionary's format."""

from xml.sax.saxutils import escape

from samples import table

HGNC_HEADER = ("hgnc_id", "symbol", "name", "status", "alias_symbol", "prev_symbol", "entrez_id")
GENE_INFO_HEADER = "#tax_id\tGeneID\tSymbol\tLocusTag\tSynonyms" + "\tmore" * 11 + "\n"


def hgnc(*genes):
    """Each gene is its HGNC number, its symbol and its NCBI number."""
    rows = [
        (f"HGNC:{code}", symbol, f"{symbol} factor", "Approved", f"{symbol}a|{symbol}b", "", gene)
        for code, symbol, gene in genes
    ]
    return table([HGNC_HEADER, *rows], "\t")


def gene_info(gene, symbol, links="-", taxon=9606):
    fields = [taxon, gene, symbol, "-", f"{symbol}x|{symbol}y", links, "1", "1p1", '5" factor']
    return "\t".join(map(str, [*fields, "protein-coding", *"----", 20240101, "-"])) + "\n"


def term(number, name, *lines):
    return "\n".join(["[Term]", f"id: DOID:{number}", f"name: {name}", *lines]) + "\n\n"


def obo(*terms):
    return "format-version: 1.2\nontology: doid\n\n" + "".join(terms) + "[Typedef]\nid: has_part\n"


def mrcui(cui, relation, successor=""):
    return f"{cui}|2020AA|{relation}|||{successor}|{'Y' * bool(successor)}|\n"


def _record(tag, stem, attribute, id_, name, synonyms, more):
    terms = "".join(f"<Term><String>{escape(text)}</String></Term>" for text in (name, *synonyms))
    return f"""<{tag} {attribute}>
 <{stem}UI>{id_}</{stem}UI>
 <{stem}Name><String>{escape(name)}</String></{stem}Name>
 <PharmacologicalActionList><PharmacologicalAction><DescriptorReferredTo>
  <DescriptorUI>D999999</DescriptorUI><DescriptorName><String>Agents</String></DescriptorName>
 </DescriptorReferredTo></PharmacologicalAction></PharmacologicalActionList>{more}
 <ConceptList><Concept PreferredConceptYN="Y"><TermList>{terms}</TermList></Concept></ConceptList>
</{tag}>
"""


def descriptor(id_, name, trees="C01.1", *synonyms):
    numbers = "".join(f"<TreeNumber>{tree}</TreeNumber>" for tree in trees.split())
    more = f"<TreeNumberList>{numbers}</TreeNumberList>"
    attribute = 'DescriptorClass = "1"'
    return _record("DescriptorRecord", "Descriptor", attribute, id_, name, synonyms, more)


def supplement(id_, name, class_=1, *synonyms):
    tag = "SupplementalRecord"
    return _record(tag, tag, f'SCRClass = "{class_}"', id_, name, synonyms, "")


def mesh_xml(*records, doctype='SYSTEM "absent.dtd"'):
    root = records[0][1:].split()[0] + "Set"
    head = f'<?xml version="1.0"?>\n<!DOCTYPE {root} {doctype}>\n<{root} LanguageCode = "eng">\n'
    return f"{head}{''.join(records)}</{root}>\n"


def claims_on(*ids):
    """A user's table in which each id, or pair of id and type, affects X."""
    typed = [(id_, "") if isinstance(id_, str) else id_ for id_ in ids]
    rows = [(*side, "AFFECTS", "X", pmid) for pmid, side in enumerate(typed, start=1)]
    return table([("subject", "subject_type", "predicate", "object", "pmid"), *rows])
