"""The expansions and Marvel, slowly and plainly, from the rules. It shares no code with the engine.

A turn is a generator, which yields each decision and is sent the text of the move.
"""

from collections import Counter
from itertools import product

from referee import COLOURS, KINDS, Referee, Seat


def kind_of(card):
    return getattr(card, "kind", None)


class ModuleSeat(Seat):
    def __init__(self, rules, number):
        super().__init__(rules, number)
        self.rules, self.head_start = rules, rules.handicaps[number].points
        self.pairs, self.posts, self.cities, self.set_aside = {}, [], [], []
        self.strongholds = Counter()
        self.has_time = self.has_avengers = False

    def gives(self, card):
        """Its colour, and how many bonuses."""
        return self.pairs.get(card.id, (card.bonus, 2 if kind_of(card) == "double" else 1))

    def of_colour(self, colour):
        return [card for card in self.cards if self.gives(card)[0] == colour]

    def bonus(self, colour):
        return sum(self.gives(card)[1] for card in self.of_colour(colour))

    def count(self, colour):
        is_two = self.rules.double_card_counts == 2
        return self.bonus(colour) if is_two else len(self.of_colour(colour))

    def meets(self, tile):
        return all(self.count(colour) >= getattr(tile.needs, colour) for colour in COLOURS)

    def has(self, power):
        return any(post.power == power for post in self.posts)

    def gold_cards(self):
        cards = [card for card in self.cards if kind_of(card) == "gold"]
        return sorted(cards, key=lambda card: (card.points, card.tier, card.id))

    def tags(self):
        return sum(getattr(card, "tags", 0) for card in self.cards)

    def score(self):
        house = self.rules.noble_points
        worth = {"five_points": 5, "point_per_post": len(self.posts)}
        return (
            self.head_start
            + sum(card.points for card in self.cards)
            + sum(noble.points if house is None else house for noble in self.nobles)
            + sum(worth.get(post.power, 0) for post in self.posts)
            + self.has_avengers * self.rules.avengers_points
        )

    def usable_gold_cards(self):
        return len(self.gold_cards()[: None if self.rules.several_gold_cards else 1])

    def token_limit(self):
        return self.rules.token_limit

    def hand_limit(self):
        return self.rules.reserve_limit

    def discount(self, card):
        return 0

    def covers(self, owed, payment, discount):
        *gems, gold, cards = payment
        reach = 2 if self.has("gold_counts_double") else 1
        short = [max(0, owed[colour] - paid) for colour, paid in zip(COLOURS, gems, strict=True)]
        for _ in range(discount):  # each where it saves the most gold
            at = max(range(5), key=lambda at: (short[at] % reach, short[at]))
            short[at] = max(0, short[at] - 1)
        return sum(-(-gap // reach) for gap in short) <= gold + 2 * cards

    def can_afford(self, card):
        everything = *(self.tokens[kind] for kind in KINDS), self.usable_gold_cards()
        return self.covers(self.owes(card), everything, self.discount(card))

    def payments(self, card):
        """The gold cards spent with each handful of tokens. Nothing in one could be left out."""
        owed = self.owes(card)
        most = [min(owed[colour], self.tokens[colour]) for colour in COLOURS]
        most += [self.tokens["gold"], self.usable_gold_cards()]
        ways, discount = product(*(range(n + 1) for n in most)), self.discount(card)
        enough = {way for way in ways if self.covers(owed, way, discount)}
        return {
            way[:-1]: way[-1]
            for way in enough
            if not any((*way[:at], way[at] - 1, *way[at + 1 :]) in enough for at in range(7))
        }

    def may_buy(self, card):
        if kind_of(card) in ("copy", "copy_free") and not any(map(self.of_colour, COLOURS)):
            return False
        return super().may_buy(card) and kind_of(card) not in self.restriction.orient_kinds


class ModulesReferee(Referee):
    seat_class = ModuleSeat

    def __init__(self, rules, players, decks, nobles, orient_decks=(), cities=()):
        super().__init__(rules, players, decks, nobles)
        self.parts = rules.preset.split("+")
        self.seats = [self.seat_class(rules, number) for number in range(players)]
        for seat in self.seats:
            starting, seat.cards = seat.cards, []
            for card in starting:
                self.receive(card, seat)
        by_id = {card.id: card for card in rules.orient_cards}
        self.decks += [[by_id[card] for card in deck] for deck in orient_decks]
        for deck in range(3, len(self.decks)):
            self.market.append([self.draw(deck) for _ in range(rules.orient_width)])
        self.cities = [city for n in cities for city in rules.city_tiles if city.id == n]
        self.gaps, self.looking = [], []
        self.script = self.game()
        self.phase, self.options = next(self.script)

    def legal(self):
        return set(self.options)

    def play(self, text):
        self.text = text
        self.phase, self.options = self.script.send(self.options[text.partition(" with ")[0]])

    def uses(self, module):
        return module in self.parts or f"{module}-2017" in self.parts

    def rivals(self):
        return [seat for seat in self.seats if seat is not self.mover]

    def unoccupied(self):
        return [c for c in self.face_up() if not any(s.strongholds[c.id] for s in self.rivals())]

    def worth(self, cards):
        """Towards a sacrifice."""
        is_first_edition = "orient-2017" in self.parts
        return sum(self.mover.gives(card)[1] if is_first_edition else 1 for card in cards)

    def can_buy(self, card):
        seat = self.mover
        if kind_of(card) == "sacrifice" and self.worth(seat.of_colour(card.discard)) < 2:
            return False
        return seat.may_buy(card) and seat.can_afford(card)

    def lift(self, card):
        row = next(at for at, cards in enumerate(self.market) if card in cards)
        self.gaps.append((row, self.market[row].index(card)))
        self.market[row][self.gaps[-1][1]] = None
        del self.mover.strongholds[card.id]

    def refill(self):
        for row, place in sorted(self.gaps):
            self.market[row][place] = self.draw(row)
        self.gaps = []

    def game(self):
        while not self.ending:
            yield from self.action()
            yield from self.conquest()
            yield from self.tidy_up()
            yield from self.tiles()
            self.end_turn()
        yield "over", {}

    def tidy_up(self):
        self.refill()
        seat = self.mover
        while seat.tokens.total() + seat.has_time > seat.token_limit():
            self.to_bank([(yield "return", {f"return {k}": k for k in +seat.tokens})])

    def reservable(self):
        seat, banned, options = self.mover, self.mover.restriction, {}
        if len(seat.hand) < seat.hand_limit() and not banned.no_reserve:
            for card in self.unoccupied():
                if card.id not in banned.cards:
                    options[f"reserve {card.id}"] = card
            for deck, cards in enumerate(self.decks):
                if cards and not banned.no_blind_reserve:
                    name = f"deck {deck + 1}" if deck < 3 else f"orient {deck - 2}"
                    options[f"reserve {name}"] = deck
        return options

    def action(self):
        seat = self.mover
        options = {take: (self.take, take.split()[1:]) for take in self.takes()}
        options |= {text: (self.reserve, what) for text, what in self.reservable().items()}
        for card in filter(self.can_buy, self.unoccupied() + seat.hand):
            options[f"buy {card.id}"] = self.buy, card
        if chosen := (yield "action", options or {"pass": None}):
            self.anyone_acted = True
            yield from chosen[0](chosen[1])

    def take(self, colours):
        self.to_player(colours)
        if len(set(colours)) < len(colours) and self.mover.has("third_gem_after_pair"):
            yield from self.gem(set(COLOURS) - set(colours))

    def gem(self, colours):
        if options := {f"gem {colour}": colour for colour in colours if self.bank[colour]}:
            self.to_player([(yield "gem", options)])

    def reserve(self, what):
        """A card, or the number of a deck."""
        seat, is_blind = self.mover, isinstance(what, int)
        seat.hand.append(self.draw(what) if is_blind else what)
        self.to_player(["gold"] * min(self.rules.gold_per_reserve, self.bank["gold"]))
        if not is_blind:
            self.lift(what)
        elif seat.has("draw_two_keep_one") and self.decks[what]:
            self.looking = pair = [seat.hand[-1], self.draw(what)]
            seat.hand[-1], other = yield "keep", {"keep first": pair, "keep second": pair[::-1]}
            self.decks[what].append(other)
            self.looking = []

    def buy(self, card):
        """The text of a purchase always names its payment here."""
        seat, paid = self.mover, Counter(self.text.partition(" with ")[2].split())
        del paid["nothing"]
        for spent in seat.gold_cards()[: seat.payments(card)[tuple(paid[k] for k in KINDS)]]:
            seat.cards.remove(spent)
        self.to_bank(paid)
        if card in seat.hand:
            seat.hand.remove(card)
        else:
            self.lift(card)
        self.receive(card)
        if kind_of(card) == "sacrifice":
            yield from self.sacrifice(card)
        yield from self.after_paying(card)
        if self.uses("strongholds"):
            yield from self.stronghold()

    def after_paying(self, card):
        yield from self.gain(card)
        if self.mover.has("gem_after_purchase"):
            yield from self.gem(COLOURS)

    def receive(self, card, seat=None):
        seat = seat or self.mover
        seat.cards.append(card)
        if "marvel" in self.parts:
            seat.has_time |= card.tier == 3
            most = max([0, *(other.tags() for other in self.seats if other.has_avengers)])
            if seat.tags() > most and seat.tags() >= self.rules.avengers_tags:
                for other in self.seats:
                    other.has_avengers = other is seat

    def gain(self, card):
        seat, kind = self.mover, kind_of(card)
        if kind in ("copy", "copy_free") and any(map(seat.of_colour, COLOURS)):
            pairs = {seat.gives(one) for one in seat.cards if seat.gives(one)[0]}
            pairs = {(colour, min(n, self.rules.copy_of_double)) for colour, n in pairs}
            seat.pairs[card.id] = yield "copy", {"copy" + f" {c}" * n: (c, n) for c, n in pairs}
        unclaimed = [n for n in self.nobles if not any(n in s.set_aside for s in self.seats)]
        if kind == "reserve_noble" and unclaimed:
            options = {f"reserve noble {noble.id}": noble for noble in unclaimed}
            seat.set_aside.append((yield "reserve_noble", options))
        if kind in ("free", "copy_free"):
            yield from self.free_card(card.tier - 1)

    def free_card(self, tier):
        if row := [c for c in self.unoccupied() if c.tier == tier and self.mover.may_buy(c)]:
            chosen = yield "free", {f"free {one.id}": one for one in row}
            self.lift(chosen)
            self.receive(chosen)
            yield from self.gain(chosen)

    def sacrifice(self, card):
        seat, owed = self.mover, 2
        while owed > 0:
            owned = [one for one in seat.of_colour(card.discard) if one != card]
            copies = [one for one in owned if one.id in seat.pairs]
            chosen = yield "discard", {f"discard {one.id}": one for one in copies or owned}
            owed -= self.worth([chosen])
            seat.cards.remove(chosen)

    def stronghold(self):
        own, is_first_edition = self.mover.strongholds, "strongholds-2017" in self.parts
        sites = [card.id for card in self.unoccupied()]
        options = {f"place {card}": (own, card, 1) for card in sites if own.total() < 3}
        options |= {f"lift {card}": (own, card, -1) for card in +own if len(sites) > 1}
        for rival in self.rivals():
            for card, count in (+rival.strongholds).items():
                if count == 1 or is_first_edition:
                    options[f"remove {card}"] = rival.strongholds, card, -1
        if options and is_first_edition:
            options["decline"] = own, 0, 0
        if options:
            whose, card, change = yield "stronghold", options
            whose[card] += change
            if self.text.startswith("lift"):
                site = yield "place", {f"place {one}": one for one in sites if one != card}
                own[site] += 1

    def conquest(self):
        if self.rules.refill_before_conquest:
            self.refill()
        seat = self.mover
        besieged = [card for card in self.face_up() if seat.strongholds[card.id] == 3]
        if besieged and self.can_buy(besieged[0]) and not seat.restriction.no_conquest:
            is_made = yield "conquest", {f"buy {besieged[0].id}": True, "decline": False}
            if is_made:
                yield from self.buy(besieged[0])

    def suitors(self):
        seat, banned = self.mover, self.mover.restriction
        return [
            noble
            for noble in self.nobles
            if seat.meets(noble) and not (banned.no_nobles or noble.id in banned.nobles)
            if not any(noble in rival.set_aside for rival in self.rivals())
        ]

    def cities_met(self, seat):
        def has_other(city):
            counts = [seat.count(colour) for colour in COLOURS if not getattr(city.needs, colour)]
            return max(counts, default=0) >= city.other_colour

        return [
            city
            for city in self.cities
            if seat.score() >= city.points and seat.meets(city) and has_other(city)
            if city.id not in seat.restriction.cities
        ]

    def one_of(self, verb, tiles):
        if len(tiles) < 2:
            return tiles
        return [(yield verb, {f"{verb} {tile.id}": tile for tile in tiles})]

    def welcome(self, noble):
        self.visit(noble)
        yield from ()

    def gain_posts(self, posts):
        self.mover.posts += posts

    def tiles(self):
        seat = self.mover
        for noble in (yield from self.one_of("noble", self.suitors())):
            yield from self.welcome(noble)
        posts = [
            post
            for post in self.rules.posts
            if seat.meets(post) and len(seat.nobles) >= post.nobles
            if post not in seat.posts and post.id not in seat.restriction.posts
        ]
        if "trading-posts-2017" not in self.parts:
            posts = yield from self.one_of("post", posts)
        self.gain_posts(posts)
        if "cities-2017" in self.parts:
            for city in (yield from self.one_of("city", self.cities_met(seat))):
                self.cities.remove(city)
                seat.cities.append(city)

    def cities_of(self, seat):
        return seat.cities if "cities-2017" in self.parts else self.cities_met(seat)

    def qualifies(self, seat):
        if self.uses("cities"):
            return bool(self.cities_of(seat))
        has_stones = "marvel" not in self.parts or (seat.has_time and all(map(seat.bonus, COLOURS)))
        return has_stones and seat.score() >= self.target

    def rank(self, number):
        seat = self.seats[number]
        _, wins_ties, tie_break = super().rank(number)
        return self.qualifies(seat), seat.score(), wins_ties, seat.has_avengers, tie_break
