PYTHON ?= python3
VENV ?= .venv
EXTRAS ?= dev
BIN := $(VENV)/bin
FOLDERS := $(shell sed -n 's/^"wordbind[a-z.]*" = "\(.*\)"$$/\1/p' pyproject.toml)
FILES := $(sort $(shell find $(FOLDERS) -type f -not -path '*/__pycache__/*'))

# The editable install links each file, so it is made again whenever the list of files changes.
WANTED := $(shell { echo $(EXTRAS) $(FILES); cat pyproject.toml; } | cksum)

.PHONY: install demo test test-devices test-sim test-interactive lint docs

install:
	@test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@test "$$(cat $(VENV)/installed 2>/dev/null)" = "$(WANTED)" || { \
		echo "Installing wordbind into $(VENV)"; \
		$(BIN)/python -m pip install -q -e ".[$(EXTRAS)]" --config-settings editable_mode=strict \
		&& $(BIN)/python -m compileall -q build/__editable__* && echo "$(WANTED)" > $(VENV)/installed; }

demo: install
	$(BIN)/wordbind demo

test: install
	$(BIN)/pytest -q tests --pyargs wordbind

# YARP and DDS multicast, so these tests run in a network of their own. docs/live.md says what they need.
test-devices: install
	unshare --map-root-user --net --mount sh -c 'ip link set lo up && $(BIN)/pytest -q tests/devices $(ARGS)'

# These open windows and film. They need the extra `sim`, and Debian's xvfb, xdotool, libegl1 and libgl1-mesa-dri.
test-sim: install
	WORDBIND_WINDOWS=1 $(BIN)/pytest -q tests/backends/test_physics.py tests/backends/test_window.py $(ARGS)

# The report in browsers and in a notebook, with no network but their own. docs/reports.md says what they need.
test-interactive: install
	unshare --map-root-user --net sh -c 'ip link set lo up && $(BIN)/pytest -q tests/interactive $(ARGS)'

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual as a site, in build/site. It needs the extra `docs`, and fails on any broken link or docstring.
docs: install
	$(BIN)/sphinx-build -q -W docs build/site
