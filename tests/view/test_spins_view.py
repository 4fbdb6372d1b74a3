"""What the page draws and says of spins, and "Where it freezes" on every kind."""

import numpy as np
import pytest

import sa_engine as sa
from sa_view.exports.pictures import still_picture
from sa_view.exports.script import python_script
from sa_view.kinds.spins.layout import layout
from sa_view.kinds.spins.words import lattice_ending, sweeps_to_order, too_large_to_order
from sa_view.scenes.catalogue import packed_view_for, view_for, work_for
from sa_view.scenes.view import HEAVY
from sa_view.setting_types import Upload
from sa_view.settings.catalogue import KINDS
from sa_view.settings.links import link_parameters, read_link
from sa_view.settings.values import Settings

SPINS = Settings({"problem": "spins"})


def test_the_share_of_unsatisfied_bonds_is_the_one_that_is_drawn():
    view = view_for("problems", SPINS.but(model="glass", lattice=6, field=0.35, length=20.0))
    frames, walls = view.scene.frames, view.scene.charts[0].marks[1]
    up = frames["up"].reshape(-1, 6, 6)
    differ = np.hstack([(up != np.roll(up, -1, axis)).reshape(-1, 36) for axis in (2, 1)])
    assert frames["unsatisfied"] == pytest.approx((differ != walls.opposed).mean(axis=1))
    assert frames["magnetisation"] == pytest.approx(2 * up.mean(axis=(1, 2)) - 1, abs=0.006)


def test_a_large_lattice_flows_in_under_a_megabyte_and_any_step_can_be_inspected():
    ready = packed_view_for("problems", SPINS.but(lattice=128))
    assert len(ready.scene.data) < 10**6 and ready.nbytes < 10**7
    assert "too large to order" in ready.view.warnings[0]
    scene = view_for("problems", SPINS.but(lattice=128)).scene
    assert np.diff(scene.frames["up"], axis=0).any(axis=1).sum() > 20 * scene.seconds
    window = ready.window_at(4_321_000)
    flips = (window["up"][1:] != window["up"][:-1]).sum(axis=1)
    assert 4_321_000 in window["step"] and (flips == window["accepted"][1:]).all()


@pytest.mark.parametrize(("side", "field"), [(16, 0), (24, 0), (48, 0.1)])
def test_the_warning_is_given_when_most_runs_do_end_in_domains(side, field):
    lattice = sa.lattice(side, field=field)
    for share, warns in ((0.3, True), (5, False)):
        schedule = sa.suggest_schedule(lattice, int(share * sweeps_to_order(lattice) * side**2))
        ends = sa.run_many(lattice, schedule, runs=30, seed=1).x
        assert bool(too_large_to_order(lattice, schedule)) == warns
        assert (np.mean(abs(ends.mean(axis=1)) > 0.9) < 0.5) == warns


@pytest.mark.parametrize(
    ("schedule", "headline"),
    [
        (sa.Schedule(4, 0.972, 51_200, 1, 50), "Ordered: one domain"),
        (sa.Schedule(4, 0.972, 1024, 1, 50), "Frozen into domains"),
        (sa.FixedTemperature(100_000, 2.6), "Too warm, or cooled too fast"),
    ],
)
def test_the_ending_tells_order_from_domains_and_from_heat(schedule, headline):
    lattice = sa.lattice()
    results = [sa.run(lattice, schedule, seed=seed, every=10**4).result for seed in range(10)]
    assert [lattice_ending(lattice, result).headline for result in results].count(headline) >= 9


def test_a_pasted_graph_is_cut_drawn_downloaded_and_repeated():
    graph = Upload(b"from,to,weight\n=Ada,Bo,2\nBo,Cy,1\nCy,=Ada,0.5\nDi,Ed,-1")
    settings = SPINS.but(model="graph", graph=graph)
    view = view_for("problems", settings)
    recording, result = view.recording, view.recording.result
    assert view.scene.outcome.headline == "Best cut: 3"
    table = settings.kind.downloads(recording.setup.problem, result)[0].make().splitlines()
    assert table[1].startswith("\"'=Ada") and table[1][-2] != table[2][-2]
    assert b"Bo" in still_picture(view.scene, view.title, "svg")
    script = {}
    exec(python_script("problems", settings, recording.setup, recording.seed), script)
    np.testing.assert_array_equal(script["trace"].result.x, result.x)


@pytest.mark.parametrize("count", [2, 100, 900])
def test_a_layout_keeps_neighbours_near(count):
    ring = np.column_stack([np.arange(count), np.roll(np.arange(count), 1)])
    points = layout(count + 1, ring)  # and one node on its own
    assert np.abs(points).max() == pytest.approx(1)
    assert np.median(np.hypot(*(points[ring[:, 0]] - points[ring[:, 1]]).T)) < 15 / count


@pytest.mark.parametrize("id", KINDS)
def test_every_kind_shows_where_it_freezes_from_a_link(id):
    asked = Settings({"problem": id, "freezing": True, "freezing_steps": 20, "max_steps": 500})
    page = asked.kind.page
    settings, notices = read_link(page, link_parameters(page, asked))
    ready = packed_view_for(page, settings)
    assert not notices and "too short to judge" in ready.view.scene.hint
    assert "marked_t" in ready.window_at(100)


def test_the_curves_are_paid_for_once_and_only_when_shown():
    plain = SPINS.but(lattice=8)
    assert work_for("problems", plain.but(freezing=True)).experiment.cost > HEAVY
    shown = plain.but(freezing=True, freezing_steps=40_000)
    view = view_for("problems", shown)
    svg = still_picture(view.scene, view.title, "svg")
    assert b"one peak" in svg and b"Onsager" in svg
    costs = [work_for("problems", each.but(t0=3.0)).experiment.cost for each in (plain, shown)]
    assert costs[0] == costs[1]
    with pytest.raises(sa.InputError, match="Down to T must be below From T"):
        work_for("problems", shown.but(freezing_cold=9.0))
    with pytest.raises(sa.InputError, match="Lower the Steps at each T"):
        work_for("problems", shown.but(freezing_steps=10**9))
