# The targets for testing and measuring, included by the Makefile.

.PHONY: deps test test-code test-cli test-limits test-asan test-tsan test-clang test-gcc-11 test-portable \
        test-cross test-musl test-aarch64 test-install test-spark lint fuzz bench bench-peers

TEST_INCLUDES := -Itests/support
$(BUILD)/tests/%.o: TEST_FLAGS := $(TEST_INCLUDES)

SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
CODE_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/*/test_*.c))
CASE_RUNNER := $(BUILD)/tests/cli/run_cases
WRAPPED := malloc realloc aligned_alloc read pread write pwrite fsync close rename exchange_names

$(CODE_TESTS) $(CASE_RUNNER): %: %.o $(SUPPORT) $(OBJECTS)
	$(call step,LINK) $(LINK) $(WRAP_FLAGS) -o $@ $^ -lcmocka $(LIBRARIES) $(LDLIBS)

$(BUILD)/tests/engine/test_faults: $(BUILD)/tests/engine/faults.o
$(BUILD)/tests/engine/test_faults: WRAP_FLAGS := $(WRAPPED:%=-Wl,--wrap=%)

deps:
	@CC='$(CC)' sh tests/install-deps.sh

test: test-code test-cli test-limits

test-code: $(CODE_TESTS)
	@status=0; for test in $^; do echo $$test; $(RUN) $$test || status=1; done; exit $$status

# $(call run-cases,PROGRAM AND WHAT RUNS IT,CASE FILES)
define run-cases
@mkdir -p $(BUILD)/$@
@printf '#!/bin/sh\nexec %s "$$@"\n' '$(1)' > $(BUILD)/$@/mrtool && chmod +x $(BUILD)/$@/mrtool
ROOT="$(CURDIR)" PATH="$(abspath $(BUILD)/$@):$$PATH" $(CASE_RUNNER) $(2)
endef

CASES := $(filter-out %/limits.cases,$(wildcard tests/cli/*.cases)) $(BUILD)/examples.cases

$(BUILD)/examples.cases: tests/cli/examples.awk README.md data/mrtool.1
	@mkdir -p $(@D)
	awk -f $^ > $@

test-cli: $(PROGRAM) $(CASE_RUNNER) $(CASES)
	$(call run-cases,"$(abspath $(PROGRAM))",$(CASES))

# These bound the process's memory, so they are not for a sanitizer or an emulator.
test-limits: $(PROGRAM) $(CASE_RUNNER)
	$(call run-cases,"$(abspath $(PROGRAM))",tests/cli/limits.cases)

VARIANT = BUILD=$(BUILD)/$(1) PROGRAM=$(BUILD)/$(1)/mrtool
ASAN := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

test-asan:
	$(MAKE) $(call VARIANT,asan) CFLAGS='$(ASAN)' test-code test-cli

# A failing run exits without joining its threads.
test-tsan:
	TSAN_OPTIONS=halt_on_error=1:report_thread_leaks=0 \
	    $(MAKE) $(call VARIANT,tsan) CFLAGS='-O1 -g -fsanitize=thread' test-code test-cli

test-clang:
	$(MAKE) $(call VARIANT,clang) CC=clang CFLAGS='-O3 -Werror' test

test-gcc-11:
	$(MAKE) $(call VARIANT,gcc-11) CC=gcc-11 CFLAGS='-O3 -Werror' test

# zig brings the C headers of these systems.
CROSS_TARGETS := aarch64-macos x86_64-freebsd
test-cross: $(CROSS_TARGETS:%=compile-for-%)
compile-for-%:
	$(MAKE) $(call VARIANT,$*) CC='zig cc -target $*' CFLAGS='-O0 -Werror' \
	    $(patsubst %.c,$(BUILD)/$*/%.o,src/main.c $(SOURCES))

test-portable:
	$(MAKE) $(call VARIANT,portable) CFLAGS='-O2 -Werror -DMRTOOL_PORTABLE' test-code test-cli

test-musl: $(CASE_RUNNER) $(CASES)
	$(MAKE) $(call VARIANT,musl) CC=musl-gcc CFLAGS='-O3 -Werror' LDFLAGS=-static
	$(call run-cases,"$(abspath $(BUILD))/musl/mrtool",$(CASES) tests/cli/limits.cases)

test-aarch64: $(CASE_RUNNER) $(CASES)
	$(MAKE) $(call VARIANT,aarch64) CC=aarch64-linux-gnu-gcc CFLAGS='-O3 -Werror' RUN=qemu-aarch64 all test-code
	$(call run-cases,qemu-aarch64 "$(abspath $(BUILD))/aarch64/mrtool",$(CASES))

test-install: $(CASE_RUNNER) $(BUILD)/examples.cases
	bash tests/check-install.sh $(abspath $^)

test-spark: $(PROGRAM)
	python3 -B tests/spark/check_spark.py $(abspath $(PROGRAM))

C_FILES := src/main.c $(SOURCES) $(wildcard tests/*/*.c)

lint:
	clang-format --dry-run --Werror $(C_FILES) $(wildcard include/*/*/*.h include/*/*/*/*.h tests/*/*.h)
	printf '%s\n' $(C_FILES) | xargs -P "$$(nproc)" -I {} clang-tidy --quiet {} -- $(LANGUAGE) $(TEST_INCLUDES)
	for file in $(C_FILES); do $(COMPILE) $(TEST_INCLUDES) -Werror -fsyntax-only $$file || exit; done
	sh tests/check-layers.sh
	ruff check . && ruff format --check .
	mypy --strict --cache-dir $(BUILD)/mypy data/*.py
	shellcheck .ci/run tests/*.sh
	mandoc -Tlint data/mrtool.1

FUZZERS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 600

fuzz:
	$(MAKE) $(call VARIANT,fuzz) CC=clang CFLAGS='$(ASAN) -fsanitize=fuzzer-no-link' $(FUZZERS:%=run-%)

$(FUZZERS:%=$(BUILD)/%): $(BUILD)/%: $(BUILD)/tests/fuzz/%.o $(filter $(BUILD)/tests/support/naive_%,$(SUPPORT)) $(OBJECTS)
	$(call step,LINK) $(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(FUZZERS:%=run-%): run-%: $(BUILD)/%
	mkdir -p $<.corpus
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=600 -dict=tests/fuzz/words.dict -artifact_prefix=$<. -verbosity=0 \
	    -print_funcs=0 -print_final_stats=1 $<.corpus data

$(BUILD)/generate: $(BUILD)/tests/bench/generate.o
	$(call step,LINK) $(LINK) -o $@ $^

bench: $(PROGRAM) $(BUILD)/generate
	python3 -B tests/bench/bench.py --mrtool $(PROGRAM) --build $(BUILD) $(BENCH)

bench-peers:
	micromamba create -y -p "$(abspath $(BUILD))/peers" -c conda-forge duckdb-cli polars python=3.12
