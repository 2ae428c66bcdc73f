PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --disable-pip-version-check --constraint constraints.txt --editable
# Development never touches a live Novaberg, nor the data of `make run`.
DETACHED := env -u POSTGRES_URL -u REDIS_URL NOVABERG_ADMIN_HOME="$(CURDIR)/.venv/home"

.PHONY: run setup browser test check format wheel bench screenshots messages

run: .venv/runtime-installed
	@exec $(BIN)/novaberg-admin serve $(ARGS)

setup: .venv/dev-installed

test: setup browser
	$(DETACHED) $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

check: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/python -m tests.layout --check
	$(DETACHED) $(BIN)/mypy
	$(BIN)/lint-imports
	$(DETACHED) $(BIN)/python manage.py makemigrations --check --dry-run

format: setup
	$(BIN)/ruff format
	$(BIN)/python -m tests.layout

wheel: setup
	rm -rf dist
	$(BIN)/pip wheel --disable-pip-version-check --quiet --no-deps --wheel-dir dist .
	$(DETACHED) $(BIN)/python -m tests.installed dist/*.whl

bench: setup
	$(DETACHED) $(BIN)/python -m tests.bench $(ARGS)

screenshots: setup browser
	$(DETACHED) $(BIN)/python -m tests.screenshots

messages: setup
	@mkdir -p novaberg_admin/locale
	$(DETACHED) $(BIN)/python manage.py makemessages --locale de --no-location --no-obsolete --ignore tests
	$(DETACHED) $(BIN)/python manage.py compilemessages --locale de --ignore .venv

browser: setup
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null \
		|| $(BIN)/playwright install --only-shell chromium \
		|| { apt-get update -qq && apt-get install -qq -y chromium; } \
		|| { echo "The browser tests need Chromium on PATH." >&2; exit 1; }

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

.venv/runtime-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	@$(BIN)/python -m compileall -q memory novaberg_admin timeline
	@touch $@

.venv/dev-installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	@touch $@ .venv/runtime-installed
