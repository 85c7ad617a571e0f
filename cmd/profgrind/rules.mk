# profgrind, built for the valgrind that VALGRIND names. The top Makefile includes this.
#
# valgrind promises tools no stable interface, so the file's name has its version. Those of several can lie side by side.

VALGRIND_PREFIX := $(shell dirname "$$(dirname "$$(realpath "$$(command -v '$(VALGRIND)')" 2>/dev/null)")")
VALGRIND_CORE := $(firstword $(wildcard $(addprefix $(VALGRIND_PREFIX)/,$(addsuffix /valgrind/libcoregrind-amd64-linux.a,lib lib64 lib/*))))
VALGRIND_HEADERS := $(VALGRIND_PREFIX)/include/valgrind
VALGRIND_VERSION := $(shell '$(VALGRIND)' --version 2>/dev/null | sed 's/^valgrind-//')
PROFGRIND_LANGUAGE := -std=gnu11 -iquote cmd -iquote share -isystem $(VALGRIND_HEADERS) \
	-DVGA_amd64=1 -DVGO_linux=1 -DVGP_amd64_linux=1 -DVGPV_amd64_linux_vanilla=1

ifneq ($(and $(VALGRIND_CORE),$(wildcard $(VALGRIND_HEADERS)/pub_tool_tooliface.h),$(filter x86_64,$(shell uname -m))),)
PROFGRIND := $(BUILD)/profgrind-$(VALGRIND_VERSION)-amd64-linux

# A tool has no libc, and is loaded at a fixed address. So none of the user's flags apply.
$(PROFGRIND): $(wildcard cmd/profgrind/*.[ch] cmd/membership/*.h) share/markers/table.h $(VALGRIND_CORE)
	@mkdir -p $(@D)
	$(CC) $(PROFGRIND_LANGUAGE) $(WARNINGS) -O2 -g -flto -fno-stack-protector -fno-builtin -fno-pie -fno-strict-aliasing \
		-fno-tree-vectorize -fcf-protection=none -U_FORTIFY_SOURCE -ffile-prefix-map='$(CURDIR)'=. $(filter %.c,$^) \
		-static -no-pie -nodefaultlibs -nostartfiles -u _start -Wl,--wrap=vgPlain_di_notify_mmap,-Ttext-segment=0x58000000 \
		-L$(dir $(VALGRIND_CORE)) -lcoregrind-amd64-linux -lvex-amd64-linux -lgcc -lgcc-sup-amd64-linux -o $@
else
PROFGRIND := no-profgrind
.PHONY: no-profgrind
no-profgrind:
	@echo "profgrind is not built: it needs x86-64, and the headers and static libraries of $(VALGRIND)."
	@echo "profrun will count with callgrind, which is slower."
endif
