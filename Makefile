# make               builds ./mrtool; V=1 prints the commands
# make deps test     installs what the tests need, and runs the tests
# make install       honours PREFIX and DESTDIR
# The other targets are in src/README.md.

VERSION := 2.0.0

PREFIX ?= /usr/local
CFLAGS ?= -O3 -g -falign-loops=32
BUILD ?= build
PROGRAM ?= mrtool

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wvla -Wwrite-strings
LANGUAGE := -std=c11 -D_GNU_SOURCE -DMRTOOL_VERSION='"$(VERSION)"' -Iinclude
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fno-math-errno -pthread $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS)

# On these systems iconv is a library of its own.
LIBRARIES := -lm
ifneq ($(filter Darwin OpenBSD CYGWIN%,$(shell uname -s)),)
LIBRARIES += -liconv
endif

# $(call step,WORD) before a command prints the word and the target in its place, unless V=1.
step = $(if $(V),,@echo '  $(1) $@';)

SOURCES := $(wildcard src/*/*.c src/*/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all clean install uninstall dist
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM)

$(PROGRAM): $(BUILD)/src/main.o $(OBJECTS)
	$(call step,LINK) $(LINK) -o $@ $^ $(LIBRARIES) $(LDLIBS)

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call step,CC) $(COMPILE) $(TEST_FLAGS) -MMD -MP -c -o $@ $<

# The objects follow a change of compiler or flags, except that an install takes what was built.
SETTINGS = $(COMPILE) $(LDFLAGS)
$(BUILD)/flags: $(if $(filter install,$(MAKECMDGOALS)),,FORCE)
	@mkdir -p $(@D)
	@echo '$(subst ',,$(SETTINGS))' | cmp -s - $@ || echo '$(subst ',,$(SETTINGS))' > $@

.PHONY: FORCE
FORCE:

clean:
	rm -rf $(BUILD) $(PROGRAM) mrtool-$(VERSION).tar.gz

ROOT = $(DESTDIR)$(PREFIX)
SHARED := mrtool_spark.py gupiao.txt comments.xml numbers.txt traffic.tsv versions.csv requests.csv access.log app.jsonl
COMPLETIONS := bash:bash-completion/completions/mrtool zsh:zsh/site-functions/_mrtool \
               fish:fish/vendor_completions.d/mrtool.fish

install: $(PROGRAM)
	install -d "$(ROOT)/bin" "$(ROOT)/share/man/man1" "$(ROOT)/share/mrtool"
	install -m 755 $(PROGRAM) "$(ROOT)/bin/mrtool"
	install -m 644 data/mrtool.1 "$(ROOT)/share/man/man1"
	install -m 644 $(SHARED:%=data/%) "$(ROOT)/share/mrtool"
	set -e; for pair in $(COMPLETIONS); do \
	    file="$(ROOT)/share/$${pair#*:}"; install -d "$${file%/*}"; \
	    $(RUN) "$(abspath $(PROGRAM))" --completions "$${pair%%:*}" > "$$file"; chmod 644 "$$file"; \
	done

uninstall:
	rm -f "$(ROOT)/bin/mrtool" "$(ROOT)/share/man/man1/mrtool.1"
	for file in $(SHARED); do rm -f "$(ROOT)/share/mrtool/$$file"; done
	for pair in $(COMPLETIONS); do rm -f "$(ROOT)/share/$${pair#*:}"; done
	[ ! -d "$(ROOT)/share/mrtool" ] || rmdir "$(ROOT)/share/mrtool"

dist:
	tar -czf mrtool-$(VERSION).tar.gz --transform 's,^,mrtool-$(VERSION)/,' --owner=0 --group=0 --sort=name \
	    --exclude=__pycache__ Makefile README.md LICENSE .ci .clang-format .clang-tidy .ruff.toml .mypy.ini src include tests data

include tests/tests.mk
-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d $(BUILD)/src/*/*/*.d)
