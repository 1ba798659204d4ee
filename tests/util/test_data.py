import shutil

from splendor.util import data


def test_only_the_data_that_is_played_with_makes_the_engines_identity(tmp_path):
    folder = shutil.copytree(data.DATA, tmp_path / "games", ignore=shutil.ignore_patterns("*.so"))
    for place in (folder, folder / "base" / "data"):
        (place / ".DS_Store").write_bytes(b"\0")
        (place / "old").mkdir()
        (place / "old" / "cards.csv").write_text("stray")
    assert data.digest(folder) == data.digest()
    cards = folder / "base" / "data" / "cards.csv"
    cards.write_bytes(cards.read_bytes().replace(b"\n", b"\r\n"))
    assert data.digest(folder) == data.digest()
    for name in data.FILES:
        before = data.digest(folder)
        (folder / name).write_bytes((folder / name).read_bytes() + b"0")
        assert data.digest(folder) != before
