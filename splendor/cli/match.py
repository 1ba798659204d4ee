"""People and bots at one table, in the terminal."""

import contextlib
import os
import shlex
import sys
import tempfile
import textwrap
from collections.abc import Callable, Sequence

import splendor
from splendor.cli.inputs import bot_named
from splendor.cli.output import PAGES, path_to_write, say, show_board, show_review, write
from splendor.cli.typed_moves import typed_move
from splendor.errors import InvalidValueError, SplendorError, StorageError
from splendor.games.board import Board
from splendor.play import records, story
from splendor.play.defaults import default_bot
from splendor.play.game import Game
from splendor.play.moves import Move, forms_of
from splendor.rules.fields import as_number, fields_for
from splendor.rules.rules import preset
from splendor.util import checks, files
from splendor.util.words import ORDINALS, listing, printable

_ORDERS = "Or: moves (the list), hint, undo, board, hand, rules, save FILE, help, quit."
_MAIN_RULES = {
    "target_points": "a target of {} points",
    "target_crowns": "a target of {} crowns",
    "target_colour_points": "a target of {} points in one colour",
    "gems": "{} tokens of each colour",
    "gold": "{} gold",
    "token_limit": "at most {} tokens a player",
    "reserve_limit": "at most {} reserved cards",
}
_PROMPTS = {
    "action": "Your move",
    "return": "Return a token",
    "noble": "Choose a noble",
    "over": "The game is over: review, undo, save or quit",
}
_OFFER = "Type review to see where it was decided, or review FILE.html to write a page too."
_HINTS = 3
_LINE = 96


def _help(game: Game) -> str:
    theme, forms = game._adapter.theme, forms_of(game.rules)
    joined = "    ".join(theme.text(form).replace(" ", "\xa0") for form in forms)
    lines = [f"  {line}".replace("\xa0", " ") for line in textwrap.wrap(joined, _LINE - 2)]
    shorter = theme.text("You may count tokens, as in take 2 red, and call a card by its name.")
    return "\n".join(["Type a move, or its number in the list:", *lines, shorter, _ORDERS])


def _rules_in_force(game: Game) -> str:
    rules, players = game.rules, len(game.players)
    main = [
        words.format(as_number(rules, name, players))
        for name, words in _MAIN_RULES.items()
        if name in fields_for(rules)
    ]
    text = game._adapter.theme.text(f"The game is {rules.preset}, with {listing(main, 'and')}.")
    if rules != preset(rules.preset):
        from splendor.reporting.reproduction import differences

        text += f" House rules: {'; '.join(differences(rules))}."
    return textwrap.fill(printable(text), _LINE)


class _Onlooker(Board):
    """The table as everybody sees it, for people who share a screen."""

    def __init__(self, game: Game) -> None:
        self._adapter, self._position = game._adapter, game._position

    def _sees_hand_of(self, seat: int) -> bool:
        return False


class Match:
    def __init__(
        self,
        game: Game,
        people: Sequence[int],
        rivals: Sequence[str],
        *,
        autosave: str | None,
        record: str | None,
        seed: int | None = None,
    ) -> None:
        others = [other for other in range(len(game.players)) if other not in people]
        bots = list(map(bot_named, rivals))
        if others and not bots:
            bots = [default_bot([game.rules], [len(game.players)])]
        self._rivals = {other: bots[at % len(bots)] for at, other in enumerate(others)}
        self._flags = ["--seat", *(ORDINALS[seat] for seat in people)]
        self._flags += ["--bot", *(rivals or map(str, bots))] if bots else []
        self._people, self._is_shared = people, len(people) > 1
        self._take_up(game)
        self._autosave, self._file = autosave, autosave or record
        self._saves_every_move = autosave is not None
        self._saved, self._has_moved = list(self._moves), False
        self._seed = checks.seed_or_fresh(game.seed if seed is None else seed)
        for bot in bots:
            bot._prepare_for(game._adapter)
        # By file: the text that this match last wrote there, and the moves that it held before.
        self._written: dict[str, tuple[bytes, list[str]]] = {}
        if autosave is not None:
            try:
                self._write(autosave)
            except records.OtherGameError as error:
                advice = f"{error}, or go on with it: {self._resuming(autosave)}"
                raise StorageError(advice) from None

    def _write(self, file: str) -> None:
        """Moves of this match may be taken back, but none that the file held before it."""
        path = checks.file_path("the file to save", file)
        text, kept = self._written.get(os.path.realpath(path), (b"", []))
        is_ours = files.has_content(path) and path.read_bytes() == text
        if not is_ours or self._moves[: len(kept)] != kept:
            kept = records.moves_kept(self._game, path, only_records=True)
        if self._game._adapter.deal_keys:  # chance may have added to the deal
            self._record |= self._game._deal()
        text = records.as_text(self._record).encode()
        with files.replacing(path, records.KIND) as record:
            record.write(text)
        self._written[os.path.realpath(path)], self._saved = (text, kept), list(self._moves)

    def _take_up(self, game: Game) -> None:
        """Reading a game's past takes longer as it grows, so it is read once and then followed."""
        self._game, self._narrator = game, story.Narrator(game)
        self._record = records.record_of(game)
        self._moves: list[str] = self._record["moves"]
        self._told = self._narrator.finished_turns

    def _play(self, move: Move) -> None:
        self._game.play(move)
        self._narrator.follow(move)
        self._moves.append(str(move))

    def _resuming(self, file: str) -> str:
        return printable(shlex.join(["splendor", "play", file, *self._flags]))

    def _seed_for_now(self) -> int:
        """The same position gets the same reply, so that undoing is no way to reroll."""
        return (self._seed + len(self._moves)) % (checks.MAX_SEED + 1)

    def _let_rivals_move(self) -> None:
        """Then show the board, and tell the turns that are new."""
        game = self._game
        while game.outcome is None and game.seat in self._rivals:
            self._play(game.suggest(self._rivals[game.seat], seed=self._seed_for_now()))
        if self._autosave is not None:
            try:
                self._write(self._autosave)
            except StorageError as error:
                self._autosave = None
                say(printable(f"{error}. The game is not saved until you type save FILE."))
        if game.phase not in ("action", "over"):
            self._list_moves()
            return
        say()
        self._show_board()
        for turn in self._narrator.turns[self._told :]:
            say(printable(f"{self._name(turn.seat)} {turn.words}."))
        self._told = self._narrator.finished_turns
        if game.outcome is not None and self._moves:
            say(_OFFER)

    def _name(self, seat: int) -> str:
        who = self._rivals.get(seat, "" if self._is_shared else "you")
        return f"The {ORDINALS[seat]} player" + f" ({who})" * bool(who)

    def _show_board(self) -> None:
        game = self._game
        show_board(
            game if game.outcome else _Onlooker(game) if self._is_shared else game.view(game.seat)
        )

    def _show_hand(self) -> None:
        seat = self._game.seat if self._is_shared else self._people[0]
        for card in self._game.players[seat].reserved:
            name, _, facts = str(card).rpartition(": ")
            say(f"{name}: {self._game._adapter.theme.text(facts)}")
        if not self._game.players[seat].reserved:
            say("You have no reserved card.")

    def _explained(self, move: Move) -> str:
        """With what the board on the screen may not show."""
        extras, subject = self._game.extras, story.subject_of(self._game, move)
        if move.kind in ("keep", "bury"):
            pair = dict(zip(("first", "second"), getattr(extras, "looking_at", ()), strict=False))
            subject = self._game._adapter.theme.text(
                str((pair or extras.looked_at)[move.details[0]])
            )
        is_plain = move.card is not None and self._game.phase == "action"
        return printable(f"{move}: {subject}" if subject and not is_plain else str(move))

    def _list_moves(self) -> None:
        moves = self._game.legal_moves()
        entries = [f"{at:>3}  {self._explained(move)}" for at, move in enumerate(moves, 1)]
        width = max([27, *map(len, entries)]) + 2
        rows = -(-len(entries) // max(1, _LINE // width))
        for row in range(rows):
            say("".join(entry.ljust(width) for entry in entries[row::rows]).rstrip())

    def _hint(self) -> None:
        table = splendor.analyse(self._game.view(self._game.seat), seed=self._seed_for_now())
        say("The expert's choices, with your chance of winning if experts played on:")
        for row in table.head(_HINTS).itertuples():
            say(
                f"  {row.win_rate:>4.0%}  {self._explained(Move(row.move, rules=self._game.rules))}"
            )
        for line in (*table.attrs["threats"], table.attrs["plan_text"]):
            say(printable(line))

    def _review(self, file: str) -> None:
        if self._game.outcome is None:
            raise InvalidValueError("a review shows your rivals' cards, so it waits for the end")
        page = path_to_write("the page", file.strip("\"'"), PAGES) if file else None
        review = splendor.review(self._game, seed=self._seed)
        show_review(review, boards=1)
        if page is not None:
            review.to_html(page)
            say(printable(f"Open {page} in a browser to step through the game."))

    def _undo(self) -> None:
        turns, game = self._narrator.turns, self._game._opening()
        own = [at for at, turn in enumerate(turns) if turn.seat in self._people]
        if not own:
            raise InvalidValueError("there is no turn of yours to undo")
        for turn in turns[: own[-1]]:
            for move in turn.moves:
                game.play(move)
        self._take_up(game)
        self._let_rivals_move()

    def _save(self, file: str) -> None:
        name = file.strip("\"'") or self._file
        if name is None:
            raise InvalidValueError("give a name, as in: save game.json")
        self._write(name)
        self._file = name
        if self._saves_every_move:
            self._autosave = self._autosave or name
        say(f"Saved. Go on with: {self._resuming(name)}")

    def _rescue(self) -> None:
        """However the match ends, moves of the person's that were not saved are kept."""
        game = self._game
        if game.outcome is None and self._has_moved and self._moves != self._saved:
            file = os.path.join(tempfile.mkdtemp(prefix="splendor-"), "game.json")
            game.save(file)
            print(f"The game was not saved, so it is kept: {self._resuming(file)}", file=sys.stderr)

    def _move(self, text: str) -> None:
        moves = self._game.legal_moves()
        if text.isdecimal() and moves:
            text = str(moves[checks.whole_number("the number", int(text[:9]), 1, len(moves)) - 1])
        self._play(typed_move(self._game.view(self._game.seat), text))
        self._has_moved = True

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        orders: dict[str, Callable[[], None]] = {
            "help": lambda: say(_help(self._game)),
            "?": lambda: say(_help(self._game)),
            "moves": self._list_moves,
            "board": self._show_board,
            "hand": self._show_hand,
            "rules": lambda: say(_rules_in_force(self._game)),
            "hint": self._hint,
            "review": lambda: self._review(rest.strip()),
            "undo": self._undo,
            "save": lambda: self._save(rest.strip()),
        }
        try:
            if word.lower() in orders:
                orders[word.lower()]()
                return
            self._move(line)
        except SplendorError as error:
            say(printable(f"{error}. Type help for help."))
            return
        except KeyboardInterrupt:  # it ends a slow hint, and not the game
            say()
            return
        self._let_rivals_move()

    def _ask(self) -> str:
        phase = self._game.phase
        prompt = _PROMPTS.get(phase, f"Your choice ({phase.replace('_', ' ')})") + "> "
        if self._is_shared and phase != "over":
            prompt = f"{ORDINALS[self._game.seat]} player, {prompt.lower()}"
        if sys.stdin is None:
            raise EOFError
        if sys.stdin.isatty() and sys.stdout.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401 - gives input() a history and the arrow keys
            return input(prompt).strip()
        write([prompt])
        line = input().strip()
        say(printable(line))
        return line

    def run(self) -> None:
        origin = "" if self._game.seed is None else f" Seed {self._game.seed}."
        seats = listing([ORDINALS[seat] for seat in self._people], "and")
        say(f"You are the {seats} player{'s' * self._is_shared}.{origin}")
        say(f"{_rules_in_force(self._game)}\n{_help(self._game)}")
        self._let_rivals_move()
        try:
            while (line := self._ask()).lower() not in ("quit", "exit", "q"):
                if line:
                    self._obey(line)
        except EOFError:
            say()
        finally:
            self._rescue()
