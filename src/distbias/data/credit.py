"""Chiharu Sano's Japanese credit screening data, which is not bundled: download it, or name a local copy."""

import hashlib
import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import pandas as pd

from distbias.errors import InputError
from distbias.files import cache_folder, write_whole

URL = "https://archive.ics.uci.edu/static/public/28/japanese+credit+screening.zip"
# Of the parsed table, so that line ends and zip dates do not matter.
DIGEST = "aa63bedbcfd87ef54ceab5883fffdea88beb1409368a9ab0d51971b1fc7e1327"

FLAGS = ["jobless", "male", "unmarried", "problematic_region"]
NUMBERS = ["age", "deposit", "monthly_payment", "numb_of_months", "numb_of_years_in_company"]


def load_credit(source: str | None) -> tuple[pd.DataFrame, pd.Series]:
    if not source:
        raise InputError(
            "The credit domain is not bundled. Give 'download' or the path of credit.lisp: "
            "-p credit download in a run, or load_domain('credit', source='download')."
        )
    if source == "download":
        table = _downloaded()
    else:
        path = Path(source).expanduser()
        try:
            table = _table_in(path.read_bytes(), path.name)
        except OSError as error:
            raise InputError(
                f"The credit data could not be read from {source!r}: {error.strerror}."
            ) from error
    return table.drop(columns="granted"), table["granted"]


def _table_in(content: bytes, name: str) -> pd.DataFrame:
    """From credit.lisp, or from its zip."""
    problem = f"{name} does not hold the 125 people of the Japanese credit screening data, or is damaged."
    try:
        if content.startswith(b"PK"):
            content = zipfile.ZipFile(io.BytesIO(content)).read("credit.lisp")
        table = parse(content.decode("latin-1"))
    except Exception as error:  # a damaged zip can raise nearly anything
        raise InputError(problem) from error
    if digest(table) != DIGEST:
        raise InputError(problem)
    return table


def parse(text: str) -> pd.DataFrame:
    """Turn the file's Lisp facts, such as `(s1 18)` under `(def-pred age ...)`, into a row for each person."""
    text = re.sub(";.*", "", text.lower()).partition("(def-rule")[0]
    blocks = {block.split()[0]: block for block in text.split("(def-pred")[1:]}

    def facts(block: str) -> dict[int, str]:
        return {int(person): value for person, value in re.findall(r"\(s(\d+)\s*([\w.]*)\)", block)}

    people = pd.Index(sorted(facts(blocks["credit_screening"])))
    table = pd.DataFrame({"purchase_item": pd.Series(facts(blocks["purchase_item"]))}, index=people)
    for flag in FLAGS:
        table[flag] = ["yes" if holds else "no" for holds in people.isin(list(facts(blocks[flag])))]
    table = table.astype("category")
    for number in NUMBERS:
        table[number] = pd.Series(facts(blocks[number])).astype(float)
    table["granted"] = people.isin(list(facts(blocks["credit_screening"].partition(":neg")[0])))
    return table.reset_index(drop=True)


def digest(table: pd.DataFrame) -> str:
    return hashlib.sha256(table.to_csv(index=False, lineterminator="\n").encode()).hexdigest()


def _downloaded() -> pd.DataFrame:
    """Only a sound copy is kept."""
    from http.client import HTTPException
    from urllib import request

    path = cache_folder() / "credit.zip"
    try:
        if path.exists():
            with suppress(InputError):
                return _table_in(path.read_bytes(), path.name)
            path.unlink(missing_ok=True)
        with request.urlopen(URL, timeout=60) as response:
            content = response.read()
        table = _table_in(content, f"The download from {URL}")
        write_whole(path, content)
    except (OSError, HTTPException) as error:
        raise InputError(
            f"The credit data could not be downloaded ({type(error).__name__}). Fetch {URL} and give its path."
        ) from error
    return table
