"""Reading tables, whatever they are about."""

import io
import random
import zipfile
from contextlib import suppress

import openpyxl
import pytest

from sa_engine.core.errors import InputError
from sa_engine.spins.graphs import parse_graph
from sa_engine.tables import read_table
from sa_engine.tours.files import parse_cities

TABLE = "time,height\n0,1.5\n1,-2\n2,6e23\n"
VALUES = [[0, 1.5], [1, -2], [2, 6e23]]


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "   "),
        "Run 7\nSaved,2024\n\n" + TABLE.replace("\n", ",,\n,,\n"),
        "Heights of the second run\n" + TABLE.replace(",", " "),
        "| time | height |\n|-|-|\n| 0 | 1.5 |\n| 1 | -2 |\n| 2 | 6e23 |",
        "# time height\n" + TABLE.partition("\n")[2].replace(",", " "),
        TABLE.replace("\n", "\n(s),(m)\n", 1),
        TABLE.replace("\n", "\ns,m\n", 1).replace("1.5", "１．５"),
    ],
)
def test_headings_need_not_be_known(content):
    table = read_table(content)
    assert [heading.split()[0] for heading in table.headings] == ["time", "height"]
    assert table.numbers(table.numeric_columns).values.tolist() == VALUES


def test_columns_without_a_header_are_numbered():
    table = read_table("a,1,2\nb,3,4")
    assert table.headings == ["column 1", "column 2", "column 3"]
    assert (table.text_columns, table.numeric_columns) == ([0], [1, 2])


def test_gaps_are_named_or_refused():
    table = read_table("t,h,note\n0,,a\n1,2,\n\nNA,3,b\n4,#DIV/0!\n5\n6,7")
    values, lines, gaps = table.numbers([0, 1], skip_gaps=True)
    assert (values.tolist(), lines, gaps) == ([[1, 2], [6, 7]], [3, 8], [2, 5, 6, 7])
    with pytest.raises(InputError, match="Line 2: h is missing"):
        table.numbers([0, 1])
    with pytest.raises(InputError, match="Line 5: height must be a number, not '4O'"):
        read_table(TABLE + "3,4O").numbers([0, 1], skip_gaps=True)


def test_empty_rows_do_not_hide_the_separator():
    assert read_table(",\n" * 60_000 + "1;2").rows == [(60_001, ["1", "2"])]


def test_the_limits_on_a_table():
    with pytest.raises(InputError, match="limit of 2,000 columns"):
        read_table("1," * 2001)
    with pytest.raises(InputError, match="limit of 300,000 items"):
        read_table("[" + "()," * 300_000 + "]")
    assert len(read_table(TABLE, max_rows=3).rows) == 3
    with pytest.raises(InputError, match="limit of 2 rows"):
        read_table(TABLE, max_rows=2)


def test_a_workbook_is_read_from_its_sheet_of_numbers():
    rows = [["Trip"], [], [None, "City", "Lat", "Lon"], [None, "Köln", 50.941, 6.958]]
    content = workbook([["Read me"], ["Made in", 2024]], [*rows, [None, "Oslo", "59,9", 10]])
    assert [row.line for row in read_table(content).rows] == [4, 5]
    cities = parse_cities(content)
    assert cities.names == ("Köln", "Oslo")
    assert cities.points.tolist() == [[6.958, 50.941], [10, 59.9]]


def test_bad_workbooks_are_refused():
    with pytest.raises(InputError, match="workbook is damaged"):
        read_table(workbook([[1, 2]])[:-30])
    swollen = io.BytesIO()
    with zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(30_000_001))
    with pytest.raises(InputError, match="limit of 30 MB"):
        read_table(swollen.getvalue())


def test_damaged_tables_raise_only_input_errors():
    rng = random.Random(0)
    samples = [
        "Stop no x y\n1 0 0\n2 3 0\n3 3 4",
        "City,Lat,N/S,Lon,E/W\nLima,12,S,77,W\nOslo,59,N,10,E",
        ",A,B,C\nA,0,1,2\nB,1,0,3\nC,2,3,0",
        "from to km\nA B 1\nB C 2\nA C 3",
        "3 2\n1 2 1\n2 3 1",
        "[{'x': 0, 'y': 1},\n {'x': 2, 'y': 3}]",
        "p = [('A', 0, 1), ('B', 2, 3)]",
        'City,Where\nLima,"-12.05, -77.04"',
        '{"type": "Feature", "geometry": {"type": "Point", "coordinates": [1,2]}}',
    ]
    read = 0
    for _ in range(1000):
        content = list(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(content) + 1)
            damage = rng.choices("\n\n\t  ,,;.\"'#%()[]{}:|-019exyN°²", k=rng.randint(0, 3))
            content[start : start + rng.choice([0, 1, 2, 4, 20])] = damage
        for parse in (parse_cities, parse_graph):
            with suppress(InputError):
                read += bool(parse("".join(content)))
    assert read > 50
