VERSION := 1.0.0

CFLAGS ?= -O3 -g
BUILD ?= build
PROGRAM ?= mrtool

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
            -Wformat=2 -Wundef -Wvla -Wwrite-strings
LANGUAGE := -std=c11 -D_GNU_SOURCE -DMRTOOL_VERSION='"$(VERSION)"' -Iinclude
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -pthread $(CPPFLAGS) $(CFLAGS)

SOURCES := $(wildcard src/*/*.c)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

$(PROGRAM): $(BUILD)/src/main.o $(OBJECTS)
	$(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

objects: $(OBJECTS)

$(BUILD)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

-include $(wildcard $(BUILD)/*/*.d $(BUILD)/*/*/*.d)
