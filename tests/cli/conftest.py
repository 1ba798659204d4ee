import io

import pytest

from splendor.cli import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(line, *, status=0, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        found, output = main(line.split()), capsys.readouterr()
        assert found == status, output.err
        return output

    return run
