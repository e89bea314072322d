PYTHON ?= python3
BIN := .venv/bin
FACTWISE := $(BIN)/factwise
SHIPPED := src/factwise/shipped
export FACTWISE_WORK ?= $(HOME)/.cache/factwise/work
BACKGROUND := $(FACTWISE_WORK)/wordnet-conceptnet.db
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# Python compiles and keeps the few modules that are imported, in half the time pip takes for all.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test suite lint browser background benchmarks experiments nli nli-large nli-xsmall nli-lite qa qa-distilbert qa-lite

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable '.[all,dev]'
	touch $@

demo: .venv/installed
	@PATH="$(CURDIR)/$(BIN):$$PATH" sh examples/demo.sh

test: lint suite

# One thread a worker, or the workers fight over the cores. Each holds about 2 GB of models.
suite: .venv/installed browser
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# Where there is no apt, install Chromium yourself; without it, the page's tests are skipped.
browser:
	@if ! command -v chromium >/dev/null && command -v apt-get >/dev/null; then \
		$(SUDO) apt-get update -qq && \
		$(SUDO) apt-get install -y -qq --no-install-recommends chromium >/dev/null; \
	fi

background: $(BACKGROUND)

$(BACKGROUND): | .venv/installed
	mkdir -p $(FACTWISE_WORK)
	gunzip -c $(SHIPPED)/wordnet.db.gz > $@.part
	$(FACTWISE) kb import $@.part $(FACTWISE_DATA)/kb/conceptnet-en.tsv.gz
	mv $@.part $@

$(FACTWISE_WORK)/%-base: recipes/%.toml | .venv/installed
	$(FACTWISE) train $< --output $@

$(FACTWISE_WORK)/nli-lite-base $(FACTWISE_WORK)/qa-lite-base: | $(BACKGROUND)

qa: .venv/installed
	$(BIN)/python scripts/move_refiner.py qa-distilbert deepset/roberta-base-squad2 \
		$(FACTWISE_DATA)/qa/squad/train.json.gz $(FACTWISE_WORK)/qa-moved
	$(FACTWISE) train recipes/qa.toml --output $(SHIPPED)/qa

qa-distilbert: $(FACTWISE_WORK)/qa-distilbert-base
	$(FACTWISE) train recipes/qa-distilbert-finish.toml --output $(SHIPPED)/qa-distilbert

$(FACTWISE_WORK)/mix.jsonl: | .venv/installed
	mkdir -p $(FACTWISE_WORK)
	$(BIN)/python -m scripts.build_mix $(FACTWISE_WORK)

$(FACTWISE_WORK)/nli-base: | $(FACTWISE_WORK)/mix.jsonl

nli: $(FACTWISE_WORK)/nli-base
	$(FACTWISE) train recipes/nli-finish.toml --output $(SHIPPED)/nli
	$(FACTWISE) train recipes/nli-first.toml --output $(SHIPPED)/nli-first
	$(BIN)/python -m scripts.join_parts $(SHIPPED)/nli 0.75

nli-large: $(FACTWISE_WORK)/mix.jsonl
	$(FACTWISE) train recipes/nli-large.toml --output $(SHIPPED)/nli-large
	$(BIN)/python -m scripts.join_parts $(SHIPPED)/nli-large

# The editor needs the backbone's gradients and learns fast. The reader then goes on alone, cheaply.
ROUND := $(FACTWISE_WORK)/nli-xsmall-round
nli-xsmall: $(FACTWISE_WORK)/nli-xsmall-base
	$(FACTWISE) train recipes/nli-xsmall-reader.toml --output $(ROUND)1
	$(FACTWISE) train recipes/nli-xsmall-reader.toml --init $(ROUND)1 \
		--seed 2 --epochs 0.2 --learning-rate 1.5e-3 --output $(ROUND)2
	$(FACTWISE) train recipes/nli-xsmall-reader.toml --init $(ROUND)2 \
		--seed 3 --epochs 0.25 --learning-rate 1.5e-3 --output $(ROUND)3
	$(FACTWISE) train recipes/nli-xsmall-finish.toml --output $(SHIPPED)/nli-xsmall

# The shipped models share one vector table, so each loses its own copy.
qa-lite: $(FACTWISE_WORK)/qa-lite-base
	$(FACTWISE) train recipes/qa-lite-teaching.toml --output $(SHIPPED)/qa-lite
	rm $(SHIPPED)/qa-lite/vectors.safetensors

nli-lite: $(FACTWISE_WORK)/nli-lite-base
	$(FACTWISE) train recipes/nli-lite-teaching.toml --output $(FACTWISE_WORK)/nli-lite-taught
	$(FACTWISE) train recipes/nli-lite-finish.toml --output $(FACTWISE_WORK)/nli-lite-round1
	$(FACTWISE) train recipes/nli-lite-finish.toml --init $(FACTWISE_WORK)/nli-lite-round1 \
		--seed 2 --epochs 0.7 --learning-rate 2.5e-3 --output $(FACTWISE_WORK)/nli-lite-round2
	$(FACTWISE) train recipes/nli-lite-idle.toml --output $(SHIPPED)/nli-lite
	rm $(SHIPPED)/nli-lite/vectors.safetensors

benchmarks: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[benchmarks]'
	for model in nli nli-xsmall nli-lite; do $(BIN)/python -m benchmarks.facts $$model || exit; done
	for model in nli nli-lite; do $(BIN)/python -m benchmarks.accuracy $$model || exit; done
	for model in nli nli-large; do $(BIN)/python -m benchmarks.written $$model || exit; done
	for name in wordings breaking; do $(BIN)/python -m benchmarks.$$name nli-lite || exit; done
	$(BIN)/python -m benchmarks.cases nli
	$(BIN)/python -m benchmarks.questions handbook squad2 squad facts speed
	$(BIN)/python -m benchmarks.questions --model qa-lite
	for name in ablation speed server indexing renderings knowledge expanding curating checking; do \
		$(BIN)/python -m benchmarks.$$name || exit; done

PROFILE ?= small
experiments: $(BACKGROUND)
	$(BIN)/python -m experiments.run $(PROFILE)
	$(BIN)/python -m experiments.report $(PROFILE)
