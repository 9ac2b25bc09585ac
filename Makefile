# A front on CMake. `make` builds build/hubtail; CONTRIBUTING.md describes the other targets.
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VENV = .venv/bin
SINCE ?= main
PYTHON = -DHUBTAIL_PYTHON=ON -DPython_EXECUTABLE="$(CURDIR)/$(VENV)/python"
CHECKED = -DHUBTAIL_TESTS=ON -DHUBTAIL_WERROR=ON $(PYTHON)
# A sanitizer's report needs only line numbers, and tracking variables slows the compiler.
TRACED = -DHUBTAIL_TESTS=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo \
         -DCMAKE_C_FLAGS_RELWITHDEBINFO="-O2 -g1 -DNDEBUG"
SANITIZED = $(TRACED) -DHUBTAIL_SANITIZE=address,undefined,float-cast-overflow
FUZZED = -DHUBTAIL_TESTS=ON -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=RelWithDebInfo \
         -DHUBTAIL_SANITIZE=fuzzer-no-link,address,undefined,float-cast-overflow
SECONDS_EACH ?= 600
THREADS = $(TRACED) -DHUBTAIL_SANITIZE=thread
C_FILES = $(shell find include src modules cli tests bench examples -name '*.[ch]')
MAKEFLAGS += --no-print-directory

# $(call build,FOLDER,OPTIONS) configures and builds, and shows only warnings and errors.
configure = cmake -S . -B $(1) $(2) --no-warn-unused-cli \
            -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF >/dev/null
build = echo "Building $(1)/hubtail" && $(configure) && cmake --build $(1) -j $(JOBS)

.PHONY: all demo test test-threads test-install lint format generate fuzz bench calibrate install wheel deb clean

all:
	@scripts/setup build
	@$(call build,build)

demo: all
	build/hubtail demo --report build/demo.html

test:
	@scripts/setup build test
	@$(call build,build/checked,$(CHECKED))
	scripts/test build/checked
	@$(call build,build/sanitized,$(SANITIZED))
	scripts/test build/sanitized

test-threads:
	@scripts/setup build test
	@$(call build,build/threads,$(THREADS)) --target hubtail test_parallel test_distribution
	cd build/threads && ctest --output-on-failure -R '^test_(parallel|distribution)$$'
	HUBTAIL_BUILD="$(CURDIR)/build/threads" $(VENV)/pytest -q -n $(JOBS) tests/cli/try_threads.py

lint:
	@scripts/setup build test lint
	@echo clang-format
	@$(VENV)/clang-format --dry-run --Werror $(C_FILES)
	@$(call configure,build/checked,$(CHECKED))
	@scripts/tidy build/checked $(SINCE)
	$(VENV)/ruff check
	$(VENV)/ruff format --check
	$(VENV)/mypy

format:
	@scripts/setup lint
	@$(VENV)/clang-format -i $(C_FILES)
	$(VENV)/ruff format

generate:
	@scripts/setup build test
	@$(call build,build/checked,$(CHECKED)) --target native
	$(VENV)/python -m scripts.generate build/checked

fuzz:
	@scripts/setup build fuzz
	@$(call configure,build/fuzz,$(FUZZED))
	@cmake --build build/fuzz -j $(JOBS) --target fuzzer
	@scripts/fuzz build/fuzz $(SECONDS_EACH) $(ONLY)

bench:
	@scripts/setup build test bench
	@$(call build,build/bench,$(PYTHON))
	@HUBTAIL_BUILD=build/bench $(VENV)/python -m bench $(ONLY)

calibrate:
	@scripts/setup build test
	@$(call build,build/bench,$(PYTHON))
	@PYTHONPATH=build/bench/python OPENBLAS_NUM_THREADS=1 $(VENV)/python -m calibrate $(ONLY)

install: all
	cmake --install build --prefix "$(patsubst ~/%,$(HOME)/%,$(PREFIX))"

# The wheel is built from the sdist, then auditwheel copies into it the libraries that it needs.
wheel:
	@scripts/setup build wheel
	rm -rf build/wheel build/dist/*.whl build/dist/*.tar.gz
	export PATH="$(abspath $(VENV)):$$PATH" && \
	    python -m build --outdir build/wheel -Ccmake.define.HUBTAIL_PORTABLE_WHEEL=ON && \
	    auditwheel repair --wheel-dir build/dist build/wheel/*.whl
	mv build/wheel/*.tar.gz build/dist

deb:
	@scripts/setup build deb
	@$(call build,build/deb,-DCMAKE_INSTALL_PREFIX=/usr $(CMAKE_ARGS))
	cd build/deb && cpack
	mkdir -p build/dist && rm -f build/dist/*.deb && mv build/deb/*.deb build/dist

# With the compiler and flags of build/checked, each package finds its objects in the compiler's cache.
test-install: export CC := $(CC)
test-install: export CMAKE_ARGS = -DHUBTAIL_WERROR=ON
test-install: wheel deb
	@scripts/setup test
	$(VENV)/pytest -v -n $(JOBS) tests/install/try_packages.py

clean:
	rm -rf build
