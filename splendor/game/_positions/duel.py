"""Duel's positions."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor._util import checks
from splendor._util.words import counted
from splendor.decks.components import WILD, Counterfeiter
from splendor.decks.gems import COLOURS, DuelGems, pack
from splendor.engine.records import ENDINGS
from splendor.game._duel import log
from splendor.game._duel.deals import EMPTY, LETTERS
from splendor.game._duel.packing import TOKENS, supply
from splendor.game._positions import duel_turn, writing
from splendor.game._positions.entries import Entry
from splendor.game._positions.pieces import Box
from splendor.game._positions.reading import PositionParser, decks_by_tier, is_gap
from splendor.game._positions.seats import Seat
from splendor.games.duel import bindings
from splendor.games.duel.bindings import (
    CELLS,
    COUNTERFEITER_WIDTH,
    ROYAL_WIDTH,
    SEATS,
    SIDE,
    MoveKind,
)
from splendor.rules._presets import variant_of

_KEYS = ("board", "royals", "passes", "ending", "turn")
_SEAT_KEYS = ("privileges", "crowns", "colour_points", "royals", "royals_due", "hoarding")
_ENDINGS = (*ENDINGS, "claim")
_LARGER_HAND = 2


def _board(reading: PositionParser) -> list[str | None]:
    """The kind in each cell, from rows such as "WB.RY" or "white blue . red gold"."""
    entry, cells = reading.top["board"], list[str | None]()
    letters = dict(zip(LETTERS + EMPTY + "-_", (*TOKENS, None, None, None), strict=True))
    for row in entry.items():
        for word in re.split(r"[\s,/|]+", str(row.value).strip()[:1000]):
            if set(word.upper()) <= letters.keys():
                cells += map(letters.get, word.upper())
            else:
                with row.blamed():
                    cells.append(None if is_gap(word) else reading.words.kind(word))
    if len(cells) != CELLS:
        entry.refuse(
            f'give {SIDE} rows of {SIDE} cells from the top, as in "WB.RY", not {len(cells)} '
            f"cells; the letters {LETTERS} stand for {', '.join(TOKENS)}"
        )
    return cells


def _seat(reading: PositionParser, at: int, others: Sequence[Any], phase: str) -> Seat:
    """`others` are its royals and counterfeiters. A wild card gets the colour that it joined."""
    rules, cards = reading.compiled.rules, []
    may_wait = phase == "colour" and at == reading.seat
    for card, colours, entry in reading.owned(reading.players[at]["cards"]):
        if colours and card.bonus != WILD:
            entry.refuse(f"{reading.cards.typed(card)} is not wild")
        if card.bonus == WILD and colours.total() != 1:
            if colours or not may_wait:
                example = reading.words.theme.text(f"{card.id} as red")
                entry.refuse(f'say which colour this wild card joined, as in "{example}"')
            may_wait = False
        cards.append(card._replace(bonus=next(iter(colours))) if colours else card)
    if may_wait:
        reading.top["phase"].refuse("list the wild card that needs a colour among the seat's cards")
    abilities = {item.ability for item in (*cards, *others)}
    room = rules.reserve_limit + _LARGER_HAND * ("reserve_5_and_2" in abilities)
    seat, handicap = reading.holdings(at, cards, room), rules.handicaps[at]
    for name in ("points", "crowns"):
        seat.other_scores[name] = getattr(handicap, name) + sum(getattr(o, name, 0) for o in others)
    seat.limits["crowns"] = range(rules.target_crowns - ("win_at_9_crowns" in abilities))
    seat.colour_limit = rules.target_colour_points - ("win_at_9_in_one_colour" in abilities)
    return seat


def _row(box: Box, entry: Entry, width: int) -> list[Any]:
    row = [None if is_gap(one.value) else box.take(one) for one in entry.items()]
    if len(row) > width:
        entry.refuse(f"there is room for {width}, not {len(row)}")
    return row + [None] * (width - len(row))


def _check_tokens(
    reading: PositionParser, seats: Sequence[Seat], board: Sequence[str | None]
) -> None:
    stock = Counter(supply(reading.compiled.rules)._asdict())
    left = stock.copy()
    reading.check_supply(seats, left)
    for kind in (kind for kind in TOKENS if board.count(kind) > left[kind]):
        total = stock[kind] - left[kind] + board.count(kind)
        reading.top["board"].refuse(
            f"with the players' that makes {total} {reading.words.theme.word(kind)} tokens, and "
            f"the game has {stock[kind]}"
        )


def _check_seats(reading: PositionParser, position: core.Position, phase: str) -> None:
    compiled: Any = reading.compiled
    turn, extras = bindings.turn(position), compiled.extras(position, lambda seat: False)
    if extras.privileges < 0:
        reading.players[1]["privileges"].refuse(f"the game has {compiled.rules.privileges} in all")
    for at, (entry, own) in enumerate(zip(reading.players, extras.seats, strict=True)):
        state, is_mover = bindings.seat_state(position, at), at == reading.seat
        is_midturn = is_mover and (phase != "action" or turn["spent_privilege"])
        if state["token_room"] < 0 and not is_midturn:
            entry["tokens"].refuse(f"that is over the limit of {compiled.rules.token_limit}")
        if is_mover and phase == "return" and state["token_room"] >= 0:
            reading.top["phase"].refuse(f"seat {at} is within the limit, so returns nothing")
        if is_mover and state["hand_room"] < turn["blind"].bit_count() + (
            phase in duel_turn.INTO_THE_HAND
        ):
            entry["reserved"].refuse("the hand has no room for what is being reserved")
        scores = {
            "points": compiled.points(position, at),
            "crowns": own.crowns,
            "colour": max(own.colour_points),
        }
        for victory, target in own.targets.items():
            if scores[victory] >= target and not (is_mover and (turn["acted"] or phase == "over")):
                entry[victory].refuse(f"seat {at} has already won by {victory}")


def _draws(reading: PositionParser) -> dict[str, Any]:
    """What a record says of the bag."""
    deal = Entry(dict(reading.deal or {}))
    letters = str(deal["draws"].value or "").upper()
    if not set(letters) <= set(LETTERS):
        deal["draws"].refuse(f"it must be text in the letters {LETTERS}")
    return {
        "draws": bytes(map(LETTERS.index, letters)),
        "bag_seed": deal["bag_seed"].number(0, checks.MAX_SEED),
    }


def read(reading: PositionParser) -> core.Position:
    compiled: Any = reading.compiled
    top, rules, phase = reading.top, compiled.rules, reading.top["phase"].word(duel_turn.PHASES)
    more = ["counterfeiters"] * variant_of(rules).counterfeiters
    reading.allow_only([*_KEYS, *more, *["under"] * len(more)], [*_SEAT_KEYS, *more])
    decks = decks_by_tier(compiled.cards, rules.market_widths)
    reading.begin(TOKENS, decks)
    royals = Box("royal", compiled.nobles, reading.words)
    forgers = Box(
        "counterfeiter", [c for c in compiled.items if isinstance(c, Counterfeiter)], reading.words
    )
    row = _row(forgers, top["counterfeiters"], COUNTERFEITER_WIDTH * len(more))
    others = [
        royals.take_all(e["royals"]) + forgers.take_all(e["counterfeiters"])
        for e in reading.players
    ]
    if not top["royals"].is_given and len(royals.left()) > ROYAL_WIDTH:
        top.refuse("list the face-up royals, as in royals = [1, 5, 7, 9]")
    face_up = (
        top["royals"]
        if top["royals"].is_given
        else top["royals"].holding(writing.ids(royals.left()))
    )
    court, board = _row(royals, face_up, ROYAL_WIDTH), _board(reading)
    seats = [_seat(reading, at, own, phase) for at, own in enumerate(others)]
    under = [reading.held(one, None) for one in top["under"].items()]
    turn = duel_turn.Turn(reading, phase)
    _check_tokens(reading, seats, board)
    reading.guess_cards(
        seats,
        lambda left: [
            c._replace(bonus=reading.rng.choice(COLOURS)) if c.bonus == WILD else c for c in left
        ],
    )
    orders = reading.undrawn(
        seats, reading.dealt("decks"), [*under, *filter(None, turn.looking_at)]
    )
    index = {item: at for at, item in enumerate(compiled.items) if not hasattr(item, "tier")}
    for box, shown, key in ((forgers, row, "counterfeiters"), (royals, court, "nobles")):
        order = reading.order(f"{box.what}s", box.left(), shown, reading.dealt(key))
        orders.append([index[item] for item in order])
    if None in row and forgers.left():
        shown_now = counted(len(row) - row.count(None), "counterfeiter")
        top["counterfeiters"].refuse(
            f"the row shows {shown_now}, and needs {len(row)} while its deck lasts"
        )

    def placed(card: Any) -> tuple[int, int | None]:
        at = reading.cards.index[card.id]
        return at, None if compiled.cards[at].bonus == card.bonus else COLOURS.index(card.bonus)

    ending = top["ending"].word(_ENDINGS)
    unplaced = [placed(card)[0] for card in seats[reading.seat].cards if card.bonus == WILD]
    layout: dict[str, Any] = _draws(reading) | {
        "round": reading.round,
        "seat": reading.seat,
        "phase": duel_turn.PHASES[phase],
        "passes": top["passes"].number(0, 255),
        "ending": ENDINGS.index(ending.replace("claim", ENDINGS[0])),
        "claim": ending == "claim" and phase == "over",
        "board": [TOKENS.index(kind) if kind else core.NOTHING for kind in board],
        "market": reading.market_indexes() + [index.get(item, core.NOTHING) for item in row],
        "royals": [index.get(item, core.NOTHING) for item in court],
        "decks": orders,
        "under": reading.cards.indexes(one.card for one in under),
        "looking_at": [one and reading.cards.index[one.card.id] for one in turn.looking_at],
        "turn": turn.fields(unplaced, orders),
    }
    is_due = phase == "royal" and not layout["turn"]["bought_royal"]
    layout["players"] = [
        {
            "cards": [*map(placed, seat.cards), *((index[item], None) for item in others[at])],
            "hand": reading.hand_indexes(seat),
            "tokens": pack(DuelGems(**seat.tokens)),
            "privileges": seat.entry["privileges"].number(0, rules.privileges),
            "royals_due": seat.entry["royals_due"].number(
                due := int(is_due and at == reading.seat), 2, due
            ),
            "hoarding": seat.entry["hoarding"].number(0, 255),
        }
        for at, seat in enumerate(seats)
    ]
    position = core.Position(compiled.ruleset, 0, 0)
    bindings.arrange(position, layout)
    _check_seats(reading, position, phase)
    return position


def _wild_colours(compiled: Any, position: core.Position) -> dict[int, str]:
    """Only the log says which colour each wild card joined."""
    waiting, colours = [], {}
    for event in log.events_of(position):
        if event.kind == MoveKind.BUY and getattr(compiled.items[event.card], "bonus", "") == WILD:
            waiting.append(compiled.items[event.card].id)
        elif event.kind == MoveKind.CHOOSE_COLOUR:
            colours[waiting.pop()] = compiled.theme.word(COLOURS[event.choice])
    return colours


def write(compiled: Any, position: core.Position, viewer: int | None) -> dict[str, Any]:
    extras, colours = (
        compiled.extras(position, lambda seat: True),
        _wild_colours(compiled, position),
    )
    cells = "".join(
        LETTERS[TOKENS.index(kind)] if kind else EMPTY for kind in extras.board.values()
    )
    players = []
    for seat in range(SEATS):
        own, state = extras.seats[seat], bindings.seat_state(position, seat)
        data = writing.holdings(compiled, position, seat, viewer, state["slots"], "royals", colours)
        more = {name: state[name] for name in ("royals_due", "hoarding")}
        players.append(
            data
            | writing.unless_empty(
                counterfeiters=writing.ids(own.counterfeiters), privileges=own.privileges, **more
            )
        )
    royals = (
        None if at == core.NOTHING else compiled.items[at] for at in bindings.rows(position)[-1]
    )
    buried = enumerate(bindings.buried(position), 1)
    return (
        writing.turn(compiled, position, viewer, bindings.passes(position))
        | writing.unless_empty(ending="claim" in extras.victories and "claim")
        | {
            "board": [cells[start : start + SIDE] for start in range(0, CELLS, SIDE)],
            "market": writing.market(compiled.market(position)),
            "royals": writing.market([royals]),
        }
        | writing.unless_empty(
            counterfeiters=writing.market([extras.counterfeiters]),
            under=[f"tier {tier}" for tier, count in buried for _ in range(count)],
            players=players,
            turn=duel_turn.write(compiled, position, viewer, extras),
        )
    )
