# The build behind .clusterfuzzlite/build.sh. The services bring their own compiler, flags and C++
# library, and promise no Bazel that our workspace knows, so this calls $(CXX) directly.

SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DELETE_ON_ERROR:
.ONESHELL:
MAKEFLAGS += --no-builtin-rules

registry := testers/operators/operators.bzl
all_ops := $(shell sed -n 's/^ *"\(.*\)": ".*",$$/\1/p' $(registry))
comma := ,
hash := \#
ops := $(sort $(or $(strip $(subst $(comma), ,$(LANEFUZZ_OPS))),$(all_ops)))
ifneq ($(filter-out $(all_ops),$(ops)),)
  $(error unknown operator $(filter-out $(all_ops),$(ops)); the operators are $(all_ops))
endif
engine := $(or $(FUZZING_ENGINE),libfuzzer)
ifeq ($(filter libfuzzer afl,$(engine)),)
  $(error FUZZING_ENGINE is $(engine), and must be libfuzzer or afl)
endif

# ---- Flags ----

# fmt 9 checks formats at compile time in a way that clang 20 and later reject.
common := -std=c++20 -ffp-contract=off -fno-math-errno -DFMT_CONSTEVAL= -w -I. -I$(work)

# Wrapping is defined, and the indirection tables rely on it.
checked_cxx := $(CXX) $(CXXFLAGS) -fno-sanitize=unsigned-integer-overflow $(common)

# Only kernels are instrumented, unless MSan needs to see every store. afl-clang-fast++ wraps clang++.
# The build check takes a direct call to ASan, even a weak one, for a sign of mixed sanitizers.
ifneq ($(findstring sanitize=memory,$(CXXFLAGS)),)
  harness_cxx := $(filter-out -fsanitize=fuzzer-no-link,$(checked_cxx)) -fno-plt
else
  instrumentation := -fsanitize% -fno-sanitize% -fprofile% -fcoverage% -W% -pthread
  harness_cxx := $(if $(filter afl,$(engine)),$(or $(AFL_CXX),clang++),$(CXX)) \
    $(filter-out $(instrumentation),$(CXXFLAGS)) $(common) -O2 -fno-plt
endif

# Objects are kept by their command, so builds that share $WORK share what they can.
folder_for = $(work)/$(firstword $(shell cksum <<<'$(subst ',,$(strip $1))'))
plain := $(call folder_for,$(harness_cxx))
checked := $(call folder_for,kernels $(checked_cxx))

$(checked)/kernels/builtin/scalar/%.o: isa := -fno-vectorize -fno-slp-vectorize
$(checked)/kernels/builtin/sse41/%.o: isa := -msse4.1
$(checked)/kernels/builtin/avx2/%.o: isa := -mavx2 -mf16c -mfma

# ---- Sources ----

sources = $(filter-out %_test.cc,$(wildcard $(addsuffix /*.cc,$1)))

# The harness is each folder that an entry point's includes lead to: there is no list to keep up.
included = $(filter-out kernels/%,$(patsubst %/,%,$(sort $(shell \
  sed -n 's|^$(hash)include "\(.*/\).*"$$|\1|p' $1))))
library = $(shell grep -LE '^(int main|LF_PLUGIN)' $(call sources,$1))
reached = $(call included,$(call library,$1) $(wildcard $(1:%=%/*.h)))
closure = $(if $(filter-out $1,$(reached)),$(call closure,$(sort $1 $(reached))),$1)

# As under Bazel, a folder_library is one unit, less the files that its BUILD names.
apart = $(if $(shell grep -l folder_library $1/BUILD), \
  $(addprefix $1/,$(shell grep -oP '"\K\w+\.cc' $1/BUILD)),$(call library,$1))
joined = $(filter-out $(apart),$(library))
objects = $(if $(joined),$1/unit.o) $(patsubst %.cc,%.o,$(filter $(apart),$(library)))
program = $(addprefix $(plain)/,$(1:.cc=.o) third_party/fmt.o \
  $(foreach folder,$(call closure,$(call included,$1)),$(call objects,$(folder))))

harness := $(call program,fuzz/service/service_target.cc fuzz/$(engine).cc)
drivers := $(patsubst %.cc,$(checked)/%.o,$(call sources,kernels/drivers))

ifeq ($(strip $(LANEFUZZ_KERNELS)),)
  # The linker keeps the first copy of an inline function, which must run on any CPU.
  kernels := $(patsubst %.cc,$(checked)/%.o,$(foreach isa,. scalar sse41 avx2, \
    $(call sources,$(patsubst %/.,%,kernels/builtin/$(isa)))))
  backend := builtin
  export LANEFUZZ_KNOWN_BUGS := $(or $(LANEFUZZ_KNOWN_BUGS),corpus/known_bugs.txt)
else
  kernels := $(LANEFUZZ_KERNELS)
  export LANEFUZZ_KNOWN_BUGS := $(or $(LANEFUZZ_KNOWN_BUGS),/dev/null)
endif

# ---- Rules ----

.PHONY: all $(ops:%=%_fuzzer)
all: $(ops:%=%_fuzzer)

$(ops:%=%_fuzzer): %_fuzzer: $(harness) $(drivers) $(kernels) $(plain)/write_seeds
	echo "lanefuzz: linking $@"
	fuzz/service/settings.sh $* '$(backend)' "$$LANEFUZZ_KNOWN_BUGS" |
	  $(CC) -c -x c - -o $(checked)/$@.o
	$(CXX) $(CXXFLAGS) -w $(checked)/$@.o $(harness) $(drivers) $(kernels) $(LIB_FUZZING_ENGINE) \
	  $(LDLIBS) -pthread -ldl -o "$$OUT/$@"
	cp tools/services/fuzzer.options "$$OUT/$@.options"
	rm -rf $(checked)/$@.seeds "$$OUT/$@_seed_corpus.zip"
	mkdir $(checked)/$@.seeds
	find "$$LANEFUZZ_SEEDS" -maxdepth 1 -name $*.txt -exec cat {} + |
	  $(plain)/write_seeds $* $(checked)/$@.seeds
	zip --quiet --junk-paths "$$OUT/$@_seed_corpus.zip" $(checked)/$@.seeds/*

$(plain)/write_seeds: $(call program,fuzz/service/write_seeds.cc)
	$(harness_cxx) $^ -pthread -o $@

$(plain)/%.o: %.cc | $(work)/testers/operators/declarations.h
	mkdir -p $(@D)
	$(harness_cxx) -MMD -MP -c $< -o $@

# The folder's own time tells of a new file.
$(plain)/%/unit.o: % | $(work)/testers/operators/declarations.h
	mkdir -p $(@D)
	printf '#include "%s"\n' $(call joined,$*) >$(@:.o=.cc)
	$(harness_cxx) -MMD -MP -c $(@:.o=.cc) -o $@

$(checked)/%.o: %.cc
	mkdir -p $(@D)
	$(checked_cxx) -fno-exceptions $(isa) -MMD -MP -c $< -o $@

# What testers/operators/BUILD generates.
$(work)/testers/operators/declarations.h: $(registry)
	mkdir -p $(@D)
	calls=$$(sed -n 's/^ *".*": "\(.*\)",$$/\1()/p' $< | paste -sd,)
	echo "namespace lanefuzz::operators { Operator $$calls;" \
	  "inline std::vector<Operator> DeclareAll() { return {$$calls}; } }" >$@

-include $(shell find $(plain) $(checked) -name '*.d' 2>/dev/null)
