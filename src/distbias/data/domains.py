"""The bundled domains. data/README.md has their sources and credits."""

import pandas as pd

from distbias.data.credit import load_credit
from distbias.errors import InputError, unknown
from distbias.files import DATA

# Domain: (table, positive class). The paper's domains are in the order of its Table 2.
PAPER_DOMAINS = {
    "voting": ("voting", "republican"),
    "cancer": ("cancer", "benign"),
    "new-thyroid-hyper": ("new-thyroid", "hyper"),
    "new-thyroid-hypo": ("new-thyroid", "hypo"),
    "promoters": ("promoters", "+"),
    "mushroom": ("mushroom", "poisonous"),
    "ionosphere": ("ionosphere", "good"),
    "crx": ("crx", "+"),
    "hepatitis": ("hepatitis", "die"),
    "lymphography-2": ("lymphography", "metastases"),
    "lymphography-3": ("lymphography", "malign lymph"),
    "zoo": ("zoo", "reptile"),
    "chess-end-game": ("chess", "won"),
    "heart": ("heart", "disease"),
    "diabetes": ("diabetes", "pos"),
    "bupa": ("bupa", "selector 1"),
    "tic-tac-toe": ("tic-tac-toe", "x wins"),
}
SECOND_DOMAINS = {
    "german-credit": ("german-credit", "good"),
    "sonar": ("sonar", "M"),
    "spam": ("spam", "spam"),
    "wdbc": ("wdbc", "M"),
    "saheart": ("saheart", "disease"),
    "haberman": ("haberman", "died"),
    "spectf": ("spectf", "abnormal"),
}
DOMAINS = PAPER_DOMAINS | SECOND_DOMAINS


def _listed(file: str) -> dict[str, tuple[str, str]]:
    return {
        row.domain: (row.domain, row.positive) for row in pd.read_csv(DATA / file, dtype=str).itertuples()
    }


# For chapters 10 and 11. A user's table may have one of these names.
DEVELOPMENT_DOMAINS = _listed("development.csv")
FRESH_DOMAINS = _listed("fresh.csv")
BUNDLED = DOMAINS | DEVELOPMENT_DOMAINS | FRESH_DOMAINS


def domain_names() -> list[str]:
    """The names of the bundled data sets, the paper's 17 first.

    Examples
    --------
    >>> domain_names()[:2]
    ['voting', 'cancer']
    """
    return list(BUNDLED)


def load_domain(name: str, source: str | None = None) -> tuple[pd.DataFrame, pd.Series]:
    """Load one of the paper's domains, or one of the further ones.

    Parameters
    ----------
    name : str
        A domain's name, such as ``"voting"``.
    source : str, optional
        For ``"credit"``, which is not bundled: ``"download"``, or the path of credit.lisp or of its zip.

    Returns
    -------
    X : DataFrame
        Numeric columns are floats, and nominal ones are categories.
    y : Series of bool
        True for the positive class, which is the series' name.

    Examples
    --------
    >>> X, y = load_domain("voting")
    >>> X.shape, int(y.sum()), y.name
    ((435, 16), 168, 'republican')
    """
    if name == "credit":
        return load_credit(source)
    if name == "star-cluster":
        raise InputError(
            "The star-cluster data is not available. If you have it, add it as a table: "
            "-p tables star-cluster.csv:TARGET:POSITIVE."
        )
    if name not in BUNDLED:
        raise unknown("domain", name, [*BUNDLED, "credit"])
    return load_class(*BUNDLED[name])


def load_class(file: str, positive: str) -> tuple[pd.DataFrame, pd.Series]:
    """A bundled table, with one of its classes against the rest."""
    table = pd.read_csv(
        DATA / "tables" / f"{file}.csv", keep_default_na=False, na_values=[""], dtype={"class": str}
    )
    y = (table.pop("class") == positive).rename(positive)
    numeric = set(table.select_dtypes("number"))
    return table.astype({column: float if column in numeric else "category" for column in table}), y
