"""Measure everything in docs/findings.md, and draw its pictures in docs/images.

    python tools/findings.py FOLDER [--only seats cards ...] [--scale 4] [--workers N]

It keeps its tallies in FOLDER, so it resumes after a stop, and a larger --scale goes on from a
smaller one. Each part's figures go to FOLDER/PART.csv.
"""

import argparse
import re
import time
from pathlib import Path

import findings_pictures as pictures
import pandas as pd

import splendor as sp

ALL_FOUR = "cities+trading-posts+orient+strongholds"
MODULES = ["cities", "trading-posts", "orient", "strongholds", ALL_FOUR]
MAIN_GAMES = ["base", *MODULES, "marvel", "duel", "duel+counterfeiters"]
GAMES = MAIN_GAMES + [name for name in sp.presets() if name not in MAIN_GAMES]
EXPERT = "expert:budget=400"
QUICK_EXPERT = "expert:budget=100"  # for the many smaller checks
MARGIN = 0.01  # seats that are shown to be this near their share are fair
ALL_TABLES = (2, 3, 4, 5, 6)
PLENTY = "ten gems of each colour"
# Each takes away one thing that might favour a seat.
CAUSES = {
    "nobody reserves for two rounds": sp.Rules(
        restrictions=dict.fromkeys(range(4), sp.Restriction(no_reserve=True, rounds=(1, 2)))
    ),
    "six cards in each tier": sp.Rules(market_width=6),
    "ten gold": sp.Rules(gold=10),
    PLENTY: sp.Rules(gems=10),
    "no nobles": sp.Rules(noble_count=0),
    "no last round": sp.Rules(finish_round=False),
    "ties are shared": sp.Rules(tie_break="shared"),
}
# Each power is tried on a card of tier 1 at this price, which must be near enough to its worth
# for the card to be bought sometimes, and sometimes left.
TRIAL_PRICES = {
    **{"take 1 gem": 5, "take 2 gems": 6, "take 1 gold": 5, "steal 1": 6, "extra turn": 6},
    **{"reserve 1": 4, "free tier 1": 7, "discard 1": 4, "double bonus": 7, "wild bonus": 5},
    **{"token limit +2": 4, "reserve limit +1": 4, "tier 3 costs 1 less": 4},
    **{"red cards cost 1 less": 5, "1 point per red card": 7, "1 point per noble": 5},
    **{"after each purchase: take 1 gem": 7, "after each reservation: take 1 gem": 5},
    **{"each turn: take 1 gem": 9, "each turn if last: take 1 gem": 6},
}


class Findings:
    def __init__(self, folder, scale, workers):
        self.folder, self.scale, self.workers = folder, scale, workers

    def study(self, name, function, *arguments, games, seed=1, **options):
        out = self.folder / "tallies" / re.sub(r"[^\w+-]+", "-", name)
        size = games and max(4, round(games * self.scale))
        return function(*arguments, games=size, seed=seed, out=out, workers=self.workers, **options)

    def checked(self, name, function, *arguments, games, expert_games, **options):
        """The tables of `strong` and of the expert, one above the other."""
        sizes = {"strong": games, QUICK_EXPERT: expert_games}
        return pd.concat(
            self.study(
                f"{name} {bot}", function, *arguments, bot=bot, games=size, **options
            ).table.assign(bot=bot)
            for bot, size in sizes.items()
        )

    def base_seats(self, bot, precision, counts, **options):
        options |= {"bot": bot, "games": None, "precision": precision / self.scale**0.5}
        studies = (
            self.study(f"seats base {bot} {players}", sp.first_player_advantage, players, **options)
            for players in counts
        )
        return pd.concat(study.table for study in studies).assign(bot=bot)

    def ladder(self):
        """Each seat's share in the base game, from random play to the expert."""
        bots = ("random", "greedy", "heuristic", "strong")
        quick = [self.base_seats(bot, 0.001, ALL_TABLES) for bot in bots]
        slow = [
            self.base_seats(bot, precision, (2, 3, 4), adjust_luck=True)
            for bot, precision in ((QUICK_EXPERT, 0.005), (EXPERT, 0.003))
        ]
        return pd.concat([*quick, *slow])

    def causes(self):
        """The expert checks the one cause that takes away the edge of the first of two."""
        options = {"players": (2, 3, 4), "bot": "strong", "games": 100_000}
        table = self.study("causes", sp.compare, CAUSES, **options).table
        plenty = {PLENTY: CAUSES[PLENTY]}
        check = self.study("causes again", sp.compare, plenty, bot=QUICK_EXPERT, games=8000).table
        return pd.concat([table.assign(bot="strong"), check.assign(bot=QUICK_EXPERT)])

    def large_tables(self):
        """Five players are even as they are. For six, more gold helps the first seat."""
        return pd.concat(
            self.study(
                f"six players {gold} gold",
                sp.first_player_advantage,
                6,
                bot="strong",
                games=60_000,
                rules=sp.Rules(gold={6: gold}),
            ).table.assign(gold=gold)
            for gold in (6, 7)
        )

    def powers(self):
        models, cards = sp.Rules().cards[:40:8], []  # one of each colour
        for at, (power, price) in enumerate(TRIAL_PRICES.items()):
            cost = [(price + part) // 3 for part in range(3)] + [0, 0]
            turned = sp.Gems(*(cost[(colour - at - 1) % 5] for colour in range(5)))
            cards.append(sp.with_power(models[at % 5]._replace(id=100 + at, cost=turned), power))
        return pd.concat(
            self.study(
                f"powers {at}",
                sp.check_cards,
                rules=sp.Rules(cards={"add": some}),
                keep=[card.id for card in some],
                bot="strong",
                games=8000,
            ).table
            for at, some in enumerate((cards[::2], cards[1::2]))  # no more than training has met
        )

    def seats(self):
        tables = [self.base_seats("strong", 0.001, (2, 3, 4)).assign(game="base")]
        for game in GAMES[1:]:
            for bot, games in {"strong": 12_000, QUICK_EXPERT: 600}.items():
                study = self.study(
                    f"seats {game} {bot}",
                    sp.first_player_advantage,
                    bot=bot,
                    games=games,
                    rules=sp.preset(game),
                )
                tables.append(study.table.assign(game=game))
        return pd.concat(tables)

    def handicap(self, game, players):
        """More games can show a narrower success. The expert plays what was shown to be fair."""
        name = f"handicap {game} {players}"
        options = {"bot": "strong", "margin": MARGIN, "rules": sp.preset(game)}
        for games, label in ((100_000, name), (200_000, f"{name} again")):
            study = self.study(label, sp.fair_handicap, players, games=games, **options)
            if study.found:
                break
        checks = [
            self.study(
                f"{name} {QUICK_EXPERT}",
                sp.first_player_advantage,
                players,
                bot=QUICK_EXPERT,
                games=1000,
                rules=rules,
            )
            for rules in study.found.values()
        ]
        return pd.concat(one.table for one in (study, *checks)).assign(game=game)

    def handicaps(self):
        seats = self.seats().query("bot == 'strong'")
        gaps = (seats.win_rate - 1 / seats.players).abs()
        uneven = seats[gaps.to_numpy() > MARGIN][["game", "players"]].drop_duplicates()
        return pd.concat(self.handicap(*case) for case in uneven.itertuples(index=False))

    def modules(self):
        variants = {name: sp.preset(name) for name in (*MODULES, "marvel")}
        changes = self.checked("modules", sp.compare, variants, games=8000, expert_games=600)
        ladder = ["strong:noise=0.1", "strong", QUICK_EXPERT]
        skill = self.study("skill", sp.skill_and_luck, variants, ladder=ladder, games=1500).table
        skill = skill.dropna(subset=["difference", "better"])
        interval = {"low": skill.difference_low, "high": skill.difference_high}
        return pd.concat([changes, skill.assign(bot=skill.better, **interval)])

    def cards(self):
        """The ends of a ranking are overrated, so they are measured again on fresh deals."""
        study = self.study("cards", sp.card_effects, bot="strong", games=6000)
        ranked = study.table.sort_values("effect", ascending=False)
        ends = [*ranked.card[:3], *ranked.card[-3:]]
        again = self.checked(
            "cards again", sp.card_effects, cards=ends, games=30_000, expert_games=800, seed=2
        )
        tables = [ranked.assign(kind="card", bot="strong"), again.assign(kind="card again")]
        return pd.concat([*tables, study.details["nobles"].assign(kind="noble", bot="strong")])

    def tiles(self):
        tables = []
        for game, field in (("cities", "city_tiles"), ("trading-posts", "posts")):
            rules = sp.preset(game)
            tiles = {field: [tile.id for tile in getattr(rules, field)]}
            for bot, games in {"strong": 8000, QUICK_EXPERT: 400}.items():
                study = self.study(
                    f"{field} {bot}",
                    sp.card_effects,
                    bot=bot,
                    games=games,
                    rules=rules,
                    tiles=tiles,
                    cards=[0],  # without any, it would measure them all
                )
                tables.append(study.details[field].assign(kind=field, bot=bot))
        return pd.concat(tables)

    def victories(self):
        return pd.concat(
            self.checked(
                f"profile {game}",
                sp.play_profile,
                rules=sp.preset(game),
                games=8000,
                expert_games=500,
            ).assign(game=game)
            for game in ("duel", "duel+counterfeiters")
        )

    def plans(self):
        table = self.checked("plans", sp.strategies, games=4000, expert_games=200)
        return table[table.opponent == "free play"]

    def advice(self):
        bans = {
            "never reserves": sp.Restriction(no_reserve=True),
            "never reserves blind": sp.Restriction(no_blind_reserve=True),
            "never takes two": sp.Restriction(no_take_two=True),
            "gets no noble": sp.Restriction(no_nobles=True),
            **{f"buys no tier {tier}": sp.Restriction(tiers=tier) for tier in (1, 2, 3)},
        }
        return self.checked("bans", sp.restricted_play, bans, games=10_000, expert_games=600)

    def tempo(self):
        """What the second seat gains from a head start, and what the end of the game decides."""
        starts = {
            "a free turn (three gems)": sp.Handicap(tokens="white blue red"),
            "one gem": sp.Handicap(tokens="white"),
            "one gold": sp.Handicap(tokens="gold"),
            "one prestige point": sp.Handicap(points=1),
            "winning ties": sp.Handicap(wins_ties=True),
        }
        variants = {name: sp.Rules(handicaps={1: start}) for name, start in starts.items()}
        variants["losing the last turn"] = sp.Rules(finish_round=False)
        sizes, duel = {"games": 15_000, "expert_games": 1000}, sp.preset("duel")
        without = {"losing its privilege, in Duel": duel.replace(second_player_privileges=0)}
        tables = (
            self.checked("tempo", sp.compare, variants, **sizes),
            self.checked("tempo duel", sp.compare, without, rules=duel, **sizes),
        )
        return pd.concat(tables).query("metric == 'second_seat_win_rate'")

    def rulings(self):
        rulings = {
            "base": {"short takes": {"short_takes": True}},
            "strongholds": {"refill before a conquest": {"refill_before_conquest": True}},
            "orient": {
                "a double card counts 2": {"double_card_counts": 2},
                "its copy gives 1": {"copy_of_double": 1},
                "one gold card a purchase": {"several_gold_cards": False},
            },
            "duel": {"the hoarding claim": {"hoarding_claim": True}},
            "duel+counterfeiters": {"the 17th counterfeiter": {"all_counterfeiters": True}},
        }
        tables = []
        for game, changes in rulings.items():
            rules = sp.preset(game)
            variants = {name: rules.replace(**change) for name, change in changes.items()}
            tables.append(
                self.checked(
                    f"rulings {game}",
                    sp.compare,
                    variants,
                    rules=rules,
                    games=8000,
                    expert_games=300,
                )
            )
        return pd.concat(tables)

    def habits(self):
        sizes = {"heuristic": 20_000, "strong": 10_000, EXPERT: 600}
        return pd.concat(
            self.study(f"habits {bot}", sp.play_profile, bot, players=(2, 3, 4), games=games).table
            for bot, games in sizes.items()
        )


PARTS = [
    *("ladder", "causes", "seats", "handicaps", "large_tables", "modules", "cards", "tiles"),
    *("powers", "victories", "plans", "advice", "tempo", "rulings", "habits"),
]


def main(folder, only, scale, workers, images):
    findings = Findings(folder, scale, workers)
    images.mkdir(parents=True, exist_ok=True)
    for part in only:
        began = time.process_time()
        getattr(findings, part)().to_csv(folder / f"{part}.csv", index=False)
        if draw := getattr(pictures, part, None):
            draw(pd.read_csv(folder / f"{part}.csv")).savefig(images / f"{part}.png", dpi=110)
        print(f"{part}: {time.process_time() - began:.0f} s of CPU time", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of games")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--images", type=Path, default=Path(__file__).parents[1] / "docs/images")
    main(**vars(parser.parse_args()))
