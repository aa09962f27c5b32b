# Formatters, linters and the type checker.

CXX_FILES = $(shell find hls host scripts sim tests -name '*.[ch]pp' -o -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')

.PHONY: lint lint-python lint-format format
lint: lint-python lint-format ## Run the linters and the type checker

lint-python: venv
	ruff check .
	ruff format --check .
	mypy

lint-format: venv
	@clang-format --dry-run --Werror $(CXX_FILES)

format: venv ## Format the Python and C++ sources
	ruff check --quiet --fix-only .
	ruff format --quiet .
	@clang-format -i $(CXX_FILES)
