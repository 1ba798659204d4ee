"""The report and the notebook's displays; and users' text, which must stay text everywhere."""

import base64
import csv
import html.parser
import re
import shlex
import shutil
from types import SimpleNamespace
from xml.etree import ElementTree

import pandas as pd
import pytest
from helpers import buyer, midgame, random_rules

import splendor as sp
from splendor.cli import main
from splendor.decks.components import gems_of
from splendor.play import story
from splendor.reporting.faces import face
from splendor.reporting.findings import Rank, _plans
from splendor.studies.items import items_of

NAMES = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    r"$\frac{$ [bold]:smile:[/] {{7*7}}",
    "=HYPERLINK(1)",
    " +1",
    "@a\x1b[2J\x07",
    "x;-2+3",
]


CLIPPED = """[...document.querySelectorAll("body *")]
    .filter(one => one.clientWidth && one.scrollWidth > one.clientWidth + 1)
    .map(one => one.outerHTML)"""
JARGON = re.compile(r"splendor [a-z]|--|\bbots?\b|noise=|interval|variance|percentage|±|95%")


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def is_inert(self):
        links = [value for name, value in self.attributes if name in ("src", "href")]
        has_code = "script" in self.tags or any(
            name.startswith("on") for name, _ in self.attributes
        )
        return not has_code and all(link.startswith("data:") for link in links)


def above(page, heading):
    return Page(page.partition("<body>")[2].partition(f"<h2>{heading}")[0]).text


@pytest.fixture(scope="module")
def named():
    cards = sp.cards().iloc[::4].assign(name=(NAMES * 4)[:23])
    nobles = sp.nobles().iloc[:3].assign(name=NAMES[:3])
    return sp.Rules(cards=cards, noble_tiles=nobles, target_points=5)


@pytest.mark.slow
def test_the_report_leads_with_verdicts_and_ends_with_a_command_that_repeats_it(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("secrets.randbits", lambda bits: 4711)  # the seed that it draws
    rules = sp.Rules(
        target_points=21, gems=(5, 6, 8), handicaps={1: sp.Handicap(tokens="gold red")}
    )
    made = sp.report(
        "first.html", games=60, players=(3, 2), rules=rules, workers=1, turn_seconds=30
    )
    page = Page((tmp_path / "first.html").read_text())
    headings = ["More findings", "Cards to mend", "The figures", "Every card that was checked"]
    assert re.findall("<h2>(.*?)</h2>", made.html) == [*headings, "Method"]
    assert 1 <= made.html.partition("<h2>")[0].count("<b>To do:</b>") <= 5
    assert page.text.count("To do:") == made.verdict.count("To do:") == 6
    assert not JARGON.findall(above(made.html, "The figures"))
    assert set(made.studies["check"].table.players) == {2, 3}
    assert page.is_inert()
    assert "raises the length of a game" in page.text
    assert "Both were played on the same deals" in page.text
    played = {name: study.bots for name, study in made.studies.items()}
    ladders = {name: played.pop(name) for name in ("skill", "official skill", "luck")}
    assert {bots[0] for bots in played.values()} == {"strong"}
    assert all("strong" in bots for bots in ladders.values())
    assert "heuristic" not in page.text
    assert page.text.strip().endswith(made.command)
    seed = made.studies["seats"].seed
    for name, played in (("seats", rules), ("official seats", None)):
        alone = sp.first_player_advantage((2, 3), games=60, rules=played, seed=seed)
        assert made.studies[name].table.equals(alone.table)
    run = sp.simulate(60, rules=rules, seed=seed)
    assert f"{run.games.rounds[run.games.ending == 'target'].mean():.2f} ± " in page.text
    rounds = run.games.rounds[run.games.ending == "target"].mean()
    assert f"{rounds:.1f} rounds with 2 players (about {rounds:.0f} minutes)" in page.text
    assert "assume 30 seconds a turn" in above(made.html, "More findings")
    assert [path.name for path in tmp_path.iterdir()] == ["first.html"]
    (tmp_path / "first.html").unlink()
    assert main(shlex.split(made.command)[1:]) == 0
    assert (tmp_path / "first.html").read_text() == made.html


@pytest.mark.slow
def test_the_report_keeps_names_as_text_and_holds_its_rules(named, tmp_path):
    made = sp.report(
        games=3, players=2, rules=named, bot=sp.PythonBot(buyer, name=NAMES[1]), seed=1
    )
    page = Page(made.html)
    assert page.is_inert()
    assert all(name in page.text for name in NAMES[:3])
    assert "\x1b" not in made.html + str(made)
    assert Page(made._repr_html_()).tags == ["iframe"]
    for kind, content in re.findall(r'"data:([^;]+);base64,([^"]+)"', made.html):
        if kind.startswith("image"):
            assert ElementTree.fromstring(base64.b64decode(content)).tag.endswith("svg")
        elif kind.endswith("toml"):
            (tmp_path / "rules.toml").write_bytes(base64.b64decode(content))
    assert sp.Rules.load(tmp_path / "rules.toml") == named


@pytest.mark.slow
def test_the_report_takes_a_switch_and_a_restriction_for_some_rounds():
    limit = sp.Restriction(no_reserve=True, rounds=(3, 5), always=sp.Restriction(tiers=3))
    rules = sp.Rules(target_points=3, restrictions={0: limit})
    made = sp.report(games=2, players=2, rules=rules, bot=sp.Switch("greedy", buyer, 9), seed=1)
    assert "1st seat: no tiers 3; limits on the 1st seat in rounds 3 to 5: no reserve" in made.html
    assert "--bot 'greedy then FILE.py:buyer from round 9'" in made.command


def test_the_report_survives_a_game_that_nobody_can_finish():
    rules = sp.Rules(cards=sp.cards().iloc[:1], noble_tiles=[], max_rounds=3)
    made = sp.report(games=1, players=2, rules=rules, seed=1)
    assert "No game finished" in made.verdict
    assert "seat" not in made.verdict


@pytest.mark.parametrize("seed", range(6))
def test_the_board_is_drawn_whole_under_any_rules(seed):
    game = sp.Game(2 + seed % 3, seed=seed, rules=random_rules(seed)).playout("random", seed=1)
    picture = ElementTree.fromstring(game._repr_svg_())
    titles = {title.text for title in picture.findall(".//{*}title")}
    held = [card for player in game.players for card in player.reserved]
    shown = [*game.nobles, *held, *(card for row in game.market for card in row if card)]
    assert {str(item) for item in shown} <= titles
    turns = list(story.turns(game))
    assert tuple(move for turn in turns for move in turn.moves) == game.history


def test_a_drawn_view_hides_a_blind_reserve():
    game = midgame(2, 1, 0)
    game.play("reserve deck 2")
    secret = str(game.players[0].reserved[0])
    assert (secret in game._repr_svg_(), secret in game.view(1)._repr_svg_()) == (True, False)


def test_notebook_displays_keep_names_as_text(named):
    run = sp.simulate(3, bots=sp.PythonBot(buyer, name=NAMES[0]), seed=1)
    study = sp.card_effects(rules=named, games=2, seed=1)
    for shown in (sp.Game(2, seed=1, rules=named), run, study):
        page = Page(shown._repr_html_())
        assert page.is_inert()
        assert NAMES[0] in page.text
        assert ("class", "tex2jax_ignore mathjax_ignore") in page.attributes
    assert NAMES[2] in str(study)
    assert "\x1b" not in str(study)


def test_names_never_become_formulas(named, tmp_path, capsys):
    named.save(tmp_path / "rules.toml")
    line = ["cards", "--rules", str(tmp_path / "rules.toml"), "--games", "2", "--seed", "1"]
    assert main([*line, "--format", "csv"]) == 0
    sp.card_effects(rules=named, games=2, seed=1).to_csv(tmp_path / "cards.csv")
    text = capsys.readouterr().out
    assert text == (tmp_path / "cards.csv").read_text("utf-8-sig")
    names = [row["name"] for row in csv.DictReader(text.splitlines())]
    assert names[:7] == [*NAMES[:3], "'=HYPERLINK(1)", "'+1", "'@a [2J ", "x;-2+3"]
    assert '"x;-2+3"' in text


@pytest.fixture(scope="module")
def resumed(tmp_path_factory):
    """A report that was stopped after its last game, and then asked for again with none allowed."""
    usual = [card._replace(id=card.id + 100) for card in sp.Rules().cards[:3]]
    bargain = sp.Card(90, 1, "red", 2, sp.Gems(white=2), "Long" * 30)
    options = {"rules": sp.Rules(cards={"add": [bargain, *usual]}), "title": "Mine & yours"}
    options |= {"players": 2, "games": 200}
    path = tmp_path_factory.mktemp("report") / "page.html"

    def stop(*arguments, **options):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbits", lambda bits: 4711)
        patch.setattr("splendor.reporting.report.findings", stop)
        with pytest.raises(KeyboardInterrupt):
            sp.report(path, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("splendor.batch.jobs.Contest.play", lambda *_, **__: pytest.fail("it played"))
        return path, sp.report(path, **options)


@pytest.mark.slow
def test_a_stopped_report_goes_on_and_suggests_prices(resumed, tmp_path):
    path, made = resumed
    page, check = Page(made.html), made.studies["check"]
    assert (list(path.parent.iterdir()), check.seed) == ([path], 4711)
    assert all(words in page.text for words in ("Mine & yours", "4 new cards", "deals differ"))
    assert made.verdict.startswith("Are the cards priced right?")
    assert "Long) is too strong" in page.text
    deck = base64.b64decode(re.search('csv;base64,(.*?)"', made.html)[1])
    (tmp_path / "deck.csv").write_bytes(deck)
    assert sp.Rules(cards=tmp_path / "deck.csv") == check.found[2] != check.rules


@pytest.mark.slow
def test_each_changed_card_is_drawn_before_and_after_and_on_the_sheet(resumed):
    made = resumed[1]

    def drawn(first, last):
        part = made.html.partition(f">{first}</h2>")[2].partition(f">{last}</h2>")[0]
        return [value for name, value in Page(part).attributes if name == "aria-label"]

    before, after = (
        rules.cards[90] for rules in (made.studies["check"].rules, made.studies["check"].found[2])
    )
    pair, sheet = (
        drawn("Cards to mend", "The figures"),
        drawn("Cards to print and cut out", "Method"),
    )
    assert [text.rpartition(" for ")[2] for text in pair[:2]] == [str(before.cost), str(after.cost)]
    assert (len(sheet), sheet[0]) == (4, pair[1])
    named = {one for text in made.studies["check"].table.nearest for one in text.split(" and ")}
    assert named <= {text.split()[1].strip(":") for text in drawn("The figures", "Method")}


@pytest.mark.parametrize("name", sp.presets())
def test_every_card_and_tile_is_drawn_with_its_power(name):
    rules = sp.preset(name)
    for item in items_of(rules):
        has_more = [
            getattr(item.piece, field, None) for field in ("kind", "power", "ability", "tags")
        ]
        assert face(rules, item).power or not any(has_more)
        assert sum(gems.amount for gems in face(rules, item).price) == sum(gems_of(item.piece))


@pytest.mark.slow
def test_a_killed_plan_and_idle_nobles_lead_the_report(monkeypatch):
    for study in ("PLAN", "CHECK"):
        monkeypatch.setattr(f"splendor.reporting.measurements._{study}_SHARE", 3)
    monkeypatch.setattr("splendor.studies.strategies.PLANS", {"engine": "", "rush": ""})
    rules = sp.Rules(target_points=7, cards={"add": sp.Rules().cards[3]._replace(id=90)})
    made = sp.report(rules=rules, players=2, games=200, seed=1)
    first = above(made.html, "More findings")
    assert made.verdict.startswith("Is every way to play still open?")
    assert re.search(r'killed the plan "engine": it wins \d+% .* and \d+% in the official', first)
    assert "hardly anybody takes nobles" in first
    assert not JARGON.findall(first)


def test_the_report_fits_a_desktop_a_phone_and_paper(resumed):
    playwright = pytest.importorskip("playwright.sync_api")
    programs = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    if not (program := next(filter(None, programs), None)):
        pytest.skip("no Chromium is on the PATH")
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=program).new_page()
        page.goto(resumed[0].as_uri())
        for media, width, height in (
            ("screen", 1280, 900),
            ("print", 680, 1000),
            ("screen", 360, 0),
        ):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": height or 700})
            assert page.evaluate("document.documentElement.scrollWidth") == width
            assert page.evaluate(CLIPPED) == []
            box = page.locator(".findings").bounding_box()
            assert not height or box["y"] + box["height"] < height
        page.emulate_media(media="print")
        card = page.locator(".sheet .card").first.bounding_box()
        assert [round(card[side] * 25.4 / 96) for side in ("width", "height")] == [63, 88]
        assert page.evaluate("[...document.images].every(one => one.naturalWidth > 0)")


@pytest.mark.parametrize(("against_free_play", "needs_work"), [(0.44, False), (0.55, True)])
def test_a_plan_that_beats_the_others_but_loses_to_free_play_needs_no_work(
    against_free_play, needs_work
):
    def study(lead):
        rates = {("a", "b"): lead, ("b", "a"): 1 - lead}
        rates |= {("a", "free play"): against_free_play, ("b", "free play"): 0.3}
        rows = [
            {"plan": plan, "opponent": opponent, "players": 2, "win_rate": rate}
            | dict.fromkeys(("low", "low_adjusted"), rate - 0.02)
            | dict.fromkeys(("high", "high_adjusted"), rate + 0.02)
            for (plan, opponent), rate in rates.items()
        ]
        return SimpleNamespace(table=pd.DataFrame(rows))

    found = SimpleNamespace(
        plan=SimpleNamespace(players=[2], is_house=True, rules=sp.Rules(gold=3)),
        studies={"strategies": study(0.6), "official strategies": study(0.51)},
        names=["these rules", "official game"],
    )
    finding = _plans(found)
    assert (finding.rank == Rank.PLAN, "Weaken" in finding.action) == (needs_work, needs_work)
