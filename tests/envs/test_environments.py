"""The environments: their standards, their meaning, and what they keep hidden."""

import copy
import hashlib
import pickle

import gymnasium
import numpy as np
import pettingzoo.test as standard
import pytest
from helpers import midgame, python

import splendor as sp

GAMES = [*sp.presets(), "cities+trading-posts+orient+strongholds"]


def any_legal(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)


def features_of(board):
    observation = sp.envs.observe(board)[0].tolist()
    return dict(
        zip(sp.envs.layout(len(board.players), board.rules).features, observation, strict=True)
    )


@pytest.mark.filterwarnings("ignore:(Observation|Action mask|Agent's|The observation)")
@pytest.mark.parametrize("name", GAMES)
def test_pettingzoos_own_tests_pass(name):
    players = 2 if "duel" in name else 2 + GAMES.index(name) % 3

    def make():
        return sp.envs.env(players, sp.preset(name))

    standard.api_test(make(), num_cycles=60)
    standard.seed_test(make, num_cycles=60)


def check_meaning(view):
    """Each feature that the public interface can also give."""
    seen, count = features_of(view), len(view.players)
    for order in range(count):
        player = view.players[(view.viewer + order) % count]
        assert seen[f"players.{order}.points"] == player.points
        for kind, tokens in player.tokens._asdict().items():
            assert seen[f"players.{order}.tokens.{kind}"] == tokens
        tiers = [
            value
            for name, value in seen.items()
            if name.startswith(f"hands.{order}") and name.endswith("tier")
        ]
        assert sorted(filter(None, tiers)) == sorted(card.tier for card in player.reserved)
    for tier, row in enumerate(view.market, 1):
        if (card := row[0]) is not None:
            place = f"market.{tier}.0"
            assert (seen[f"{place}.points"], seen[f"{place}.cost.red"]) == (
                card.points,
                card.cost.red,
            )
            assert seen[f"{place}.lacking.red"] == max(
                0, card.cost.red - view.me.bonuses.red - view.me.tokens.red
            )
            assert seen[f"{place}.bonus.blue"] == (card.bonus == "blue")
    assert seen.get(f"phase.{view.phase}", seen.get(f"step.{view.phase}")) == 1
    own = view.extras and view.extras.seats[view.viewer]
    expected = {
        "marvel.0.tags": lambda: own.tags,
        "orient.0.gold_cards": lambda: own.gold_cards,
        "posts.0.1": lambda: any(post.id == 1 for post in own.posts),
        "strongholds.0.1.0": lambda: own.strongholds.get(
            view.market[0][0] and view.market[0][0].id, 0
        ),
        "players.0.crowns": lambda: own.crowns,
        "board.c3.pearl": lambda: view.extras.board["c3"] == "pearl",
        "powers.0.cut_red": lambda: any(one.ability == "cut_red" for one in own.counterfeiters),
    }
    for name in expected.keys() & seen.keys():
        assert seen[name] == expected[name](), name


@pytest.mark.parametrize("name", GAMES)
def test_actions_are_the_legal_moves_and_both_environments_agree(name):
    rules, rng = sp.preset(name), np.random.default_rng(1)
    one, many = sp.envs.env(2, rules), sp.envs.VectorEnv(1, 2, None, rules)
    one.reset(seed=5)
    rows, info = many.reset(seed=5)
    is_purchase = np.array([action.startswith(("buy", "use")) for action in one.layout.actions])
    for step in range(10_000):
        game, seen = one.game, one.observe(one.agent_selection)
        assert info["seat"][0] == game.seat
        assert (rows[0] == seen["observation"]).all()
        assert (info["action_mask"][0] == seen["action_mask"]).all()
        if step % 8 == 0 or game.phase not in ("action", "return"):
            moves = {one.move_of(action) for action in np.flatnonzero(seen["action_mask"])}
            assert moves == set(game.legal_moves())
            check_meaning(game.view(game.seat))
            for seat in (0, 1):
                twin = game.view(seat).sample(step).view(seat)
                assert (
                    sp.envs.observe(twin)[0] == one.observe(f"player_{seat}")["observation"]
                ).all()
        action = any_legal(info["action_mask"] * (1 + 3 * is_purchase), rng)
        assert one.action_of(one.move_of(action[0])) == action[0]
        one.step(action[0])
        rows, _, terminated, truncated, info = many.step(action)
        if terminated[0] or truncated[0]:
            break
    assert terminated[0]
    assert info["rewards"][0].tolist() == [one.rewards["player_0"], one.rewards["player_1"]]
    assert [seat for seat in (0, 1) if info["rewards"][0, seat] >= 0] == list(game.outcome.winners)


def test_version_1_of_the_base_game_keeps_its_meaning():
    layout, digest = sp.envs.layout(), hashlib.sha256()
    digest.update(repr((layout.actions, layout.features)).encode())
    digest.update(sp.envs.observe(sp.Game(2, seed=1).playout("greedy", seed=1))[0].tobytes())
    assert (layout.version, len(layout.actions), len(layout.features)) == (1, 70, 395)
    assert digest.hexdigest()[:12] == "07069415e81a"
    assert layout.features[layout.sections["bank"]][0] == "bank.white"


def test_a_blind_reserve_shows_only_to_its_holder():
    game = sp.Game(2, seed=1)
    game.play("reserve deck 3")
    own, rivals = features_of(game.view(0)), features_of(game.view(1))
    assert own["hands.0.0.points"] == game.players[0].reserved[0].points > 0
    shown = {name for name, value in rivals.items() if name.startswith("hands") and value}
    assert shown == {"hands.1.0.tier", "hands.1.0.blind"}
    assert not sp.envs.observe(game.view(0))[1].any()


def run(env, seed, steps):
    rng, (rows, info), trace = np.random.default_rng(0), env.reset(seed=seed), []
    for _ in range(steps):
        before = rows, info
        rows, *results, info = env.step(any_legal(info["action_mask"], rng))
        trace.append((before, rows, *results, info))
    return trace


def test_seeds_repeat_and_the_step_after_an_end_deals_the_next_game():
    env = sp.envs.VectorEnv(4, 3)
    assert env.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.NEXT_STEP
    trace = run(env, 7, 260)
    assert all((a[1] == b[1]).all() for a, b in zip(trace, run(env, 7, 260), strict=True))
    assert (trace[0][1] != run(env, 8, 1)[0][1]).any()
    at = next(at for at, step in enumerate(trace) if step[3][2])
    (_, before), _, rewards, _, _, info = trace[at]
    assert rewards[2] == info["rewards"][2, before["seat"][2]]
    assert sorted(info["rewards"][2]) == [-0.5, -0.5, 1]
    _, rows, rewards, terminated, truncated, _ = trace[at + 1]
    assert (rewards[2], terminated[2], truncated[2]) == (0, False, False)
    assert (rows[2] == sp.envs.observe(sp.Game(3, seed=7, number=2 + 4))[0]).all()
    assert env.observation_space.contains(rows)


def play_on(env, steps):
    """With the line of the manual that samples under the masks."""
    trace, masks = [], env.action_masks()
    for _ in range(steps):
        *results, info = env.step(env.action_space.sample(mask=tuple(masks.astype(np.int8))))
        masks = info["action_mask"]
        trace.append([one.tolist() for one in (*results, masks, info["seat"], info["rewards"])])
    return trace


@pytest.mark.filterwarnings("ignore::splendor.UntrainedRulesWarning")
@pytest.mark.parametrize(
    ("name", "opponents", "mode"),
    [
        ("base", "heuristic:noise=0.2", "NextStep"),
        ("base", None, "SameStep"),
        (GAMES[-1], "strong", "SameStep"),
        ("marvel", "expert:budget=20", "NextStep"),
        ("duel+counterfeiters", "random", "NextStep"),
    ],
)
def test_copies_and_pickles_go_on_identically(name, opponents, mode):
    rules = sp.preset(name).replace(max_rounds=12)
    env = sp.envs.VectorEnv(3, 2, opponents, rules, autoreset_mode=mode)
    unstarted = pickle.loads(pickle.dumps(env))
    assert (unstarted.reset(seed=1)[0] == env.reset(seed=1)[0]).all()
    env.action_space.seed(1)
    play_on(env, 7)
    twins = [copy.copy(env), copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    trace, next_deals = play_on(env, 40), env.reset()[0]
    assert any(any(step[3]) for step in trace), "it goes on into the next games"
    for twin in twins:
        assert play_on(twin, 40) == trace
        assert (twin.reset()[0] == next_deals).all()


def test_games_in_progress_are_not_read_by_another_version():
    env = sp.envs.VectorEnv(2)
    env.reset(seed=1)
    version = sp.__version__.encode()
    with pytest.raises(sp.FileFormatError, match="only that version"):
        pickle.loads(pickle.dumps(env).replace(version, b"9" * len(version)))


def test_the_same_step_can_deal_again():
    env = sp.envs.VectorEnv(2, rules=sp.Rules(max_rounds=2), autoreset_mode="SameStep")
    _, rows, rewards, terminated, truncated, info = run(env, 1, 4)[-1]
    assert (truncated.tolist(), terminated.any(), rewards.any()) == ([True, True], False, False)
    place = env.layout.features.index("round")
    assert (info["final_obs"][1][place], rows[1, place]) == (2, 1)


def test_the_round_limit_truncates_one_game_too():
    env = sp.envs.env(rules=sp.Rules(max_rounds=1))
    env.reset(seed=1)
    env.step(0)
    env.step(0)
    assert env.last()[1:4] == (0, False, True)


def test_opponents_play_the_other_seats_and_beat_a_random_learner():
    env = sp.envs.VectorEnv(30, 3, "heuristic")
    statistics = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    trace = run(statistics, 1, 90)
    assert trace[0][0][1]["seat"].tolist() == [0, 1, 2] * 10
    assert all((step[5]["seat"] == step[0][1]["seat"]).all() for step in trace[:15])
    assert statistics.episode_count >= 30
    assert np.mean(statistics.return_queue) < -0.45
    assert (sp.envs.VectorEnv(3, 2, "strong", seat=1).reset(seed=1)[1]["seat"] == 1).all()


def test_an_illegal_action_raises_and_changes_nothing():
    env, one = sp.envs.VectorEnv(3), sp.envs.env()
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([0, 0, 0])
    env.reset(seed=1)[1]["action_mask"][:] = True
    one.reset(seed=1)
    passing = env.layout.actions.index("pass")
    for action, message in (
        (passing, r"\(pass\) is not legal"),
        (-1, "no action -1"),
        (70, "no action 70"),
    ):
        with pytest.raises(sp.IllegalMoveError, match=f"in game 2, .*{message}"):
            env.step([0, 0, action])
        with pytest.raises(sp.IllegalMoveError, match=message):
            one.step(action)
    for actions in ([0, 0], [0.0, 0.0, 0.5]):
        with pytest.raises(sp.InvalidValueError, match="3 whole numbers"):
            env.step(actions)
    one.step(0)
    assert (env.step([0, 0, 0])[0][0] == one.observe("player_1")["observation"]).all()
    assert pickle.loads(pickle.dumps(one.unwrapped)).game.history == one.game.history


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"opponents": lambda view, moves, rng: moves[0]}, "native bots"),
        ({"seat": 0}, "give no seat"),
        ({"autoreset_mode": "Disabled"}, "unknown autoreset_mode"),
        ({"players": 3, "rules": sp.preset("duel")}, "players must be 2"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(sp.InvalidValueError, match=message):
        sp.envs.VectorEnv(**{"num_envs": 2} | arguments)


def test_without_the_extra_only_the_environments_are_missing():
    process = python("""
        import sys
        sys.modules["gymnasium"] = None
        print(sp.envs.layout().version)
        try:
            sp.envs.VectorEnv
        except sp.MissingExtraError as error:
            print(error)
    """)
    version, message = process.communicate()[0].splitlines()
    assert version == "1"
    assert "the extra 'rl'" in message


@pytest.mark.parametrize("opponents", [None, "greedy"])
def test_a_reset_to_positions_lasts_until_the_next(opponents):
    views = [midgame(2, 1, count).view(0) for count in (40, 41, 42, 43)]
    views = [view.sample(0).view(view.seat) for view in views]
    expected = np.array([sp.envs.observe(view)[0] for view in views])
    env = sp.envs.VectorEnv(4, opponents=opponents, autoreset_mode="SameStep")
    observations, info = env.reset(seed=1, options={"start": views})
    assert (observations == expected).all()
    env, rng, begun = pickle.loads(pickle.dumps(env)), np.random.default_rng(1), 0
    for _ in range(80):
        observations, _, ended, _, info = env.step(any_legal(info["action_mask"], rng))
        assert (observations[ended] == expected[ended]).all()
        begun += ended.sum()
    assert begun > 4
    assert (env.reset(seed=1)[0][:, env.layout.features.index("round")] == 1).all()
    with pytest.raises(sp.InvalidValueError, match="start has 3 players"):
        env.reset(options={"start": sp.Game(3)})
