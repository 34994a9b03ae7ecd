"""Where each open source is published, and where to ask for the licensed ones."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .download import DownloadError, read_json

FIGSHARE = "https://api.figshare.com/v2"
_ICITE_COLLECTION = 4586573
_ICITE_FILES = ("icite_metadata.csv.zip", "icite_metadata.zip")
_HETIONET = "https://github.com/hetio/hetionet/raw/main/hetnet/tsv"
_MESH = "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh"

Edition = tuple[str, ...]  # the names of files that belong together


@dataclass(frozen=True)
class OpenSource:
    editions: Callable[[], list[Edition]]  # newest first; the first that exists is taken
    address: Callable[[str], str]  # of a file, by its name


def _in_folder(folder: str, *names: str) -> OpenSource:
    return OpenSource(lambda: [names], lambda name: f"{folder}/{name}")


def _mesh_editions() -> list[Edition]:
    """NLM publishes a year's MeSH late in the year before."""
    year = datetime.date.today().year
    return [(f"desc{edition}.gz", f"supp{edition}.gz") for edition in (year + 1, year, year - 1)]


def _icite_address(_: str) -> str:
    """The newest monthly snapshot with a zipped CSV. Its name varies, and some months lack one."""
    try:
        if address := next(_icite_snapshots(), None):
            return address
    except (KeyError, TypeError) as error:
        raise DownloadError(f"Figshare's list of iCite snapshots has changed ({error}).") from error
    raise DownloadError("None of the latest iCite snapshots on Figshare has a zipped CSV.")


def _icite_snapshots() -> Iterator[str]:
    newest_first = "order=published_date&order_direction=desc"
    articles = read_json(f"{FIGSHARE}/collections/{_ICITE_COLLECTION}/articles?{newest_first}")
    for article in sorted(articles, key=lambda article: article["published_date"], reverse=True):
        files = read_json(f"{FIGSHARE}/articles/{article['id']}/files")
        yield from (file["download_url"] for file in files if file["name"] in _ICITE_FILES)


OPEN_SOURCES = {
    "hetionet": _in_folder(_HETIONET, "hetionet-v1.0-nodes.tsv", "hetionet-v1.0-edges.sif.gz"),
    "pubtator": _in_folder(
        "https://ftp.ncbi.nlm.nih.gov/pub/lu/PubTator3", "relation2pubtator3.gz"
    ),
    "mesh": OpenSource(_mesh_editions, lambda name: f"{_MESH}/{name}"),
    "hgnc": _in_folder(
        "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv", "hgnc_complete_set.txt"
    ),
    "doid": _in_folder("https://purl.obolibrary.org/obo", "doid.obo"),
    "icite": OpenSource(lambda: [(name,) for name in _ICITE_FILES], _icite_address),
}

LICENCE_PAGE = "https://uts.nlm.nih.gov/uts/signup-login"
# What to download, and from which page.
LICENSED_SOURCES = {
    "semmeddb": "PREDICATION, CITATIONS and, for evidence, SENTENCE from "
    "https://lhncbc.nlm.nih.gov/ii/tools/SemRep_SemMedDB_SKR/SemMedDB_download.html",
    "umls": "the Metathesaurus zip from "
    "https://www.nlm.nih.gov/research/umls/licensedcontent/umlsknowledgesources.html",
}
