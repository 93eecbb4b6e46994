PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)

.PHONY: demo test

demo: .venv/installed
	dvc repro
	@echo "The submissions are in submissions/. For the scores: .venv/bin/dvc metrics show"

test: .venv/installed
	ruff check .
	ruff format --check .
	mypy
	pytest

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
