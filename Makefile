# Builds the commands into $(BUILD)/bin. CONTRIBUTING.md lists the targets.

BUILD  ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g

PACKAGES := gsl hdf5 libxml-2.0 sleef jansson zlib lua5.4 nettle

# Results must not depend on the compiler or the CPU, so these come after the user's CFLAGS.
EXACT    := -std=c17 -fno-fast-math -ffp-contract=off -fno-math-errno
SHARED   := -fPIC -fvisibility=hidden
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
            $(if $(WERROR),-Werror)
INCLUDES := -D_GNU_SOURCE -Icore -I. \
            $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
LIBS     := -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES) 2>/dev/null) -lm -ldl
AVX2     := $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),-mavx2 -mfma)
COMPILE   = $(CC) $(CPPFLAGS) $(INCLUDES) $(WARNINGS) $(CFLAGS) $(EXACT) $(SHARED) $(ARCH) -MMD -MP

# An optional library is loaded on first use, by the name that the linker would have recorded.
soname = $(or $(shell objdump -p $$($(CC) -print-file-name=lib$(1).so) 2>/dev/null | \
                      sed -n 's/^ *SONAME *//p'),lib$(1).so)

# ARCHIVE= leaves out libarchive, and so packages.
ARCHIVE ?= $(shell pkg-config --exists libarchive 2>/dev/null && echo yes)
ifneq ($(strip $(ARCHIVE)),)
ARCHIVE_LIBRARY ?= $(call soname,archive)
ARCHIVE_FLAGS := -DUAVS_ARCHIVE_LIBRARY=\"$(ARCHIVE_LIBRARY)\" \
                 $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libarchive))
endif

# ZMQ= leaves out ZeroMQ, and so lock-step nodes.
ZMQ ?= $(shell pkg-config --exists libzmq 2>/dev/null && echo yes)
ifneq ($(strip $(ZMQ)),)
ZMQ_LIBRARY ?= $(call soname,zmq)
ZMQ_FLAGS := -DUAVS_ZMQ_LIBRARY=\"$(ZMQ_LIBRARY)\" \
             $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libzmq))
endif

# OPENH264= leaves out OpenH264, and so video.
OPENH264 ?= $(shell pkg-config --exists openh264 2>/dev/null && echo yes)
ifneq ($(strip $(OPENH264)),)
OPENH264_LIBRARY ?= $(call soname,openh264)
H264_FLAGS := -DUAVS_OPENH264_LIBRARY=\"$(OPENH264_LIBRARY)\" \
              $(patsubst -I%,-isystem %,$(shell pkg-config --cflags openh264))
endif

# GEOTIFF= leaves out GeoTIFF. Debian's libgeotiff has no pkg-config file.
GEOTIFF ?= $(if $(shell pkg-config --atleast-version=4.5 libtiff-4 2>/dev/null && echo yes),\
               $(dir $(firstword $(wildcard $(foreach top,/usr /usr/local,\
                   $(top)/include/geotiff/geotiff.h $(top)/include/geotiff.h)))))
ifneq ($(strip $(GEOTIFF)),)
GEOTIFF_LIBRARY ?= $(call soname,geotiff)
TIFF_FLAGS := -DUAVS_GEOTIFF_LIBRARY=\"$(GEOTIFF_LIBRARY)\" -isystem $(strip $(GEOTIFF)) \
              $(patsubst -I%,-isystem %,$(shell pkg-config --cflags libtiff-4))
endif

find      = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
objects   = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

LIBRARY_C := $(call find,core scenarios analysis,*.c)
ENTRY_C   := $(wildcard cli/uavs-*.c)
CLI_C     := $(filter-out $(ENTRY_C),$(call find,cli,*.c))
TEST_C    := $(call find,tests,test_*.c)
SUPPORT_C := $(wildcard tests/support/*.c)
FUZZ_C    := $(filter-out $(TEST_C),$(call find,tests/fuzz,*.c))
ALL_C     := $(LIBRARY_C) $(ENTRY_C) $(CLI_C) $(TEST_C) $(SUPPORT_C) $(FUZZ_C)
# Plug-ins and nodes, which the examples and tests build against uavs.h as users would.
OUTSIDE_C := $(filter-out $(ALL_C),$(call find,examples tests,*.c))
PUBLIC_H  := core/base/public.h $(filter-out core/base/%,$(call find,core,public.h))
EMBEDDED  := $(call find,scenarios/library,*.xml)
WEB       := $(call find,analysis/report/web,*.*)
BATS      := $(call find,tests,*.bats)
SCRIPTS    = $(sort $(wildcard .ci/run) $(call find,examples scripts tests,*.bash) \
                 $(call find,examples tests,*.sh) $(shell grep -rlIE --exclude='*.bats' \
                     --exclude-dir=out '^.!/.*\b(ba)?sh\b' examples scripts tests))

COMMANDS := $(patsubst cli/%.c,$(BUILD)/bin/%,$(ENTRY_C))
SDK      := $(BUILD)/include/uavs.h $(BUILD)/lib/libuavs.so $(BUILD)/lib/pkgconfig/uavs.pc
TESTS    := $(patsubst %.c,$(BUILD)/%,$(TEST_C))
PAGES    := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))

.PHONY: all libraries programs man demo test lint lint-python format bench baselines \
        check-sanitizers fuzz install uninstall dist deb clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(COMMANDS) $(SDK)
programs: all $(TESTS)
man: $(PAGES)

libraries:
	@pkg-config --print-errors --exists $(PACKAGES) || \
	    { echo "A library is missing; scripts/bootstrap build installs them." >&2; exit 1; }

$(BUILD)/obj/%_avx2.o $(BUILD)/tidy/%_avx2.ok: ARCH := $(AVX2)
$(BUILD)/obj/%/geotiff.o $(BUILD)/tidy/%/geotiff.ok: ARCH := $(TIFF_FLAGS)
$(BUILD)/obj/%/archive.o $(BUILD)/tidy/%/archive.ok: ARCH := $(ARCHIVE_FLAGS)
$(BUILD)/obj/%/zeromq.o $(BUILD)/tidy/%/zeromq.ok: ARCH := $(ZMQ_FLAGS)
$(BUILD)/obj/%/h264.o $(BUILD)/tidy/%/h264.ok: ARCH := $(H264_FLAGS)

# Changes with the compiler or its flags, so that objects made with others are made again.
OPTIONAL = $(TIFF_FLAGS) $(ARCHIVE_FLAGS) $(ZMQ_FLAGS) $(H264_FLAGS)
$(BUILD)/flags: ARCH :=
$(BUILD)/flags: libraries
	@mkdir -p $(@D)
	@echo '$(COMPILE) $(OPTIONAL)' | cmp -s - $@ || echo '$(COMPILE) $(OPTIONAL)' >$@

$(BUILD)/obj/%.o: %.c Makefile $(BUILD)/flags
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(BUILD)/embedded.c: scripts/embed $(EMBEDDED)
	@mkdir -p $(@D)
	scripts/embed uavs_embedded_files scenarios/library $(EMBEDDED) >$@

$(BUILD)/web.c: scripts/embed $(WEB)
	@mkdir -p $(@D)
	scripts/embed uavs_report_files analysis/report/web $(WEB) >$@

$(BUILD)/embedded.o $(BUILD)/web.o: %.o: %.c
	$(COMPILE) -c $< -o $@

$(BUILD)/libuavs.a: $(call objects,$(LIBRARY_C)) $(BUILD)/embedded.o $(BUILD)/web.o
$(BUILD)/libcli.a: $(call objects,$(CLI_C))
$(BUILD)/libsupport.a: $(call objects,$(SUPPORT_C))
$(BUILD)/%.a:
	@rm -f $@
	$(AR) qcs $@ $^

SONAME  := libuavs.so.1
VERSION := $(shell sed -n 's/.*UAVS_VERSION "\(.*\)"/\1/p' core/base/version.h)

$(BUILD)/lib/libuavs.so: $(BUILD)/libuavs.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) -Wl,--whole-archive $< \
	    -Wl,--no-whole-archive $(LIBS) -o $(@D)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/include/uavs.h: scripts/join-headers $(PUBLIC_H)
	@mkdir -p $(@D)
	scripts/join-headers $(PUBLIC_H) >$@

# Its paths follow from its own place, so it serves in the build folder and once installed.
$(BUILD)/lib/pkgconfig/uavs.pc: scripts/package/uavs.pc.in core/base/version.h
	@mkdir -p $(@D)
	sed 's/@VERSION@/$(VERSION)/' $< >$@

$(BUILD)/bin/%: $(BUILD)/obj/cli/%.o $(BUILD)/libcli.a $(BUILD)/libuavs.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LIBS) -o $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(BUILD)/libsupport.a $(BUILD)/libuavs.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(LIBS) -lcmocka -o $@

$(BUILD)/tests/fuzz/test_replay: $(call objects,$(filter-out %/libfuzzer.c,$(FUZZ_C)))

$(BUILD)/fuzzer: $(call objects,$(FUZZ_C)) $(BUILD)/libuavs.a
	$(CC) $(CFLAGS) $(LDFLAGS) -fsanitize=fuzzer $^ $(LIBS) -o $@

# man/NAME.SECTION.md becomes the page NAME.SECTION, without its pictures and the targets of its links.
$(BUILD)/man/%: man/%.md scripts/package/fit-tables.awk
	@mkdir -p $(@D)
	sed -E '/^!\[/d; s/\[([^]]+)\]\([a-z0-9.-]+\.md\)/\1/g' $< | \
	lowdown -s -Tman --out-no-smarty -M title=$(basename $*) -M source=uavs \
	    -M section=$(subst .,,$(suffix $*)) -o $@.raw
	LC_ALL=C awk -f scripts/package/fit-tables.awk $@.raw >$@
	@rm $@.raw

demo: all
	UAVS_BUILD="$(abspath $(BUILD))" $(MAKE) --no-print-directory -C examples/relay

test: programs man
	UAVS_BUILD="$(abspath $(BUILD))" UAVS_SHARED="$$(realpath -ms "$${UAVS_SHARED:-../shared}")" \
	    prove -j2 --exec scripts/tap $(or $(ONLY),$(TESTS) $(BATS))

check-%: all scripts/check-%
	scripts/check-$* $(BUILD)

SANITIZED := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all

check-sanitizers:
	$(MAKE) test BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZED)'

fuzz:
	$(MAKE) $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='$(SANITIZED) -fsanitize=fuzzer-no-link'
	scripts/fuzz $(BUILD)/fuzz $(or $(SECONDS),600) $(ONLY)

# Accepts the examples' delays as they now are.
baselines: all
	scripts/baselines $(BUILD) tests/tree/baselines 1
	UAVS_BUILD="$(abspath $(BUILD))" $(MAKE) --no-print-directory -C examples/ci-gate baseline

bench: all
	@python3 -B scripts/bench $(BUILD) $(ONLY) $(if $(ROUNDS),--rounds $(ROUNDS))

# Debian's eslint finds its modules by itself only under Debian's own Node.js.
ESLINT ?= NODE_PATH=/usr/share/nodejs eslint

# Tidied only where ns-3's headers are installed.
PEER     := scripts/ns3/peer.cc
TIDIED_CC = $(shell pkg-config --exists ns3-wifi && echo $(PEER))

PYTHON_FOLDERS := examples scripts tests

FORMATTED = $(ALL_C) $(OUTSIDE_C) $(call find,core scenarios analysis cli examples tests,*.h) \
            $(PEER)

$(BUILD)/tidy/%.ok: %.c $(BUILD)/obj/%.o .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- $(INCLUDES) $(WARNINGS) $(EXACT) $(ARCH) -fno-caret-diagnostics
	@touch $@

$(OUTSIDE_C:%.c=$(BUILD)/tidy/%.ok): $(BUILD)/tidy/%.ok: %.c $(BUILD)/include/uavs.h .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet $< -- -I$(BUILD)/include $(WARNINGS) -fno-caret-diagnostics
	@touch $@

# The analyser cannot follow ns-3's reference counts, and takes them for leaks.
$(BUILD)/tidy/%.ok: %.cc .clang-tidy
	@mkdir -p $(@D)
	clang-tidy --quiet --checks='-*.NewDelete*' $< -- -std=c++17 -Wall -Wextra \
	    -fno-caret-diagnostics
	@touch $@

lint-python:
	ruff=$$(scripts/provide $(BUILD) ruff) && "$$ruff" check --no-cache $(PYTHON_FOLDERS) && \
	    "$$ruff" format --no-cache --check $(PYTHON_FOLDERS)
	cd scripts/python && mypy --cache-dir "$(abspath $(BUILD))/mypy"

lint: lint-python $(patsubst %,$(BUILD)/tidy/%.ok,$(basename $(ALL_C) $(OUTSIDE_C) $(TIDIED_CC)))
	clang-format --dry-run --Werror $(FORMATTED)
	shellcheck -x $(SCRIPTS) $(BATS)
	$(ESLINT) --format unix --max-warnings 0 analysis tests

format:
	clang-format -i $(FORMATTED)

# The environment hands it on whole, whatever characters it has.
install uninstall: export FOLDER = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: all man
install uninstall:
	scripts/package/files $@ $(BUILD) "$$FOLDER"


dist:
	@scripts/package/dist $(BUILD)

deb:
	@MAKE='$(MAKE)' scripts/package/deb $(BUILD)

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(call objects,$(ALL_C)))
