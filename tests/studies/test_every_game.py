"""Every study, and the report, take any game."""

import re

import matplotlib.pyplot as plt
import pytest

import splendor as sp
from splendor.cli import main
from splendor.studies.items import items_of, with_pieces
from splendor.studies.lab import on_one_network

pytestmark = pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")

PRESETS = ["cities+trading-posts+orient+strongholds", "marvel", "duel+counterfeiters"]
STUDIES = [
    sp.first_player_advantage,
    sp.restricted_play,
    sp.usual_advice,
    sp.play_profile,
    sp.opening_effects,
    sp.skill_and_luck,
    lambda **options: sp.strategies(["rush", "nobles", "hoarding"], **options),
    lambda **options: sp.sweep({"token_limit": [8]}, **options),
]


@pytest.mark.parametrize("preset", PRESETS)
def test_studies_default_to_strong_and_the_games_own_counts(preset):
    found = [study(rules=sp.preset(preset), games=2, seed=1) for study in STUDIES]
    assert {study.bots[0] for study in found} == {"strong"}
    assert set(found[0].table.players) == ({2} if "duel" in preset else {2, 3, 4})
    assert all(f"official rules of {preset}" in " ".join(str(one).split()) for one in found)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_beside_the_base_game_has_the_metrics_that_both_have(preset):
    study = sp.compare({preset: sp.preset(preset)}, games=20, seed=1)
    rounds = study.table.set_index("metric").loc["rounds"]
    sides = on_one_network([sp.Rules(), sp.preset(preset)])
    runs = (sp.simulate(20, bots="strong", rules=one, seed=1) for one in sides)
    assert [rounds.base, rounds.value] == pytest.approx([run.games.rounds.mean() for run in runs])


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
def test_card_studies_cover_every_kind_of_card_and_tile(preset):
    rules = sp.preset(preset)
    options = {"rules": rules, "bot": "greedy", "seed": 1}
    kinds = {item.noun for item in items_of(rules)}
    check, effects = sp.check_cards(games=16, **options), sp.card_effects(games=2, **options)
    assert {*check.table.kind, *check.details["tiles"].kind} == kinds
    assert len(check.table) == len(effects.table) == sum(one.is_card for one in items_of(rules))
    tiles = [table for name, table in effects.details.items() if name not in ("colours", "tiers")]
    assert sum(map(len, tiles)) == len(check.details["tiles"])
    assert effects.plot().has_data()
    plt.close("all")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "field", "edit"),
    [
        ("cities", "city_tiles", {"points": 6, "needs": sp.Gems(red=2)}),
        ("orient", "orient_cards", {"points": 3}),
        ("duel", "cards", {"points": 4}),
    ],
)
def test_another_games_card_or_tile_is_mended(preset, field, edit):
    rules = sp.preset(preset)
    item = next(item for item in items_of(rules) if item.field == field)
    planted = with_pieces(rules, [item._replace(piece=item.piece._replace(**edit))])
    study = sp.check_cards(rules=planted, games=160, seed=1)
    assert list(study.table.verdict) == ["too strong"]
    assert study.table.suggestion[0]
    assert study.found[2] != planted


def test_tables_and_plots_use_a_themes_words():
    rules = sp.Rules(colour_names=["ice", "sea", "leaf", "fire", "coal"])
    options = {"rules": rules, "games": 4, "seed": 1}
    cards = sp.card_effects(cards=range(0, 40, 8), **options)
    assert set(cards.table.bonus) == set(cards.details["colours"].bonus) == {*rules.colour_names}
    assert set(cards.plot().get_legend_handles_labels()[1]) == set(rules.colour_names)
    assert "no fire cards" in list(sp.restricted_play(**options).table.restriction)
    words = sp.check_cards(cards=[3], bot="greedy", **options).table.description[0]
    assert not re.search("white|blue|green|red|black", cards.verdict.split("\n")[0] + words)
    plt.close("all")


def test_the_command_sets_a_preset_beside_the_base_game_and_changes_beside_the_preset(capsys):
    line = "compare --preset cities --games 2"
    assert main(line.split()) == 0
    assert "; official rules; " in capsys.readouterr().out
    assert main([*line.split(), "--set", "gold=3"]) == 0
    assert "official rules of cities" in capsys.readouterr().out


@pytest.mark.slow
def test_the_report_takes_a_preset():
    made = sp.report(rules=sp.preset("duel"), games=4, seed=1)
    assert "<h1>Balance report for Splendor: Duel</h1>" in made.html
    assert "their deals differ" in made.html
    assert "--bot strong --players 2 --seed 1 --out report.html --preset duel" in made.command
