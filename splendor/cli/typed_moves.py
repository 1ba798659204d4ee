"""Moves as people type them at the table: `buy Prospector`, `take 2 red`, `wug`."""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from splendor.decks.components import Piece, label
from splendor.decks.gems import KIND_BY_NAME, KINDS, Theme
from splendor.errors import InvalidValueError, MalformedMoveError
from splendor.play.game import View
from splendor.play.moves import Move
from splendor.util import checks
from splendor.util.words import ORDINALS, listing

_COUNTS = {"1": 1, "2": 2, "3": 3, "4": 4, "one": 1, "two": 2, "three": 3, "four": 4}
_LETTERS = {"w": "white", "u": "blue", "g": "green", "r": "red", "k": "black"}
_OF_CARDS = ("buy", "reserve", "free", "discard", "place", "lift", "remove")
_OF_TILES = ("reserve noble", "noble", "royal")
_OF_TOKENS = ("take", "return", "gem", "copy", "colour", "steal", "privilege")


def _folded(text: str) -> str:
    """Without case, accents or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKD", text.casefold())))


def _by_letters(word: str, theme: Theme) -> list[str] | None:
    """A theme's initials where they all differ, and otherwise w, u, g, r and k."""
    initials = {theme.word(kind)[0]: kind for kind in KINDS[:5]}
    letters = (
        initials if len(initials) == 5 else {} if theme.changes.keys() - {"gold"} else _LETTERS
    )
    if not 0 < len(word) <= 3:
        return None
    if letters is _LETTERS and "b" in word and set(word) <= {*letters, "b"}:
        if ("u" in word) == ("k" in word):
            raise InvalidValueError("b could be blue or black; type u for blue and k for black")
        letters = letters | {"b": "black" if "u" in word else "blue"}
    return [letters[letter] for letter in word] if set(word) <= set(letters) else None


def _spelt_out(text: str, theme: Theme) -> list[str]:
    """One standard word for each token. Any other word stays, for `Move` to judge."""
    found: list[str] = []
    count = 1
    for word in re.findall(r"\b\d(?=[^\W\d])|[^\s,+]+", text.lower()):
        if word in _COUNTS and count == 1:
            count = _COUNTS[word]
        elif word not in ("and", "x", "token", "tokens"):
            forms = [theme.standard(form) for form in (word, word.removesuffix("s"))]
            kinds = [KIND_BY_NAME[form] for form in forms if form in KIND_BY_NAME][:1]
            found += (kinds or _by_letters(word, theme) or [word]) * count
            count = 1
    return found if count == 1 else [*found, str(count)]


def _named(name: str, near: Sequence[Piece], others: Sequence[Piece]) -> str:
    """The id of the piece with this name, or with a name that starts so."""
    key = _folded(name)
    if not key or key.isdecimal():
        return name
    found = (
        [piece for piece in near if _folded(piece.name) == key]
        or [piece for piece in others if _folded(piece.name) == key][:1]
        or [piece for piece in near if _folded(piece.name).startswith(key)]
    )
    if len(found) > 1:
        choices = listing(label(piece) for piece in found)
        raise InvalidValueError(f"{checks.show(name)} could be {choices}; give the number")
    return str(found[0].id) if found else name


def _with_card_named(view: View, verb: str, rest: str) -> str:
    is_own = verb == "discard" and view.phase != "discard_face_up"
    own = view.me.cards if is_own else view.me.reserved * (verb == "buy")
    shown = [card for row in view.market for card in row if card and not is_own]
    near, every = [*shown, *own], view._adapter.cards
    rest = re.sub(r"(?i)^(from )?(deck|tier|blind) (?=\d$)", "deck ", rest)
    if (whole := _named(rest, near, every)) != rest or verb != "buy":  # type: ignore[arg-type]
        return f"{verb} {whole}"
    name, *paid = re.split(r"(?i) with (?!.* with )", rest)
    tokens = [word for text in paid for word in ("with", *_spelt_out(text, view._adapter.theme))]
    return " ".join([verb, _named(name, near, every), *tokens])  # type: ignore[arg-type]


def _by_cells(view: View, verb: str, kinds: Sequence[str]) -> str | None:
    """In Duel, tokens are taken from cells."""
    found = [
        str(move)
        for move in view.legal_moves()
        if move.kind == verb
        and Counter(view.extras.board[cell] for cell in move.details) == Counter(kinds)
    ]
    if len(found) > 1:
        raise InvalidValueError(f"that could be {listing(map(repr, found))}; name the cells")
    if not found and set(kinds) <= set(view.bank._fields):
        raise InvalidValueError("no line of cells has those tokens; type moves for the list")
    return found[0] if found else None


def _theft(view: View, text: str) -> str:
    """The rival may be left out where only one has the colour."""
    tokens, _, rival = text.partition(" from ")
    start = " ".join(["steal", *_spelt_out(tokens, view._adapter.theme), "from"])
    if rival:
        return f"{start} {rival.removeprefix('the ').removesuffix(' player')}"
    found = [move for move in view.legal_moves() if move._text.startswith(start)]
    if len(found) > 1:
        raise InvalidValueError(f"that could be {listing(repr(str(one)) for one in found)}")
    return found[0]._text if found else f"{start} {ORDINALS[view.seat == 0]}"


def _standard(view: View, text: str) -> str:
    lowered = text.lower()
    for verb in _OF_TILES:
        if lowered.startswith(f"{verb} "):
            return f"{verb} {_named(text[len(verb) + 1 :], view.nobles, ())}"
    verb, _, rest = lowered.partition(" ")
    if view.phase in ("gem", "copy") and verb in ("take", "wild", "colour"):
        verb = view.phase  # as the power reads
    if verb in _OF_CARDS and rest:
        return _with_card_named(view, verb, text.partition(" ")[2])
    if verb == "steal" and rest and view.rules._has_powers:
        return _theft(view, rest)
    if verb in _OF_TOKENS and rest:
        kinds = _spelt_out(rest, view._adapter.theme)
        has_cells = verb in ("take", "privilege") and hasattr(view.extras, "board")
        return (has_cells and _by_cells(view, verb, kinds)) or " ".join([verb, *kinds])
    return text


def typed_move(view: View, line: str) -> Move:
    """Tokens alone get the verb that is due. The engine still says whether the move is legal."""
    text = " ".join(line.split())
    try:
        return Move(_standard(view, text), rules=view.rules)
    except MalformedMoveError:
        due = {move.kind for move in view.legal_moves()} | {"take" * (view.phase == "action")}
        for verb in [verb for verb in _OF_TOKENS if verb in due][:1]:
            with contextlib.suppress(MalformedMoveError):
                return Move(_standard(view, f"{verb} {text}"), rules=view.rules)
        raise
