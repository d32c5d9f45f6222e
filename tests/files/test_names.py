import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from geonmf.files.names import numbered

ODD = ["", "00", "007", "0x7", "0xF4240", "-1", "-0", "+1", " 1", "1.5", "1e1", "9" * 25, "a", "é"]
plain = st.integers(0, 120).map(str)
chunks = st.lists(plain | st.just(""), max_size=6) | st.lists(plain | st.sampled_from(ODD))
column = st.lists(chunks, min_size=1, max_size=3).map(lambda parts: [["5"], *parts])


@settings(max_examples=300)
@given(st.lists(column, min_size=1, max_size=2))
def test_each_cell_gets_its_own_name_back_however_it_is_numbered(columns):
    # Sliced, as the first chunk is under a header.
    arrays = [
        [pa.array(["head", *map(str.strip, part)])[1:] for part in parts] for parts in columns
    ]
    codes, names = numbered(list(map(pa.chunked_array, arrays)), "text")
    names = names.to_pylist()
    cells = [[cell.strip() for part in parts for cell in part] for parts in columns]
    assert [[[*names, ""][code] for code in each] for each in codes] == cells
    assert sorted(names) == sorted({cell for each in cells for cell in each} - {""})
    if all(name.isdigit() and len(name) < 4 and name == str(int(name)) for name in names):
        assert names == sorted(names, key=int)
