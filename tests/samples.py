"""Invented rows in each format. No id, name or PMID here is real."""

import csv
import gzip
import io
import random

ALPHAZOL = ("C9000001", "Alphazol", "phsu")
BETITIS = ("C9000002", "Betitis", "dsyn")
GAMMA_GENE = ("C9000003|901", "GAM1 gene|GAM1", "gngm")
PATIENTS = ("C9000004", "Patients", "podg", "0")
DELTOSIS = ("C9000005", "Deltosis", "dsyn")
HOSTILE = '=1+1 [red]"x" \\ \') RETURN 1 // AND (a* OR b~)'
PREDICATION = "semmedVER43_2024_R_PREDICATION.csv.gz"


def write(folder, name, content):
    data = content.encode() if isinstance(content, str) else content
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return path


def table(rows, separator=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def nlm_row(*fields):
    def quote(field):
        escaped = str(field).replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\\n")
        return "\\N" if field is None else f'"{escaped}"'

    return ",".join(map(quote, fields)) + "\n"


def sql_tuple(*fields):
    def spell(field):
        if not isinstance(field, str):
            return "NULL" if field is None else str(field)
        return "'" + field.translate({92: "\\\\", 39: "\\'", 34: '\\"', 10: "\\n"}) + "'"

    return f"({','.join(map(spell, fields))})"


def dump(between=",", **tables):
    """As mysqldump writes tables, each given as its columns and rows."""
    lines = ["-- MySQL dump 10.13", "/*!40101 SET NAMES utf8 */;"]
    for name, (columns, rows) in tables.items():
        lines += [f"DROP TABLE IF EXISTS `{name}`;", f"CREATE TABLE `{name}` ("]
        lines += [f"  `{column}` varchar(9) COMMENT 'A, b int'," for column in columns]
        lines += [f"  PRIMARY KEY (`{columns[0]}`)", ") ENGINE=InnoDB;", "LOCK TABLES `x` WRITE;"]
        for start in range(0, len(rows), 4):
            tuples = between.join(sql_tuple(*row) for row in rows[start : start + 4])
            lines.append(f"INSERT INTO `{name}` VALUES {tuples};")
        lines.append("UNLOCK TABLES;")
    return "\n".join([*lines, "", "-- Dump completed on 2024-05-08", ""])


def predication(subject, predicate, object_, pmid=1, sentence=1):
    subject, object_ = ((*side, "1")[:4] for side in (subject, object_))
    return nlm_row(sentence, sentence, pmid, predicate, *subject, *object_, None, None, None)


def citation(pmid, year):
    return nlm_row(pmid, "0000-0000", f"{year} Jan", f"{year}-1-1", year)


def sentence(number, pmid, text):
    return nlm_row(number, pmid, "ab", 1, 0, text, 99, "", None)


def mrconso(cui, name, status="P|L1|PF|S1|Y", atom="NCI|PT|X1", language="ENG", suppress="N"):
    return f"{cui}|{language}|{status}|A1||||{atom}|{name}|0|{suppress}||\n"


def synonym(cui, name, **options):
    return mrconso(cui, name, "S|L2|PF|S2|Y", **options)


def mrsty(cui, tui):
    return f"{cui}|{tui}|A1|A type|AT1||\n"


def mrrel(cui1, rel, cui2, rela="", sab="MED-RT", suppress="N"):
    return f"{cui1}|A1|SCUI|{rel}|{cui2}|A2|SCUI|{rela}|R1||{sab}|{sab}|||{suppress}||\n"


def semrep_relation(document, subject, predicate, object_, negation="", number=1):
    """Each side is `cui|name|types|type|genes|symbols`."""
    left, right = (f"0|0|{side}|text|||0|1000|5|9" for side in (subject, object_))
    return f"SE|{document}||ab|{number}|relation|{left}|VERB|{predicate}|{negation}|1|2|{right}\n"


def write_literature(folder):
    """A little SemMedDB and UMLS, with one table of a user's."""
    claims = [
        (ALPHAZOL, "TREATS", BETITIS, 11),
        (ALPHAZOL, "TREATS", BETITIS, 11),
        (ALPHAZOL, "TREATS", BETITIS, 12),
        (ALPHAZOL, "TREATS", BETITIS, 13),
        (ALPHAZOL, "NEG_TREATS", BETITIS, 14),
        (ALPHAZOL, "INHIBITS", GAMMA_GENE, 15),
        (("901", "GAM1", "gngm"), "ASSOCIATED_WITH", DELTOSIS, 16),
        (ALPHAZOL, "ADMINISTERED_TO", PATIENTS, 17),
        (DELTOSIS, "PROCESS_OF", PATIENTS, 18),
        (ALPHAZOL, "NEG_CAUSES", DELTOSIS, 19),
        (("902|903", "B1|B2", "gngm"), "CAUSES", BETITIS, 20),
        (("C9000006", "Cold", "npop"), "CAUSES", ("C9000007", "COLD", "dsyn"), 21),
        (("C9000008", "GAM1 protein", "aapp"), "AFFECTS", ("C9000007", "COLD", "dsyn"), 21),
        (("C9000008|901", "GAM1 protein|GAM1", "aapp"), "ISA", ("C9000008", "x", "aapp"), 21),
    ]
    numbered = list(enumerate(claims, start=1))
    write(folder, PREDICATION, "".join(predication(*claim, n) for n, claim in numbered))
    texts = "".join(sentence(n, claim[3], f'Sentence {n}, with "β".') for n, claim in numbered)
    write(folder, "semmedVER43_2024_R_SENTENCE.csv", texts)
    write(folder, "semmedVER43_2024_R_CITATIONS.csv", citation(12, 1999) + citation(11, 2005))
    names = [
        mrconso("C9000001", "Alphazol", atom="MSH|MH|D900001"),
        synonym("C9000001", "Zolbrand"),
        mrconso("C9000002", "Betitis"),
        synonym("C9000002", "Deltosis"),
        synonym("C9000002", "Beta's disease, type 2"),
        mrconso("C9000008", "GAM1 protein"),
        mrconso("C9000009", "Lonely"),
    ]
    write(folder, "MRCONSO.RRF", "".join(names))
    write(folder, "MRSTY.RRF", mrsty("C9000001", "T121") + mrsty("C9000001", "T109"))
    write(folder, "MRREL.RRF", mrrel("C9000002", "RO", "C9000001", "may_treat"))
    mine = [("subject", "predicate", "object", "sentence"), (HOSTILE, "likes", "C9000009", "Mine.")]
    write(folder, "mine.csv", table(mine))


def random_edges(seed, concepts=14, edges=70):
    """A dense little graph with parallel, negated, symmetric and curated edges and self-loops."""
    rng = random.Random(seed)
    ids = [f"C8{seed:03}{n:03}" for n in range(concepts)]
    predicates = ["TREATS", "TREATS", "CAUSES", "INTERACTS_WITH", "NEG_TREATS", "MAY_TREAT"]
    triples = {(rng.choice(ids), rng.choice(predicates), rng.choice(ids)) for _ in range(edges)}
    return [(*triple, rng.randint(1, 9)) for triple in sorted(triples)]


def write_random_graphs(folder, seeds):
    """Each graph's concept 0 is generic."""
    edges = [edge for seed in seeds for edge in random_edges(seed)]
    ids = sorted({edge[side] for edge in edges for side in (0, 2)})
    rng = random.Random(0)
    types = [(id_, rng.choice(["phsu", "orch,phsu", "dsyn", "gngm"])) for id_ in ids]
    write(folder, "edges.csv", table([("subject", "predicate", "object", "count"), *edges]))
    write(folder, "nodes.csv", table([("id", "types"), *types]))
    write(folder, "GENERIC_CONCEPT.csv", "".join(f"1,C8{seed:03}000,x\n" for seed in seeds))
