"""Batches, their tables, and the bots."""

import hashlib

import pytest
from duel_helpers import BOTH, COUNTERFEITERS, DUEL, dealt, for_free, house_rules, play

import splendor as sp

TABLES = ["games", "seats", "turns", "purchases"]
BOTS = ["random", "greedy", "search:budget=8", "strong", "expert:budget=40"]
presets = pytest.mark.parametrize("rules", BOTH, ids=lambda rules: rules.preset)
pytestmark = pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")


def digest():
    found = hashlib.sha256()
    for rules in (*BOTH, house_rules(3)):
        for bot, games in zip(BOTS, (100, 100, 2, 20, 2), strict=True):
            run = sp.simulate(games, bots=bot, rules=rules, seed=4, workers=1)
            found.update(run.seats.drop(columns="bot").to_csv().encode())
    return found.hexdigest()


@pytest.fixture(scope="module")
def usual_digest():
    return digest()


def test_every_kernel_plays_the_same_games(usual_digest, each_kernel):
    assert digest() == usual_digest


@pytest.mark.parametrize("seed", range(10))
def test_tables_agree_with_the_games_replayed(seed):
    rules = BOTH[seed] if seed < 2 else house_rules(seed)
    bots = [("random", "greedy", "strong")[(seed + seat) % 3] for seat in (0, 1)]
    run = sp.simulate(70, bots=bots, rules=rules, seed=seed, tables=TABLES)
    assert sp.simulate(70, bots=bots, rules=rules, seed=seed).seats.equals(run.seats)
    for number in range(0, 70, 23):
        game, row = run.replay(number), run.games.iloc[number]
        ways = game.extras.victories
        assert (row.ending, row.rounds) == (game.outcome.ending, game.round)
        assert row.victory == (*ways, "none")[0]
        assert all(row[f"by_{way}"] == (way in ways) for way in ("points", "crowns", "colour"))
        mine = f"game == {number} and seat == @seat"
        for seat, (player, more) in enumerate(zip(game.players, game.extras.seats, strict=True)):
            totals, turns = run.seats.query(mine).iloc[0], run.turns.query(mine)
            held = player.points, more.crowns, len(player.cards), len(player.nobles), len(turns)
            assert tuple(totals[["points", "crowns", "cards", "royals", "turns"]]) == held
            assert totals.win == (seat in game.outcome.winners) / row.winners
            assert list(run.purchases.query(mine).card) == [card.id for card in player.cards]
            assert turns.gold.sum() == player.tokens.gold - rules.handicaps[seat].tokens.gold
            assert turns.card[turns.action.isin(["buy", "reserve", "reserve_deck"])].notna().all()


def test_only_the_expansion_has_its_columns():
    plain, more = (sp.simulate(2, bots="random", rules=r, seed=1, tables=TABLES) for r in BOTH)
    assert set(more.turns) - set(plain.turns) == {"glass", "counterfeiter"}
    assert set(more.seats) - set(plain.seats) == {"counterfeiters"}


@presets
@pytest.mark.parametrize("bot", BOTS)
def test_no_bot_sees_a_hidden_card_a_deck_or_the_bag(rules, bot):
    """Worlds that differ in all that the mover cannot see get the same move."""
    history = sp.Game(2, seed=2, rules=rules).playout("random", seed=2).history
    game, secrets = sp.Game(2, seed=2, rules=rules), 0
    for number, move in enumerate(history):
        if number % 5 == 0:
            view = game.view(game.seat)
            secrets += any(card.id is None for card in view.players[1 - game.seat].reserved)
            assert view.sample(number).suggest(bot, seed=7) == game.suggest(bot, seed=7)
        game.play(move)
    assert secrets


def test_the_bag_has_a_stream_of_its_own():
    other = DUEL.replace(cards=DUEL.cards[5:], market_widths=(3, 3, 3))
    boards = [
        sp.Game(2, seed=seed, rules=rules).extras.board
        for seed in (1, 2)
        for rules in (DUEL, other)
    ]
    assert boards[0] == boards[1] != boards[2] == boards[3]


def test_every_cell_is_dealt_fairly():
    deals = [sp.Game(2, seed=1, number=at, rules=DUEL)._deal()["board"] for at in range(1000)]
    golds = [cells.count("Y") for cells in zip(*deals, strict=True)]
    assert 80 < min(golds) <= max(golds) < 160  # 120, within four standard deviations


@pytest.mark.parametrize("bot", BOTS[2:])
def test_searching_bots_take_a_win_that_needs_a_privilege(bot):
    cards = [c._replace(cost=sp.DuelGems(pearl=1)) if c.id == 5 else c for c in DUEL.cards]
    game = play(dealt(DUEL.replace(cards=cards, target_colour_points=1)), "take e5")
    assert list(map(str, game.playout(bot, seed=1).history[2:])) == ["buy 5"]


@pytest.mark.parametrize("bot", BOTS[2:])
def test_searching_bots_block_a_win(bot):
    rules = for_free(DUEL, 5).replace(target_points=1, restrictions={0: sp.Restriction(tiers=1)})
    assert str(dealt(rules).suggest(bot, seed=1)) == "reserve 5"


@pytest.mark.slow
@presets
def test_strong_beats_greedy_finishes_and_wins_in_every_way(rules):
    wins = sp.simulate(200, bots=["greedy", "strong"], rules=rules, seed=1).seats.win[1::2]
    games = sp.simulate(400, rules=rules, seed=1).games
    assert wins.mean() >= 0.93
    assert set(games.victory) == {"points", "crowns", "colour"}


@pytest.mark.parametrize(
    ("ban", "column"),
    [
        (sp.Restriction(no_privileges=True), "privileges"),
        (sp.Restriction(royals=range(1, 13)), "royal"),
        (sp.Restriction(counterfeiters=range(1, 18)), "counterfeiter"),
    ],
)
def test_restrictions_bind_one_seat(ban, column):
    rules = COUNTERFEITERS.replace(restrictions={0: ban})
    turns = sp.simulate(30, bots="random", rules=rules, seed=1, tables=["turns"]).turns
    assert (turns.groupby("seat")[column].sum() > 0).tolist() == [False, True]


@presets
def test_luck_has_a_mean_of_zero(rules):
    plain, adjusted = (
        sp.first_player_advantage(rules=rules, games=150, seed=1, adjust_luck=adjust).table.iloc[0]
        for adjust in (False, True)
    )
    assert adjusted.high - adjusted.low < plain.high - plain.low
    assert plain.low < adjusted.win_rate < plain.high


def test_cards_and_royals_from_a_spreadsheet_are_played(tmp_path):
    cards, royals = DUEL.table("cards").assign(crowns=5), DUEL.table("royals").assign(points=7)
    cards.to_excel(tmp_path / "cards.xlsx", index=False)
    royals.to_csv(tmp_path / "royals.csv", index=False)
    rules = DUEL.replace(cards=tmp_path / "cards.xlsx", royals=tmp_path / "royals.csv")
    run = sp.simulate(20, bots="greedy", rules=rules, seed=1)
    winners = run.seats[run.seats.win == 1]
    assert run.games.by_crowns.all()
    assert (winners.cards == 2).all()
    assert (winners.points >= 14).all()


@pytest.mark.parametrize("bot", BOTS[2:])
def test_searching_bots_do_not_count_on_a_lucky_counterfeiter(bot):
    """The deck's two crowns would win, but are one card in thirteen."""
    rules = COUNTERFEITERS.replace(target_crowns=5, handicaps={0: sp.Handicap(crowns=3)})
    game = play(dealt(rules, royals=[9]), "take e4; royal 9")
    assert {game.suggest(bot, seed=seed).kind for seed in range(40)} == {"counterfeiter"}


@pytest.mark.parametrize("bot", BOTS[2:])
def test_a_blind_reserve_does_not_hide_the_rivals_winning_card(bot):
    """Only taking the last pearl stops the card in the rival's hand."""
    cards = [c._replace(cost=sp.DuelGems(pearl=2)) if c.id == 5 else c for c in DUEL.cards]
    rules = DUEL.replace(cards=cards, target_points=1, restrictions={0: sp.Restriction(tiers=1)})
    game = play(dealt(rules), "take b1; reserve 5; take a1")
    assert all("c1" in game.suggest(bot, seed=seed).details for seed in range(10))
