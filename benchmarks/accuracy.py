"""Score each form of prediction on the held-out fifth of a loaded graph's treatments.

    python benchmarks/accuracy.py WORKSPACE [POSITIVES]

POSITIVES limits them to the best supported, for a graph so dense that all would take long.
"""

import sys

import sempath

FORMS = [
    ("analogies", "predicates"),
    ("analogies", "groups"),
    ("patterns", "predicates"),
    ("patterns", "types"),
]
BEST_SUPPORTED = """
MATCH (s)-[r:TREATS]->(o) RETURN s.id AS s, o.id AS o ORDER BY r.support DESC, s, o LIMIT $limit"""


def main(workspace: sempath.Workspace, limit: int | None) -> None:
    rows = sempath.cypher(workspace, BEST_SUPPORTED, {"limit": limit}) if limit else []
    positives = [(row["s"], row["o"]) for row in rows] or None
    print("| Method | Level | AUROC | Average precision |\n|---|---|---|---|")
    baseline = ""
    for method, level in FORMS:
        try:
            model, degree = sempath.train(
                workspace, positives=positives, method=method, level=level, name="benchmark"
            )
        except sempath.SempathError as error:
            print(f"| {method} | {level} | {error} | |")
            continue
        print(f"| {method} | {level} | {model.auroc:.3f} | {model.average_precision:.3f} |")
        baseline = f"| degree alone | | {degree.auroc:.3f} | {degree.average_precision:.3f} |"
    print(baseline)
    (workspace.models / "benchmark.parquet").unlink(missing_ok=True)


if __name__ == "__main__":
    main(sempath.open(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
