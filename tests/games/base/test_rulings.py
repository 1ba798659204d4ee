"""Our rulings, and the cases that public engines got wrong, each with its whole kind."""

import itertools
from collections import Counter

import pytest
from helpers import card, noble, play, staged, texts
from referee import COLOURS

import splendor as sp

EVERY_SEAT = [(players, seat) for players in (2, 3, 4) for seat in range(players)]
FILLER = [card(100 + n, tier=3, bonus="black") for n in range(60)]


def idle(game):
    """A free card that gives no points."""
    game.play(f"buy {game.market[2][0].id}")


def stuck(**options):
    """A game in which nothing can be taken, reserved or bought."""
    return staged([card(0, red=1)], gems=0, reserve_limit=0, **options)


@pytest.mark.parametrize(("players", "seat"), EVERY_SEAT)
@pytest.mark.parametrize("finish_round", [True, False])
def test_after_the_target_only_later_seats_move(players, seat, finish_round):
    game = staged([card(0, 15), *FILLER], players=players, finish_round=finish_round)
    for _ in range(players + seat):
        idle(game)
    game.play("buy 0")
    moved = []
    while game.outcome is None:
        moved.append(game.seat)
        idle(game)
    assert moved == (list(range(seat + 1, players)) if finish_round else [])
    assert (game.outcome.ending, game.outcome.winners, game.round) == ("target", (seat,), 2)


@pytest.mark.parametrize(("first", "last", "winner"), [(17, 15, 0), (15, 17, 1), (15, 14, 0)])
def test_most_points_win_whoever_finished_last(first, last, winner):
    game = staged([card(0, first), card(1, last)], moves=["buy 0", "buy 1"])
    assert game.outcome == ("target", (winner,), (first, last))


def tied_on_points(cards, **rules):
    game = staged([card(0, 15), card(1, 15), *FILLER], gems=40, token_limit=99, **rules)
    for bought in range(1, 13):
        for seat in (0, 1):
            idle(game) if bought < cards[seat] else game.play("take white blue green")
    play(game, "buy 0", "buy 1")
    assert tuple(len(player.cards) for player in game.players) == cards
    return game.outcome.winners


@pytest.mark.parametrize(
    ("tie_break", "winners"),
    [
        ("fewest_cards", [(0,), (1,), (0, 1)]),
        ("most_cards", [(1,), (0,), (0, 1)]),
        ("later_seat", [(1,), (1,), (1,)]),
        ("shared", [(0, 1), (0, 1), (0, 1)]),
    ],
)
def test_tie_breaks(tie_break, winners):
    hands = [(11, 13), (13, 11), (12, 12)]
    assert [tied_on_points(cards, tie_break=tie_break) for cards in hands] == winners


def test_a_handicap_that_wins_ties_comes_before_the_tie_break():
    assert tied_on_points((11, 13), handicaps={1: sp.Handicap(wins_ties=True)}) == (1,)


def test_only_those_tied_on_points_go_to_the_tie_break():
    moves = ["buy 100", "buy 101", "take red red", "buy 0", "buy 1", "buy 2"]
    game = staged([card(0, 15), card(1, 15), card(2, 14), *FILLER], players=3, moves=moves)
    assert game.outcome.winners == (0, 1)


@pytest.mark.parametrize("chosen", [7, 8])
@pytest.mark.parametrize("next_move", ["take white blue red", "reserve deck 3", "buy 101"])
def test_of_two_nobles_one_is_chosen_and_the_other_comes_next_turn(chosen, next_move):
    nobles = [noble(7, white=1), noble(8, white=1)]
    game = staged([card(0), *FILLER], nobles=nobles, moves=["buy 0"])
    assert (game.phase, texts(game.legal_moves())) == ("noble", {"noble 7", "noble 8"})
    play(game, f"noble {chosen}", "buy 100")
    assert game.players[0].points == 3
    game.play(next_move)
    assert [tile.id for tile in game.players[0].nobles] == [chosen, 15 - chosen]
    assert (game.players[0].points, game.nobles, game.seat) == (6, (), 1)


@pytest.mark.parametrize(("players", "seat"), EVERY_SEAT)
def test_each_noble_scores_only_for_the_seat_it_visits(players, seat):
    for place in range(players + 1):
        nobles = [noble(n, white=1 if n == place else 9) for n in range(players + 1)]
        game = staged([card(0), *FILLER], players=players, nobles=nobles)
        for _ in range(seat):
            idle(game)
        game.play("buy 0")
        assert [p.points for p in game.players] == [3 * (n == seat) for n in range(players)]
        assert len(game.nobles) == players


def test_tokens_and_reserved_cards_do_not_attract_a_noble():
    moves = ["take white white", "buy 100", "reserve 0"]
    game = staged([card(0), *FILLER], nobles=[noble(0, white=1)], moves=moves)
    assert (game.players[0].points, game.players[0].bonuses) == (0, sp.Gems())


def test_a_noble_visits_after_a_pass_and_can_end_the_game():
    game = stuck(nobles=[noble(0, points=15)], moves=["pass", "pass"])
    assert game.outcome == ("target", (0,), (15, 0))


@pytest.mark.parametrize("colour", COLOURS)
@pytest.mark.parametrize("reserved", [True, False])
def test_a_payment_with_gold_all_goes_back_to_the_bank(colour, reserved):
    game = staged([card(0, **{colour: 3}), *FILLER])
    play(game, f"take {colour} {colour}", "buy 100", f"reserve {0 if reserved else 103}", "buy 101")
    assert game.payments(0) == [sp.Gems(**{colour: 2}, gold=1)]
    game.play("buy 0")
    assert (game.bank, game.players[0].tokens) == ((4, 4, 4, 4, 4, 5), sp.Gems())


def test_gold_may_stand_in_for_a_colour_that_is_held():
    game = staged([card(0, red=2)], handicaps={0: sp.Handicap(tokens="red red blue gold gold")})
    assert game.payments(0) == [sp.Gems(red=2), sp.Gems(red=1, gold=1), sp.Gems(gold=2)]
    assert play(game.copy(), "buy 0").players[0].tokens == sp.Gems(blue=1, gold=2)
    assert play(game.copy(), "buy 0 with gold ruby").players[0].tokens == (0, 1, 0, 1, 0, 1)
    for wrong in ("red", "red red gold", "red blue", "gold gold gold", "nothing"):
        with pytest.raises(sp.IllegalMoveError, match="not a way to pay"):
            game.play(f"buy 0 with {wrong}")


def test_the_official_components():
    cards = sp.cards()
    red = cards[(cards.bonus == "red") & (cards.points == 3)].set_index("tier")[list(COLOURS)]
    assert (list(red.loc[3]), list(red.loc[2])) == ([3, 5, 3, 0, 3], [0, 0, 0, 6, 0])
    assert list(cards.id) == list(range(90))
    assert set(cards.groupby(["tier", "bonus"]).size().items()) == {
        ((tier, colour), count) for tier, count in ((1, 8), (2, 6), (3, 4)) for colour in COLOURS
    }
    # The deck treats the colours alike, so one mistyped cell breaks these sums.
    assert cards.groupby("tier")[list(COLOURS)].sum().to_numpy().tolist() == [
        [33] * 5,
        [41] * 5,
        [43] * 5,
    ]
    assert set(cards.groupby("bonus").points.sum()) == {28}
    assert sp.nobles()[["points", *COLOURS]].sum().tolist() == [30, *[17] * 5]


@pytest.mark.parametrize(("players", "gems"), [(2, 4), (3, 5), (4, 7)])
def test_set_up(players, gems):
    game = sp.Game(players, seed=1)
    assert (game.bank, game.deck_sizes) == ((*[gems] * 5, 5), (36, 26, 16))
    assert len(set(game.nobles)) == players + 1
    assert [[one.tier for one in row] for row in game.market] == [[1] * 4, [2] * 4, [3] * 4]


def test_every_card_and_noble_is_equally_likely_in_every_place():
    from scipy.stats import chi2

    deals, counts = 3000, [Counter() for _ in range(4)]
    for seed in range(deals):  # nearby seeds, which must give unrelated deals
        decks, nobles = sp.Game(4, seed=seed)._deal().values()
        assert len(set(nobles)) == 5
        for tally, order in zip(counts, [*decks, nobles], strict=True):
            tally.update(enumerate(order))
    for tally, size in zip(counts, (40, 30, 20, 10), strict=True):
        expected, places = deals / size, len(tally) // size
        assert len(tally) == size * (size if size > 10 else 5)
        statistic = sum((seen - expected) ** 2 / expected for seen in tally.values())
        assert 0.001 < chi2.cdf(statistic, places * (size - 1)) < 0.999


@pytest.mark.parametrize("left", range(6))
@pytest.mark.parametrize("short_takes", [False, True, "scarce"])
def test_taking_different_colours_from_a_thin_bank(left, short_takes):
    emptied = sp.Handicap(tokens=" ".join(COLOURS[left:]))
    game = staged([card(0, red=9)], gems=1, short_takes=short_takes, handicaps={1: emptied})
    is_free = short_takes is True or (short_takes, left) == ("scarce", 2)
    sizes = range(1, 4) if is_free else [min(3, left)] if left else []
    assert texts(move for move in game.legal_moves() if move.kind == "take") == {
        "take " + " ".join(colours)
        for size in sizes
        for colours in itertools.combinations(COLOURS[:left], size)
    }


@pytest.mark.parametrize("stack", range(7))
def test_two_of_a_colour_needs_four_in_the_stack(stack):
    legal = texts(staged([card(0, red=9)], gems=stack).legal_moves())
    assert ("take red red" in legal) == (stack >= 4)


def test_a_player_holding_ten_may_take_or_reserve_and_return_anything():
    full = sp.Handicap(tokens={"white": 4, "blue": 4, "green": 2})
    game = staged(FILLER, handicaps={0: full})
    taken = play(game.copy(), "take green red black")
    assert texts(taken.legal_moves()) == {f"return {colour}" for colour in COLOURS}
    play(taken, "return red", "return black")
    assert (taken.phase, taken.seat) == ("return", 0)
    assert play(taken, "return white").seat == 1
    assert play(game, "reserve 100", "return gold").players[0].tokens == full.tokens


def test_reserving_needs_no_gold_but_room_in_the_hand():
    game = staged(FILLER, gold=0, moves=["reserve deck 3"] * 6)
    assert (len(game.players[0].reserved), game.players[0].tokens) == (3, sp.Gems())
    with pytest.raises(sp.IllegalMoveError, match="hand is full"):
        game.play("reserve 100")


def test_a_gap_stays_empty_when_its_deck_has_run_out():
    game = staged([card(n) for n in range(5)], moves=["buy 1", "buy 2"])
    assert [one and one.id for one in game.market[0]] == [0, 4, None, 3]
    with pytest.raises(sp.IllegalMoveError, match="deck 1 is empty"):
        game.play("reserve deck 1")


def test_passing_is_legal_only_when_nothing_else_is():
    assert texts(stuck().legal_moves()) == {"pass"}
    with pytest.raises(sp.IllegalMoveError, match="only when nothing else"):
        sp.Game(2, seed=1).play("pass")


def test_a_stalemate_needs_a_whole_round_of_passes_and_is_scored():
    game = staged([card(0, 2)], players=3, gems=0, reserve_limit=0, moves=["buy 0", *["pass"] * 4])
    assert game.outcome is None
    assert play(game, "pass").outcome == ("stalemate", (0,), (2, 0, 0))


def test_the_round_limit_ends_an_endless_game():
    game = staged([card(0, red=9)], token_limit=1, reserve_limit=0).playout("random", seed=1)
    assert (game.outcome, game.round) == (("round_limit", (0, 1), (0, 0)), 200)


@pytest.mark.parametrize(("name", "usual"), [("base", 15), ("marvel", 16)])
def test_the_target_and_the_gold_may_depend_on_the_players(name, usual, tmp_path):
    rules = sp.preset(name).replace(target_points={2: 9, 4: 12}, gold=(1, 5, 7))
    rules.save(tmp_path / "rules.toml")
    assert sp.Rules.load(tmp_path / "rules.toml") == rules
    for players, target, gold in [(2, 9, 1), (3, usual, 5), (4, 12, 7)]:
        plain = sp.preset(name).replace(target_points=target, gold=gold)
        games = [sp.Game(players, seed=1, rules=one) for one in (rules, plain)]
        assert games[0].bank.gold == gold
        assert len({game.playout("strong", seed=1).history for game in games}) == 1
    assert rules.replace(gold={3: 2}).gold == (1, 2, 7)
    assert rules.replace(handicaps={2: sp.Handicap(points=11)}).handicaps[2].points == 11
    with pytest.raises(sp.InvalidValueError, match="below target_points, 9"):
        rules.replace(handicaps={1: sp.Handicap(points=11)})
