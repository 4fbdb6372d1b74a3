"""Telling what a viewer entered from what their browser only repeats."""

import pytest

from sa_ui.state import echoes


@pytest.fixture
def browser(monkeypatch):
    """The values that the browser last sent. Our receipt reaches it only when a test says so."""
    values = {}
    monkeypatch.setattr(echoes.st, "session_state", values)
    monkeypatch.setattr(echoes.st, "text_input", lambda *_, **__: None)
    return values


def sent(*values):
    filter = echoes.Echoes()
    for value in values:
        filter.note_sent("t0", value)
    return filter


def test_an_entry_is_news_only_once(browser):
    filter = sent(10)
    assert [filter.take("t0", value) for value in (10, 12, 12, 10)] == [False, True, False, True]


def test_values_that_we_have_replaced_are_echoes_until_the_receipt_returns(browser):
    filter = sent(10, 20, 30)
    filter.ask_for_receipt()
    receipt = browser.pop("receipt")
    assert [filter.take("t0", value) for value in (10, 20, 30)] == [False] * 3
    browser["receipt"] = receipt
    assert filter.take("t0", 10) and not filter.is_in_doubt("t0")


def test_an_entry_that_crosses_one_of_our_values_is_taken_and_sent_again(browser):
    filter = sent(10, 20)
    assert filter.take("t0", 7) and filter.is_in_doubt("t0")
    assert not filter.take("t0", 20)  # ours arrived after all, and overwrote the box
    assert filter.take("t0", 10)  # the browser had left 10, so this is meant


def test_a_receipt_does_not_vouch_for_what_was_sent_after_it_returned(browser):
    filter = sent(10)
    filter.ask_for_receipt()
    assert filter.take("t0", 12)
    filter.note_sent("t0", 100)
    assert not filter.take("t0", 12)
