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
folder = $(work)/$(firstword $(shell cksum <<<'$(subst ',,$(strip $1))'))
plain := $(call folder,$(harness_cxx))
checked := $(call folder,kernels $(checked_cxx))

$(checked)/kernels/builtin/scalar/%.o: isa := -fno-vectorize -fno-slp-vectorize
$(checked)/kernels/builtin/sse41/%.o: isa := -msse4.1
$(checked)/kernels/builtin/avx2/%.o: isa := -mavx2 -mf16c -mfma

# ---- Sources ----

sources = $(filter-out %_test.cc,$(wildcard $(addsuffix /*.cc,$1)))

# The harness is whatever its entry points include, and X.cc for each X.h: no list to keep up.
included = $(foreach h,$(shell sed -n 's/^$(hash)include "\(.*\)"$$/\1/p' $1),$(wildcard $h $(h:.h=.cc)))
closure = $(if $(filter-out $1,$(included)),$(call closure,$(sort $1 $(included))),$1)
program = $(patsubst %.cc,$(plain)/%.o,$(filter %.cc,$(call closure, \
  $1 third_party/fmt.cc $(call sources,testers/operators))))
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
