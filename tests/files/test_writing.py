import io
import os
import sys

import pytest

from geonmf import InputError
from geonmf.files.writing import check_outputs, write_stdout


def test_an_open_input_counts_as_its_file(tmp_path):
    (path := tmp_path / "graph.csv").write_text("a,b\n")
    with path.open("rb") as redirected:
        with pytest.raises(InputError, match="would overwrite the input"):
            check_outputs([path], [redirected])
        check_outputs([tmp_path / "other.csv"], [redirected])
    check_outputs([path], [io.BytesIO()])
    assert list(tmp_path.iterdir()) == [path]


def test_a_name_that_the_disk_refuses_is_noticed(tmp_path):
    with pytest.raises(InputError, match="Can't write"):
        check_outputs([tmp_path / ("long" * 100)])


@pytest.mark.skipif(os.name != "posix" or not os.geteuid(), reason="needs permissions that bind")
@pytest.mark.parametrize(("locked", "words"), [(".", "denied"), ("out.csv", "read-only")])
def test_an_output_without_permission_is_noticed(locked, words, tmp_path):
    (tmp_path / "out.csv").touch()
    (tmp_path / locked).chmod(0o500)
    with pytest.raises(InputError, match=words):
        check_outputs([tmp_path / "out.csv"])


def test_short_writes_to_standard_output_lose_nothing(monkeypatch):
    class Short(io.BytesIO):
        def write(self, data):
            return super().write(data[:7])

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Short()))
    write_stdout(bytes(range(100)))
    assert sys.stdout.buffer.getvalue() == bytes(range(100))
