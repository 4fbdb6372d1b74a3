"""Results remember what they came from, so that they can be shown. A pickle of one does not."""

from dataclasses import fields
from typing import Any

SOURCE = {"source": True}  # the metadata of such a field


class PickledWithoutSource:
    """A problem may hold a lambda, which cannot be pickled, or a large table."""

    def __getstate__(self: Any) -> dict[str, Any]:
        return vars(self) | {each.name: None for each in fields(self) if each.metadata == SOURCE}
