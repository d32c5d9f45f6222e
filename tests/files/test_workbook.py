import io

import numpy as np
import openpyxl

from geonmf.files.workbook import workbook


def test_numbers_read_back_exactly_and_text_stays_text():
    names = ["=1+1", "{=A1}", "<r><t>a</t></r>", "https://a.b", "007"]
    numbers = np.array([0.1 + 0.2, 1 / 3, 1e-300, None, 7], object)
    sheet = openpyxl.load_workbook(io.BytesIO(workbook("t", {"a": names, "b": numbers}))).active
    assert list(sheet.values)[1:] == list(zip(names, numbers, strict=True))
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
