"""A trained model, stored as one Parquet file that runs no code when opened."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from ...graph.snapshot import Snapshot
from ...workspace.atomic import replacing
from ...workspace.errors import InputError, WorkspaceError
from ...workspace.folder import Workspace
from .domain import Role
from .patterns import Pattern, PatternCounter
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Settings:
    relation: str
    method: str
    level: str
    length: int
    min_pairs: int | None  # None scales it to the training set
    seed: int

    def counter(
        self, snapshot: Snapshot, training: np.ndarray, test: np.ndarray | None = None
    ) -> PatternCounter:
        """Hide the `test` pairs' edges and, in the paper's form, the training pairs' too."""
        hidden = [training if self.method == "patterns" else training[:0]]
        hidden += [] if test is None else [test]
        return PatternCounter(
            snapshot,
            self.relation,
            level=self.level,
            length=self.length,
            hidden=np.concatenate(hidden),
        )


@dataclass(frozen=True)
class Model:
    settings: Settings
    graph: str  # the fingerprint of the build that it was trained on
    positives: list[tuple[str, str]]
    roles: tuple[list[Role], list[Role]]  # of subjects, and of objects
    intercept: float
    patterns: list[Pattern]
    weights: np.ndarray

    @property
    def groups(self) -> tuple[set[str], set[str]]:
        subjects, objects = ({group for group, _ in side} for side in self.roles)
        return subjects, objects

    def score(self, counter: PatternCounter, pairs: np.ndarray) -> tuple[np.ndarray, list[str]]:
        """Return each pair's log-odds, and the pattern that adds most to them."""
        log_odds, reasons = [], []
        for columns, values in Vocabulary(counter, self.patterns).rows(pairs):
            terms = self.weights[columns] * values
            log_odds.append(self.intercept + terms.sum())
            helps = len(terms) and terms.max() > 0
            reasons.append(" ".join(self.patterns[columns[terms.argmax()]]) if helps else "")
        return np.array(log_odds), reasons

    def save(self, file: Path) -> None:
        about = {key: getattr(self, key) for key in ("graph", "positives", "roles", "intercept")}
        table = pa.table(
            {"pattern": pa.array(self.patterns, pa.list_(pa.string())), "weight": self.weights},
            metadata={"sempath": json.dumps({"settings": asdict(self.settings), **about})},
        )
        file.parent.mkdir(exist_ok=True)
        with replacing(file) as draft:
            parquet.write_table(table, draft, compression="zstd")

    @staticmethod
    def open(workspace: Workspace, name: str) -> "Model":
        file = model_file(workspace, name)
        if not file.exists():
            others = ", ".join(workspace.model_names())
            advice = f", or choose one with --model: {others}" if others else ""
            raise WorkspaceError(f'There is no model "{name}". Run `sempath train` first{advice}.')
        try:
            table = parquet.ParquetFile(file).read()
            about = json.loads(table.schema.metadata[b"sempath"])
            subjects, objects = ([(g, t) for g, t in side] for side in about["roles"])
            return Model(
                Settings(**about["settings"]),
                about["graph"],
                [(s, o) for s, o in about["positives"]],
                (subjects, objects),
                about["intercept"],
                list(map(tuple, table["pattern"].to_pylist())),
                table["weight"].to_numpy(),
            )
        except (ValueError, KeyError, TypeError) as error:
            raise WorkspaceError(f"{file} is damaged. Run `sempath train` again.") from error


def default_name(relation: str) -> str:
    return re.sub(r"\W+", "-", relation.lower()).strip("-")


def model_file(workspace: Workspace, name: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError(f'"{name}" cannot name a model: use letters, digits, dots and hyphens.')
    return workspace.models / f"{name.lower()}.parquet"
