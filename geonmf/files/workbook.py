"""A table as an xlsx workbook of one sheet, made without a temporary file."""

import io
import math
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook

from geonmf.errors import InputError

MAX_ROWS = 1_048_575  # Excel's limit, less the header


class _Exact(float):
    """XlsxWriter formats a number to 16 digits, which is one too few to read it back exactly."""

    def __format__(self, _: str) -> str:
        return repr(self)


def workbook(title: str, columns: Mapping[str, Any]) -> bytes:
    """The columns under their names. Text is never a formula, and None is an empty cell."""
    if (height := max(map(len, columns.values()))) > MAX_ROWS:
        raise InputError(f"A sheet holds {MAX_ROWS:,} rows, not {height:,}: save as CSV.")
    with Workbook(output := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that one fit gives one file
        sheet = book.add_worksheet(title)
        for column, (name, values) in enumerate(columns.items()):
            for row, cell in enumerate([name, *values]):
                if isinstance(cell, str):
                    if sheet.write_string(row, column, cell):
                        raise InputError(f"{cell[:40]!r}... does not fit a sheet: save as CSV.")
                elif cell is not None and math.isfinite(cell):
                    sheet.write_number(row, column, _Exact(cell))
    return output.getvalue()
