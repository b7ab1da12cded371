PYTHON ?= python3
VENV_PYTHON = .venv/bin/python

.PHONY: quick calibrate test lint format tables clean

quick:
	@$(PYTHON) run.py bench --suite quick
	@$(PYTHON) run.py report

calibrate:
	@$(PYTHON) -m pqcycles.bootstrap
	@$(VENV_PYTHON) -m tools.calibration $(CALIBRATE_ARGS)

test:
	@$(PYTHON) -m pqcycles.bootstrap test
	$(VENV_PYTHON) -m pytest -n auto --maxprocesses 4 --dist loadfile $(PYTEST_ARGS)

lint:
	@$(PYTHON) -m pqcycles.bootstrap test lint
	$(VENV_PYTHON) -m tools.lint

format:
	@$(PYTHON) -m pqcycles.bootstrap lint
	$(VENV_PYTHON) -m tools.lint --format

tables:
	@$(PYTHON) -m pqcycles.bootstrap test
	$(VENV_PYTHON) -m tools.tables

clean:
	rm -rf build dist
