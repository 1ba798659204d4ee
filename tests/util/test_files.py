"""No call that writes may cost the user a file."""

import os

import pytest

import splendor as sp


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def writers():
    study = sp.first_player_advantage(2, bot="greedy", games=10, seed=1)
    return {
        "rules": sp.Rules(gold=2).save,
        "game": sp.Game(2, seed=1).save,
        "study": study.save,
        "table": study.to_csv,
        "report": lambda path: sp.report(path, games=10**12),
    }


def assert_kept(path, write, cause):
    before = path.read_bytes()
    with pytest.raises(sp.StorageError, match=cause):
        write()
    assert path.read_bytes() == before


@pytest.mark.parametrize("writer", ["rules", "game", "study", "table", "report"])
def test_a_write_protected_file_is_kept(tmp_path, writers, writer):
    path = tmp_path / "kept"
    path.write_text("mine")
    path.chmod(0o444)
    assert_kept(path, lambda: writers[writer](path), "write-protected")


@pytest.mark.parametrize("writer", ["rules", "game", "study", "table", "report"])
@pytest.mark.parametrize("name", ["ours/deck.csv", "ours/../ours/./deck.csv", "soft", "hard"])
def test_a_deck_that_a_rule_file_names_is_kept_under_any_name(tmp_path, writers, writer, name):
    (tmp_path / "ours").mkdir()
    (deck := tmp_path / "ours" / "deck.csv").write_text("tier,bonus,points,cost\n1,red,1,2 red")
    (tmp_path / "ours" / "rules.toml").write_text('cards.add = "deck.csv"')
    os.symlink(deck, "soft")
    os.link(deck, "hard")
    sp.Rules.load("ours/rules.toml")
    assert_kept(deck, lambda: writers[writer](name), "would replace an input")


def test_what_was_loaded_may_be_saved_again_but_not_as_something_else(tmp_path, writers):
    for kind, load in (("rules", sp.Rules.load), ("game", sp.Game.load), ("study", sp.Study.load)):
        writers[kind](kind)
        load(kind).save(kind)
        assert_kept(tmp_path / kind, lambda kind=kind: writers["table"](kind), "an input")


def test_the_name_of_a_deleted_input_is_free_again(tmp_path, writers):
    writers["rules"]("mine")
    sp.Rules.load("mine")
    os.remove("mine")
    writers["table"]("mine")
    writers["study"]("mine")
    assert sp.Study.load("mine").seed == 1


def test_a_study_replaces_no_game(tmp_path, writers):
    writers["game"]("game.json")
    assert_kept(tmp_path / "game.json", lambda: writers["study"]("game.json"), "a saved game")


@pytest.mark.parametrize("name", ["base", "orient+trading-posts+cities", "duel+counterfeiters"])
def test_a_game_replaces_only_a_record_that_it_continues(tmp_path, name):
    rules, path = sp.preset(name), tmp_path / "game.json"
    game, opening = sp.Game(2, seed=1, rules=rules), sp.Game(2, seed=1, rules=rules)
    for number, move in enumerate(opening.playout("random", seed=1).history):
        game.play(move)
        if number % 25 == 0:
            game.save(path)
    game.save(path)
    assert sp.Game.load(path).history == game.history
    for other in (opening, opening.playout("random", seed=2)):
        assert_kept(path, lambda other=other: other.save(path), "does not continue")
    opening.save("opening.json")
    for other in (sp.Game(2, seed=2, rules=rules), sp.Game(2, seed=1, rules=rules.replace(gold=2))):
        with pytest.raises(sp.StorageError, match="does not continue"):
            other.save("opening.json")
    path.write_text(path.read_text()[:-20])
    assert_kept(path, lambda: game.save(path), "holds something else")
