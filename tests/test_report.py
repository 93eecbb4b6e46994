import lookalikes
import pandas as pd
from browser import browsed
from stages import keep_models, run_stages, start


def test_120_classes_are_all_listed_and_stay_text(tmp_path, monkeypatch):
    names = ["<blink>a</blink>", '"><script>1</script>', *(f"breed_{n}" for n in range(118))]
    table = pd.DataFrame({"id": [f"<blink>{n}.jpg" for n in range(360)], "label": names * 3})
    lookalikes.scenes(tmp_path / "data", table["id"], [128] * 360, 360)
    table.to_csv(tmp_path / "data/train.csv", index=False)
    start(monkeypatch, tmp_path / "ws", tmp_path / "data")
    keep_models("kernel")
    run_stages()
    text = browsed(tmp_path / "ws/reports/c.html")
    assert all(name in text for name in names) and "The commonest of" in text


def test_the_column_that_matters_comes_first(tmp_path, monkeypatch):
    lookalikes.titanic(tmp_path / "data")
    start(monkeypatch, tmp_path / "ws", tmp_path / "data")
    keep_models("column_trees")
    run_stages()
    text = browsed(tmp_path / "ws/reports/c.html")
    assert text.partition("Columns that mattered")[2].partition("%")[2].split()[0] == "Name"
    assert "Age" in text.partition("Missing values")[2]
