"""Replays games of the licensed online version, and compares every option and state."""

import itertools

import splendor as sp
from splendor.games.duel.notation import CELLS, PLACES

KINDS = dict(zip("WBGRKPSY", sp.DuelGems._fields, strict=True))
LETTERS = {kind: letter for letter, kind in KINDS.items()} | {None: "."}
PRESETS = {"duel": "duel", "counterfeiters": "duel+counterfeiters"}


def started(record):
    draws = [step.get("drawn", "") for turn in record["turns"] for step in turn["steps"]]
    return sp.Game.from_deal(
        2,
        record["decks"],
        record["royals"],
        rules=sp.preset(PRESETS[record["game"]]).replace(hoarding_claim=True),
        counterfeiters=record.get("counterfeiters", []),
        board=record["board"],
        draws="".join(draws),
    )


def options(game):
    return {str(move) for move in game.legal_moves()}


def take(cells):
    return "take " + " ".join(CELLS[cell] for cell in sorted(cells))


def words(letters):
    return " ".join(KINDS[letter] for letter in letters) or "nothing"


def ids(items):
    return sorted(item.id for item in items if item)


def state_of(game):
    extras = game.extras
    expansion = "counterfeiters" in game.rules.preset
    players = [
        {
            "tokens": list(player.tokens),
            "bonuses": list(player.bonuses[:5]),
            "points": player.points,
            "colour_points": list(seat.colour_points[:5]),
            "crowns": seat.crowns,
            "privileges": seat.privileges,
            "reserved": ids(player.reserved),
            "royals": ids(player.nobles),
        }
        | ({"counterfeiters": ids(seat.counterfeiters)} if expansion else {})
        for player, seat in zip(game.players, extras.seats, strict=True)
    ]
    return {
        "board": "".join(LETTERS[kind] for kind in extras.board.values()),
        "bag": list(extras.bag),
        "market": [[card and card.id for card in row] for row in game.market],
        "royals": ids(game.nobles),
        "players": players,
    } | ({"counterfeiters": ids(extras.counterfeiters)} if expansion else {})


def has_power(game, name):
    return any(card.ability == name for card in game.extras.seats[game.seat].counterfeiters)


def check_payments(game, text, offered):
    adapter = game._adapter
    ours = {
        "".join(letter * count for letter, count in zip(KINDS, gems, strict=True))
        for gems in adapter.payments_for(game._position, adapter.codes[text])
    }
    assert set(offered) <= ours, (text, ours, offered)
    # The peer does not let one glass and one gold pay for the cut by three.
    for payment in ours - set(offered):
        assert has_power(game, "cut_one_colour_by_3"), (text, ours)
        assert {"S", "Y"} <= set(payment), (text, ours)


def check_action(game, legal):
    purchases = {
        f"{kind.replace('_', ' ')} {entry['card']}": entry["pay"]
        for kind in ("buy", "buy_counterfeiter")
        for entry in legal.get(kind, ())
    }
    wanted = {
        *map(take, legal["take"]),
        *(f"privilege {CELLS[cell]}" for cell in legal["privilege"]),
        *(word for word in ("replenish", "claim") if legal.get(word)),
        *purchases,
    }
    ours = options(game)
    reserves = {text for text in ours if text.startswith("reserve")}
    assert bool(reserves) == bool(legal["reserve"])
    assert wanted <= ours
    for text in (ours - reserves - wanted) | purchases.keys():
        assert text.startswith("buy")
        check_payments(game, text, purchases.get(text, ()))


def play_action(game, step):
    """The peer picks the gold before the cards, so a reservation waits for its next step."""
    check_action(game, step["legal"])
    choice = step["choice"]
    kind, cells = choice["type"], choice.get("cells", ())
    if kind == "take":
        game.play(take(cells))
    elif kind == "privilege":
        game.play(f"privilege {CELLS[cells[0]]}")
        rest = set(step["legal"]["privilege"]) - {cells[0]}
        assert (game.phase == "token") == bool(step["legal"].get("privilege_takes_2") and rest)
        if game.phase == "token":
            assert options(game) == {take([cell]) for cell in rest}
            game.play(take(cells[1:]))
    elif kind.startswith("buy"):
        game.play(f"{kind.replace('_', ' ')} {choice['card']} with {words(choice['pay'])}")
    elif kind != "reserve":
        game.play(kind)


def play_reserve(game, step, before):
    def texts(part):
        cards = [f"reserve {card}" for card in part["cards"]]
        return cards + [f"reserve deck {tier}" for tier in part["decks"]]

    has_gold, legal = game.phase == "action", set(texts(step["legal"]))
    first, *second = texts(step["choice"])
    assert {text for text in options(game) if text.startswith("reserve")} == legal
    game.play(first)
    if has_gold:
        assert (game.phase == "reserve") == (step["legal"]["up_to"] == 2)
        if game.phase == "reserve":
            assert options(game) == legal - {first} | {"decline"}
            game.play(second[0] if second else "decline")
        assert options(game) == {take([cell]) for cell in before["legal"]["reserve"]}
        game.play(take(before["choice"]["cells"]))


def cell_sets(game, most):
    """The ways to go through a run of decisions on single cells."""
    found = set()
    for move in game.legal_moves():
        if move.kind == "decline":
            found.add(frozenset())
            continue
        after, cell = game.copy(), CELLS.index(move.details[0])
        after.play(move)
        later = cell_sets(after, most - 1) if is_taking(after) and most > 1 else {frozenset()}
        found |= {cells | {cell} for cells in later}
    return found


def is_taking(game):
    """Still for the same ability, since only its later tokens can be declined."""
    return game.phase == "token" and "decline" in options(game)


def play_cells(game, step):
    legal, cells, decision = step["legal"], step["choice"], step["decision"]
    if decision == "take_any_3":
        sizes = range(1, legal["up_to"] + 1)
        legal = [some for size in sizes for some in itertools.combinations(legal["cells"], size)]
    elif decision == "take_up_to_4_alike":  # the peer offers only all of a kind
        legal = [
            some
            for alike in legal
            for size in range(1, len(alike) + 1)
            for some in itertools.combinations(alike, size)
        ]
    assert cell_sets(game, 5) == set(map(frozenset, legal))
    for cell in cells:
        game.play(take([cell]))
    if is_taking(game):
        game.play("decline")


def play_look(game, step):
    seen = step["legal"]
    assert [card.id for card in game.extras.looked_at.values()] == seen
    assert options(game) == {f"keep {place}" for place in PLACES[: len(seen)]}
    game.play(f"keep {PLACES[seen.index(step['choice'])]}")
    if len(step["under"]) == 2:
        game.play(f"bury {PLACES[seen.index(step['under'][0])]}")


def play_returns(game, step):
    assert len(step["choice"]) == step["legal"]
    for letter in step["choice"]:
        assert game.phase == "return"
        game.play(f"return {KINDS[letter]}")


def play_choice(game, step):
    verb = {
        "wild": "colour",
        "steal": "steal",
        "royal": "royal",
        "free_counterfeiter": "counterfeiter",
        "ability": "use",
        "look_deck": "look deck",
    }[step["decision"]]
    wanted = {f"{verb} {KINDS.get(option, option)}" for option in step["legal"]}
    if verb == "counterfeiter" and game.extras.counterfeiters_left:  # which the peer leaves out
        wanted.add("counterfeiter deck")
    assert options(game) == wanted | ({"decline"} if verb == "use" else set())
    choice = step["choice"]
    game.play("decline" if choice is None else f"{verb} {KINDS.get(choice, choice)}")


def replay(record):
    game = started(record)
    opening = state_of(game)
    assert (opening["board"], opening["bag"]) == (record["board"], record["bag"])
    assert [player["privileges"] for player in opening["players"]] == record["privileges"]
    for number, turn in enumerate(record["turns"]):
        for before, step in itertools.pairwise([None, *turn["steps"]]):
            assert (game.seat, game.outcome) == (turn["seat"], None), (number, step)
            decision = step["decision"]
            if decision == "action":
                play_action(game, step)
            elif decision == "reserve":
                play_reserve(game, step, before)
            elif decision.startswith("take_"):
                play_cells(game, step)
            else:
                {"look_card": play_look, "return": play_returns}.get(decision, play_choice)(
                    game, step
                )
        assert game.phase in ("action", "over"), number
        assert (state := state_of(game)) == turn["after"], (number, state, turn["after"])
    assert game.outcome[:2] == ("target", (record["result"]["winner"],))
    by = record["result"]["by"]
    assert set(game.extras.victories) == ({by} if isinstance(by, str) else set(by))
    return game
