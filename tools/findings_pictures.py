"""A picture for each part of findings.py, from that part's table."""

import pandas as pd
from matplotlib.figure import Figure

import splendor as sp
from splendor.display.palette import SERIES
from splendor.util.words import ORDINALS

POINTS = "percentage points"
# Shares of people's turns, from the source that docs/findings.md names.
PEOPLE = {"buy": 0.452, "take different": 0.355, "take two": 0.045, "reserve": 0.150}
ACTIONS = {"cards": "buy", "takes": "take different", "pair_takes": "take two"}
ACTIONS |= dict.fromkeys(["reserves", "blind_reserves"], "reserve")


def panels(title, count, rows, width=8.0):
    figure = Figure((width, 1.7 + 0.34 * rows), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    return figure, figure.subplots(1, count, sharey=True, squeeze=False)[0]


def dots(ax, table, label, value, *, series="bot", order=None, factor=100, zero=0.0, offset=0):
    """A row for each label, with a dot and its 95% interval for each series."""
    order = list(dict.fromkeys(table[label])) if order is None else order
    names = sorted(set(table[series])) if series == "seat" else list(dict.fromkeys(table[series]))
    for at, name in enumerate(names):
        rows = table[table[series] == name]
        centre, low, high = (factor * (rows[column] - offset) for column in (value, "low", "high"))
        ax.errorbar(
            centre,
            rows[label].map(order.index) + 0.6 * (at + 0.5) / len(names) - 0.3,
            xerr=[centre - low, high - centre],
            fmt="os^DvP"[at],
            color=SERIES[at],
            markersize=4.5,
            elinewidth=1.2,
            label=f"{ORDINALS[name]} seat" if series == "seat" else name,
        )
    ax.axvline(zero, color="0.4", linewidth=0.8)
    ax.set_yticks(range(len(order)), order)
    ax.set_ylim(len(order) - 0.5, -0.5)
    for row in range(0, len(order), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="0.95", zorder=0)
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)


def finished(figure, ax, meaning):
    figure.supxlabel(f"{meaning}, with 95% intervals", fontsize="medium")
    figure.legend(*ax.get_legend_handles_labels(), loc="outside right upper", frameon=False)
    return figure


def single(title, table, label, value, meaning, **options):
    figure, (ax,) = panels(title, 1, table[label].nunique())
    dots(ax, table, label, value, **options)
    return finished(figure, ax, meaning)


def short(names):
    return names.replace("cities+trading-posts+orient+strongholds", "all four modules")


def _seat_panels(title, table, label):
    order = list(dict.fromkeys(table[label]))
    tables = table.players.nunique()
    figure, axes = panels(title, tables, tables / 2.4 * len(order), width=4 + 2 * tables)
    for players, ax in enumerate(axes, 2):
        rows = table[table.players == players]
        dots(ax, rows, label, "win_rate", series="seat", order=order, offset=1 / players)
        ax.set_title(f"{players} players")
    return finished(figure, axes[-1], f"Win rate less an even share, in {POINTS}")


def ladder(table):
    return _seat_panels("What each seat is worth in the base game, by who plays", table, "bot")


def causes(table):
    table = table.query("metric == 'first_seat_win_rate' and bot == 'strong'")
    rows = table.assign(table=table.players.astype(str) + " players")
    meaning = f"Change in its win rate, in {POINTS}"
    title = "What the first seat gains if..."
    return single(title, rows, "variant", "difference", meaning, series="table")


def seats(table):
    rows = table[table.bot == "strong"]
    title = "What each seat is worth, between strong bots"
    return _seat_panels(title, rows.assign(game=short(rows.game)), "game")


def modules(table):
    titles = {
        "rounds": "Rounds",
        "first_seat_win_rate": "First seat's wins",
        "comebacks": "Comebacks",
        "better_win_rate": "The better bot's wins",
    }
    table = table.assign(variant=short(table.variant))
    figure, axes = panels("What each module changes, with two players", 4, 8, width=11)
    for (metric, title), ax in zip(titles.items(), axes, strict=True):
        rows = table[table.metric == metric]
        dots(ax, rows, "variant", "difference", factor=1 if metric == "rounds" else 100)
        ax.set_title(title)
    return finished(figure, axes[0], f"Change from the base game, in rounds or {POINTS}")


def _losses(title, table, label):
    return single(title, table, label, "effect", f"Win rate lost, in {POINTS}")


def cards(table):
    rules = sp.Rules()
    ends = table[table.kind == "card again"].sort_values(["bot", "effect"], ascending=False)
    nobles = table[table.kind == "noble"].sort_values("effect", ascending=False)
    rows = pd.concat(
        [
            ends.assign(what=[str(rules.cards[int(at)]) for at in ends.card]),
            nobles.assign(what=[str(rules.noble_tiles[int(at)]) for at in nobles.noble]),
        ]
    )
    figure = _losses("What a player loses without a card or a noble", rows, "what")
    figure.set_figwidth(10)
    return figure


def tiles(table):
    rules = sp.preset("cities+trading-posts")
    names = {(f, one.id): str(one) for f in set(table.kind) for one in getattr(rules, f)}
    rows = table.assign(what=[names[key] for key in zip(table.kind, table.id, strict=True)])
    rows = rows.sort_values(["bot", "kind", "effect"], ascending=False)
    figure = _losses("What a player loses without a post or a city", rows, "what")
    figure.set_figwidth(12)
    return figure


def plans(table):
    title = "One plan against free play"
    return single(title, table, "plan", "win_rate", "Percent of games won", zero=50)


def advice(table):
    return _losses("What a player loses who...", table, "restriction")


def tempo(table):
    meaning = f"Change in its win rate, in {POINTS}"
    return single("What the second seat gains from...", table, "variant", "difference", meaning)


def rulings(table):
    figure, axes = panels("What the other ruling would change", 2, table.variant.nunique(), width=9)
    dots(axes[0], table[table.metric == "first_seat_win_rate"], "variant", "difference")
    dots(axes[1], table[table.metric == "rounds"], "variant", "difference", factor=1)
    axes[0].set_title("First seat's wins")
    axes[1].set_title("Rounds")
    return finished(figure, axes[0], f"Change from our ruling, in {POINTS} or rounds")


def habits(table):
    table = table[table.players == 2]
    rounds = table[table.metric == "rounds"].set_index("bot").value
    rows = table.assign(action=table.metric.map(ACTIONS)).groupby(["bot", "action"], sort=False)
    shares = rows[["value", "low", "high"]].sum().div(rounds, axis=0, level="bot").reset_index()
    people = pd.DataFrame(
        {"bot": "people", "action": action, "value": share, "low": share, "high": share}
        for action, share in PEOPLE.items()
    )
    rows = pd.concat([shares, people])
    return single("How two players spend their turns", rows, "action", "value", "Percent of turns")
