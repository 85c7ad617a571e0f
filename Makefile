# `make help` lists the targets.

PREFIX ?= /usr/local
BUILD ?= build
VALGRIND ?= valgrind
CFLAGS ?= -O2 -g
VERSION := $(shell sed -n 's/.*PROFRUN_VERSION "\(.*\)"/\1/p' cmd/profrun/base/version.h)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 $(if $(WERROR),-Werror)
# The executable finds profiles/ from the build folder by this path.
SOURCE_FROM_BUILD := $(shell realpath -m --relative-to='$(BUILD)' .)
LANGUAGE := -std=c11 -D_GNU_SOURCE -Icmd/profrun -iquote cmd -iquote share -DSOURCE_FROM_BUILD='"$(SOURCE_FROM_BUILD)"'
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer)
LIBRARIES := -lyaml -ldw -lelf -liberty -ljansson -lutf8proc -lZydis -lz -llzma -lresolv -lm -pthread
# What goes into users' programs is built apart from their flags: no profiling hooks and no sanitizers.
GUEST_FLAGS := $(LANGUAGE) $(WARNINGS) -O2 -g -fPIC -fvisibility=hidden -fno-stack-protector -fno-builtin \
	-ffile-prefix-map='$(CURDIR)'=.
GUEST_LINK := -shared -Wl,-z,now,-z,relro

SOURCES := $(sort $(shell find cmd/profrun -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
MODULES := $(filter-out $(BUILD)/cmd/profrun/cli/%,$(OBJECTS))
MARKER_SOURCES := $(wildcard share/markers/*.c)
MARKER_HEADERS := $(wildcard share/markers/*.h)
PRELOADS := $(BUILD)/libprofrun-dhat.so $(BUILD)/libprofrun-xray.so $(BUILD)/libprofrun-random.so $(BUILD)/libprofrun-pytest.so
PAGES := $(patsubst man/%.scd,$(BUILD)/man/%,$(wildcard man/*.scd))

.PHONY: all help setup demo man install uninstall clean
all: $(BUILD)/profrun $(BUILD)/libprofrun.a $(BUILD)/libprofrun.so $(PRELOADS) ## build everything into build/

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' Makefile tests/rules.mk share/packaging/rules.mk | expand -t 14

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(SANITIZERS) -MMD -MP -c $< -o $@

$(addprefix $(BUILD)/cmd/profrun/render/export/html/,html.o history_page.o): $(wildcard $(addprefix share/report/*.,html css js))

$(BUILD)/profrun: $(OBJECTS)
	$(CC) $(CFLAGS) $(SANITIZERS) $(LDFLAGS) $^ $(LIBRARIES) -o $@

$(BUILD)/markers/%.o: share/markers/%.c $(MARKER_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(GUEST_FLAGS) -c $< -o $@

$(BUILD)/libprofrun.a: $(MARKER_SOURCES:share/%.c=$(BUILD)/%.o)
	rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/libprofrun.so: $(MARKER_SOURCES) $(MARKER_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(GUEST_FLAGS) $(GUEST_LINK) -DPROFRUN_SHARED -Wl,-soname,libprofrun.so.0,-z,nodelete $(MARKER_SOURCES) -o $@.0
	ln -sf libprofrun.so.0 $@

$(BUILD)/libprofrun-xray.so: cmd/profrun/engines/native/calltree.c cmd/profrun/engines/native/calltree.h cmd/membership/membership.h cmd/profrun/engines/native/xray/handler_setup.h
$(BUILD)/libprofrun-pytest.so: cmd/profgrind/exchange.h
$(BUILD)/libprofrun-dhat.so: cmd/profrun/engines/valgrind/notes.h
$(PRELOADS): $(BUILD)/libprofrun-%.so: cmd/preload/%.c
	@mkdir -p $(@D)
	$(CC) $(GUEST_FLAGS) $(GUEST_LINK) -flto $(filter %.c,$^) -pthread -o $@

man: $(PAGES) ## build the manual pages
$(BUILD)/man/%: man/%.scd
	@mkdir -p $(@D)
	scdoc < $< > $@.draft
	awk -f man/tidy.awk $@.draft > $@
	rm $@.draft

setup: ## install what the goals beside it need, or with none what all do (Debian or Ubuntu)
	share/packaging/setup $(filter-out setup,$(MAKECMDGOALS))

demo: all ## profile a small program with profiles/hot.yaml
	$(CC) -O2 -g tests/programs/words.c -o $(BUILD)/words
	$(BUILD)/profrun -p profiles/hot.yaml $(BUILD)/words README.md
	$(BUILD)/profrun report -p profiles/hot.yaml --top 5

install: all man ## install under PREFIX, inside DESTDIR
	share/packaging/install install '$(BUILD)' '$(DESTDIR)' '$(PREFIX)' '$(VERSION)'

uninstall: ## remove what install put there
	share/packaging/install uninstall '$(BUILD)' '$(DESTDIR)' '$(PREFIX)' '$(VERSION)'

clean: ## remove build/
	rm -rf $(BUILD)

# So that `make -j setup test` builds only once the packages are there.
ifneq ($(filter setup,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

include cmd/profgrind/rules.mk tests/rules.mk share/packaging/rules.mk
all: $(PROFGRIND)
-include $(OBJECTS:.o=.d)
