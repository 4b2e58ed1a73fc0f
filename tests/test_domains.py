import io
import zipfile
from urllib import request

import numpy as np
import pandas as pd
import pytest

from distbias import InputError, load_domain
from distbias.data import credit
from distbias.data.domains import BUNDLED, DOMAINS

# Domain: rows, features, positives, and for the paper's: UCI file, class column, positive value, identifier.
FACTS = {
    "voting": (435, 16, 168, "house-votes-84", 0, "republican", None),
    "cancer": (699, 9, 458, "breast-cancer-wisconsin", 10, "2", 0),
    "new-thyroid-hyper": (215, 5, 35, "new-thyroid", 0, "2", None),
    "new-thyroid-hypo": (215, 5, 30, "new-thyroid", 0, "3", None),
    "promoters": (106, 57, 53, "promoters", 0, "[+]", 1),
    "mushroom": (8124, 22, 3916, "agaricus-lepiota", 0, "p", None),
    "ionosphere": (351, 34, 225, "ionosphere", 34, "g", None),
    "crx": (690, 15, 307, "crx", 15, "[+]", None),
    "hepatitis": (155, 19, 32, "hepatitis", 0, "1", None),
    "lymphography-2": (148, 18, 81, "lymphography", 0, "2", None),
    "lymphography-3": (148, 18, 61, "lymphography", 0, "3", None),
    "zoo": (101, 16, 5, "zoo", 17, "3", 0),
    "chess-end-game": (3196, 36, 1669, "kr-vs-kp", 36, "won", None),
    "heart": (303, 13, 139, "processed.cleveland", 13, "[1-4]", None),
    "diabetes": (768, 8, 268, "pima-indians-diabetes", 8, "1", None),
    "bupa": (345, 6, 145, "bupa", 6, "1", None),
    "tic-tac-toe": (958, 9, 626, "tic-tac-toe", 9, "positive", None),
    "german-credit": (1000, 20, 700),
    "sonar": (208, 60, 111),
    "spam": (4601, 57, 1813),
    "wdbc": (569, 30, 212),
    "saheart": (462, 9, 160),
    "haberman": (306, 3, 81),
    "spectf": (267, 44, 212),
}


@pytest.mark.parametrize("name", DOMAINS)
def test_shape_and_credit(name, root):
    X, y = load_domain(name)
    assert (*X.shape, y.sum()) == FACTS[name][:3]
    assert y.dtype == bool
    assert f"| {name} |" in (root / "data" / "README.md").read_text("utf-8")


@pytest.mark.parametrize("name", sorted(BUNDLED.keys() - DOMAINS.keys()))
def test_a_further_table_is_as_credited(name, root):
    X, y = load_domain(name)
    assert f"| {name} | {len(X)} × {X.shape[1]} | {y.name} ({y.sum()}) |" in (
        root / "data" / "README.md"
    ).read_text("utf-8")


@pytest.mark.parametrize("name", [name for name, facts in FACTS.items() if len(facts) > 3])
def test_value_by_value_against_the_uci_original(name, uci):
    file, target, positive, identifier = FACTS[name][3:]
    original = pd.read_csv(uci / f"{file}.data", header=None, dtype=str, na_values="?", keep_default_na=False)
    their_y = original.pop(target).str.fullmatch(positive)
    original = original.drop(columns=[] if identifier is None else [identifier])
    X, y = load_domain(name)
    if name == "promoters":  # the one table whose source lists the rows in another order
        assert sorted(zip(X.astype(str).agg("".join, axis=1), y, strict=True)) == sorted(
            zip(original[2].str.strip(), their_y, strict=True)
        )
        return
    assert y.tolist() == their_y.tolist()
    for (_, ours), (_, theirs) in zip(X.items(), original.items(), strict=True):
        if ours.dtype == float:
            np.testing.assert_allclose(ours, theirs.astype(float))
        else:  # the same values, under other spellings
            assert pd.factorize(ours)[0].tolist() == pd.factorize(theirs)[0].tolist()


def test_credit_from_a_file_a_zip_and_a_download(uci, tmp_path, monkeypatch):
    X, y = load_domain("credit", uci / "credit.lisp")
    assert (X.shape, y.sum(), X.isna().sum().sum()) == ((125, 10), 85, 1)
    assert X["numb_of_years_in_company"][[3, 4]].tolist() == [2, 25]
    with zipfile.ZipFile(tmp_path / "credit.zip", "w") as archive:
        archive.writestr("credit.lisp", (uci / "credit.lisp").read_text("utf-8").replace("\n", "\r\n"))
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(credit, "URL", (tmp_path / "credit.zip").as_uri())
    assert load_domain("credit", "download")[0].equals(X)
    (tmp_path / "edited.lisp").write_text(
        (uci / "credit.lisp").read_text("utf-8").replace("(s1 18)", "(s1 81)")
    )
    with pytest.raises(InputError, match="does not hold"):
        load_domain("credit", tmp_path / "edited.lisp")


def test_a_failed_download_says_what_to_do(monkeypatch):
    def offline(url, **_):
        raise ConnectionError

    monkeypatch.setattr(request, "urlopen", offline)
    with pytest.raises(InputError, match="give its path"):
        credit.load_credit("download")


@pytest.mark.parametrize(
    "name, message",
    [("votng", "Did you mean 'voting'"), ("credit", "not bundled"), ("star-cluster", "not available")],
)
def test_domains_that_are_not_there(name, message):
    with pytest.raises(InputError, match=message):
        load_domain(name)


def damaged_zips():
    whole = io.BytesIO()
    with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("credit.lisp", "".join(f"(s{i} {i * i})" for i in range(500)))
    whole = whole.getvalue()
    return [
        b"",
        b"<html>Moved</html>",
        b"(def-pred",
        whole[:-30],
        whole[:60] + bytes(40) + whole[100:],
        whole,
    ]


@pytest.mark.parametrize("content", damaged_zips(), ids=range(6))
def test_a_damaged_download_is_named_and_not_kept(content, tmp_path, monkeypatch):
    monkeypatch.setenv("DISTBIAS_CACHE", str(tmp_path))
    monkeypatch.setattr(request, "urlopen", lambda url, **_: io.BytesIO(content))
    (tmp_path / "credit.zip").write_bytes(content)
    with pytest.raises(InputError, match=r"download from .* is damaged"):
        load_domain("credit", "download")
    assert list(tmp_path.iterdir()) == []
