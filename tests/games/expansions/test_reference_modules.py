"""Games that other engines and people played, compared at every decision."""

import gzip
import itertools
import json

import pytest
from helpers import REFERENCE, texts

import splendor as sp
from splendor.decks.gems import COLOURS, KINDS

pytestmark = pytest.mark.reference
FOLDER = REFERENCE
MARVEL_KINDS = ("yellow", "blue", "orange", "red", "purple", "grey")


def records(name):
    if not (FOLDER / name).exists():
        pytest.skip(f"{FOLDER / name} is absent; SPLENDOR_REFERENCE names its folder")
    with gzip.open(FOLDER / name, "rt") as lines:
        games = [json.loads(line) for line in lines if line.strip()]
    assert games
    return games


def face_id(face):
    return 2 * (int(face[:-1]) - 1) + "AB".index(face[-1])


def spelt(counts):
    return " ".join(kind for kind, count in counts.items() for _ in range(count))


def ids(items):
    return sorted(item.id for item in items if item)


class Replay:
    def __init__(self, record):
        self.is_marvel = record.get("game") == "marvel"
        self.kinds = MARVEL_KINDS if self.is_marvel else KINDS
        names = ["marvel"] if self.is_marvel else record["modules"]
        rules = sp.preset("+".join(names + ["extra-nobles"] * record.get("extra_nobles", False)))
        rules = rules.replace(short_takes=False)  # no such take was recorded, even in Marvel
        more = {"orient_decks": record["orient_decks"]} if "orient" in names else {}
        if "cities" in names:
            more["cities"] = list(map(face_id, record["cities"]))
        nobles = list(map(face_id, record["locations"])) if self.is_marvel else record["nobles"]
        self.game = sp.Game.from_deal(
            record["players"], record["decks"], nobles, rules=rules, **more
        )

    def choose(self, options, choice):
        assert texts(self.game.legal_moves()) == set(options)
        self.game.play(choice)

    def action(self, turn):
        legal, action = turn["legal"], turn["action"]
        options = [
            *(
                str(sp.Move("take " + take.replace("+", " "), rules=self.game.rules))
                for take in legal["take"]
            ),
            *(f"reserve {card}" for card in legal["reserve"]),
            *(f"reserve deck {tier}" for tier in legal["reserve_deck"]),
            *(f"reserve orient {tier}" for tier in legal.get("reserve_orient_deck", ())),
            *(f"buy {card}" for card in legal["buy"]),
        ]
        assert texts(self.game.legal_moves()) == set(options or ["pass"])
        match action["type"]:
            case "buy":
                self.purchase(action)
            case "take":
                self.game.play(f"take {spelt(action['gems'])}")
            case "reserve":
                self.game.play(f"reserve {action['card']}")
            case "pass":
                self.game.play("pass")
            case deck:
                word = "orient" if "orient" in deck else "deck"
                self.game.play(f"reserve {word} {action['tier']}")

    def paying(self, game, card, counts):
        paid = spelt(dict(zip(self.kinds, counts, strict=False)))
        game.play(f"buy {card} with {paid or 'nothing'}")

    def gold_cards_spent(self, card, counts):
        trial, seat = self.game.copy(), self.game.seat
        before = trial.extras.seats[seat].gold_cards
        self.paying(trial, card, counts)
        bought = next(one for one in trial.players[seat].cards if one.id == card)
        is_gold_card = getattr(bought, "kind", "") == "gold"
        return before + is_gold_card - trial.extras.seats[seat].gold_cards

    def purchase(self, purchase):
        game, card = self.game, purchase["card"]
        if "payments" in purchase:
            ways = game.payments(card)
            spends = any(way[6] for way in purchase["payments"])
            found = [[*way, self.gold_cards_spent(card, way) if spends else 0] for way in ways]
            assert sorted(found) == sorted(purchase["payments"])
            for way in purchase.get("overpayments", ()):
                assert way not in found
        elif self.is_marvel:
            assert game.payments(card)[0] == tuple(purchase["pay"].get(k, 0) for k in self.kinds)
        self.paying(game, card, [purchase["pay"].get(kind, 0) for kind in self.kinds])
        if "sacrifices" in purchase:
            pairs = set()
            for first in game.legal_moves():
                trial = game.copy()
                trial.play(first)
                pairs |= {frozenset((first.card, last.card)) for last in trial.legal_moves()}
            assert pairs == set(map(frozenset, purchase["sacrifices"]))
            for _ in purchase["discard"]:
                offered = {move.card for move in game.legal_moves()}
                game.play(f"discard {min(offered & set(purchase['discard']))}")

    def copy(self, step):
        assert self.game.extras.acquired.id == step["card"]
        options = [f"copy {option.replace('+', ' ')}" for option in step["options"]]
        self.choose(options, f"copy {step['choice'].replace('+', ' ')}")

    def free(self, step):
        self.choose([f"free {card}" for card in step["options"]], f"free {step['choice']}")

    def gem(self, step):
        self.choose([f"gem {colour}" for colour in step["options"]], f"gem {step['choice']}")

    def keep(self, step):
        if len(step["options"]) == 1:
            assert self.game.phase != "keep"
            return
        assert [card.id for card in self.game.extras.looking_at] == step["options"]
        options = ["keep first", "keep second"]
        self.choose(options, options[step["options"].index(step["choice"])])

    def stronghold(self, step):
        options, choice, moves = step["options"], step["choice"], []
        for lift in (move for move in self.game.legal_moves() if move.kind == "lift"):
            trial = self.game.copy()
            trial.play(lift)
            moves += [[lift.card, move.card] for move in trial.legal_moves()]
        assert sorted(moves) == sorted(options["move"])
        offered = [f"{kind} {card}" for kind in ("place", "remove") for card in options[kind]]
        offered += [f"lift {source}" for source, _ in moves]
        if choice["type"] == "move":
            self.choose(offered, f"lift {choice['from']}")
            self.game.play(f"place {choice['card']}")
        else:
            self.choose(offered, f"{choice['type']} {choice['card']}")

    def conquest(self, step):
        assert texts(self.game.legal_moves()) == {f"buy {step['card']}", "decline"}
        if step["choice"]:
            self.purchase(step)
        else:
            self.game.play("decline")

    def tile(self, turn, name, verb, to_id):
        if f"{name}_options" in turn:
            options = [f"{verb} {to_id(option)}" for option in turn[f"{name}_options"]]
            self.choose(options, f"{verb} {to_id(turn[name])}")

    def turn(self, turn):
        game, seat = self.game, turn["seat"]
        assert (game.seat, game.phase) == (seat, "action")
        nobles = game.players[seat].nobles
        self.action(turn)
        for step in turn.get("steps", ()):
            getattr(self, step["type"])(step)
        for kind in spelt(turn["return"]).split():
            held = zip(self.kinds, game.players[seat].tokens, strict=True)
            self.choose([f"return {one}" for one, count in held if count], f"return {kind}")
        name, to_id = ("location", face_id) if self.is_marvel else ("noble", int)
        self.tile(turn, name, "noble", to_id)
        self.tile(turn, "post", "post", int)
        assert game.phase in ("action", "over")
        state = self.state(seat)
        visitors = [] if turn.get(name) is None else [to_id(turn[name])]
        assert ids(game.players[seat].nobles[len(nobles) :]) == visitors
        expected = dict(turn["after"])
        if "cities" in expected:
            expected["cities"] = sorted(map(face_id, expected["cities"]))
        assert {key: state[key] for key in expected} == expected

    def state(self, seat):
        game = self.game
        players, seats = game.players, game.extras.seats
        player, own = players[seat], seats[seat]
        return {
            "bank": list(game.bank),
            "market": ids(itertools.chain(*game.market)),
            "strongholds": sorted(
                [card, at, count]
                for at, one in enumerate(seats)
                for card, count in one.strongholds.items()
            ),
            "tokens": list(player.tokens),
            "bonuses": list(player.bonuses[: len(COLOURS)]),
            "points": player.points,
            "hand": ids(player.reserved),
            "card_counts": list(own.card_counts[: len(COLOURS)]),
            "gold_cards": own.gold_cards,
            "posts": ids(own.posts),
            "cities": ids(own.cities),
            "time": own.has_time_token,
            "tags": own.tags,
            "avengers": next((at for at, one in enumerate(seats) if one.has_avengers_tile), None),
            "all_points": [one.points for one in players],
        }

    def result(self, expected):
        game, seats = self.game, self.game.extras.seats
        assert game.outcome == ("target", tuple(expected["winners"]), tuple(expected["points"]))
        assert [len(player.cards) for player in game.players] == expected["cards"]
        if "cities" in expected:
            met = [sorted(map(face_id, faces)) for faces in expected["cities"]]
            assert [ids(seat.cities) for seat in seats] == met
        if "qualified" in expected:
            assert [at for at, seat in enumerate(seats) if seat.qualifies] == expected["qualified"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["modules.jsonl.gz", "marvel.jsonl.gz"])
def test_every_option_state_and_result(name):
    for record in records(name):
        replay = Replay(record)
        for number, turn in enumerate(record["turns"], 1):
            try:
                replay.turn(turn)
            except Exception as error:
                error.add_note(f"in turn {number} of {record['source']}: {turn}")
                raise
        replay.result(record["result"])


def test_games_that_people_played():
    paths = sorted(FOLDER.glob("people/*.json"))
    if not paths:
        pytest.skip(f"{FOLDER / 'people'} is absent; SPLENDOR_REFERENCE names its folder")
    for path in paths:
        game = sp.Game.load(path)
        assert [str(move) for move in game.history] == json.loads(path.read_text())["moves"]
        assert game.outcome.ending == "target"
