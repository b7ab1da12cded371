"""`import`, and the reader of users' CSV. The figures here are made up for the tests."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pqcycles.numerals import Numeral
from support import ROOT, TESTS

SAMPLE = TESTS / "data" / "version-1.json"
CLEAN = """scheme,variant,op,kcycles,cpu,compiler,flags
falcon-512,ref,sign,1044.6,Core X,gcc 12.2,-O3
falcon-512,neon,verify,22.7,Core X,gcc 12.2,-O3
"""
COMMAS = CLEAN.replace(",", ";").replace("1044.6", "1044,6").replace("22.7", "22,7")
AS_SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": COMMAS,
    "German thousands": COMMAS.replace("1044,6", "1.044,6"),
    "French thousands": COMMAS.replace("1044,6", "1\u202f044,6"),
    "quoted decimal commas": CLEAN.replace("1044.6", '"1044,6"').replace("22.7", '"22,7"'),
    "thousands": CLEAN.replace("1044.6", '"1,044.6"'),
    "scientific": CLEAN.replace("1044.6", "1.0446E+03"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "title": "Table 3: schemes, ops; and cycles\n\n" + CLEAN,
    "sep": "sep=;\n" + COMMAS,
    "empty rows": CLEAN.replace("\n", "\n,,,,,,\n\n"),
    "spaces": CLEAN.replace(",", " , "),
    "footer": CLEAN + "Measured in May\n",
    "header again": CLEAN + CLEAN.partition("\n")[0],
    "others' words": CLEAN.replace("scheme,variant,op,kcycles", "Algorithm,IMPL,Operation,kCycles")
    .replace("falcon-512,ref,sign", "Falcon512,REF,Signing")
    .replace("neon,verify", "NEON,VERIFY"),
}


def test_a_csv_becomes_a_result_file_with_nothing_invented(quick):
    first, second = quick.rows("import", quick.write("paper.csv", CLEAN))
    assert (first["value"], second["value"], first["unit"]) == (1044600, 22700, "cycles")
    assert (first["origin"], first["cpu"], first["flags"]) == ("imported", "Core X", "-O3")
    assert {first[name] for name in ("n", "min", "mean", "sd", "ci_low", "quiet")} == {None}
    assert "names no statistic" in first["notes"]
    text = quick.saved[0].read_text()
    run = json.loads(text)
    jsonschema.validate(run, json.loads((ROOT / "docs" / "result.schema.json").read_text()))
    assert run["imported_from"] == "paper.csv (CSV)"
    assert run["rows"][0]["figures"]["samples"] == []
    assert quick.rows("table", "results") == [first, second]


def test_a_result_file_keeps_no_path(quick):
    quick.write("a.csv", CLEAN.replace("-O3", "-I/home/someone/include"))
    quick.run("import", quick.folder / "a.csv")
    assert "someone" not in (text := quick.saved[0].read_text())
    assert str(quick.folder) not in text


@pytest.mark.parametrize("form", AS_SAVED)
def test_csv_as_people_save_it(quick, form):
    clean = quick.rows("import", quick.write("a.csv", CLEAN))
    assert quick.rows("import", quick.write("b.csv", AS_SAVED[form])) == clean


def column(delimiter, name, *cells):
    lines = [["scheme", "variant", "op", name]]
    lines += [["x", f"v{i}", "sign", f'"{cell}"'] for i, cell in enumerate(cells)]
    return "\n".join(map(delimiter.join, lines))


@pytest.mark.parametrize(
    ("text", "cycles"),
    [
        (column(";", "kcycles", "1,044", "22,7"), 1044),
        (column(";", "kcycles", "1,044", "0,250"), 1044),
        (column(";", "kcycles", "1,044", "22.7"), 1044000),
        (column(";", "kcycles", "1,044", "1,234,567"), 1044000),
        (column(";", "kcycles", "1.044", "22,7"), 1044000),
        (column(";", "cycles", "1.044"), 1044),
        (column(",", "kcycles", "1.044"), 1044),
        (column(",", "kcycles", "1,044", "523"), 1044000),
        (column(",", "cycles", "1,044"), 1044),
        ("scheme;variant;op;kcycles;sd\nx;a;sign;1,044;0,5", 1044),
    ],
)
def test_the_rest_of_the_file_settles_a_number(quick, text, cycles):
    assert quick.rows("import", quick.write("a.csv", text))[0]["value"] == cycles


@pytest.mark.parametrize(
    "text",
    [
        column(";", "kcycles", "1,044"),
        column("\t", "kcycles", "1,044", "2,500"),
        column(";", "kcycles", "1,044", "2,5", "2.5"),
        "scheme;variant;op;kcycles;compiler\nx;a;sign;1,044;12.2",
    ],
)
def test_a_truly_ambiguous_number_is_refused_by_its_cell(quick, text):
    error = quick.error("import", quick.write("a.csv", text))
    assert "cell D2" in error
    assert "'1,044' is ambiguous" in error
    assert not quick.saved
    assert quick.rows("import", "a.csv", "--decimal", ",")[0]["value"] == 1044
    assert quick.rows("import", "a.csv", "--decimal", ".")[0]["value"] == 1044000


@given(st.integers(0, 10**14), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_numbers_read_back(hundredths, marks):
    text = f"{hundredths // 100:,}.{hundredths % 100:02}".translate(str.maketrans(",.", marks))
    assert Numeral.of(text).readings == {marks[1]: hundredths / 100}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("scheme,variant,cycles\nx,a,1", "lacks: op"),
        ("scheme,variant,op,cycles\n", "no rows"),
        ("scheme,variant,op,cycles\nx,a,sign,1,044", "row 2: it has 5 cells"),
        ("scheme,variant,op,cycles,cpu\nx,a,sign,1,044,", "row 2: it has 6 cells"),
        ("scheme,variant,op,cycles\n,a,sign,1", "cell A2"),
        ("scheme,variant,op,cycles\nx,a,sign,1\nx,a,sign,2", "another figure in row 2"),
        ("scheme,variant,op,cycles,max\nx,a,sign,9,2", "above the max"),
        ("scheme,variant,op,cycles,ci_low\nx,a,sign,9,2", "both its ends"),
        ("scheme,variant,op,cycles,statistic\nx,a,sign,9,mode", "cell E2"),
        ("scheme,variant,op,cycles,unit\nx,a,sign,9,ns", "call the column 'value'"),
        ("scheme,variant,op,median\nx,a,sign,9", "unit is missing"),
        (column(",", "kcycles", "1e17"), "row 2"),
        *(
            (column(",", "cycles", x), "cell D2")
            for x in ("nan", "inf", "1e999", "-5", "0", "1,2,3")
        ),
        (SAMPLE.read_text(), "a result file already"),
        ('{"benchmarks": [', "cut off"),
        ('{"benchmarks": []}', "no figures"),
        ('{"benchmarks": [{"name": "a", "real_time": NaN}]}', "not a usable number"),
        ("[" * 1000, "nested deeper"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_files_are_refused_with_the_cause(quick, text, message):
    error = quick.error("import", quick.write("bad.csv", text))
    assert message in error
    assert "bad.csv" in error
    assert not quick.saved


def test_devices_statistics_and_builds_are_kept_apart(quick):
    text = """scheme,variant,op,cycles,cpu,compiler,statistic
hawk256,ref,sign,10,A,gcc,median
hawk256,ref,sign,12,A,gcc,avg
hawk256,ref,sign,11,A,clang,min
hawk256,ref,sign,99,B,gcc,mean
"""
    rows = quick.rows("import", quick.write("a.csv", text), "--source", "AB24", "--out", "o.json")
    assert [(r["device"], r["variant"], r["min"], r["median"], r["mean"]) for r in rows] == [
        ("A", "ref@gcc", None, 10, 12),
        ("A", "ref@clang", 11, None, None),
        ("B", "ref", None, None, 99),
    ]
    assert all(r["origin"] == "published" and "withdrawn" in r["warning"] for r in rows)
    assert quick.rows("table", "o.json", "o-2.json") == rows
    assert "never overwritten" in quick.error("import", "a.csv", "--out", "o.json")


@pytest.mark.parametrize("unit", [(), ("--unit", "kcycles")])
def test_our_own_csv_imports(quick, unit):
    quick.write("again.json", SAMPLE.read_text())
    quick.write("ours.csv", quick.text("table", SAMPLE, "again.json", "--format", "csv", *unit))
    expected = [row | {"origin": "imported"} for row in quick.rows("table", SAMPLE, "again.json")]
    assert quick.rows("import", "ours.csv") == expected
    assert len(quick.saved) == 2


def pqm4_header(*ops):
    columns = [f"{op} [cycles] ({name})" for op in ops for name in ("mean", "min", "max")]
    return ",".join(["Scheme", "Implementation", *columns])


def test_pqm4(quick):
    text = f"""Speed Evaluation,,,,,,,,,,
Key Encapsulation Schemes,,,,,,,,,,
{pqm4_header("Key Generation", "Encapsulation", "Decapsulation")}
some-kem (10 executions),m4f,2,1,3,2,1,3,2,1,3
Signature Schemes,,,,,,,,,,
{pqm4_header("Key Generation", "Sign", "Verify")}
sphincs-sha2-128f-simple (100 executions),clean,20,10,30,50,40,60,80,70,90
Memory Evaluation,,,,,,,,,,
Signature Schemes,,,,,,,,,,
Scheme,Implementation,Key Generation [bytes],Sign [bytes],Verify [bytes],,,,,,
sphincs-sha2-128f-simple,clean,7,8,9,,,,,,
"""
    rows = quick.rows("import", quick.write("benchmarks.csv", text))
    assert [(r["op"], r["min"], r["mean"], r["max"]) for r in rows] == [
        ("keygen", 10, 20, 30),
        ("sign", 40, 50, 60),
        ("verify", 70, 80, 90),
    ]
    shared = {(r["scheme"], r["n"], r["median"], r["ci_low"], r["origin"]) for r in rows}
    assert shared == {("sphincs-sha2-128f", 100, None, None, "published")}


def benchmarks(quick, *entries):
    context = {"date": "2024-05-01T12:00:00+02:00", "host_name": "private", "mhz_per_cpu": 3000}
    return quick.write("b.json", json.dumps({"context": context, "benchmarks": entries}))


def repetition(name, time, **more):
    return {"name": name, "run_type": "iteration", "iterations": 50, "real_time": time} | more


def aggregate(name, what, time):
    own = {"run_name": name, "run_type": "aggregate", "aggregate_name": what, "repetitions": 5}
    return repetition(f"{name}_{what}", time) | own


def test_google_benchmark(quick):
    file = benchmarks(
        quick,
        *(repetition("BM_Falcon512_Sign/AVX2/repeats:3", x, time_unit="us") for x in (1, 2, 6)),
        aggregate("BM_Falcon512_Sign/AVX2/repeats:3", "mean", 3),
        aggregate("BM_Falcon512_Sign/AVX2/repeats:3", "cv", float("nan")),
        repetition("BM_verify/ml_dsa_44", 7, cycles=21),
        *(aggregate("BM_ntt/1024", *pair) for pair in {"median": 4, "stddev": 1, "cv": 9}.items()),
        aggregate("BM_ntt", "BigO", 1),
        repetition("BM_broken", 0, error_occurred=True, error_message="no key"),
    )
    names = ("scheme", "variant", "op", "n", "min", "median", "mean", "sd", "reason")
    rows = quick.rows("import", file)
    assert [tuple(map(row.get, names)) for row in rows] == [
        ("falcon-512", "avx2", "sign", 3, 1000, 2000, 3000, pytest.approx(7**0.5 * 1000), None),
        ("ml-dsa-44", "imported", "verify", None, None, None, 7, None, None),
        ("other", "imported", "ntt/1024", 5, None, 4, None, 1, None),
        ("other", "imported", "broken", None, None, None, None, None, "no key"),
    ]
    assert {(row["unit"], row["ci_low"], row["mhz"]) for row in rows} == {("ns", None, None)}
    run = json.loads(text := quick.saved[0].read_text())
    assert [r["figures"]["samples"] for r in run["rows"][:3]] == [[1000, 2000, 6000], [], []]
    assert run["created"] == "2024-05-01T10:00:00Z"
    assert "private" not in text
    counted = quick.rows("import", file, "--unit", "cycles")[0]
    assert (counted["op"], counted["unit"], counted["value"]) == ("verify", "cycles", 21)


def test_benchmarks_that_would_share_a_name_keep_their_own(quick):
    file = benchmarks(quick, repetition("falcon512/sign", 1), repetition("Falcon512_Sign", 2))
    assert [row["op"] for row in quick.rows("import", file)] == ["falcon512/sign", "Falcon512_Sign"]


def test_compare_gives_imported_figures_a_ratio_but_no_verdict(quick):
    for name, text in {"a": CLEAN, "b": CLEAN.replace("1044.6", "522.3")}.items():
        quick.run("import", quick.write(f"{name}.csv", text), "--out", f"{name}.json")
    row = quick.rows("compare", "a.json", "b.json")[0]
    assert (row["ratio"], row["ci_low"], row["verdict"]) == (0.5, None, "inconclusive")
    assert (row["cpu"], row["baseline_compiler"], row["flags"]) == ("Core X", "gcc 12.2", "-O3")
    quick.run("compare", "a.json", "b.json", "--fail-if-slower", 5, status=1)
    assert "unit differs" in quick.error("compare", "a.json", SAMPLE)
