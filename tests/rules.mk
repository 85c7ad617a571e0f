# Tests, checks and benchmarks. The top Makefile includes this.

FUZZ_TARGETS := callgrind gmon remote pattern profile
FUZZ_SECONDS ?= 600
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*_test.c))
REPLAYS := $(FUZZ_TARGETS:%=$(BUILD)/replay/%)
LINK_TEST = $(CC) $(LANGUAGE) $(WARNINGS) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $(filter %.c %.a,$^)

.PHONY: test test-programs stress first-minute bench lint format fuzz

$(BUILD)/modules.a: $(MODULES)
	rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/unit/%: tests/unit/%.c $(BUILD)/modules.a tests/unit/unit.h
	@mkdir -p $(@D)
	$(LINK_TEST) -lcmocka $(LIBRARIES) -o $@

$(BUILD)/replay/%: tests/fuzz/%.c tests/fuzz/replay.c $(BUILD)/modules.a
	@mkdir -p $(@D)
	$(LINK_TEST) $(LIBRARIES) -o $@

test-programs: all man $(UNIT_TESTS) $(BUILD)/unit/list_keys $(BUILD)/unit/compare_dies $(BUILD)/unit/print_positions $(REPLAYS)

test: test-programs ## run the tests; VALGRIND=PATH picks the valgrind, TESTS=FILES the files, and LONG=too adds the long ones
	@tests/run-bats '$(BUILD)' '$(VALGRIND)' $(TESTS)

stress: test-programs ## the long tests, 2,000 random programs and 200 on AArch64, 8 real ones, 480 random benchmarks, 200 edits of real projects, 400 choices of sizes, late start, pools and histories on busy cores, and 200 kills
	@tests/stress '$(BUILD)' '$(VALGRIND)'

first-minute: dist ## run the README's first commands in an empty Debian; needs root, and takes RELEASE and MIRROR
	@tests/first-minute '$(BUILD)/profrun-$(VERSION).tar.gz' $(or $(RELEASE),stable) $(MIRROR)

bench: all ## measure the speed and memory targets, side by side; BENCH=NAMES picks some
	@tests/bench/run '$(BUILD)' $(BENCH)

lint: ## run the linters and type checkers
	@TOOL_FLAGS='$(PROFGRIND_LANGUAGE)' tests/lint check $(LANGUAGE)

format: ## format the sources
	@tests/lint fix

$(BUILD)/fuzzers/%: tests/fuzz/%.c $(BUILD)/modules.a
	@mkdir -p $(@D)
	$(LINK_TEST) -fsanitize=fuzzer $(LIBRARIES) -o $@

fuzz: ## run libFuzzer on each parser for FUZZ_SECONDS; -j runs several at once
	$(MAKE) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined,fuzzer-no-link $(FUZZ_TARGETS:%=fuzz-%)

fuzz-%: $(BUILD)/fuzzers/%
	@mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=4096 -timeout=10 -rss_limit_mb=4096 -artifact_prefix=$(BUILD)/$*- \
		$(BUILD)/corpus/$* tests/fuzz/cases/$* > $(BUILD)/$*.log 2>&1 || { tail -40 $(BUILD)/$*.log; false; }
	@echo "$*: $$(tail -1 $(BUILD)/$*.log)"

.PRECIOUS: $(BUILD)/fuzzers/%
