"""A widget for any setting. It shows the session's value and reports changes to it.

A slider reruns only itself and the stage. The other widgets here ask outright for the whole page,
because one tap can both leave a slider's box and press a button, and the slider would win.
"""

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Any

import streamlit as st
from streamlit.errors import StreamlitAPIException

from sa_engine.core.errors import InputError
from sa_ui.state import session
from sa_ui.text import as_text
from sa_view.setting_types import (
    Choice,
    File,
    Flag,
    Number,
    Numbers,
    Pick,
    Range,
    Ranges,
    Table,
    Text,
    Upload,
    number_text,
)
from sa_view.settings.catalogue import SETTINGS, reshapes_problem


def bound(key: str, value: Any, report: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and call `report` with what the viewer enters.

    Make `value` the widget's default too. What we write reaches the browser only once, and a widget
    that it builds again later would show its default and report that as an entry.
    """
    state = session.current()
    state.echoes.note_sent(key, value)
    # Writing only when we must leaves alone a slider that the viewer is still moving.
    differs = key not in st.session_state or st.session_state[key] != value
    if differs or state.echoes.is_in_doubt(key):
        st.session_state[key] = value
        state.widget_keys.add(key)

    def on_change() -> None:
        if key not in st.session_state:  # it was on another page
            return
        if state.echoes.take(key, st.session_state[key]):
            report(st.session_state[key])
            st.rerun()
        # An echo is undone, or really going back to that value would not count as a change.
        st.session_state[key] = state.echoes.held[key]

    return {"key": key, "on_change": on_change}


def _report(id: str) -> Callable[[Any], None]:
    return lambda value: attempt(lambda: {id: value})


def attempt(changes: Callable[[], dict[str, Any]]) -> None:
    """Make these changes, or say why they cannot be made."""
    try:
        session.change(**changes())
    except InputError as error:
        session.current().notices = [f"{error} Nothing was changed."]


def typed(parse: Callable[[str], dict[str, Any]]) -> Callable[[str], None]:
    return lambda text: attempt(lambda: parse(text))


def _parser(id: str) -> Callable[[str], None]:
    return typed(lambda text: {id: SETTINGS[id].parse(text)})


def control(*ids: str, place: Any = st, explained: bool = False) -> None:
    """Widgets for those of these settings that apply just now.

    If they are `explained`, each one's help is written under it, and is not a tooltip.
    """
    settings = session.current().settings
    for id in ids:
        setting, value = SETTINGS[id], settings[id]
        if not setting.applies(settings):
            continue
        label, help = setting.label, None if explained else setting.help
        match setting:
            case Number() if setting.stops is not None:
                st.fragment(_slider, key=f"slider-{id}")(setting, help)
            case Number():
                _number_box(setting, place, _parser(id), help=help)
            case Choice():
                options, index = setting.options, list(setting.options).index(value)
                place.selectbox(label, options, index, options.get, help=help,
                                filter_mode=None, **bound(id, value, _report(id)))  # fmt: skip
            case Flag():
                place.toggle(label, value, help=help, **bound(id, value, _report(id)))
            case Pick():
                names = list(setting.among(settings)) or [value]
                place.selectbox(label, names, names.index(value), help=help, filter_mode=None,
                                **bound(id, value, _report(id)))  # fmt: skip
            case Ranges():
                _range_boxes(setting, place)
            case Text():
                # It takes several pasted lines. Enter still applies it: see sa_ui/static/.
                box = place.container(key=f"formula-{id}")
                box.text_area(label, value, "content", help=help, **bound(id, value, _parser(id)))
            case Numbers():
                numbers_box(id, place)
            case File():
                _file_boxes(setting, place)
            case Table():
                _table_editor(setting, place)
        if explained:
            place.container(key=f"help-{id}").caption(as_text(setting.help))


def _number_box(setting: Number, place: Any, report: Callable[[str], None], **options: Any) -> None:
    # A text box, because a number box rounds what it shows and cannot take 1e-6.
    text = setting.format(session.current().settings[setting.id]) or ""
    shown = bound(f"{setting.id}.typed", text, report)
    place.text_input(
        setting.label, text, placeholder=setting.if_empty, autocomplete="off", **shown, **options
    )


def _slider(setting: Number, help: str | None) -> None:
    """A slider, with a box over its right end for typing an exact value. It is a fragment."""

    def then_redraw(report: Callable[[Any], None]) -> Callable[[Any], None]:
        def redraw(value: Any) -> None:
            report(value)
            if not reshapes_problem(setting.id):
                with suppress(StreamlitAPIException):  # the slider may just have left the page
                    st.rerun([f"slider-{setting.id}", session.STAGE])

        return redraw

    assert setting.stops is not None
    settings = session.current().settings
    value = float(settings[setting.id])
    row = st.container(key=f"slider-{setting.id}", gap=None)
    options = sorted({*map(float, setting.stops(settings)), value})
    shown = bound(setting.id, value, then_redraw(_report(setting.id)))
    row.select_slider(setting.label, options, value, number_text, help=help, **shown)
    _number_box(setting, row, then_redraw(_parser(setting.id)), label_visibility="collapsed")


def numbers_box(id: str, place: Any = st) -> None:
    """Several numbers, such as one for each axis."""
    setting, values = SETTINGS[id], session.current().settings[id]

    def parse(text: str) -> dict[str, Any]:
        parts = text.replace(";", " ").replace(", ", " ").strip("()[] ").split()
        if any("," in part for part in parts):  # 0,5 could be one number or two
            raise InputError(
                f"{setting.label}: write decimals with a point, and a space between numbers."
            )
        return {id: setting.parse(",".join(parts))}

    text = ", ".join(map(number_text, values))
    help = f"{setting.help} Write several numbers like this: -1, 2.5"
    place.text_input(setting.label, text, help=help, placeholder="random", autocomplete="off",
                     **bound(id, text, typed(parse)))  # fmt: skip


def _range_boxes(setting: Ranges, place: Any) -> None:
    """A row for each name. Editing one leaves the rest, and those out of use, as they were."""

    def box(row: Any, shown: Range, end: str, label: str) -> None:
        def parse(text: str) -> dict[str, Any]:
            settings = session.current().settings
            now = next((old for old in settings[setting.id] if old.name == shown.name), shown)
            kept = [old for old in settings.entered.get(setting.id, ()) if old.name != shown.name]
            if text.strip():  # an emptied box goes back to its suggestion
                kept.append(Range(**now._asdict() | {end: setting.end(shown.name, text)}))
            return {setting.id: tuple(kept[-setting.MOST :])}

        text, key = number_text(getattr(shown, end)), f"{setting.id}.{shown.name}.{end}"
        row.text_input(label, text, label_visibility="collapsed", autocomplete="off",
                       **bound(key, text, typed(parse)))  # fmt: skip

    rows = place.container(key="ranges", gap="xxsmall")
    rows.markdown(setting.label, help=setting.help)
    ranges = session.current().settings[setting.id]
    name_width = min(10 + 9 * max((len(name) for name, *_ in ranges), default=0), 80)
    for shown in ranges:
        row = rows.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False)
        row.text(shown.name, width=name_width)
        box(row, shown, "low", f"{shown.name} from")
        row.text("to")
        box(row, shown, "high", f"{shown.name} to")


def _file_boxes(setting: File, place: Any) -> None:
    """One box to upload a file, and one to paste the same thing."""
    id, key = setting.id, f"{setting.id}.upload"
    held = session.current().settings[id]

    def uploaded() -> None:
        # A box that has just left the page can still report, and one that returns is empty.
        file = st.session_state.get(key)
        if file is not None and session.current().echoes.take(key, file.file_id):
            _report(id)(Upload(file.getvalue(), PurePath(file.name).stem))

    def pasted(text: str) -> None:
        _report(id)(Upload(text.encode()) if text.strip() else None)

    place.file_uploader(setting.label, key=key, on_change=uploaded, help=setting.help)
    text = held.content.decode() if held and not held.name else ""
    place.text_area("Or paste", text, placeholder=setting.example, **bound(id, text, pasted))
    in_use = f"Using {as_text(held.name)}. " if held and held.name else ""
    place.caption(f"{in_use}The link does not carry your file.")


def _table_editor(setting: Table, place: Any) -> None:
    settings = session.current().settings
    rows = setting.rows_in_use(settings[setting.id], settings)
    labels = [column.label for column in setting.columns]
    # The editor reports edits to the rows that it began with, so new rows get a new editor.
    key = f"{setting.id}.{zlib.crc32(repr(rows).encode())}"

    def edited() -> dict[str, Any]:
        records = [dict(zip(labels, row, strict=True)) for row in rows]
        for number, cells in st.session_state[key]["edited_rows"].items():
            records[int(number)] |= cells
        table = setting.checked([list(record.values()) for record in records])
        return {setting.id: table + settings[setting.id][len(table) :]}

    def on_change() -> None:
        if key in st.session_state:
            attempt(edited)
            st.rerun()

    place.caption(as_text(setting.help))
    place.data_editor(
        [dict(zip(labels, row, strict=True)) for row in rows],
        key=key,
        on_change=on_change,
        hide_index=True,
        disabled=[column.label for column in setting.columns if not column.editable],
    )


def switch(id: str, place: Any = st, among: Sequence[str] = ()) -> None:
    """A choice with all its options in sight, or those that it is `among`."""
    setting, value = SETTINGS[id], session.current().settings[id]
    assert isinstance(setting, Choice)
    place.segmented_control(setting.label, among or setting.options, default=value, required=True,
                            format_func=setting.options.get, label_visibility="collapsed",
                            **bound(id, value, _report(id)))  # fmt: skip


def folded(label: str, draw: Callable[[], object], key: str = "") -> None:
    """An expander whose widgets are only made while it is open, which keeps reruns quick."""
    key = f"fold-{key or label}"
    st.session_state[key] = st.session_state.get(key, False)  # or a new label would shut it
    section = st.expander(label, key=key, on_change=st.rerun)
    if section.open:
        with section:
            draw()


def button(label: str, on_click: Callable[[], object], place: Any = st, **options: Any) -> None:
    def clicked() -> None:
        on_click()
        st.rerun()

    place.button(label, on_click=clicked, **options)


def press(label: str) -> None:
    """Have the next `pressed` with this label say yes."""
    st.session_state[f"pressed-{label}"] = True


def pressed(label: str, place: Any = st, **options: Any) -> bool:
    """A button, and whether it has just been pressed."""
    button(label, lambda: press(label), place, **options)
    return st.session_state.pop(f"pressed-{label}", False)


def action(
    label: str, changes: Callable[[], dict[str, Any]], place: Any = st, **options: Any
) -> None:
    """A button that changes settings."""
    button(label, lambda: attempt(changes), place, **options)
