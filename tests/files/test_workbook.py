import io

import numpy as np
from python_calamine import CalamineWorkbook

from geonmf.files.workbook import workbook


def test_numbers_read_back_exactly_and_text_stays_text():
    names = ["=1+1", "{=A1}", "<r><t>a</t></r>", "https://a.b", "007"]
    numbers = np.array([0.1 + 0.2, 1 / 3, 1e-300, None, 7], object)
    book = CalamineWorkbook.from_filelike(io.BytesIO(workbook("t", {"a": names, "b": numbers})))
    assert book.get_sheet_by_name("t").to_python()[1:] == [
        [name, "" if number is None else number]
        for name, number in zip(names, numbers, strict=True)
    ]
