"""Duel's positions."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from splendor import _core as core
from splendor.decks.components import WILD, Counterfeiter
from splendor.decks.gems import COLOURS, DuelGems, pack
from splendor.engine.records import ENDINGS
from splendor.games.duel import bindings, deals, midturn
from splendor.games.duel.bindings import (
    CELLS,
    COUNTERFEITER_WIDTH,
    ROYAL_WIDTH,
    SEATS,
    SIDE,
    MoveKind,
)
from splendor.games.duel.deals import EMPTY, LETTERS
from splendor.games.duel.packing import TOKENS, supply
from splendor.games.positions import writing
from splendor.games.positions.entries import Entry
from splendor.games.positions.parser import PositionParser, decks_by_tier, is_gap
from splendor.games.positions.pieces import Inventory
from splendor.games.positions.seats import Seat
from splendor.rules.fields import widths_of
from splendor.rules.presets import variant_of
from splendor.util import checks
from splendor.util.words import counted

_KEYS = ("board", "royals", "passes", "ending", "turn")
_SEAT_KEYS = ("privileges", "crowns", "colour_points", "royals", "royals_due", "hoarding")
_ENDINGS = (*ENDINGS, "claim")
_LARGER_HAND = 2


def _board(parser: PositionParser) -> list[str | None]:
    """The kind in each cell, from rows such as "WB.RY" or "white blue . red gold"."""
    entry, cells = parser.top["board"], list[str | None]()
    letters = dict(zip(LETTERS + EMPTY + "-_", (*TOKENS, None, None, None), strict=True))
    for row in entry.items():
        for word in re.split(r"[\s,/|]+", str(row.value).strip()[:1000]):
            if set(word.upper()) <= letters.keys():
                cells += map(letters.get, word.upper())
            else:
                with row.blamed():
                    cells.append(None if is_gap(word) else parser.words.kind(word))
    if len(cells) != CELLS:
        entry.refuse(
            f'give {SIDE} rows of {SIDE} cells from the top, as in "WB.RY", not {len(cells)} '
            f"cells; the letters {LETTERS} stand for {', '.join(TOKENS)}"
        )
    return cells


def _seat(parser: PositionParser, at: int, others: Sequence[Any], phase: str) -> Seat:
    """`others` are its royals and counterfeiters. A wild card gets the colour that it joined."""
    rules, cards = parser.adapter.rules, []
    may_wait = phase == "colour" and at == parser.seat
    for card, colours, entry in parser.owned(parser.players[at]["cards"]):
        if colours and card.bonus != WILD:
            entry.refuse(f"{parser.cards.typed(card)} is not wild")
        if card.bonus == WILD and colours.total() != 1:
            if colours or not may_wait:
                example = parser.words.theme.text(f"{card.id} as red")
                entry.refuse(f'say which colour this wild card joined, as in "{example}"')
            may_wait = False
        cards.append(card._replace(bonus=next(iter(colours))) if colours else card)
    if may_wait:
        parser.top["phase"].refuse("list the wild card that needs a colour among the seat's cards")
    abilities = {item.ability for item in (*cards, *others)}
    room = rules.reserve_limit + _LARGER_HAND * ("reserve_5_and_2" in abilities)
    seat, handicap = parser.holdings(at, cards, room), rules.handicaps[at]
    for name in ("points", "crowns"):
        seat.other_scores[name] = getattr(handicap, name) + sum(getattr(o, name, 0) for o in others)
    seat.limits["crowns"] = range(rules.target_crowns - ("win_at_9_crowns" in abilities))
    seat.colour_limit = rules.target_colour_points - ("win_at_9_in_one_colour" in abilities)
    return seat


def _row(box: Inventory, entry: Entry, width: int) -> list[Any]:
    row = [None if is_gap(one.value) else box.take(one) for one in entry.items()]
    if len(row) > width:
        entry.refuse(f"there is room for {width}, not {len(row)}")
    return row + [None] * (width - len(row))


def _check_tokens(
    parser: PositionParser, seats: Sequence[Seat], board: Sequence[str | None]
) -> None:
    stock = Counter(supply(parser.adapter.rules)._asdict())
    left = stock.copy()
    parser.check_supply(seats, left)
    for kind in (kind for kind in TOKENS if board.count(kind) > left[kind]):
        total = stock[kind] - left[kind] + board.count(kind)
        parser.top["board"].refuse(
            f"with the players' that makes {total} {parser.words.theme.word(kind)} tokens, and "
            f"the game has {stock[kind]}"
        )


def _check_seats(parser: PositionParser, position: core.Position, phase: str) -> None:
    adapter: Any = parser.adapter
    turn, extras = bindings.turn(position), adapter.extras(position, lambda seat: False)
    if extras.privileges < 0:
        parser.players[1]["privileges"].refuse(f"the game has {adapter.rules.privileges} in all")
    for at, (entry, own) in enumerate(zip(parser.players, extras.seats, strict=True)):
        state, is_mover = bindings.seat_state(position, at), at == parser.seat
        is_midturn = is_mover and (phase != "action" or turn["spent_privilege"])
        if state["token_room"] < 0 and not is_midturn:
            entry["tokens"].refuse(f"that is over the limit of {adapter.rules.token_limit}")
        if is_mover and phase == "return" and state["token_room"] >= 0:
            parser.top["phase"].refuse(f"seat {at} is within the limit, so returns nothing")
        if is_mover and state["hand_room"] < turn["blind"].bit_count() + (
            phase in midturn.INTO_THE_HAND
        ):
            entry["reserved"].refuse("the hand has no room for what is being reserved")
        scores = {
            "points": adapter.points(position, at),
            "crowns": own.crowns,
            "colour": max(own.colour_points),
        }
        for victory, target in own.targets.items():
            if scores[victory] >= target and not (is_mover and (turn["acted"] or phase == "over")):
                entry[victory].refuse(f"seat {at} has already won by {victory}")


def _draws(parser: PositionParser) -> dict[str, Any]:
    """What a record says of the bag."""
    deal = Entry(dict(parser.deal or {}))
    letters = str(deal["draws"].value or "").upper()
    if not set(letters) <= set(LETTERS):
        deal["draws"].refuse(f"it must be text in the letters {LETTERS}")
    return {
        "draws": bytes(map(LETTERS.index, letters)),
        "bag_seed": deal["bag_seed"].number(0, checks.MAX_SEED),
    }


def read(parser: PositionParser) -> core.Position:
    adapter: Any = parser.adapter
    top, rules, phase = parser.top, adapter.rules, parser.top["phase"].word(midturn.PHASES)
    more = ["counterfeiters"] * variant_of(rules).counterfeiters
    parser.allow_only([*_KEYS, *more, *["under"] * len(more)], [*_SEAT_KEYS, *more])
    decks = decks_by_tier(adapter.cards, widths_of(rules))
    parser.begin(TOKENS, decks)
    royals = Inventory("royal", adapter.nobles, parser.words)
    forgers = Inventory(
        "counterfeiter", [c for c in adapter.items if isinstance(c, Counterfeiter)], parser.words
    )
    row = _row(forgers, top["counterfeiters"], COUNTERFEITER_WIDTH * len(more))
    others = [
        royals.take_all(e["royals"]) + forgers.take_all(e["counterfeiters"]) for e in parser.players
    ]
    if not top["royals"].is_given and len(royals.left()) > ROYAL_WIDTH:
        top.refuse("list the face-up royals, as in royals = [1, 5, 7, 9]")
    face_up = (
        top["royals"]
        if top["royals"].is_given
        else top["royals"].holding(writing.ids(royals.left()))
    )
    court, board = _row(royals, face_up, ROYAL_WIDTH), _board(parser)
    seats = [_seat(parser, at, own, phase) for at, own in enumerate(others)]
    under = [parser.held(one, None) for one in top["under"].items()]
    turn = midturn.Turn(parser, phase)
    _check_tokens(parser, seats, board)
    parser.guess_cards(
        seats,
        lambda left: [
            c._replace(bonus=parser.rng.choice(COLOURS)) if c.bonus == WILD else c for c in left
        ],
    )
    orders = parser.undrawn(seats, parser.dealt("decks"), [*under, *filter(None, turn.looking_at)])
    index = {item: at for at, item in enumerate(adapter.items) if not hasattr(item, "tier")}
    for box, shown, key in ((forgers, row, "counterfeiters"), (royals, court, "nobles")):
        order = parser.order(f"{box.what}s", box.left(), shown, parser.dealt(key))
        orders.append([index[item] for item in order])
    if None in row and forgers.left():
        shown_now = counted(len(row) - row.count(None), "counterfeiter")
        top["counterfeiters"].refuse(
            f"the row shows {shown_now}, and needs {len(row)} while its deck lasts"
        )

    def placed(card: Any) -> tuple[int, int | None]:
        at = parser.cards.index[card.id]
        return at, None if adapter.cards[at].bonus == card.bonus else COLOURS.index(card.bonus)

    ending = top["ending"].word(_ENDINGS)
    unplaced = [placed(card)[0] for card in seats[parser.seat].cards if card.bonus == WILD]
    layout: dict[str, Any] = _draws(parser) | {
        "round": parser.round,
        "seat": parser.seat,
        "phase": midturn.PHASES[phase],
        "passes": top["passes"].number(0, 255),
        "ending": ENDINGS.index(ending.replace("claim", ENDINGS[0])),
        "claim": ending == "claim" and phase == "over",
        "board": [TOKENS.index(kind) if kind else core.NOTHING for kind in board],
        "market": parser.market_indexes() + [index.get(item, core.NOTHING) for item in row],
        "royals": [index.get(item, core.NOTHING) for item in court],
        "decks": orders,
        "under": parser.cards.indexes(one.card for one in under),
        "looking_at": [one and parser.cards.index[one.card.id] for one in turn.looking_at],
        "turn": turn.fields(unplaced, orders),
    }
    is_due = phase == "royal" and not layout["turn"]["bought_royal"]
    layout["players"] = [
        {
            "cards": [*map(placed, seat.cards), *((index[item], None) for item in others[at])],
            "hand": parser.hand_indexes(seat),
            "tokens": pack(DuelGems(**seat.tokens)),
            "privileges": seat.entry["privileges"].number(0, rules.privileges),
            "royals_due": seat.entry["royals_due"].number(
                due := int(is_due and at == parser.seat), 2, due
            ),
            "hoarding": seat.entry["hoarding"].number(0, 255),
        }
        for at, seat in enumerate(seats)
    ]
    position = core.Position(adapter.ruleset, 0, 0)
    bindings.arrange(position, layout)
    _check_seats(parser, position, phase)
    return position


def _wild_colours(adapter: Any, position: core.Position) -> dict[int, str]:
    """Only the log says which colour each wild card joined."""
    waiting, colours = [], {}
    for event in deals.events_of(position):
        if event.kind == MoveKind.BUY and getattr(adapter.items[event.card], "bonus", "") == WILD:
            waiting.append(adapter.items[event.card].id)
        elif event.kind == MoveKind.CHOOSE_COLOUR:
            colours[waiting.pop()] = adapter.theme.word(COLOURS[event.choice])
    return colours


def write(adapter: Any, position: core.Position, viewer: int | None) -> dict[str, Any]:
    extras, colours = (
        adapter.extras(position, lambda seat: True),
        _wild_colours(adapter, position),
    )
    cells = "".join(
        LETTERS[TOKENS.index(kind)] if kind else EMPTY for kind in extras.board.values()
    )
    players = []
    for seat in range(SEATS):
        own, state = extras.seats[seat], bindings.seat_state(position, seat)
        data = writing.holdings(adapter, position, seat, viewer, state["slots"], "royals", colours)
        more = {name: state[name] for name in ("royals_due", "hoarding")}
        players.append(
            data
            | writing.unless_empty(
                counterfeiters=writing.ids(own.counterfeiters), privileges=own.privileges, **more
            )
        )
    royals = (
        None if at == core.NOTHING else adapter.items[at] for at in bindings.rows(position)[-1]
    )
    buried = enumerate(bindings.buried(position), 1)
    return (
        writing.turn(adapter, position, viewer, bindings.passes(position))
        | writing.unless_empty(ending="claim" in extras.victories and "claim")
        | {
            "board": [cells[start : start + SIDE] for start in range(0, CELLS, SIDE)],
            "market": writing.market(adapter.market(position)),
            "royals": writing.market([royals]),
        }
        | writing.unless_empty(
            counterfeiters=writing.market([extras.counterfeiters]),
            under=[f"tier {tier}" for tier, count in buried for _ in range(count)],
            players=players,
            turn=midturn.write(adapter, position, viewer, extras),
        )
    )
