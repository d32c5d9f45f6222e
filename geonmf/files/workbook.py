"""A table as an xlsx workbook of one sheet.

openpyxl would pass the sheet through a file on disk, where a visitor's names must never go.
"""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from typing import Any
from xml.sax.saxutils import escape

from geonmf.errors import InputError

MAX_ROWS = 1_048_575  # Excel's limits, less the header
MAX_LETTERS = 32_767

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_TYPE = "application/vnd.openxmlformats"
_SHEET = "xl/worksheets/sheet1.xml"
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def workbook(title: str, columns: Mapping[str, Any]) -> bytes:
    """Lists are columns of text, which is never a formula, and arrays are columns of numbers."""
    values = [x if isinstance(x, list) else x.tolist() for x in columns.values()]
    if len(values[0]) > MAX_ROWS:
        raise InputError(f"A sheet holds {MAX_ROWS:,} rows, not {len(values[0]):,}: save as CSV.")
    letters = [_column_letters(index) for index in range(len(columns))]
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in _package(title).items():
            with archive.open(name, "w") as part:
                part.write((_XML + text).encode())
        with io.TextIOWrapper(archive.open(_SHEET, "w"), "utf-8", newline="") as sheet:
            sheet.write(f'{_XML}<worksheet xmlns="{_MAIN}"><sheetData>')
            sheet.write(_row(1, letters, list(columns)))
            for number, cells in enumerate(zip(*values, strict=True), 2):
                sheet.write(_row(number, letters, cells))
            sheet.write("</sheetData></worksheet>")
    return output.getvalue()


def _column_letters(index: int) -> str:
    return (_column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _row(number: int, letters: Sequence[str], cells: Sequence[Any]) -> str:
    written = (
        f'<c r="{column}{number}" t="inlineStr">{_text(cell)}</c>'
        if isinstance(cell, str)
        else f'<c r="{column}{number}"><v>{cell}</v></c>'
        for column, cell in zip(letters, cells, strict=True)
        if cell is not None
    )
    return f'<row r="{number}">{"".join(written)}</row>'


def _text(text: str) -> str:
    if len(text) > MAX_LETTERS:
        raise InputError(f"The name {text[:40]!r}... is too long for a sheet: save as CSV.")
    text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return f'<is><t xml:space="preserve">{escape(text)}</t></is>'


def _package(title: str) -> dict[str, str]:
    """The parts that tell a spreadsheet program where the sheet is."""

    def link(kind: str, target: str) -> str:
        return (
            f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
            f'<Relationship Id="rId1" Type="{_LINKS}/{kind}" Target="{target}"/></Relationships>'
        )

    def content(part: str, kind: str) -> str:
        kind = f"{_TYPE}-officedocument.spreadsheetml.{kind}+xml"
        return f'<Override PartName="/{part}" ContentType="{kind}"/>'

    return {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="{_TYPE}-package.relationships+xml"/>'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f"{content('xl/workbook.xml', 'sheet.main')}{content(_SHEET, 'worksheet')}</Types>"
        ),
        "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link("worksheet", _SHEET.removeprefix("xl/")),
        "xl/workbook.xml": (
            f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
            f'<sheets><sheet name="{title}" sheetId="1" r:id="rId1"/></sheets></workbook>'
        ),
    }
