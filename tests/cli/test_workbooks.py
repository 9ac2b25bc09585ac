"""A sheet of a workbook reads as the same table does in CSV."""

import csv
import gzip
import io
import re
import struct
import subprocess
import zipfile
import zlib

import pytest
from jobs import dated_cases, day, zipped
from test_input_limits import MIB, refusal
from test_packed_input import counts, error, tarred
from workbooks import LINKS, MAIN, SHEET, STRINGS, Xml, parts

SIZES = [["size"], [1], [1], [7]]
COUNTS = "1,2", "7,1"
LINE_LIST = [
    ["Cases of the outbreak"],
    [],
    ["id", "infector", "onset", "weight", "note"],
    *(
        [f"#{tree}.é{case}", f"#{tree}.é{parent}" if parent else None, day(4 * onset), onset / 7]
        + ['said "no", twice'] * (tree == 900)
        for tree, case, parent, onset in dated_cases(4000)
    ),
]


def book(*sheets, **keywords):
    return zipped(parts(*sheets, **keywords))


def as_csv(rows):
    width = max(map(len, rows))
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(row + [None] * (width - len(row)) for row in rows)
    return text.getvalue()


def edited(files, pattern, replacement):
    changed = {name: re.sub(pattern, replacement, text) for name, text in files.items()}
    assert changed != files
    return changed


def prefixed(files):
    return edited(edited(files, r"<(/?)(?=\w)", r"<\1x:"), "xmlns=", "xmlns:x=")


def strict(files):
    files = edited(files, MAIN, "http://purl.oclc.org/ooxml/spreadsheetml/main")
    return edited(files, LINKS, "http://purl.oclc.org/ooxml/officeDocument/relationships")


def streamed(files):
    """As Apache POI streams it: sizes of 64 bits follow each file, and its header has none."""
    body = directory = b""
    for name, text in files.items():
        data, path = text.encode(), name.encode()
        packed = zlib.compress(data)[2:-4]
        facts = zlib.crc32(data), len(packed), len(data)
        head = struct.pack("<3HI", 45, 8, 8, 0)
        directory += b"PK\1\2\x2d\0" + head
        directory += struct.pack("<3IH12xI", *facts, len(path), len(body)) + path
        body += b"PK\3\4" + head + struct.pack("<12xH2x", len(path)) + path + packed
        body += b"PK\7\x08" + struct.pack("<I2Q", *facts)
    end = struct.pack("<4x2H2I2x", len(files), len(files), len(directory), len(body))
    return body + directory + b"PK\5\6" + end


WRITERS = {
    "plain": zipped,
    "stored": lambda files: zipped(files, zipfile.ZIP_STORED),
    "streamed": streamed,
    "folders first": lambda files: zipped({"xl/": "", "_rels/": ""} | files),
    "prefixes": lambda files: zipped(prefixed(files)),
    "strict": lambda files: zipped(strict(files)),
    "absolute targets": lambda files: zipped(edited(files, 'Target="(xl/)?', 'Target="/xl/')),
    "winding targets": lambda files: zipped(edited(files, 'Target="w', 'Target="../XL/./w')),
    "indented": lambda files: zipped(edited(files, "><", ">\r\n  <")),
    "rows without numbers": lambda files: zipped(edited(files, r'<row r="\d+"', "<row")),
    "UTF-16": lambda files: zipped({name: text.encode("utf-16") for name, text in files.items()}),
    "in a zip": lambda files: zipped({"cases.xlsx": zipped(files), "README": "x"}),
    "in a tar.gz": lambda files: gzip.compress(tarred({"cases.xlsx": zipped(files)})),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_line_list(hubtail, writer):
    def results(content):
        hubtail.write("file", content)
        trees = hubtail.json("cascade", "fit", "file", "--seed", 1, "-o", "trees.csv")
        weights = hubtail.run("degrees", "file", "--column", "weight").stdout
        return trees, hubtail.files()["trees.csv"], weights

    found = results(WRITERS[writer](parts(LINE_LIST)))
    assert found == results(as_csv(LINE_LIST))
    assert found[0]["input"]["onsets"]["first"] == "2000-01-01"


@pytest.mark.parametrize("first", parts(SIZES))
def test_any_part_may_come_first_in_a_pipe(hubtail, first):
    packed = zipped({first: ""} | parts(SIZES))
    piped = subprocess.run([hubtail.path, "degrees", "-"], input=packed, capture_output=True)
    assert tuple(piped.stdout.decode().split()[1:]) == COUNTS


def test_data_in_a_folder_named_xl_are_no_workbook(hubtail):
    assert counts(hubtail, zipped({"xl/": "", "xl/sizes.csv": "1\n1\n7\n"})) == COUNTS


def text_of(hubtail, cell, **keywords):
    """The table of trees repeats any other column's text."""
    rows = [["id", "parent", "label"], ["a", None, "first"], ["b", Xml("<c/>"), Xml(cell)]]
    hubtail.write("file", book([*rows, ["c", "a", "first"]], **keywords))
    hubtail.run("cascade", "fit", "file", "--onset", "none", "-o", "trees.csv")
    trees = csv.DictReader(io.StringIO(hubtail.files()["trees.csv"].decode()))
    return {tree["root"]: tree["label"] for tree in trees}["b"].lstrip("'")


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<r><rPr><b/></rPr><t>Ann</t></r><r><t xml:space='preserve'> Lee </t></r>", "Ann Lee"),
        ("<t>東京</t><rPh sb='0' eb='2'><t>トウキョウ</t></rPh><phoneticPr/>", "東京"),
        ("<t>a_x000D_\nb\nc_x0000_d</t>", "a b c d"),
        ("<t>_x005F_x000D_ _x00e9_ _xD83D__xDE00_ _xD83D_ _x12_</t>", "_x000D_ é 😀 _xD83D_ _x12_"),
        ('<t>&lt;a&gt;, <![CDATA["b" &]]></t>', '<a>, "b" &'),
    ],
)
def test_strings(hubtail, content, text):
    assert text_of(hubtail, '<c t="s"><v>0</v></c>', first_strings=[content]) == text
    assert text_of(hubtail, f'<c t="inlineStr"><is>{content}</is></c>') == text


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<c t="b"><v>1</v></c>', "TRUE"),
        ('<c t="b"><v>0</v></c>', "FALSE"),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
        ('<c t="str"><f>A1</f><v>0012</v></c>', "0012"),
        ('<c t="str"><f>""</f><v></v></c>', ""),
        ('<c><f t="shared" si="0"/><v>0</v></c>', "0"),
        ('<c t="d" s="1"><v>2024-03-31T00:00:00.000Z</v></c>', "2024-03-31"),
        ('<c t="d"><v>2024-03-31T00:00:10</v></c>', "2024-03-31T00:00:10"),
        ("<c><v>0.30000000000000004</v></c>", "0.30000000000000004"),
        ("<c><v>1.0000000000000001E-2</v></c>", "0.01"),
        ('<c t="n" s="99"><v>-1.2E3</v></c>', "-1200"),
        ("<c><v>999999999999999</v></c>", "999999999999999"),
        ("<c><v>1000000000000000</v></c>", "1.00000000000000E+15"),
        ("<c><v>123456789012346000</v></c>", "1.23456789012346E+17"),
        ("<c><v>9007199254740991</v></c>", "9.007199254740991E+15"),
    ],
)
def test_kinds_of_cell(hubtail, cell, text):
    assert text_of(hubtail, cell) == text


@pytest.mark.parametrize(
    ("code", "number", "text"),
    [
        (14, 45382, "2024-03-31"),
        (14, 45382.5, "2024-03-31 12:00:00"),
        (22, 45382.604224537034, "2024-03-31 14:30:05"),
        (22, 45381.999999999993, "2024-03-31"),
        (47, 45382 + 0.25 / 86400, "2024-03-31 00:00:00.250"),
        (20, 0.75, "18:00:00"),
        (57, 59, "1900-02-28"),
        (14, 60, "1900-02-29"),
        (14, 61, "1900-03-01"),
        (14, -16554, "1854-09-03"),
        (14, 2958465, "9999-12-31"),
        (14, 20240331, "########"),
        (46, 1.5, "1.5"),
        (9, 0.1, "0.1"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 45382, "2024-03-31"),
        ('[Red]"Week 0 of "YYYY;@', 45382, "2024-03-31"),
        ("[h]:mm", 1.5, "1.5"),
        ("[Red][mm]:ss", 1.5, "1.5"),
        ('"days: "0', 12, "12"),
        ("[Red][$USD-409]\\d_m*s#,##0", 12, "12"),
        ("0.0 mm", 12, "12"),
        ('General" days"', 12, "12"),
        ("00000", 123, "00123"),
        ("00000", 1.5, "1.5"),
    ],
)
def test_number_formats(hubtail, code, number, text):
    assert text_of(hubtail, f'<c s="2"><v>{number!r}</v></c>', formats=[code, "d", "0"]) == text


def test_dates_from_1904(hubtail):
    settings = '<workbookPr date1904="true"/>'
    assert text_of(hubtail, '<c s="1"><v>43920</v></c>', settings=settings) == "2024-03-31"


@pytest.mark.parametrize(
    "cell",
    [
        "<c><f>A2</f></c>",
        "<c><f/><v/></c>",
        '<c t="str"><f/></c>',
        *(f"<c><f/><v>{zero}</v></c>" for zero in (0, 0.0)),
    ],
)
def test_a_formula_without_a_value(hubtail, cell):
    rows = [*SIZES, [Xml('<c r="AA5"/>'), Xml(cell)]]
    message = error(hubtail, book(rows, settings='<calcPr fullCalcOnLoad="1"/>'))
    assert 'file, sheet "Data", cell AB5: the formula has not been worked out' in message


def test_errors_in_cells_and_the_numbers_of_rows(hubtail):
    def with_error(name):
        last = Xml(f'<row r="70000"><c t="e"><v>{name}</v></c></row>')
        return book([[], ["size", "two\nlines"], *([n, "a\r\nb"] for (n,) in SIZES[1:]), last])

    assert counts(hubtail, with_error("#N/A")) == COUNTS
    for name in "#DIV/0!", "#SPILL!":
        assert f'file, line 70000: "{name}"' in error(hubtail, with_error(name))


def test_empty_cells_with_a_format_do_not_count(hubtail):
    far = Xml('<c r="XFD2" s="1"/>')
    blank = Xml('<row><c s="1"/><c t="inlineStr"><is><t> </t></is></c></row>' * 100_000)
    assert counts(hubtail, book([[1], [1, far], [7], blank])) == COUNTS


def test_the_separator_and_the_decimal_mark_are_not_guessed(hubtail):
    assert counts(hubtail, book([[1, 5], [12, 500], [1, 500]]), "--as", "edges") == ("1,2", "2,2")
    assert counts(hubtail, book([["sep=;"], ["size"], [1.234], ["5,000"]])) == ("1.234,1", "5000,1")
    assert "1.234" in error(hubtail, book([["value", "count"], [1, 1.234]]))
    mixed = book([["size"], [1.234], ["2,5"]])
    assert counts(hubtail, mixed, "--decimal", "comma") == ("1.234,1", "2.5,1")
    named = book([["größe"], *SIZES[1:]])
    assert counts(hubtail, named, "--column", "größe", "--encoding", "cp1252") == COUNTS


def test_the_choice_of_a_sheet(hubtail):
    sheets = {"Empty": [], "Lists": [[5]], "Größe": SIZES}
    one, two = book(sheets, hidden=["Lists"]), book(sheets | {"2": [[9]]}, hidden=["Lists"])
    assert counts(hubtail, one) == COUNTS
    assert '--sheet NAME, or for a node table with --node-sheet: "Größe", "2"\n' in error(
        hubtail, two
    )
    for asked, found in [("größe", COUNTS), (3, COUNTS), (2, ("9,1",)), ("Lists", ("5,1",))]:
        assert counts(hubtail, two, "--sheet", asked) == found
    for asked in "0", "4", "Cases":
        message = f'no sheet "{asked}"; the workbook has "Empty", "Lists", "Größe"\n'
        assert message in error(hubtail, one, "--sheet", asked)
    assert 'the sheet "Empty" is empty' in error(hubtail, one, "--sheet", 1)
    assert "no visible sheet holds data" in error(hubtail, book(SIZES, hidden=["Data"]))
    assert '" and more\n' in error(hubtail, book({f"Week {i}": SIZES for i in range(60)}))
    archive = zipped({"a.xlsx": one, "b.xlsx": two})
    assert counts(hubtail, archive, "--member", "b.xlsx", "--sheet", 2) == ("9,1",)


def test_options_for_another_kind_of_file(hubtail):
    for content in "1\n", zipped({"a.csv": "1\n"}):
        assert "--sheet is for a workbook" in error(hubtail, content, "--sheet", 1, status=2)
    assert "--member is for" in error(hubtail, book(SIZES), "--member", SHEET, status=2)


def test_a_survey_of_a_folder(hubtail):
    edges = [["source", "target"], *([i, i // 3] for i in range(1, 300))]
    hubtail.write("a.xlsx", book(edges))
    hubtail.write("b.csv", as_csv(edges))
    hubtail.run("survey", ".", "--replicates", 20, "-o", "table.csv")
    rows = csv.DictReader(io.StringIO(hubtail.files()["table.csv"].decode()))
    assert [(row["nodes"], row["edges"]) for row in rows] == [("300", "299")] * 2


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("xl/workbook.xml", "xl/workbook.bin", "such as .ods, .xlsb or .docx"),
        (r"(</?)workbook\b", r"\1document", "save the table as .xlsx or CSV"),
        ("<sst", '<!DOCTYPE sst [<!ENTITY a "b">]><sst', "sharedStrings.xml has a DOCTYPE"),
        ("<t>size", "<t>&a;", "undefined entity"),
        ("</worksheet>", "", "sheet1.xml: no element found"),
        ("sheet1.xml", "sheet2.xml", "it lacks xl/worksheets/sheet2.xml"),
        ("styles.xml", "other.xml", "it lacks xl/other.xml"),
        ("styles.xml", "s" * 300, "too long a path"),
        ('r:id="rId1"', "", "it lacks sheet 1"),
        ("<sheet .*?>", "", "lists no sheet"),
        ("<v>0</v>", "<v>1</v>", "cell A1: the workbook is corrupt (the cell's text is lost)"),
        ('"A3"', '"A2"', "cell A2: the workbook is corrupt (the cell is out of order)"),
        *[('"A3"', f'"{r}"', "outside any sheet") for r in ["XFE3", "A0", "3", "A99999999"]],
    ],
)
def test_faults_in_the_parts(hubtail, pattern, replacement, message):
    assert message in error(hubtail, zipped(edited(parts(SIZES), pattern, replacement)))


def test_a_link_to_strings_that_are_not_needed(hubtail):
    files = parts(SIZES[1:])
    del files[STRINGS]
    assert counts(hubtail, zipped(files)) == COUNTS


def test_damaged_bytes(hubtail):
    packed = zipped(parts(SIZES), zipfile.ZIP_STORED)
    for damaged in packed[:60], packed[:-1], packed.replace(b"<v>7", b"<v>8"):
        assert "the workbook is truncated or corrupt" in error(hubtail, damaged)


PAST_A_LIMIT = {
    "a cell": (lambda: parts([["a" * 5 * MIB]]), "4194304 bytes in one cell"),
    "a tag": (lambda: parts([Xml(f'<row a="{"a" * 9 * MIB}"/>')]), "from one tag to the next"),
    "nesting": (lambda: parts([Xml("<a>" * 200)]), "limit of 100 nested elements"),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_past_a_limit(hubtail, limit):
    make, message = PAST_A_LIMIT[limit]
    assert message in refusal(hubtail, zipped(make()))


def test_the_limit_on_unpacked_bytes(hubtail):
    row = Xml('<row><c><v>1</v></c><c t="s"><v>0</v></c></row>' * 20_000)
    repeated = book([["size", "note"], row], first_strings=[f"<t>{'a' * 30_000}</t>"])
    assert "unpacks to more than the limit" in refusal(hubtail, repeated)
    blank = book([*SIZES, Xml(("<row/>" + " " * MIB) * 300)])
    assert "unpacks to more than the limit" in refusal(hubtail, gzip.compress(blank))


def test_one_workbook_holds_edges_and_nodes(hubtail):
    edges = [["source", "target"], *([new, new * new % 41 % new] for new in range(1, 40))]
    nodes = [["id", "x"], *([node, node % 5] for node in range(40))]
    both = hubtail.write("both.xlsx", book({"Edges": edges, "Nodes": nodes}))
    plain = hubtail.write("edges.csv", as_csv(edges)), hubtail.write("nodes.csv", as_csv(nodes))
    fit = "attach", "--features", "x", "--models", "uniform", "--node-table"
    found = hubtail.json(*fit, both, "--node-sheet", "Nodes", both, "--sheet", "Edges")
    assert found["models"] == hubtail.json(*fit, plain[1], plain[0])["models"]
