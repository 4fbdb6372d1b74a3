"""Reading cities from TSPLIB files and tables, and writing tours."""

import csv
import io
import json
import os
import random
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from sa_engine.core.errors import InputError
from sa_engine.tables import MAX_FILE_BYTES
from sa_engine.tours.cities import MAX_CITIES, Cities
from sa_engine.tours.distances import Metric
from sa_engine.tours.files import (
    parse_cities,
    read_cities,
    tour_as_csv,
    tour_as_tsplib,
)
from sa_engine.tours.matrices import MAX_MATRIX_CITIES
from sa_engine.tours.readings import Reading, length_unit, read_as, readings_of

POINTS = [[1.5, 2.0], [-3.0, 40.25], [5.0, 6.5]]
NAMES = ("Köln", "New York", "Rome")
TABLE = "name,x,y\nKöln,1.5,2\nNew York,-3,40.25\nRome,5,6.5\n"
BARE_TABLE = "1.5,2\n-3,40.25\n5,6.5\n"
INSTANCE = """NAME : three
TYPE : TSP
DIMENSION : 3
EDGE_WEIGHT_TYPE : EUC_2D
NODE_COORD_SECTION
1 1.5 2
2 -3 40.25
3 5 6.5
EOF
"""
MATRIX = np.array([[0, 3, 5, 9], [3, 0, 4, 7], [5, 4, 0, 6], [9, 7, 6, 0]])
LAYOUTS = {
    "FULL_MATRIX": "0 3 5 9\n3 0 4 7\n5 4 0 6\n9 7 6 0",
    "UPPER_ROW": "3 5 9 4 7 6",
    "LOWER_ROW": "3 5 4 9 7 6",
    "UPPER_COL": "3 5 4 9 7 6",
    "LOWER_COL": "3 5 9 4 7 6",
    "UPPER_DIAG_ROW": "0 3 5 9 0 4 7 0 6 0",
    "LOWER_DIAG_ROW": "0 3 0 5 4 0 9 7 6 0",
    "UPPER_DIAG_COL": "0 3 0 5 4 0 9 7 6 0",
    "LOWER_DIAG_COL": "0 3 5 9 0 4 7 0 6 0",
}


def explicit(layout, weights, count=4):
    return (
        f"TYPE: TSP\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        f"EDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{weights}\n"
    )


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeff" + TABLE,
        TABLE.replace("ö", "o\u0308"),
        *(TABLE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(TABLE.replace(",", separator) for separator in (";", "\t", "|", " ", "   ", " , ")),
        *(TABLE.replace(",", separator).replace(".", ",") for separator in ";\t "),
        *(TABLE.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n", ",,\n,,\n")),
        "My cities, x and y\nSaved,2024\n\n" + TABLE,
        "sep=;\n" + TABLE.replace(",", ";"),
        f"```csv\n{TABLE}```",
        TABLE.replace("name,x,y", "City,X (km),posY").replace("-", "−").encode(),
        TABLE.partition("\n")[2],
        "7,Köln,1.5,2\n30,New York,-3,40.25\n12,Rome,5,6.5",
        'Y,id,note,Name,X\n2,1,"a,\nb",Köln,"1,5"\n"40,25",2,,New York,-3\n"6,5",3,,Rome,5',
    ],
)
def test_a_table_saved_another_way_gives_the_same_cities(content):
    cities = parse_cities(content)
    assert (cities.points.tolist(), cities.names, cities.metric) == (POINTS, NAMES, Metric.PLANE)


@pytest.mark.parametrize(
    "content",
    [
        BARE_TABLE,
        BARE_TABLE.replace("-", "−").encode(),
        "Three cities\n" + BARE_TABLE,
        "sep=,\n" + BARE_TABLE,
        "1,5 2\n-3 40,25\n5 6,5",
        "# x y\n1.5 2\n# a remark\n-3 40.25\n5 6.5",
        "1 1.5 2\n2 -3 40.25\n3 5 6.5",
        "(1.5, 2),\n(-3, 40.25),\n(5, 6.5)",
        ",x,y\n0,1.5,2\n1,-3,40.25\n2,5,6.5",
        INSTANCE,
        INSTANCE.lower().replace(" : ", ":").replace("eof", ""),
        INSTANCE.replace("1 1.5 2\n", "").replace("EOF", "001\t15e-1 2"),
        INSTANCE.replace(".", ",").replace("\n", " \r\n\r\n"),
    ],
)
def test_cities_without_names(content):
    assert parse_cities(content).points.tolist() == POINTS


@pytest.mark.parametrize("name", ["Zürich", "Łódź", "東京", "Москва"])
def test_utf8_is_not_mistaken_for_another_encoding(name):
    assert parse_cities(f"{name},−3,2".encode()).names == (name,)


@pytest.mark.parametrize(
    "content",
    [
        "lat,lon\n-33.875,151.25",
        "LONGITUDE;Latitude (°)\n151,250;-33,875",
        "x,y,lng,lat\n1,2,151.25,-33.875",
        "lat,long\n33°52'30\"S,151.25° E",
    ],
)
def test_latitude_and_longitude(content):
    cities = parse_cities(content)
    assert cities.metric == Metric.GLOBE
    np.testing.assert_allclose(cities.points, [[151.25, -33.875]])


@pytest.mark.parametrize(
    ("content", "point"),
    [
        ("1.234,5;2.000", [1234.5, 2000]),
        ("1,234.5\t2,000", [1234.5, 2000]),
        ("1 234,5;2,125", [1234.5, 2.125]),
        ("1.234,2", [1.234, 2]),
    ],
)
def test_other_numbers_settle_what_a_mark_means(content, point):
    assert parse_cities(content).points.tolist() == [point]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_few_cities_and_repeated_points(count):
    assert parse_cities("4,4\n" * count).points.tolist() == [[4, 4]] * count
    cities = parse_cities(explicit("FULL_MATRIX", "0 " * count**2, count))
    assert cities.points.tolist() == [[0, 0]] * count


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no cities"),
        ("x,y\n", "no cities"),
        (b"PK\x03\x04\x00\x00", "not a text file"),
        (TABLE.replace("40.25", "4O"), "Line 3: y must be a number, not '4O'"),
        (TABLE.replace("-3", ""), "Line 3: x is missing"),
        (TABLE.replace("1.5", "nan"), "Line 2"),
        (TABLE.replace("1.5", "1e999"), "Line 2.*limit"),
        (TABLE.replace("1.5", "1,5"), "Line 2 has 4 cells"),
        (TABLE.replace("Köln", '"Köln'), "Line 2.*quotation mark"),
        (TABLE + "Source: an distances\n", "Line 5"),
        (TABLE + "Total,3.5,48.75\n", "Line 5.*summary"),
        ("Oslo,1,2\n" + TABLE, "Line 1.*above the header"),
        ('x,y,note\n1,2,"a\n3,4,b\n5,6,c', "Line 2.*quotation mark"),
        ("x,y,size\n1,2,3\n4,5\n6,7,8", "Line 3 has 2 cells"),
        ("x,y,x\n1,2,3", "Line 1.*several columns"),
        ("x;y\n1,234;5", "Line 2.*ambiguous"),
        ("x;y\n980;1.234", "Line 2.*ambiguous"),
        ("lat,lon\n120,30", "Line 2: latitude must be between"),
        ("1,5,2,5\n3,5,4,5", "Line 1.*which two columns"),
        ("10,20,3\n50,7,4\n31,8,4", "Line 1.*which two columns"),
        *((f"{row}\n{BARE_TABLE}", "Line 1") for row in ("1,", "7", "a,2", "?,?", "1;2", "NA,NA")),
        *((f"{row}\n1 2\n3 4", "Line 1") for row in ("NA NA", "nan nan", "1", "a 2")),
        *(
            (f"{row}\nA,1,2\nB,3,4", "Line 1")
            for row in ("Oslo", "Oslo,,", "Oslo,1", "Oslo,n/a,n/a", "#1,x2,3", "#,1,")
        ),
        (INSTANCE.replace(": TSP", ": ATSP"), "Line 2.*ATSP.*asymmetric"),
        (INSTANCE.replace(": TSP", ": CVRP"), "CVRP"),
        (INSTANCE.replace("EUC_2D", "EUC_3D"), "Line 4.*EUC_3D"),
        (INSTANCE.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "Line 9: FIXED_EDGES_SECTION"),
        (INSTANCE.replace("DIMENSION : 3\n", ""), "no DIMENSION"),
        (INSTANCE.replace(": 3", ": 4"), "City 4 is missing"),
        (INSTANCE.replace(": 3", ": 2"), "Line 8"),
        (INSTANCE.replace("2 -3", "1 -3"), "Line 7.*already on line 6"),
        (INSTANCE.replace("40.25", "far"), "Line 7"),
        (INSTANCE + "4 1 1", "Line 10.*after EOF"),
        (INSTANCE.replace(": 3", f": {MAX_CITIES + 1}"), "limit of 50,000"),
        (explicit("UPPER_ROW", "1", MAX_MATRIX_CITIES + 1), "limit of 1,500"),
        (explicit("UPPER_ROW", "1 2 3"), "has 3 distances"),
        (explicit("UPPER_ROW", "1 2 3\n4 5 6\n7"), "Line 8"),
        (explicit("UPPER_ROW", "1 2 3\n4 nan 6"), "Line 7"),
        (explicit("FULL_MATRIX", "0 1\n2 0", 2), "Line 6.*asymmetric"),
    ],
)
def test_bad_input_is_named(content, message):
    with pytest.raises(InputError, match=message):
        parse_cities(content)


def test_limits():
    assert len(parse_cities("1,2\n" * MAX_CITIES).points) == MAX_CITIES
    with pytest.raises(InputError, match="limit of 50,000"):
        parse_cities("# remark\n" * 20 + "1,2\n" * (MAX_CITIES + 1))
    with pytest.raises(InputError, match="1,100,000 lines"):
        parse_cities("\n" * 2_000_000)
    with pytest.raises(InputError, match="limit of 20 MB"):
        parse_cities(b" " * (MAX_FILE_BYTES + 1))


def test_reading_from_a_path(tmp_path):
    path = tmp_path / "trip.tsp"
    with pytest.raises(InputError, match=r"Cannot read.*trip"):
        read_cities(path)
    path.write_text(TABLE, encoding="utf-8")
    assert (read_cities(path).title, read_cities(str(path)).names) == ("trip", NAMES)


def test_damaged_files_raise_only_input_errors():
    rng = random.Random(0)
    samples = [TABLE, BARE_TABLE, INSTANCE, "lat lon\n1 2", explicit("UPPER_ROW", "3 5 9 4 7 6")]
    for _ in range(2000):
        content = bytearray(rng.choice(samples).encode())
        for _ in range(rng.randint(1, 4)):
            start = rng.randrange(len(content) + 1)
            damage = rng.choices(b"\n\t ,;.\"'#()-019exy\xff\xb2", k=rng.randint(0, 3))
            content[start : start + rng.randint(0, 4)] = damage
        with suppress(InputError):
            assert np.isfinite(parse_cities(bytes(content)).points).all()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_matrix_layout(layout):
    cities = parse_cities(explicit(layout, LAYOUTS[layout]))
    np.testing.assert_array_equal(cities.matrix, MATRIX)
    assert cities.approximate_layout


def test_display_data_is_used():
    cities = parse_cities(explicit("UPPER_ROW", "7\nDISPLAY_DATA_SECTION\n1 0 1\n2 2 3", 2))
    assert cities.points.tolist() == [[0, 1], [2, 3]]
    assert not cities.approximate_layout


def test_the_layout_recovers_distances_in_a_plane():
    points = np.random.default_rng(1).random((30, 2))
    matrix = cdist(points, points)
    layout = parse_cities(explicit("FULL_MATRIX", " ".join(map(str, matrix.flat)), 30)).points
    np.testing.assert_allclose(cdist(layout, layout), matrix, atol=1e-9)


def test_geo_truncates_degrees_and_puts_longitude_first():
    cities = parse_cities(INSTANCE.replace("EUC_2D", "GEO").replace("1.5 2", "38.54 -20.57"))
    np.testing.assert_allclose(cities.points[0], [-20.95, 38.9])


@pytest.mark.parametrize("metric", [Metric.PLANE, Metric.GLOBE])
def test_a_csv_tour_reads_back_exactly(metric):
    cities = Cities(np.array(POINTS) / 7, metric, ('A "b", c', "Köln", "x;y"))
    again = parse_cities(tour_as_csv(cities, np.array([2, 0, 1])))
    np.testing.assert_array_equal(again.points, cities.points[[2, 0, 1]])
    assert (again.names, again.metric) == (("x;y", 'A "b", c', "Köln"), metric)


def test_formula_like_names_stay_text():
    names = ("=1+1", "+1", "-1", "@A1", "\t=1")
    text = tour_as_csv(Cities(np.zeros((5, 2)), names=names), range(5))
    assert [row["name"] for row in csv.DictReader(io.StringIO(text))] == [f"'{n}" for n in names]


def test_tsplib_tour():
    assert tour_as_tsplib(parse_cities(INSTANCE), [2, 0, 1]) == (
        "NAME : three.tour\nTYPE : TOUR\nDIMENSION : 3\nTOUR_SECTION\n3\n1\n2\n-1\nEOF\n"
    )


@pytest.mark.skipif(
    "ANNEAL_LAB_TEST_DATA" not in os.environ, reason="ANNEAL_LAB_TEST_DATA is unset"
)
def test_published_instances_and_optimal_tours():
    folder = Path(os.environ["ANNEAL_LAB_TEST_DATA"]) / "tsplib"
    optima = json.loads((folder / "optima.json").read_text())
    instances = {path.stem: read_cities(path) for path in folder.glob("*.tsp")}
    assert instances.keys() == optima.keys()
    for name, cities in instances.items():
        assert cities(np.arange(len(cities))) >= optima[name], name
    tours = list(folder.glob("*.opt.tour"))
    assert tours
    for path in tours:
        name = path.name.removesuffix(".opt.tour")
        numbers = path.read_text().partition("TOUR_SECTION")[2].partition("-1")[0].split()
        assert instances[name](np.array(numbers, dtype=int) - 1) == optima[name], name


def test_files_from_courses_give_their_lengths(outside_data):
    folder = outside_data / "inputs" / "cities"
    cases = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    assert cases
    for case in cases:
        cities = read_cities(folder / case["file"])
        length = cities(np.arange(len(cities)))
        assert length == pytest.approx(case["length"], rel=2e-5), case["file"]


def length(cities):
    return cities(np.arange(len(cities)))


RECTANGLE = [[0, 0], [3, 0], [3, 4], [0, 4]]
STOPS = "1 0 0 7\n2 3 0 9\n3 3 4 2\n4 0 4 5"


@pytest.mark.parametrize(
    "content",
    [
        *(
            f"{header}\n{STOPS}"
            for header in (
                "Stop no x y load",
                "Delivery stop x y load",
                "stop x y load in tonnes",
                "CUST NO.   XCOORD.   YCOORD.   READY  TIME",
                "# id x (km) y (km) load",
                "id x coordinate y coordinate load",
                '"first stop" x y load',
            )
        ),
        "City name x y\nNew Ash 0 0\nBirch 3 0\nCedar 3 4\nElm 0 4",
        "city  land  x  y\nNew Ash  UK  0  0\nBirch 2  UK  3  0\nCedar  UK  3  4\nElm  UK  0  4",
        "name x y notes\nA 0 0\nB 3 0 far away\nC 3 4\nD 0 4 late",
        "My trip\n\nA,0,0\nB,3,0\nC,3,4\nD,0,4",
        "name,x,y\n,km,km\nA,0,0\nB,3,0\nC,3,4\nD,0,4",
        "4\n0 0\n3 0\n3 4\n0 4",
        "4\n1,0,0\n2,3,0\n3,3,4\n4,0,4",
        "| x | y |\n|:--|--:|\n| 0 | 0 |\n| 3 | 0 |\n| 3 | 4 |\n| 0 | 4 |",
        "a | b\n--- | ---\n0 | 0\n3 | 0\n3 | 4\n0 | 4",
        "[(0, 0), (3, 0), (3, 4), (0, 4)]",
        "cities = np.array([\n  [0, 0],  # depot\n  [3, 0],\n  [3, 4],\n  [0, 4],\n])",
        "[[0. 0.]\n [3. 0.]\n [3. 4.]\n [0. 4.]]",
        "P = [0 0; 3 0; 3 4; 0 4];",
        "{'A': (0, 0), 'B (old)': (3, 0), 'C': (3, 4), 'D': (0, 4)}",
        "[('A', 0, 0), ('B', 3, 0), ('C', 3, 4), ('D', 0, 4)]",
        "A (0, 0)\nB (3, 0)\nC: (3, 4)\nD = (0, 4)",
        "x,y\n(0, 0)\n(3, 0)\n(3, 4)\n(0, 4)",
        json.dumps(RECTANGLE, indent=2),
        json.dumps([{"y": y, "load": 9, "x": x} for x, y in RECTANGLE], indent=2),
        '"x" "y"\n"7" 0 0\n"2" 3 0\n"30" 3 4\n"4" 0 4',
        '"","x","y"\n"1",0,0\n"2",3,0\n"3",3,4\n"4",0,4',
        "   load  x  y\n0     5  0  0\n1     6  3  0\n2     7  3  4\n3     8  0  4",
        "x\ty\nA\t0\t0\nB\t3\t0\nC\t3\t4\nD\t0\t4",
        "Ort;Rechts;Hoch\nA;0;0\nB;3;0\nC;3;4\nD;0;4",
        "1\t0 0\n2\t3 0\n3\t3 4\n4\t0 4",
    ],
)
def test_other_ways_to_write_a_rectangle(content):
    cities = parse_cities(content)
    assert (cities.points.tolist(), cities.metric) == (RECTANGLE, Metric.PLANE)


LIMA_AND_OSLO = [[-77.04, -12.05], [10.75, 59.91]]


@pytest.mark.parametrize(
    "content",
    [
        "City,Lat,N/S,Lon,E/W\nLima,12.05,S,77.04,W\nOslo,59.91,N,10.75,E",
        "City,lat,lon,lat_dir,lon_dir\nLima,12.05,77.04,South,West\nOslo,59.91,10.75,North,East",
        "City Lat Lon\nLima 12.05 S 77.04 W\nOslo 59.91 N 10.75 E",
        "Lima,12.05,S,77.04,W\nOslo,59.91,N,10.75,E",
        "Lima,W,77.04,S,12.05\nOslo,E,10.75,N,59.91",
        "Lima 12.05°S 77.04°W\nOslo 59.91°N 10.75°E",
        "Lima;77°2.4'W;12°3'S\nOslo;10°45'E;59°54'36\"N",
        "City,Lat (°N),Lon (°W)\nLima,-12.05,77.04\nOslo,59.91,-10.75",
        "City,°S,°W\nLima,12.05,77.04\nOslo,-59.91,-10.75",
        "City,Latitude,West longitude\nLima,-12.05,77.04\nOslo,59.91,10.75 E",
        "City,Lat (N/S),Lon (W negative)\nLima,-12.05,-77.04\nOslo,59.91,10.75",
        "City,Lat,Lon,Zone\nLima,-12.05,-77.04,N\nOslo,59.91,10.75,S",
        'City,Where\nLima,"-12.05, -77.04"\nOslo,"59.91, 10.75"',
        "City,geometry\nLima,POINT (-77.04 -12.05)\nOslo,POINT (10.75 59.91)",
        "country_name,city_name,lat,lng\nPeru,Lima,-12.05,-77.04\nNorway,Oslo,59.91,10.75",
        "country,capital,lat,lng\nPeru,Lima,-12.05,-77.04\nNorway,Oslo,59.91,10.75",
        "Lima, -12.05, -77.04\nOslo, 59.91, 10.75",
        "Lima, -77.04, -12.05\nOslo, 10.75, 59.91",
        json.dumps(
            {
                "type": "FeatureCollection",
                "features": [
                    {
                        "type": "Feature",
                        "properties": {"country_name": "Somewhere", "NAME": name},
                        "geometry": {"type": "Point", "coordinates": [*point, 100]},
                    }
                    for name, point in zip(["Lima", "Oslo"], LIMA_AND_OSLO, strict=True)
                ],
            }
        ),
    ],
)
def test_lima_stays_in_peru(content):
    cities = parse_cities(content)
    assert (cities.metric, cities.names) == (Metric.GLOBE, ("Lima", "Oslo"))
    np.testing.assert_allclose(cities.points, LIMA_AND_OSLO)


CAPITALS = "59.91, 10.75\n48.86, 2.35\n41.90, 12.50\n40.42, -3.70"


def test_degrees_without_a_header_are_a_guess_that_can_be_switched():
    kilometres = length(parse_cities("lat,lon\n" + CAPITALS))
    assert kilometres == pytest.approx(1342 + 1106 + 1364 + 2388, rel=1e-3)
    cities = parse_cities(CAPITALS)
    assert (length(cities), length_unit(cities)) == (kilometres, "km")
    assert readings_of(cities) == (Reading.LAT_LON, tuple(Reading), True)
    for reading in Reading:
        switched, asked = read_as(cities, reading), parse_cities(CAPITALS, degrees=reading.value)
        assert length(switched) == length(asked)
        assert readings_of(switched) == readings_of(asked) == (reading, tuple(Reading), False)
    flat = parse_cities(CAPITALS, degrees=False)
    assert (flat.points[0].tolist(), length_unit(flat)) == ([59.91, 10.75], "map units")


def test_a_header_decides_unless_the_caller_does():
    text = "name, x, y\nOslo, 10.7, 59.9\nRome, 12.5, 41.9"
    assert readings_of(parse_cities(text)) == (Reading.PLANE, tuple(Reading), False)
    assert length(parse_cities(text, degrees=True)) == pytest.approx(2 * 2005, rel=1e-3)
    assert parse_cities("lat,lon\n1,2", degrees=False).points.tolist() == [[2, 1]]
    far = "500,20\n700,30"
    assert readings_of(parse_cities(far)) == (Reading.PLANE, (Reading.PLANE,), False)
    with pytest.raises(InputError, match="Line 1: latitude must be between"):
        parse_cities(far, degrees=True)
    with pytest.raises(InputError, match="cannot be read as 'lat-lon'"):
        read_as(parse_cities(far), Reading.LAT_LON)
    with pytest.raises(InputError, match="degrees must be"):
        parse_cities(far, degrees="yes")


@pytest.mark.parametrize(("low", "high"), [(0, 1), (0, 10), (0, 50), (0, 100), (-50, 50)])
def test_made_up_points_stay_on_a_plane(low, high):
    for points in np.random.default_rng(0).uniform(low, high, (20, 15, 2)):
        text = "\n".join(f"P{i},{x:.3f},{y:.2f}" for i, (x, y) in enumerate(points))
        assert parse_cities(text).metric == Metric.PLANE


SQUARE = "0,3,5,9\n3,0,4,7\n5,4,0,6\n9,7,6,0"
PAIRS = "A,B,3\nA,C,5\nA,D,9\nB,C,4\nD,B,7\nC,D,6"


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (SQUARE, ""),
        ("4\n" + SQUARE.replace(",", "  "), ""),
        (SQUARE.replace("0", "-"), ""),
        (SQUARE.replace("0", "9999"), ""),
        (str(MATRIX), ""),
        (str(MATRIX.tolist()), ""),
        (str(np.triu(MATRIX)), ""),
        ("0\n3 0\n5 4 0\n9 7 6 0", ""),
        ("0,1,2,3\n" + SQUARE, "0123"),
        (",1,2,3,4\n1,0,3,5,9\n2,3,0,4,7\n3,5,4,0,6\n4,9,7,6,0", "1234"),
        ("A,B,C,D\n" + SQUARE, "ABCD"),
        ("km,A,B,C,D\nA,0,3,5,9\nB,3,0,4,7\nC,5,4,0,6\nD,9,7,6,0", "ABCD"),
        ("A B C D\nA 0 3 5 9\nB 3 0 4 7\nC 5 4 0 6\nD 9 7 6 0", "ABCD"),
        (";A;B;C;D\nA;;3;5;9\nB;;;4;7\nC;;;;6\nD;;;;", "ABCD"),
        (";A;B;C;D\nA;0;;;\nB;3;0;;\nC;5;4;0;\nD;9;7;6;0", "ABCD"),
        (";W;X;Y;Z\nW;0;3;5;9\nX;3;0;4;7\nY;5;4;0;6\nZ;9;7;6;0", "WXYZ"),
        (PAIRS, "ABCD"),
        (PAIRS.replace(",", " "), "ABCD"),
        (f"City 1,City 2,Distance\n{PAIRS}\nB,A,3\nA,A,0", "ABCD"),
        ("from,to,km\n" + PAIRS.translate(str.maketrans("ABCD", "1234")), "1234"),
    ],
)
def test_tables_of_distances(content, names):
    cities = parse_cities(content)
    np.testing.assert_array_equal(cities.matrix, MATRIX)
    assert (cities.names, length(cities)) == (tuple(names), 22)
    assert length_unit(cities) == ("km" if "km" in content else "file units")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Oslo,Norway,,\nRome,Italy,1,2\nBern,Suisse,3,4", "Line 1"),
        ("4,5,3,0\n5,4,0,3\n3,0,4,5\n0,3,5,4", "Line 1.*distance to itself"),
        ("5\n0 0\n3 0\n3 4", "Line 1.*count of the cities, which is 3"),
        ("Pos x Pos y a b\n" + STOPS, "Line 1.*6 words for 4 columns"),
        ("id,x,y\n" + STOPS.replace(" ", ","), "Line 2 has 4 cells"),
        ("lat,lon (°W)\n40,-74\n34,-118", "minus sign would mean east"),
        ("lat,NS,lon,EW\n-12,S,77,W", "Line 2"),
        ("lat,NS,lon,EW\n77,W", "Line 2"),
        ("lat,NS,lon,EO\n12,S,77,O", "Line 2"),
        (SQUARE.replace("9,7", "8,7"), "Line 1.*asymmetric.*line 4"),
        (SQUARE.replace("4", "-4"), "Line 2.*negative"),
        (SQUARE.replace("4", ""), "no distance between city 2 and city 3"),
        (",B,A,C\nA,0,1,2\nB,1,0,3\nC,2,3,0", "order of the columns"),
        (PAIRS.replace("B,C,4\n", ""), "no distance between 'B' and 'C'"),
        (PAIRS + "\nA,B,4", "Line 7: line 1 gives"),
        (PAIRS + "\nB,A,4", "asymmetric"),
        ("[(0, 0),\n (3, O),\n (3, 4)]", "Line 2"),
        ("[(0, 0),\n 3, 0, 1,\n (3, 4)]", "Line 2"),
        ('{"type": "Point", "coordinates": [1, 200]}', "Point 1: latitude"),
        ('{"type": "Point", "coordinates": [1]}', "not valid GeoJSON"),
        ('{"type": "Point",\n "coordinates": [1, 2', "Line 2.*not valid GeoJSON"),
        ('{"type": "Feature", "geometry": {"type": "Polygon"}}', "'Polygon'.*must be points"),
    ],
)
def test_doubtful_files_are_refused(content, message):
    with pytest.raises(InputError, match=message):
        parse_cities(content)


def test_the_unit_comes_from_the_file():
    units = [length_unit(parse_cities(text)) for text in ("x_m,y_m\n1,2", TABLE, INSTANCE)]
    assert units == ["m", "map units", "file units"]


def test_excel_can_tell_that_a_csv_tour_is_utf8():
    saved = tour_as_csv(parse_cities(TABLE), range(3)).encode()
    assert saved.startswith(b"\xef\xbb\xbforder,") and "Köln".encode() in saved
