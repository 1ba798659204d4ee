"""Duel's rules in plain Python, written apart from the engine.

`Referee.game` is a generator. It yields the texts of the legal moves, and is sent the one chosen.
A purchase is sent with its payment, and `payments` has those that are allowed.
"""

import itertools
from collections import Counter
from dataclasses import dataclass, field

COLOURS = ["white", "blue", "green", "red", "black"]
KINDS = [*COLOURS, "pearl", "glass", "gold"]
LETTERS = dict(zip("WBGRKPSY", KINDS, strict=True))
CELLS = [column + row for row in "12345" for column in "abcde"]
ORDER = [
    *(17, 18, 19, 20, 21),
    *(16, 5, 6, 7, 22),
    *(15, 4, 1, 8, 23),
    *(14, 3, 2, 9, 24),
    *(13, 12, 11, 10, 25),
]
SPIRAL = [cell for _, cell in sorted(zip(ORDER, CELLS, strict=True))]
PLACES = ["first", "second", "third"]


def _lines():
    steps = [(0, 1), (1, 0), (1, 1), (1, -1)]
    for row, column, (down, right), size in itertools.product(range(5), range(5), steps, (1, 2, 3)):
        places = [(row + at * down, column + at * right) for at in range(size)]
        if all(0 <= r < 5 and 0 <= c < 5 for r, c in places):
            yield tuple(CELLS[5 * r + c] for r, c in places)


LINES = sorted(set(_lines()))


def counter(gems):
    return +Counter(gems._asdict())


def spelt(tokens):
    return " ".join(kind for kind in KINDS for _ in range(tokens[kind])) or "nothing"


def cut_prices(due, powers):
    """The price after each way of using the cuts."""
    ways = []
    for power in powers:
        colour = power.removeprefix("cut_")
        if colour in COLOURS:
            ways.append([(glass, [colour] * 2 * glass) for glass in range(3)])
        elif power == "cut_pearl":
            ways.append([(0, []), (1, ["pearl"])])
        elif power == "cut_one_colour_by_3":
            ways.append([(0, []), *((2, [kind] * 3) for kind in COLOURS if due[kind])])
        elif power == "cut_any_by_1":
            pick = itertools.combinations_with_replacement
            wanted = [kind for kind in COLOURS if due[kind]]
            ways.append([(n, list(some)) for n in range(3) for some in pick(wanted, n)])
    for used in itertools.product(*ways):
        removed = Counter(kind for _, kinds in used for kind in kinds)
        yield due - removed + Counter(glass=sum(glass for glass, _ in used))


def least_payments(due, tokens, powers):
    found = set()
    for price in cut_prices(due, powers):
        if (price - tokens).total() > tokens["gold"]:
            continue
        counts = [range(min(price[kind], tokens[kind]) + 1) for kind in KINDS[:-1]]
        paid = ((*some, price.total() - sum(some)) for some in itertools.product(*counts))
        found |= {payment for payment in paid if payment[-1] <= tokens["gold"]}
    return {
        one
        for one in found
        if not any(other != one and all(map(int.__le__, other, one)) for other in found)
    }


@dataclass
class Seat:
    tokens: Counter
    points: int
    crowns: int
    privileges: int
    targets: dict
    ban: object
    wins_ties: bool
    bonuses: Counter = field(default_factory=Counter)
    colour_points: Counter = field(default_factory=Counter)
    hand: list = field(default_factory=list)
    cards: list = field(default_factory=list)
    royals: list = field(default_factory=list)
    counterfeiters: list = field(default_factory=list)
    thresholds: list = field(default_factory=lambda: [3, 6])
    hoarding: int = 0

    @property
    def powers(self):
        return {card.ability for card in self.counterfeiters}

    def victories(self):
        best = max(self.colour_points.values(), default=0)
        reached = {"points": self.points, "crowns": self.crowns, "colour": best}
        return tuple(
            way
            for way, target in self.targets.items()
            if reached[way] >= target and way not in self.ban.victories
        )


class Referee:
    """`draw` gives the kind of the next token out of the bag."""

    def __init__(self, rules, deal, draw):
        self.rules, self.draw = rules, draw
        cards, royals, counterfeiters = (
            {item.id: item for item in items}
            for items in (rules.cards, rules.royals, rules.counterfeiter_cards)
        )
        self.decks = [[cards[number] for number in deck] for deck in deal["decks"]]
        self.decks.append([counterfeiters[number] for number in deal.get("counterfeiters", ())])
        self.decks.append([royals[number] for number in deal["nobles"]])
        widths = [*rules.market_widths, 3, 4]
        self.rows = [[self.top(row) for _ in range(width)] for row, width in enumerate(widths)]
        glass = rules.glass if "counterfeiters" in rules.preset else 0
        gems = rules.gems if isinstance(rules.gems, int) else rules.gems[0]
        self.supply = Counter(dict.fromkeys(COLOURS, gems), pearl=rules.pearls, glass=glass)
        self.supply["gold"] = rules.gold
        self.seats = [self.new_seat(0), self.new_seat(1)]
        self.board = {
            cell: LETTERS[letter]
            for cell, letter in zip(CELLS, deal["board"], strict=True)
            if letter != "."
        }
        self.bag = self.supply - Counter(self.board.values())
        self.bag -= self.seats[0].tokens + self.seats[1].tokens
        self.seat, self.round, self.passes = 0, 1, 0
        self.payments, self.result = {}, None

    def new_seat(self, index):
        rules, given = self.rules, self.rules.handicaps[index]
        targets = rules.target_points, rules.target_crowns, rules.target_colour_points
        return Seat(
            counter(given.tokens) + Counter(pearl=given.pearls),
            given.points,
            given.crowns,
            given.privileges + index * rules.second_player_privileges,
            dict(zip(("points", "crowns", "colour"), targets, strict=True)),
            rules.restrictions[index],
            given.wins_ties,
        )

    @property
    def me(self):
        return self.seats[self.seat]

    @property
    def rival(self):
        return self.seats[1 - self.seat]

    def top(self, row):
        return self.decks[row].pop(0) if self.decks[row] else None

    def remove(self, row, card, *, replace=True):
        self.rows[row][self.rows[row].index(card)] = self.top(row) if replace else None

    def from_bag(self):
        kind = self.draw()
        assert self.bag[kind] > 0
        self.bag -= Counter([kind])
        return kind

    def pay(self, tokens):
        assert not tokens - self.me.tokens
        self.me.tokens -= tokens
        self.bag += tokens

    def give_privilege(self, seat, other):
        if seat.privileges + other.privileges < self.rules.privileges:
            seat.privileges += 1
        elif other.privileges:
            seat.privileges, other.privileges = seat.privileges + 1, other.privileges - 1

    def choose(self, options, *, optional=False):
        """The value of the move chosen; None if it is declined or there is nothing to choose."""
        if not options:
            return None
        options = options | ({"decline": None} if optional else {})
        text = yield set(options)
        self.passes *= text == "decline"
        return options[text]

    def take_one(self, kinds, *, optional=False):
        cells = {f"take {cell}": cell for cell, kind in self.board.items() if kind in kinds}
        cell = yield from self.choose(cells, optional=optional)
        if cell:
            self.me.tokens[self.board[cell]] += 1
            return self.board.pop(cell)
        return None

    def hand_room(self):
        limit = self.rules.reserve_limit + 2 * ("reserve_5_and_2" in self.me.powers)
        return limit - len(self.me.hand)

    def open_decks(self):
        ban = self.me.ban
        return [
            at for at in range(3) if self.decks[at] and not (ban.no_reserve or ban.no_blind_reserve)
        ]

    def reserves(self):
        if self.hand_room() <= 0 or self.me.ban.no_reserve:
            return {}
        cards = [card for row in self.rows[:3] for card in row if card]
        return {
            f"reserve {card.id}": card for card in cards if card.id not in self.me.ban.cards
        } | {f"reserve deck {at + 1}": at for at in self.open_decks()}

    def complete_reservation(self, picks):
        self.me.hand += [self.top(pick) if isinstance(pick, int) else pick for pick in picks]
        for at, row in enumerate(self.rows[:3]):
            for card in [card for card in row if card in picks]:
                self.remove(at, card)

    def reserve_action(self, text):
        options = self.reserves()
        picks = [options.pop(text)]
        if "reserve_5_and_2" in self.me.powers and self.hand_room() >= 2:
            picks.append((yield from self.choose(options, optional=True)))
        yield from self.take_one(["gold"])
        self.complete_reservation([pick for pick in picks if pick is not None])

    def may_buy(self, card):
        ban = self.me.ban
        is_barred = card.id in ban.cards or card.tier in ban.tiers or card.bonus in ban.colours
        return not is_barred and (card.bonus != "wild" or self.me.bonuses.total() > 0)

    def open_counterfeiters(self):
        return [card for card in self.rows[3] if card and card.id not in self.me.ban.counterfeiters]

    def purchases(self):
        shown = [card for row in (*self.rows[:3], self.me.hand) for card in row if card]
        cards = {f"buy {card.id}": card for card in shown if self.may_buy(card)}
        cards |= {f"buy counterfeiter {card.id}": card for card in self.open_counterfeiters()}
        self.payments, powers, tokens = {}, self.me.powers, self.me.tokens
        for text, card in cards.items():
            due = counter(card.cost) - self.me.bonuses
            if (due - tokens).total() > 2 * (tokens["glass"] + tokens["gold"]):
                continue
            ways = least_payments(due, tokens, powers)
            if "cut_one_colour_by_3" in powers:
                others = least_payments(due, tokens, powers - {"cut_one_colour_by_3"})
                ways |= {way for way in others if way[-1] and way[-2]}
            if ways:
                self.payments[text] = ways
        return {text: cards[text] for text in self.payments}

    def gain_counterfeiter(self, card):
        if card in self.rows[3]:
            self.remove(3, card)
        self.me.counterfeiters.append(card)
        self.me.crowns += card.crowns

    def buy(self, card, paid):
        me = self.me
        self.pay(Counter(word for word in paid.split() if word != "nothing"))
        me.hoarding = 0
        if not hasattr(card, "tier"):
            self.gain_counterfeiter(card)
            return
        me.hand.remove(card) if card in me.hand else self.remove(card.tier - 1, card)
        me.cards.append(card)
        me.points, me.crowns, colour = me.points + card.points, me.crowns + card.crowns, card.bonus
        if colour == "wild":
            colour = yield from self.choose({f"colour {one}": one for one in +me.bonuses})
        if colour:
            me.bonuses[colour] += card.bonus_count
            me.colour_points[colour] += card.points
        yield from self.ability(card.ability, colour)

    def steals(self):
        return {f"steal {kind}": kind for kind in +self.rival.tokens if kind != "gold"}

    def take_several(self, most, *, alike):
        kind = yield from self.take_one(KINDS[:-1])
        for _ in range(most - 1):
            if kind:
                kind = yield from self.take_one([kind] if alike else KINDS[:-1], optional=True)

    def ability(self, name, colour=None):
        me = self.me
        if name == "extra_turn":
            self.goes_again = True
        elif name == "privilege":
            self.give_privilege(me, self.rival)
        elif name == "steal" and (kind := (yield from self.choose(self.steals()))):
            self.rival.tokens[kind] -= 1
            me.tokens[kind] += 1
        elif name == "take_token" and colour and "better_take_token" in me.powers:
            if (yield from self.take_one(KINDS[:-1])) == colour:
                yield from self.take_one([colour], optional=True)
        elif name in ("take_token", "take_gold"):
            yield from self.take_one(["gold" if name == "take_gold" else colour])
        elif name == "reserve_without_gold":
            if (pick := (yield from self.choose(self.reserves()))) is not None:
                self.complete_reservation([pick])
        elif name in ("win_at_9_crowns", "win_at_9_in_one_colour"):
            way = "crowns" if name == "win_at_9_crowns" else "colour"
            me.targets[way] = max(1, me.targets[way] - 1)
        elif name in ("take_up_to_4_alike", "take_any_3"):
            yield from self.take_several(3 if "3" in name else 4, alike="alike" in name)
        elif name == "draw_2_from_bag":
            me.tokens.update([self.from_bag() for _ in range(min(2, self.bag.total()))])
        elif name == "free_counterfeiter":
            options = {f"counterfeiter {card.id}": card for card in self.open_counterfeiters()}
            if self.decks[3] and not me.ban.counterfeiters:
                options["counterfeiter deck"] = "top"
            if card := (yield from self.choose(options)):
                self.gain_counterfeiter(self.top(3) if card == "top" else card)

    def royals(self):
        shown = [royal for royal in self.rows[4] if royal and royal.id not in self.me.ban.royals]
        return {f"royal {royal.id}": royal for royal in shown}

    def take_royal(self, *, replace):
        if royal := (yield from self.choose(self.royals())):
            self.remove(4, royal, replace=replace)
            self.me.royals.append(royal)
            self.me.points += royal.points
            yield from self.ability(royal.ability)

    def crown_royals(self):
        while self.me.thresholds and self.me.crowns >= self.me.thresholds[0]:
            self.me.thresholds.pop(0)
            yield from self.take_royal(replace=False)

    def look(self):
        row = yield from self.choose({f"look deck {at + 1}": at for at in self.open_decks()})
        seen = {place: card for place in PLACES if (card := self.top(row))}
        self.me.hand.append(seen.pop((yield from self.choose({f"keep {p}": p for p in seen}))))
        if len(seen) == 2:
            self.decks[row].append(
                seen.pop((yield from self.choose({f"bury {p}": p for p in seen})))
            )
        self.decks[row] += seen.values()

    def paid_powers(self):
        me, used = self.me, set()
        while "buy_extra_turn" not in used:
            has_privilege = me.privileges and not me.ban.no_privileges
            prices = {
                "buy_royal": self.royals() and 1 + len(me.royals),
                "buy_extra_turn": has_privilege and not self.goes_again and 1,
                "buy_steal": has_privilege and self.steals() and 1,
                "look_3_reserve_1": self.hand_room() > 0 and self.open_decks() and 2,
            }
            options = {
                f"use {name}": name
                for name, price in prices.items()
                if name in me.powers - used
                and price
                and price <= me.tokens["glass"] + me.tokens["gold"]
            }
            if not (name := (yield from self.choose(options, optional=True))):
                return
            used.add(name)
            glass = min(prices[name], me.tokens["glass"])
            self.pay(+Counter(glass=glass, gold=prices[name] - glass))
            if name == "buy_royal":
                yield from self.take_royal(replace=True)
                yield from self.crown_royals()
            elif name == "look_3_reserve_1":
                yield from self.look()
            else:
                me.privileges -= 1
                yield from self.ability(name.removeprefix("buy_"))

    def actions(self, *, replenished):
        free = {cell for cell, kind in self.board.items() if kind != "gold"}
        texts = {f"take {' '.join(line)}" for line in LINES if free.issuperset(line)}
        texts |= set(self.purchases())
        if "gold" in self.board.values():
            texts |= set(self.reserves())
        if not replenished:
            if self.me.privileges and not self.me.ban.no_privileges:
                texts |= {f"privilege {cell}" for cell in free}
            if self.bag.total() and len(self.board) < 25:
                texts.add("replenish")
        return (texts or {"pass"}) | ({"claim"} if self.rival.hoarding >= 3 else set())

    def optional_steps(self):
        """Gives the main action."""
        replenished, is_first = False, True
        while True:
            text = yield self.actions(replenished=replenished)
            if text == "replenish":
                for cell in SPIRAL:
                    if cell not in self.board and self.bag.total():
                        self.board[cell] = self.from_bag()
                self.give_privilege(self.rival, self.me)
                replenished, self.passes = True, 0
            elif text.startswith("privilege"):
                self.me.privileges -= 1
                self.me.tokens[self.board.pop(text.split()[1])] += 1
                if is_first and "privilege_takes_2" in self.me.powers:
                    yield from self.take_one(KINDS[:-1])
                is_first = False
            else:
                return text

    def excess(self):
        counted = +self.me.tokens
        if "glass_outside_limit" in self.me.powers:
            del counted["glass"]
        return counted if counted.total() > self.rules.token_limit else ()

    def turn(self):
        """Gives the victories."""
        self.goes_again = False
        text = yield from self.optional_steps()
        verb, *rest = text.split()
        self.passes = self.passes + 1 if verb == "pass" else 0
        if verb == "claim":
            return ("claim",)
        if verb == "take":
            taken = Counter(self.board.pop(cell) for cell in rest)
            self.me.tokens += taken
            if 3 in taken.values() or taken["pearl"] >= 2:
                self.give_privilege(self.rival, self.me)
        elif verb == "reserve":
            yield from self.reserve_action(text)
        elif verb == "buy":
            name, paid = text.split(" with ")
            yield from self.buy(self.purchases()[name], paid)
        yield from self.crown_royals()
        yield from self.paid_powers()
        while kinds := self.excess():
            self.pay(Counter([(yield from self.choose({f"return {one}": one for one in kinds}))]))
        return self.me.victories()

    def hoards(self, seat):
        precious = ("gold", "pearl")
        has_all = all(seat.tokens[kind] == self.supply[kind] for kind in precious)
        return self.rules.hoarding_claim and has_all and any(map(self.supply.get, precious))

    def stop(self, ending):
        ranks = [(seat.points, seat.wins_ties) for seat in self.seats]
        self.result = ending, tuple(at for at in (0, 1) if ranks[at] == max(ranks)), ()

    def game(self):
        while not self.result:
            if victories := (yield from self.turn()):
                self.result = "target", (self.seat,), victories
            elif self.goes_again:
                continue
            elif self.passes >= 2 and not any(seat.hoarding for seat in self.seats):
                self.stop("stalemate")
            elif self.seat == 1 and self.round == self.rules.max_rounds:
                self.stop("round_limit")
            else:
                self.me.hoarding *= self.hoards(self.me)
                self.rival.hoarding += self.hoards(self.rival)
                self.round, self.seat = self.round + self.seat, 1 - self.seat
        yield set()
