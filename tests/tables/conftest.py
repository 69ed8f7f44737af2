import io
import socket

import openpyxl
import pytest

from bclwidgets.tables import read_table


@pytest.fixture
def read():
    """Read text, or bytes, as an uploaded file."""

    def read(content, filename="table.csv", **options):
        data = content.encode() if isinstance(content, str) else content
        return read_table(data, filename=filename, **options)

    return read


@pytest.fixture
def workbook():
    """The bytes of an .xlsx file with these sheets, after `edit` has had the last one."""

    def workbook(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(sheet)
        book.save(saved := io.BytesIO())
        return saved.getvalue()

    return workbook


@pytest.fixture
def listener():
    """The address of a socket on loopback. The test fails if anything has connected to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
