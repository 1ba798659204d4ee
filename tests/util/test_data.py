import shutil

from splendor._util import data


def test_only_the_data_that_is_played_with_makes_the_engines_identity(tmp_path):
    folder = shutil.copytree(data.BASE_DATA.parent, tmp_path / "data")
    for place in (folder, folder / "base"):
        (place / ".DS_Store").write_bytes(b"\0")
        (place / "old").mkdir()
        (place / "old" / "cards.csv").write_text("stray")
    assert data.digest(folder) == data.digest()
    cards = folder / "base" / "cards.csv"
    cards.write_bytes(cards.read_bytes().replace(b"\n", b"\r\n"))
    assert data.digest(folder) == data.digest()
    for name in data.FILES:
        before = data.digest(folder)
        (folder / name).write_bytes((folder / name).read_bytes() + b"0")
        assert data.digest(folder) != before
