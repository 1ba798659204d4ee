"""A slow, plain Splendor, written from the rules. It shares no code with the engine.

It reads the fields of a `Rules`, and speaks in the text of moves.
"""

from collections import Counter
from itertools import combinations, product

COLOURS = ("white", "blue", "green", "red", "black")
KINDS = (*COLOURS, "gold")


def at_table(rule, players, more_for_each_beyond_four=0):
    if isinstance(rule, int):
        return rule
    if players - 2 < len(rule):
        return rule[players - 2]
    return min(40, rule[-1] + more_for_each_beyond_four * (players - 4))


class Seat:
    def __init__(self, rules, number):
        handicap, restriction = rules.handicaps[number], rules.restrictions[number]
        by_id = {card.id: card for card in (*rules.cards, *rules.orient_cards)}
        self.tokens = Counter(dict(zip(KINDS, handicap.tokens, strict=True)))
        self.cards, self.hand, self.nobles = [by_id[card] for card in handicap.cards], [], []
        self.points = handicap.points + sum(card.points for card in self.cards)
        self.wins_ties = handicap.wins_ties
        self.restriction = restriction

    def bonus(self, colour):
        return sum(card.bonus == colour for card in self.cards)

    def owes(self, card):
        return {c: max(0, getattr(card.cost, c) - self.bonus(c)) for c in COLOURS}

    def can_afford(self, card):
        short = sum(max(0, n - self.tokens[c]) for c, n in self.owes(card).items())
        return short <= self.tokens["gold"]

    def may_buy(self, card):
        banned, colour = self.restriction, self.colour_on(card)
        return not (
            card.id in banned.cards or card.tier in banned.tiers or colour in banned.colours
        )

    def colour_on(self, card):
        return card.bonus

    def payments(self, card):
        owed = self.owes(card)
        for coloured in product(*(range(min(owed[c], self.tokens[c]) + 1) for c in COLOURS)):
            gold = sum(owed.values()) - sum(coloured)
            if gold <= self.tokens["gold"]:
                yield (*coloured, gold)


class Referee:
    def __init__(self, rules, players, decks, nobles):
        self.rules = rules
        by_id = {card.id: card for card in rules.cards}
        self.decks = [[by_id[card] for card in deck] for deck in decks]
        widths = rules.market_widths or [rules.market_width] * 3
        self.market = [[self.draw(tier) for _ in range(widths[tier])] for tier in range(3)]
        self.nobles = [next(tile for tile in rules.noble_tiles if tile.id == n) for n in nobles]
        gems, gold = at_table(rules.gems, players, 1), at_table(rules.gold, players)
        self.target = at_table(rules.target_points, players)
        self.bank = Counter(dict.fromkeys(COLOURS, gems), gold=gold)
        self.seats = [Seat(rules, number) for number in range(players)]
        for seat in self.seats:
            self.bank.subtract(seat.tokens)
        self.turn, self.round, self.phase = 0, 1, "action"
        self.anyone_acted, self.ending = False, None

    @property
    def mover(self):
        return self.seats[self.turn]

    def draw(self, tier):
        return self.decks[tier].pop(0) if self.decks[tier] else None

    def face_up(self):
        return [card for row in self.market for card in row if card]

    def suitors(self):
        seat = self.mover
        return [
            noble
            for noble in self.nobles
            if all(seat.bonus(c) >= getattr(noble.needs, c) for c in COLOURS)
            and not seat.restriction.no_nobles
            and noble.id not in seat.restriction.nobles
        ]

    def takes(self):
        left = [colour for colour in COLOURS if self.bank[colour]]
        most = min(3, len(left))
        for size in range(1, most + 1):
            short = self.rules.short_takes
            if size == most or (len(left) == 2 if short == "scarce" else short):
                yield from ("take " + " ".join(colours) for colours in combinations(left, size))
        if not self.mover.restriction.no_take_two:
            yield from (f"take {c} {c}" for c in left if self.bank[c] >= self.rules.take_two_stack)

    def reservations(self):
        banned = self.mover.restriction
        if len(self.mover.hand) < self.rules.reserve_limit and not banned.no_reserve:
            yield from (f"reserve {c.id}" for c in self.face_up() if c.id not in banned.cards)
            if not banned.no_blind_reserve:
                yield from (f"reserve deck {t + 1}" for t in range(3) if self.decks[t])

    def legal(self):
        seat = self.mover
        if self.phase == "over":
            return set()
        if self.phase == "return":
            return {f"return {kind}" for kind in KINDS if seat.tokens[kind]}
        if self.phase == "noble":
            return {f"noble {noble.id}" for noble in self.suitors()}
        for_sale = [card for card in self.face_up() + seat.hand if seat.may_buy(card)]
        buys = {f"buy {card.id}" for card in for_sale if seat.can_afford(card)}
        return {*self.takes(), *self.reservations(), *buys} or {"pass"}

    def card(self, card_id):
        return next(card for card in self.face_up() + self.mover.hand if card.id == card_id)

    def lift(self, card):
        row = self.market[card.tier - 1]
        row[row.index(card)] = self.draw(card.tier - 1)

    def to_player(self, tokens):
        self.bank.subtract(tokens)
        self.mover.tokens.update(tokens)

    def to_bank(self, tokens):
        self.mover.tokens.subtract(tokens)
        self.bank.update(tokens)

    def reserve(self, words):
        if words[0] == "deck":
            card = self.draw(int(words[1]) - 1)
        else:
            card = self.card(int(words[0]))
            self.lift(card)
        self.mover.hand.append(card)
        self.to_player(["gold"] * min(self.rules.gold_per_reserve, self.bank["gold"]))

    def buy(self, words):
        seat, card = self.mover, self.card(int(words[0]))
        if len(words) > 1:
            paid = Counter(word for word in words[2:] if word != "nothing")
        else:
            paid = Counter({c: min(n, seat.tokens[c]) for c, n in seat.owes(card).items()})
            paid["gold"] = sum(seat.owes(card).values()) - paid.total()
        self.to_bank(paid)
        if card in seat.hand:
            seat.hand.remove(card)
        else:
            self.lift(card)
        seat.cards.append(card)
        seat.points += card.points

    def visit(self, noble):
        self.nobles.remove(noble)
        self.mover.nobles.append(noble)
        house = self.rules.noble_points
        self.mover.points += noble.points if house is None else house

    def play(self, text):
        verb, *words = text.split()
        self.anyone_acted |= verb in ("take", "reserve", "buy")
        if verb == "noble":
            self.visit(next(noble for noble in self.nobles if noble.id == int(words[0])))
            return self.end_turn()
        if verb != "pass":
            handlers = {"take": self.to_player, "return": self.to_bank}
            (handlers.get(verb) or getattr(self, verb))(words)
        if self.mover.tokens.total() > self.rules.token_limit:
            self.phase = "return"
        elif len(self.suitors()) > 1:
            self.phase = "noble"
        else:
            for noble in self.suitors():
                self.visit(noble)
            self.end_turn()

    def end_turn(self):
        round_is_over = self.turn == len(self.seats) - 1
        reached = self.is_reached()
        if (reached and (round_is_over or not self.rules.finish_round)) or (
            round_is_over and self.round == self.rules.end_after_rounds
        ):
            self.ending = "target"
        elif round_is_over and not self.anyone_acted:
            self.ending = "stalemate"
        elif round_is_over and self.round == self.rules.max_rounds:
            self.ending = "round_limit"
        elif round_is_over:
            self.turn, self.round, self.anyone_acted = 0, self.round + 1, False
        else:
            self.turn += 1
        self.phase = "over" if self.ending else "action"

    def is_reached(self):
        return any(map(self.qualifies, self.seats))

    def qualifies(self, seat):
        return seat.points >= self.target

    def rank(self, number):
        seat = self.seats[number]
        tie_break = {
            "fewest_cards": -len(seat.cards),
            "most_cards": len(seat.cards),
            "later_seat": number,
            "shared": 0,
            "most_tokens": seat.tokens.total(),
        }
        return seat.points, seat.wins_ties, tie_break[self.rules.tie_break]

    def winners(self):
        numbers = range(len(self.seats))
        return tuple(n for n in numbers if self.rank(n) == max(map(self.rank, numbers)))
