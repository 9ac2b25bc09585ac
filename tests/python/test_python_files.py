"""The package reads workbooks and writes gzip as the command does."""

import gzip

import hubtail as package
import pytest
from jobs import make, zipped
from workbooks import Xml, parts

pytestmark = pytest.mark.filterwarnings("ignore::hubtail.HubtailWarning")


def test_a_workbook(hubtail):
    sheets = {"Notes": [["none"]], "Sizes": [["size"], [1], [1], [2.5]]}
    path = hubtail.folder / hubtail.write("book.xlsx", zipped(parts(sheets)))
    table = hubtail.folder / hubtail.write("table.csv", "size\n1\n1\n2.5\n")
    for sheet in "Sizes", "2", 2:
        assert (
            package.degrees(path, sheet=sheet)
            .to_pandas()
            .equals(package.degrees(table).to_pandas())
        )
    with pytest.raises(package.DataError, match=r'say which with sheet.*"Notes", "Sizes"'):
        package.degrees(path)


def test_a_long_sheet_can_be_stopped_before_its_first_row_is_given(hubtail):
    """The formula would be an error, if the first pass came to it."""
    rows = [[1], Xml("<row><c/><c/><c/><c/></row>" * 4_000_000), Xml("<row><c><f/></c></row>")]
    path, reports = hubtail.folder / hubtail.write("book.xlsx", zipped(parts(rows))), []

    def stop(stage, done, total):
        reports.append(done == total)
        if sum(reports) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        package.degrees(path, progress=stop)


def test_outputs_named_gz_are_compressed(hubtail):
    trees = hubtail.folder / hubtail.write("trees.csv", make("trees.csv", 200))
    result = package.cascade.fit(trees, seed=1)
    for ending in "", ".gz":
        package.grow(nodes=50, seed=1, output=hubtail.folder / f"edges.csv{ending}")
        result.report(hubtail.folder / f"page.html{ending}")
    files = hubtail.files()
    for name in "edges.csv", "page.html":
        assert gzip.decompress(files[f"{name}.gz"]) == files[name] != b""
