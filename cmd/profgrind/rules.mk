# profgrind, built for the valgrind that VALGRIND names, and for the processor that CC compiles for. The top Makefile
# includes this.
#
# valgrind promises tools no stable interface, so the file's name has its version. Those of several can lie side by side.

VALGRIND_PREFIX := $(shell dirname "$$(dirname "$$(realpath "$$(command -v '$(VALGRIND)')" 2>/dev/null)")")
VALGRIND_ARCH := $(shell $(CC) -dumpmachine 2>/dev/null | sed -n 's/^x86_64-.*/amd64/p; s/^aarch64-.*/arm64/p')
VALGRIND_PLATFORM := $(VALGRIND_ARCH)-linux
VALGRIND_CORE := $(firstword $(wildcard $(addprefix $(VALGRIND_PREFIX)/,$(addsuffix /valgrind/libcoregrind-$(VALGRIND_PLATFORM).a,lib lib64 lib/*))))
VALGRIND_HEADERS := $(VALGRIND_PREFIX)/include/valgrind
VALGRIND_VERSION := $(shell '$(VALGRIND)' --version 2>/dev/null | sed 's/^valgrind-//')
PROFGRIND_LANGUAGE := -std=gnu11 -iquote cmd -iquote share -isystem $(VALGRIND_HEADERS) \
	-DVGA_$(VALGRIND_ARCH)=1 -DVGO_linux=1 -DVGP_$(VALGRIND_ARCH)_linux=1 -DVGPV_$(VALGRIND_ARCH)_linux_vanilla=1
# Each of these would need libc.
PROFGRIND_FLAGS_amd64 := -fcf-protection=none
PROFGRIND_FLAGS_arm64 := -mno-outline-atomics
# The tool has its own of these functions of valgrind's; see main.c, turns.c and programs.c.
PROFGRIND_WRAPS := vgPlain_di_notify_mmap sanityCheckIRSB vgModuleLocal_acquire_sched_lock vgModuleLocal_release_sched_lock \
	vgPlain_should_we_trace_this_child vgPlain_env_setenv

.PHONY: profgrind
ifneq ($(and $(VALGRIND_CORE),$(wildcard $(VALGRIND_HEADERS)/pub_tool_tooliface.h)),)
PROFGRIND := $(BUILD)/profgrind-$(VALGRIND_VERSION)-$(VALGRIND_PLATFORM)
profgrind: $(PROFGRIND)

# A tool has no libc, and is loaded at a fixed address. So none of the user's flags apply.
$(PROFGRIND): $(wildcard cmd/profgrind/*.[ch] cmd/membership/*.h) share/markers/table.h $(VALGRIND_CORE)
	@mkdir -p $(@D)
	$(CC) $(PROFGRIND_LANGUAGE) $(WARNINGS) -O2 -g -flto -flto-partition=one -fno-stack-protector -fno-builtin -fno-pie -fno-strict-aliasing \
		-fno-tree-vectorize $(PROFGRIND_FLAGS_$(VALGRIND_ARCH)) -U_FORTIFY_SOURCE -ffile-prefix-map='$(CURDIR)'=. \
		$(filter %.c,$^) -static -no-pie -nodefaultlibs -nostartfiles -u _start $(PROFGRIND_WRAPS:%=-Wl,--wrap=%) \
		-Wl,-Ttext-segment=0x58000000 -L$(dir $(VALGRIND_CORE)) -lcoregrind-$(VALGRIND_PLATFORM) \
		-lvex-$(VALGRIND_PLATFORM) -lgcc -lgcc-sup-$(VALGRIND_PLATFORM) -o $@
else
PROFGRIND := profgrind
profgrind:
	@echo "profgrind is not built: it needs x86-64 or AArch64, and the headers and static libraries of $(VALGRIND)."
	@echo "profrun will count with callgrind, which is slower."
endif
