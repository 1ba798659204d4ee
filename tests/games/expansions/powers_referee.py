"""Powers, slowly and plainly, from the manual's words. It reads their text by itself."""

import re

from modules_referee import ModuleSeat, ModulesReferee
from referee import COLOURS

PLACES = ("1st", "2nd", "3rd", "4th", "5th", "6th")
POST_GEM = "after each purchase: take 1 gem"


def phrases(text):
    return text.split("; ") if text else []


class PowerSeat(ModuleSeat):
    def __init__(self, rules, number):
        super().__init__(rules, number)
        self.own = phrases(rules.handicaps[number].power) + phrases(rules.power)
        self.gained = list(self.cards)  # the pieces whose powers it has, in order

    def lasting(self):
        listed = list(self.own)
        for piece in self.gained:
            if piece == POST_GEM:
                listed.append(piece)
            elif piece in self.cards or piece in self.nobles:
                listed += phrases(piece.power)
        return listed

    def numbers(self, pattern):
        found = (re.fullmatch(pattern, phrase) for phrase in self.lasting())
        return [match.groups() for match in found if match]

    def limit(self, what, usual, least, most):
        change = sum(int(number) for (number,) in self.numbers(f"{what} limit (.*)"))
        return min(max(usual + change, least), most)

    def token_limit(self):
        return self.limit("token", self.rules.token_limit, 1, 240)

    def hand_limit(self):
        return self.limit("reserve", self.rules.reserve_limit, 0, 6)

    def gives(self, card):
        if card.id in self.pairs:
            return self.pairs[card.id]
        if "wild bonus" in card.power:
            return None, 0
        return (card.bonus, 2) if "double bonus" in card.power else super().gives(card)

    def colour_on(self, card):
        return None if "wild bonus" in card.power else card.bonus

    def discount(self, card):
        names = f"tier {card.tier}", f"{self.colour_on(card)} cards"
        return sum(int(n) for what, n in self.numbers("(.*) costs? (.*) less") if what in names)

    def how_many(self, what):
        if what in (None, "noble"):
            return len(self.nobles) if what else 1
        if what == "set":
            return min(map(self.bonus, COLOURS))
        if what.startswith("tier"):
            return sum(f"tier {card.tier} card" == what for card in self.cards)
        return len(self.of_colour(what.split()[0]))

    def score(self):
        scoring = self.numbers("(-?[0-9]+) points?(?: per (.*))?")
        return max(0, super().score() + sum(int(n) * self.how_many(what) for n, what in scoring))


class PowersReferee(ModulesReferee):
    seat_class = PowerSeat
    extra_turns, is_triggered = 0, False

    def game(self):
        while not self.ending:
            first = self.round == 1
            yield from self.one_turn(first)
            while self.extra_turns:
                self.extra_turns -= 1
                self.anyone_acted = True
                yield from self.one_turn(first=False)
            self.is_triggered |= any(map(self.qualifies, self.seats))
            self.end_turn()
        yield "over", {}

    def is_reached(self):
        return self.is_triggered

    def one_turn(self, first):
        seat = self.mover
        is_last = all(seat.score() < rival.score() for rival in self.rivals())
        due = self.triggered("each turn", *["each turn if last"] * is_last)
        if first:
            starting = list(seat.cards)
            yield from self.effects(seat.own)
            for card in starting:
                yield from self.card_effects(card)
        yield from self.effects(due)
        self.refill()
        yield from self.action()
        yield from self.conquest()
        yield from self.tidy_up()
        yield from self.tiles()

    def triggered(self, *triggers):
        parts = (phrase.partition(": ") for phrase in self.mover.lasting())
        return [phrase for trigger, _, phrase in parts if trigger in triggers]

    def reserve(self, what):
        yield from super().reserve(what)
        yield from self.effects(self.triggered("after each reservation"))

    def after_paying(self, card):
        due = self.triggered("after each purchase")
        yield from self.gain(card)
        yield from self.effects(due)

    def gain(self, card):
        self.mover.gained.append(card)
        yield from self.card_effects(card)

    def card_effects(self, card):
        yield from super().gain(card)
        yield from self.effects(phrases(card.power), card)

    def welcome(self, noble):
        self.visit(noble)
        self.mover.gained.append(noble)
        self.anyone_acted |= bool(noble.power)
        yield from self.effects(phrases(noble.power))
        yield from self.tidy_up()

    def gain_posts(self, posts):
        seat = self.mover
        super().gain_posts(posts)
        if seat.has("gem_after_purchase") and POST_GEM not in seat.gained:
            seat.gained.append(POST_GEM)

    def effects(self, listed, card=None):
        seat = self.mover
        for phrase in listed:
            match phrase.split():
                case ["take", count, "gem" | "gems"]:
                    for _ in range(int(count)):
                        yield from self.gem(COLOURS)
                case ["take", count, kind]:
                    self.anyone_acted |= self.bank[kind] > 0
                    self.to_player([kind] * min(int(count), self.bank[kind]))
                case ["steal" | "discard" as verb, count] | ["reserve" as verb, count]:
                    for _ in range(int(count)):
                        yield from getattr(self, f"{verb}_one")()
                case ["extra", "turn"]:
                    self.extra_turns += 1
                case ["free", "tier", tier]:
                    yield from self.free_card(int(tier))
                case ["wild", "bonus"]:
                    count = 1 + ("double bonus" in listed)
                    options = {"copy" + f" {colour}" * count: (colour, count) for colour in COLOURS}
                    seat.pairs[card.id] = yield "copy", options

    def steal_one(self):
        options = {
            f"steal {colour} from {PLACES[number]}": (rival, colour)
            for number, rival in enumerate(self.seats)
            for colour in COLOURS
            if rival is not self.mover and rival.tokens[colour]
        }
        if options:
            rival, colour = yield "steal", options
            rival.tokens[colour] -= 1
            self.mover.tokens[colour] += 1

    def reserve_one(self):
        if options := self.reservable():
            what = yield "reserve", options
            self.mover.hand.append(self.draw(what) if isinstance(what, int) else what)
            if not isinstance(what, int):
                self.lift(what)

    def discard_one(self):
        if options := {f"discard {card.id}": card for card in self.unoccupied()}:
            self.lift((yield "discard_face_up", options))

    def play(self, text):
        self.anyone_acted |= self.phase not in ("action", "return", "noble", "post", "city")
        super().play(text)
