"""Any input gives a right result or one of our errors, never a crash or a hang."""

import contextlib
import json

import pytest
from helpers import SAMPLES, card, noble
from hypothesis import given, settings
from hypothesis import strategies as st
from referee import COLOURS, Referee

import splendor as sp
from splendor.rules.domains import Whole
from splendor.rules.fields import FIELDS, TIE_BREAKS

WORDS = ["take", "reserve", "deck", "buy", "with", "return", "noble", "pass", "gold", *COLOURS]
DOMAINS = {
    name: getattr(field.domain, "whole", field.domain)
    for name, field in FIELDS.items()
    if field.applies_to(sp.Rules())
}
LIMITS = {name: (one.low, one.high) for name, one in DOMAINS.items() if isinstance(one, Whole)}

anything = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.integers(-1, 50)
    | st.floats()
    | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.dictionaries(st.sampled_from(["0", "2", "points", "tokens", "red", "cards"]), inner)
    ),
    max_leaves=6,
)


def edges(low, high):
    return st.sampled_from([low, high]) | st.integers(low, high)


@st.composite
def rules_at_their_limits(draw):
    fields = {name: draw(edges(*limits)) for name, limits in LIMITS.items()}
    del fields[draw(st.sampled_from(["market_width", "market_widths"]))]
    gems = st.fixed_dictionaries(dict.fromkeys(COLOURS, st.sampled_from([0, 0, 1, 3, 50])))
    kinds = st.tuples(edges(0, 50), st.sampled_from(COLOURS), st.integers(1, 3), gems)
    patterns = draw(st.lists(kinds, min_size=1, max_size=4))
    picks = [patterns[n % len(patterns)] for n in range(255)]
    cards = [card(n, *picks[n][:3], **picks[n][3]) for n in range(draw(edges(1, 255)))]
    tiles = [noble(n, picks[n][0], **picks[n][3]) for n in range(draw(edges(16, 255)))]
    return sp.Rules(
        **fields | {"max_rounds": min(fields["max_rounds"], 130)},
        cards=cards,
        noble_tiles=tiles,
        short_takes=draw(st.booleans()),
        finish_round=draw(st.booleans()),
        tie_break=draw(st.sampled_from(TIE_BREAKS)),
    )


@settings(max_examples=40)
@given(rules_at_their_limits(), st.integers(2, 4), edges(0, 2**64 - 1), st.integers(0, 3))
def test_rules_at_their_limits_play_as_the_referee_says(rules, players, seed, first_bot):
    bots = (["random", "greedy", "heuristic", "search:budget=7"] * 2)[first_bot:][:players]
    run = sp.simulate(1, bots=bots, rules=rules, seed=seed)
    game = run.replay(0)
    referee = Referee(rules, players, **game._deal())
    for move in game.history:
        assert str(move) in referee.legal()
        referee.play(str(move))
    assert game.outcome[:2] == (referee.ending, referee.winners())
    assert list(run.seats.points) == [seat.points for seat in referee.seats]


def test_one_seat_can_own_all_255_cards_of_one_colour():
    rules = sp.Rules(
        cards=[card(n, 1, "black") for n in range(255)],
        target_points=1000,
        max_rounds=10_000,
        gems=0,
        reserve_limit=0,
        restrictions={1: sp.Restriction(tiers=1)},
    )
    game = sp.Game(2, seed=1, rules=rules).playout("heuristic", seed=1)
    assert (game.players[0].bonuses, game.outcome) == (
        sp.Gems(black=255),
        ("stalemate", (0,), (255, 0)),
    )


@given(st.sampled_from(list(FIELDS)), anything)
def test_any_value_of_a_rule(name, value):
    with contextlib.suppress(sp.InvalidValueError):
        game = sp.Game(2, seed=1, rules=sp.Rules(**{name: value}))
        assert game.playout("greedy", seed=1).outcome.winners


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS) | st.integers(-1, 95).map(str), max_size=5).map(" ".join)
    | anything
)
def test_any_move(text):
    game = sp.Game(2, seed=1)
    legal = game.legal_moves()
    try:
        game.play(text)
    except sp.MalformedMoveError:
        assert game.history == ()
    except sp.IllegalMoveError:
        assert (game.history, sp.Move(text) in legal) == ((), False)
    else:
        assert game.history == (sp.Move(text),)
        assert sp.Move(text) in legal


@st.composite
def mutations(draw, content):
    scraps = st.binary(max_size=4) | st.sampled_from([b",", b'"', b"\n", b"[", b"=", b"9" * 5000])
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        content = content[:start] + draw(scraps) + content[start + draw(st.integers(0, 9)) :]
    return content


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("mutations") / "file"


@given(content=mutations(sp.cards().head(6).to_csv(index=False).encode()) | st.binary())
def test_any_card_file(scratch, content):
    scratch.write_bytes(content)
    with contextlib.suppress(sp.FileFormatError):
        assert sp.Rules(cards=sp.read_cards(scratch)) == sp.Rules(cards=scratch)


@given(content=mutations((SAMPLES / "rules-v1.toml").read_bytes()))
def test_any_rule_file(scratch, content):
    scratch.write_bytes(content)
    try:
        rules = sp.Rules.load(scratch)
    except sp.FileFormatError:
        return
    rules.save(scratch)
    assert sp.Rules.load(scratch) == rules


RECORD = json.loads((SAMPLES / "game-v1.json").read_text())
changed_records = st.dictionaries(st.sampled_from(list(RECORD)), anything, max_size=2).map(
    lambda changes: json.dumps(RECORD | changes).encode()
)


@settings(max_examples=150)
@given(content=mutations(json.dumps(RECORD).encode()) | changed_records)
def test_any_record(scratch, content):
    scratch.write_bytes(content)
    try:
        game = sp.Game.load(scratch)
    except sp.FileFormatError:
        return
    scratch.unlink(missing_ok=True)
    game.save(scratch)
    assert str(sp.Game.load(scratch)) == str(game)
