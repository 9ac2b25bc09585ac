"""Makes the parts of Excel workbooks."""

import datetime
from xml.sax.saxutils import escape, quoteattr

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
SHEET, STRINGS = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"


class Xml(str):
    """A cell or a row that is written as it stands."""


def links(targets):
    each = (
        f'<Relationship Id="rId{i}" Type="{LINKS}/{kind}" Target="{target}"/>'
        for i, (kind, target) in enumerate(targets, 1)
    )
    space = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{space}">{"".join(each)}</Relationships>'


def styles(formats):
    """Style 0 is general and style 1 a date. Those from 2 on have these ids or codes."""
    ids = [0, 14, *(f if isinstance(f, int) else 300 - i for i, f in enumerate(formats))]
    custom = "".join(
        f'<numFmt numFmtId="{300 - i}" formatCode={quoteattr(code)}/>'
        for i, code in enumerate(formats)
        if isinstance(code, str)
    )
    each = "".join(f'<xf numFmtId="{i}"/>' for i in ids)
    return (
        f'<styleSheet xmlns="{MAIN}"><numFmts>{custom}</numFmts>'
        f'<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>{each}</cellXfs>'
        '<dxfs><dxf><numFmt numFmtId="0" formatCode="yyyy"/></dxf></dxfs></styleSheet>'
    )


def sheet(rows, strings):
    def cell(value, place):
        if isinstance(value, Xml):
            return value
        if isinstance(value, str):
            index = strings.setdefault(f"<t>{escape(value)}</t>", len(strings))
            return f'<c r="{place}" t="s"><v>{index}</v></c>'
        if isinstance(value, datetime.date):
            return f'<c r="{place}" s="1"><v>{(value - datetime.date(1899, 12, 30)).days}</v></c>'
        return "" if value is None else f'<c r="{place}"><v>{value:.17G}</v></c>'

    def row(cells, number):
        each = "".join(cell(value, f"{chr(65 + i)}{number}") for i, value in enumerate(cells))
        return f'<row r="{number}">{each}</row>' if each else ""

    data = "".join(r if isinstance(r, Xml) else row(r, i) for i, r in enumerate(rows, 1))
    return (
        f'<worksheet xmlns="{MAIN}"><dimension ref="A1"/><sheetData>{data}</sheetData></worksheet>'
    )


def parts(sheets, hidden=(), formats=(), settings="", first_strings=()):
    """The files of a workbook, from the rows of each sheet by name, or from those of one."""
    sheets = sheets if isinstance(sheets, dict) else {"Data": sheets}
    strings = {text: i for i, text in enumerate(first_strings)}
    paths = [f"worksheets/sheet{i + 1}.xml" for i in range(len(sheets))]
    listed = "".join(
        f'<sheet name={quoteattr(name)} sheetId="{99 - i}" r:id="rId{i}"'
        + ' state="hidden"' * (name in hidden)
        + "/>"
        for i, name in enumerate(sheets, 1)
    )
    shared = [("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml")]
    return {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": links([("officeDocument", "xl/workbook.xml")]),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}">{settings}'
        f"<sheets>{listed}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": links([("worksheet", path) for path in paths] + shared),
        **{f"xl/{p}": sheet(rows, strings) for p, rows in zip(paths, sheets.values(), strict=True)},
        "xl/styles.xml": styles(formats),
        STRINGS: f'<sst xmlns="{MAIN}">' + "".join(f"<si>{s}</si>" for s in strings) + "</sst>",
    }
