"""Cities known by their distances alone: a square table, a triangle, or a list of pairs."""

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.tables import NumberStyle, Row, Table, is_missing, is_number, quoted
from sa_engine.tours.coordinates import MAX_MAGNITUDE
from sa_engine.tours.distances import Metric
from sa_engine.tours.headings import clean_names, columns_called, unit_in
from sa_engine.tours.readings import FileCities

MAX_MATRIX_CITIES = 1_500


def cities_in_matrix(table: Table, title: str) -> FileCities | None:
    """The cities of a distance matrix, or None if the table does not have the shape of one."""
    header, rows = table.header, table.rows
    if not header and _is_numbered_header(rows):
        header, *rows = rows
    count = len(rows)
    widest = max(row.width for row in rows)
    has_labels = widest > count or all(not is_number(row.cells[0]) for row in rows[1:])
    grid = [Row(row.line, row.cells[has_labels:]) for row in rows]
    if count < 3 or widest - has_labels not in (count - 1, count):
        return None
    diagonal = {row.cell(city).lower() for city, row in enumerate(grid)}
    is_blank = all(is_missing(cell) or not cell.strip("0.,e+") for cell in diagonal)
    # Some files put one huge number or an X there. Three columns may also be id, x and y.
    if not (is_blank or (len(diagonal) == 1 and count > 3)):
        return None
    if widest <= 3 and grid[0].cell(1) and grid[1].cell(0) not in ("", grid[0].cell(1)):
        return None
    if widest - has_labels < 3 and all(row.number_count == 2 for row in grid):
        return None
    _require_few(count)
    across = header.cells[: header.width][-count:] if header else []
    down = [row.cells[0] for row in rows] if has_labels else []
    if across != down and sorted(across) == sorted(down):
        raise InputError(
            f"Line {rows[0].line}: the rows must list the cities in the order of the columns."
        )
    names = clean_names(down or (across if len(across) == count else []))
    cells = (cell for row in grid for cell in row.cells)
    style = NumberStyle.shown_by(cells, semicolons=table.separator == ";")
    matrix = np.full((count, count), np.nan)
    for start, row in enumerate(grid):
        for end, cell in enumerate(row.cells[:count]):
            if start != end and not is_missing(cell):
                matrix[start, end] = _read_distance(cell, row.line, style)
    lines = np.array([row.line for row in rows])[:, None].repeat(count, axis=1)
    unit = unit_in(header.cells[0]) if header and header.width > count else ""
    return _cities(matrix, lines, names, title, unit)


def _is_numbered_header(rows: list[Row]) -> bool:
    """True if the first row numbers the columns, as in ",0,1,2"."""
    count = len(rows) - 1
    labels = rows[0].cells[: rows[0].width]
    numbered = [[str(first + city) for city in range(count)] for first in (0, 1)]
    corner = labels[:-count]
    return count > 2 and labels[-count:] in numbered and not any(map(is_number, corner))


def cities_in_pairs(table: Table, title: str) -> FileCities | None:
    """The cities of rows "from, to, distance", or None if the table is not such a list."""
    ends = [*columns_called(table, "from")[:1], *columns_called(table, "to")[:1]]
    if len(set(ends)) < 2:
        ends = table.text_columns
        if len(ends) != 2 or not set(table.column(ends[0])) & set(table.column(ends[1])):
            return None
    distances = [column for column in table.numeric_columns if column not in ends]
    if len(distances) != 1:
        raise InputError(
            f"Line {table.rows[0].line}: a list of pairs needs two columns of cities and one of "
            f"distances, but {len(distances)} columns could be the distances."
        )
    table.require_aligned([*ends, *distances])
    numbers: dict[str, int] = {}
    for row in table.rows:
        for column in ends:
            if not row.cell(column):
                raise InputError(f"Line {row.line}: a city is missing.")
            numbers.setdefault(row.cell(column), len(numbers))
    _require_few(len(numbers))
    matrix = np.full((len(numbers),) * 2, np.nan)
    lines = np.zeros(matrix.shape, int)
    style = table.number_style(distances)
    for row in table.rows:
        pair = numbers[row.cell(ends[0])], numbers[row.cell(ends[1])]
        distance = _read_distance(row.cell(distances[0]), row.line, style)
        if lines[pair] and matrix[pair] != distance:
            raise InputError(
                f"Line {row.line}: line {lines[pair]} gives this pair another distance."
            )
        matrix[pair], lines[pair] = distance, row.line
    return _cities(
        matrix, lines, clean_names(numbers), title, unit_in(table.headings[distances[0]])
    )


def _require_few(count: int) -> None:
    if count > MAX_MATRIX_CITIES:
        raise InputError(
            f"{count:,} cities are past the limit of {MAX_MATRIX_CITIES:,} for given distances."
        )


def _read_distance(cell: str, line: int, style: NumberStyle) -> float:
    distance = style.read(cell, line, "a distance", MAX_MAGNITUDE)
    if distance < 0:
        raise InputError(f"Line {line}: a distance cannot be negative, as {cell} is.")
    return distance


def _cities(
    matrix: np.ndarray, lines: np.ndarray, names: tuple[str, ...], title: str, unit: str
) -> FileCities:
    """A distance that is given one way, with NaN for the other, holds for both."""
    np.fill_diagonal(matrix, 0)
    for triangle in (np.triu_indices(len(matrix), 1), np.tril_indices(len(matrix), -1)):
        if not matrix[triangle].any():  # the unused half, filled with zeros
            matrix[triangle] = matrix.T[triangle]
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    if np.isnan(matrix).any():
        start, end = (
            quoted(names[city]) if names else f"city {city + 1}"
            for city in np.argwhere(np.isnan(matrix))[0]
        )
        raise InputError(f"There is no distance between {start} and {end}. Every pair needs one.")
    require_symmetry(matrix, lines)
    points = classical_scaling(matrix)
    return FileCities(
        points, Metric.MATRIX, names, matrix, title=title, approximate_layout=True, unit=unit
    )


def require_symmetry(matrix: np.ndarray, lines: np.ndarray) -> None:
    differs = matrix != matrix.T
    if differs.any():
        start, end = np.unravel_index(differs.argmax(), differs.shape)
        raise InputError(
            f"Line {lines[start, end]}: the matrix is asymmetric. City {start + 1} to {end + 1} "
            f"is {matrix[start, end]:.15g}, but the way back, on line {lines[end, start]}, "
            f"is {matrix[end, start]:.15g}."
        )


def classical_scaling(matrix: np.ndarray) -> np.ndarray:
    """Points in the plane whose distances resemble those in `matrix`."""
    count = len(matrix)
    squares = matrix**2
    means = squares.mean(axis=0)
    products = (means + means[:, None] - means.mean() - squares) / 2
    # Subspace iteration finds the leading eigenvectors in n² time; finding them all takes n³.
    basis = np.random.default_rng(0).standard_normal((count, min(count, 10)))
    for _ in range(12):
        basis = np.linalg.qr(products @ basis)[0]
    values, vectors = np.linalg.eigh(basis.T @ products @ basis)
    axes = (basis @ vectors * np.sqrt(values.clip(min=0)))[:, ::-1][:, :2]
    return np.pad(axes, [(0, 0), (0, 2 - axes.shape[1])])
