"""Reading text as people save it."""

import codecs

import pytest

from game import files

TEXT = 'name = "Café €5"\n'


@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")),
        codecs.BOM_UTF16_BE + TEXT.replace("\n", "\r\n").encode("utf-16-be"),
    ],
)
def test_text_is_read_and_written_back_as_it_was_saved(tmp_path, data):
    assert (files.decode(data, tmp_path), files.encode_like(TEXT, data)) == (TEXT, data)


def test_a_file_that_may_be_misread_gets_one_warning_and_keeps_its_bytes(tmp_path, capsys):
    files.decode('name = "Гора"'.encode(), tmp_path / "plain.toml")
    for data in ('name = "Гора"'.encode("cp1251"), "o 床".encode("cp932")):
        assert files.encode_like(files.decode(data, tmp_path / "mine.toml"), data) == data
    (warning,) = capsys.readouterr().err.splitlines()
    assert "mine.toml: it is not UTF-8" in warning


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_an_empty_file_reads_quietly_and_can_be_added_to(tmp_path, caplog, data):
    assert (files.decode(data, tmp_path), files.decode(files.encode_like(TEXT, data), tmp_path)) == ("", TEXT)
    assert not caplog.records
