# A front on CMake. `make` builds build/hubtail; CONTRIBUTING.md describes the other targets.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV = .venv/bin
CHECKED = -DHUBTAIL_TESTS=ON -DHUBTAIL_BENCH=ON -DHUBTAIL_WERROR=ON
SANITIZED = -DHUBTAIL_TESTS=ON -DHUBTAIL_SANITIZE=address,undefined,float-cast-overflow \
            -DCMAKE_BUILD_TYPE=RelWithDebInfo
C_FILES = $(shell find include src cli tests bench examples -name '*.[ch]')
MAKEFLAGS += --no-print-directory

# $(call cmake,FOLDER,OPTIONS) configures and builds.
cmake = cmake -S . -B $(1) --log-level=WARNING $(2) && cmake --build $(1) -j $(JOBS)

.PHONY: all demo test lint format bench install clean

all:
	@scripts/setup build
	$(call cmake,build)

demo: all
	build/hubtail demo

test:
	@scripts/setup build test
	$(call cmake,build/checked,$(CHECKED))
	scripts/test build/checked
	$(call cmake,build/sanitized,$(SANITIZED))
	scripts/test build/sanitized

lint:
	@scripts/setup build test lint
	$(VENV)/clang-format --dry-run --Werror $(C_FILES)
	cmake -S . -B build/checked --log-level=WARNING $(CHECKED)
	printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -n 4 -P $(JOBS) $(VENV)/clang-tidy --quiet -p build/checked
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy

format:
	@scripts/setup lint
	$(VENV)/clang-format -i $(C_FILES)
	$(VENV)/ruff format

bench:
	@scripts/setup build bench
	$(call cmake,build,-DHUBTAIL_BENCH=ON)
	$(VENV)/python -m bench $(ONLY)

install: all
	cmake --install build --prefix $(PREFIX)

clean:
	rm -rf build
