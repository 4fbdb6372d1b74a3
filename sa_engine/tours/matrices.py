"""Cities known by their distances alone: a square table, a triangle, or a list of pairs."""

from collections import Counter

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
    is_wide = max(row.width for row in rows) > count
    has_labels = is_wide or not any(is_number(row.cells[0]) for row in rows[1:])
    grid = [Row(row.line, row.cells[has_labels:]) for row in rows]
    if not _is_square(grid):
        return None
    _require_few(count)
    across = header.cells[: header.width][-count:] if header else []
    down = [row.cells[0] for row in rows] if has_labels else []
    if across != down and sorted(across) == sorted(down):
        raise InputError(
            f"Line {rows[0].line}: the rows must list the cities in the order of the columns."
        )
    names = clean_names(down or (across if len(across) == count else []))
    lines = np.array([row.line for row in rows])[:, None].repeat(count, axis=1)
    unit = unit_in(header.cells[0]) if header and header.width > count else ""
    return _cities(_read_square(grid, table.separator), lines, names, title, unit)


def _is_square(grid: list[Row]) -> bool:
    """As many columns as rows, with much the same thing all down the diagonal."""
    count = len(grid)
    if count < 3 or max(row.width for row in grid) not in (count - 1, count):
        return False
    diagonal = [row.cell(city) for city, row in enumerate(grid)]
    if count > 3:
        return 2 * Counter(diagonal).most_common(1)[0][1] > count
    # Three rows could also be three points, with or without their ids.
    is_blank = all(is_missing(cell) or not cell.strip("0.,e+") for cell in diagonal)
    there, back = grid[0].cell(1), grid[1].cell(0)
    are_points = all(row.width == row.number_count == 2 for row in grid)
    return is_blank and not are_points and (there == back or not there or not back)


def _read_square(grid: list[Row], separator: str) -> np.ndarray:
    """The distances, with NaN where a cell is empty."""
    cells = {cell for row in grid for cell in row.cells}
    style = NumberStyle.shown_by(cells, semicolons=separator == ";")
    matrix = np.full((len(grid),) * 2, np.nan)
    values: dict[str, float] = {}  # most distances occur more than once
    for start, row in enumerate(grid):
        for end, cell in enumerate(row.cells[: len(grid)]):
            if cell not in values:
                if is_missing(cell) or (start == end and not is_number(cell)):
                    continue
                values[cell] = _read_distance(cell, row.line, style)
            matrix[start, end] = values[cell]
    # Some files put a huge number on the diagonal. Any other is a sign of shuffled columns.
    longest = max(values.values(), default=0)
    for row, own in zip(grid, matrix.diagonal(), strict=True):
        if 0 < own < longest:
            raise InputError(
                f"Line {row.line}: a city's distance to itself must be 0, not {own:g}. If these "
                "are coordinates, a header must name the columns x and y."
            )
    return matrix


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
    for row in table.rows:
        if not all(map(row.cell, ends)):
            raise InputError(f"Line {row.line}: a city is missing.")
    names = clean_names(row.cell(column) for row in table.rows for column in ends)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    _require_few(len(numbers))
    matrix = np.full((len(numbers),) * 2, np.nan)
    lines = np.zeros(matrix.shape, int)
    style = table.number_style(distances)
    for row, start, end in zip(table.rows, names[::2], names[1::2], strict=True):
        pair = numbers[start], numbers[end]
        distance = _read_distance(row.cell(distances[0]), row.line, style)
        if lines[pair] and matrix[pair] != distance:
            raise InputError(
                f"Line {row.line}: line {lines[pair]} gives this pair another distance."
            )
        matrix[pair], lines[pair] = distance, row.line
    return _cities(matrix, lines, tuple(numbers), title, unit_in(table.headings[distances[0]]))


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
