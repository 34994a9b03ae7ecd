"""Hide all of Hetionet's treatments, and see how well `discover` finds them again.

    python benchmarks/discovery.py NODES EDGES WORKSPACE

NODES and EDGES are Hetionet's gzipped files. WORKSPACE must be new.
"""

import gzip
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import sempath
from sklearn.metrics import average_precision_score, roc_auc_score


def main(nodes: Path, edges: Path, workspace: sempath.Workspace) -> None:
    treatments = defaultdict(set)
    with tempfile.TemporaryDirectory() as scratch, gzip.open(edges, "rt") as lines:
        rest = Path(scratch, "edges.sif")
        with rest.open("w") as kept:
            for line in lines:
                compound, kind, disease = line.rstrip("\n").split("\t")
                if kind == "CtD":
                    treatments[disease].add(compound)
                elif kind != "CpD":
                    kept.write(line)
        sempath.load(workspace, nodes, rest)
    compounds = sempath.cypher(workspace, "MATCH (c:Chemical) RETURN c.id AS id, c.degree AS n")
    degrees = np.array([compound["n"] for compound in compounds])
    tenth = np.argsort(np.argsort(degrees)) * 10 // len(degrees)
    measured = defaultdict(list)
    for disease, known in treatments.items():
        found = {
            row.id: row for row in sempath.discover(workspace, disease, type="chemical", top=0)
        }
        rows = [found.get(compound["id"]) for compound in compounds]
        truth = np.array([compound["id"] in known for compound in compounds])
        rankings = {
            "`discover`": [row.score if row else 0 for row in rows],
            "Number of links": [row.links if row else 0 for row in rows],
            "Degree alone": degrees,
        }
        for name, scores in rankings.items():
            whole = [f(truth, scores) for f in (roc_auc_score, average_precision_score)]
            parts = [tenth == own for own in tenth[truth]]
            alike = [roc_auc_score(truth[part], np.array(scores)[part]) for part in parts]
            measured[name].append([*whole, np.mean(alike)])
    print(f"| Mean of {len(treatments)} diseases | AUROC | AP | AUROC at like degree |")
    print("|---|---|---|---|")
    for name, figures in measured.items():
        print("| {} | {:.3f} | {:.3f} | {:.3f} |".format(name, *np.mean(figures, axis=0)))


if __name__ == "__main__":
    opened = sempath.open(sys.argv[3])
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]), opened)
    finally:
        sempath.db.stop(opened)
