"""Lessons that a viewer loads, and how a link leads back to them.

A short lesson travels in the link, compressed, so any server can open it. Every loaded lesson is
also kept in memory under a hash of its content, until a restart or until newer ones crowd it out.
"""

import base64
import hashlib
import zlib
from collections.abc import Callable, Container, Mapping
from functools import lru_cache

from sa_engine.core.errors import InputError
from sa_view.cache import Cache
from sa_view.lessons.library import free_id
from sa_view.lessons.reading import MAX_BYTES, Lesson

MOST_LESSONS = 20  # for one viewer
LONGEST_TEXT = 2400  # characters in a link; a QR code holds little more
_LONGEST_ID = 40

_kept = Cache(32 * 2**20)


@lru_cache(MOST_LESSONS)
def _as_link_text(content: bytes) -> str:
    return base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")


def _from_link_text(text: str) -> bytes:
    try:
        reader = zlib.decompressobj()
        content = reader.decompress(base64.urlsafe_b64decode(f"{text}=="), MAX_BYTES)
        if reader.eof:
            return content
    except (ValueError, zlib.error):
        pass
    raise InputError("It is damaged, or the link was cut short. Ask for the link again.")


def fits_in_link(lesson: Lesson) -> bool:
    return len(_as_link_text(lesson.content)) <= LONGEST_TEXT


class LoadedLessons(dict[str, Lesson]):
    """One viewer's, by id. `read` turns a file's content into its lesson."""

    def __init__(self, read: Callable[[bytes], Lesson]) -> None:
        self._read = read

    def add(self, name: str, content: bytes, taken: Container[str]) -> str:
        """Add a file's `content`, in place of any loaded under this `name`, and return its id.

        `taken` holds the ids of the server's own lessons, which are never replaced.
        """
        id = free_id(name[:_LONGEST_ID], taken)
        if id not in self and len(self) >= MOST_LESSONS:
            raise InputError(
                f"At most {MOST_LESSONS} lessons can be loaded. For more, start the app with "
                "anneal-lab --lessons FOLDER."
            )
        self[id] = self._read(content)
        return id

    def parameters_for(self, id: str) -> dict[str, str]:
        """What a link needs, besides the id, to open this one lesson for someone else."""
        if id not in self:
            return {}
        if fits_in_link(self[id]):
            return {"text": _as_link_text(self[id].content)}
        return {"loaded": self._keep(id)}

    def parameters_for_all(self, open_id: str = "") -> dict[str, str]:
        """What the viewer's own address needs, so that a reload finds every one again."""
        parameters = self.parameters_for(open_id)
        keys = [self._keep(id) for id in self if id != open_id or "text" not in parameters]
        return parameters | ({"loaded": ",".join(keys)} if keys else {})

    def follow(self, parameters: Mapping[str, str], taken: Container[str]) -> str | None:
        """Add the lessons that a link's `parameters` lead to. Returns the id of the one to open."""
        wanted = parameters.get("lesson")
        for key in parameters.get("loaded", "").split(",")[:MOST_LESSONS]:
            if (kept := _kept.recall(key)) is not None:
                name, content = kept
                self.add(name, content, taken)
        if "text" in parameters:
            return self.add(wanted or "lesson", _from_link_text(parameters["text"]), taken)
        return wanted

    def _keep(self, id: str) -> str:
        key = hashlib.sha256(f"{id} {self[id].digest}".encode()).hexdigest()[:16]
        _kept.once(key, lambda: (id, self[id].content))
        return key
