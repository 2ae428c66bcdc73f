from functools import cache

import pytest

from novaberg_admin.language import wordbook


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["cache", "a-file/cache"])
def test_words_are_found_whether_or_not_the_cache_can_be_written(folder, tmp_path, monkeypatch):
    (tmp_path / "a-file").touch()
    monkeypatch.setenv("NOVABERG_ADMIN_CACHE", str(tmp_path / folder))
    monkeypatch.setattr(wordbook, "LANGUAGES", ["en"])  # A tenth of the work.
    monkeypatch.setattr(wordbook, "_opened", cache(wordbook._opened.__wrapped__))
    assert "mice" in wordbook.forms_of("mouse", english=False)
    assert bool(list(tmp_path.rglob("*.sqlite3"))) == (folder == "cache")
