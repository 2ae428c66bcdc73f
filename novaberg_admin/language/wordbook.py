"""simplemma's German and English dictionaries as an SQLite file, which all processes share.

Loaded into memory, they would cost each process 45 MB and several seconds.
"""

import sqlite3
from contextlib import closing
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from threading import Lock

from novaberg_admin.embedded.files import locked, own_folder
from novaberg_admin.embedded.programs import cache_folder
from novaberg_admin.errors import Unavailable

LANGUAGES = ("de", "en")

_asking = Lock()


@lru_cache(maxsize=10_000)
def lemma_of(form: str, english: bool = False) -> str:
    """Empty for a form that isn't listed."""
    return "".join(_ask("SELECT lemma FROM words WHERE (english, form) = (?, ?)", english, form))


def forms_of(lemma: str, english: bool) -> list[str]:
    return _ask("SELECT form FROM words WHERE (english, lemma) = (?, ?)", english, lemma)


def prepare() -> Path | None:
    """The file, which takes seconds to make once. None if the cache can't be written to."""
    try:
        file = own_folder(cache_folder(), 0o755) / f"simplemma-{version('simplemma')}.sqlite3"
        if not file.exists():
            _make(file)
    except (OSError, sqlite3.OperationalError, Unavailable):
        return None
    return file


def _ask(sql: str, english: bool, word: str) -> list[str]:
    with _asking:
        return [each for (each,) in _opened().execute(sql, (english, word))]


@cache
def _opened() -> sqlite3.Connection:
    if file := prepare():
        return sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True, check_same_thread=False)
    temporary = sqlite3.connect("", check_same_thread=False)
    _fill(temporary)
    return temporary


def _make(file: Path) -> None:
    with locked(file.with_suffix(".lock")):
        if not file.exists():
            draft = file.with_suffix(".new")
            draft.unlink(missing_ok=True)
            with closing(sqlite3.connect(draft)) as database:
                _fill(database)
            draft.rename(file)


def _fill(database: sqlite3.Connection) -> None:
    """simplemma's public ways to read all entries take 110 MB or 20 s, so we use its decoder."""
    from simplemma.strategies.dictionaries import dictionary_factory, frontcode

    database.executescript(
        """PRAGMA journal_mode = off;
        CREATE TABLE words (english, form, lemma, PRIMARY KEY (english, form)) WITHOUT ROWID"""
    )
    for english, language in enumerate(LANGUAGES):
        data = dictionary_factory._read_decompressed(language)
        _is_reversed, _count, start = frontcode._read_header(data)
        records = frontcode._iter_records(data, start)
        rows = ((english, form.decode(), lemma.decode()) for _position, form, lemma in records)
        database.executemany("INSERT INTO words VALUES (?, ?, ?)", rows)
    database.execute("CREATE INDEX by_lemma ON words (english, lemma)")
    database.commit()
