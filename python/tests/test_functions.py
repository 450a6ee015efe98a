import html
import os
import re
import subprocess
from pathlib import Path

import numpy
import pandas
import pytest

import imvar


def test_a_result_has_the_keys_of_the_json(pattern):
    result = imvar.compare(pattern("-old.svg"), pattern("new.svg", 204))
    [moved] = [it for it in result.cases[0].findings if it.metric == "deviation_mm"]
    assert (result.verdict, result.cases[0].counts.modified, moved.object) == ("review", 1, "Front")
    assert numpy.linalg.norm(numpy.subtract(moved.spot.from_, moved.spot.to)) == pytest.approx(moved.value)


def test_settings_keep_their_types(pattern):
    limits = {"plugins.soundness.cloth_width_mm": {"max": numpy.int64(100), "severity": "note"}}
    [found] = imvar.check(pattern("a.svg"), settings=limits).files[0].findings
    assert (found.limit, found.severity) == (100, "note")
    with pytest.raises(imvar.Error, match="must be a number"):
        imvar.check("a.svg", settings={"reader.dpi": "72"})


def test_one_bad_file_raises_and_keeps_the_others(pattern):
    pattern("in/good.svg")
    Path("in/bad.svg").write_text("<svg")
    with pytest.raises(imvar.Error, match="bad.svg") as raised:
        imvar.measure("in")
    assert [file.error is None for file in raised.value.result.files] == [False, True]


def test_pandas_takes_the_rows(examples):
    result = imvar.compare(examples / "patterns/accepted", examples / "patterns/generated", all_objects=True)
    table = pandas.DataFrame(result.rows())
    assert dict(table.groupby("case")["verdict"].first()) == {
        "anna.svg": "review",
        "berta.svg": "review",
        "clara.svg": "pass",
    }
    assert table["value"].dtype == float
    assert len(pandas.DataFrame(result.object_rows()).query("object == 'Sleeve' and area_mm2 > 0")) == 3


def test_orders_are_vetted_from_rows_or_a_file():
    subprocess.run([imvar.binary(), "init", "--example=shop", "shop"], check=True)
    imvar.run("shop", models="bodice")
    subprocess.run([imvar.binary(), "accept", "--all"], cwd="shop", check=True)
    body = pandas.read_csv("shop/bodies.csv").iloc[0].to_dict()
    result = imvar.vet("bodice", [body, {**body, "name": "slip", "wrist": body["wrist"] / 10}], suite="shop")
    assert [case.verdict for case in result.cases] == ["pass", "review"]
    assert (result.cases[1].findings[0].field, result.cases[1].findings[0].kind) == ("wrist", "centimetres")
    assert "<iframe" in result._repr_html_()
    assert imvar.vet("bodice", body, suite="shop").verdict == "pass"
    assert len(imvar.vet("bodice", "shop/orders.csv", suite="shop").cases) == 3


def test_a_suite_runs_from_elsewhere_with_the_packages_instruments():
    subprocess.run([imvar.binary(), "init", "--example=python", "suite"], check=True)
    script = Path("suite/draft.py")
    script.write_text(script.read_text().replace("import imvar_trace as trace", "from imvar import trace"))
    Path("suite/imvar_trace.py").unlink()
    assert imvar.run("suite").verdict == "new"
    subprocess.run([imvar.binary(), "accept", "--all"], cwd="suite", check=True)
    script.write_text(script.read_text().replace("+ 200", "+ 250"))
    result = imvar.run("suite", cases="small", html="report")
    assert (result.left_out, Path("report/index.html").is_file()) == (3, True)
    assert "tie_length 880 → 930" in result.groups[0].cause.summary
    assert "<iframe" in result._repr_html_()


def test_a_notebook_gets_a_report_that_draws_without_its_files(pattern):
    pattern("old/<b>.svg")
    pattern("new/<b>.svg", 204)
    result = imvar.compare("old", "new")
    shown = result._repr_html_()
    assert "<b>" not in shown
    Path("page.html").write_text(html.unescape(re.search('srcdoc="([^"]*)"', shown)[1]))
    browser = ["chromium", "--headless", "--disable-background-networking", "--disable-component-update"]
    browser += ["--user-data-dir=browser", "--virtual-time-budget=5000"] + ["--no-sandbox"] * (os.geteuid() == 0)
    page = Path("page.html").absolute().as_uri() + "#case=<b>.svg"
    drawn = subprocess.run([*browser, "--dump-dom", page], capture_output=True, text=True, check=True).stdout
    assert "<svg" in drawn and "moved out" in drawn

    pattern("new/<b>.svg", 230)
    assert "have changed since" in result._repr_html_()
    assert 'src="data:image/svg+xml' in imvar.check("new")._repr_html_()
