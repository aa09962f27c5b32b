# The C++ programs of tests/host, which their tests build as $(BUILD)/host-tests/VARIANT/NAME.
# The variant `plain` links the installed library. Each sanitizer compiles the library for itself.

HOST_TESTS := $(BUILD)/host-tests
HOST_PROGRAMS := $(basename $(notdir $(wildcard tests/host/*.cpp)))
HOST_TEST_CXX := $(shell command -v ccache) $(CXX) -std=c++20 -pthread -MMD -MP $(HOST_INCLUDES) \
  -DOPTIMSM_VERSION='"0.0"'

# Without assembly, ASan sees every access, and the code of other processors is tested whole.
asan_FLAGS := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -DOPTIMSM_PORTABLE \
  -D_GLIBCXX_ASSERTIONS
tsan_FLAGS := -O1 -g1 -fsanitize=thread

# As in the library's own build, each folder of host/src is compiled as one file, but for its
# vector code.
HOST_FOLDERS := $(patsubst host/src/%/,%,$(wildcard host/src/*/))
SANITIZED_SOURCES = $(HOST_FOLDERS:%=$(HOST_TESTS)/folders/%.cpp) \
  $(wildcard host/src/*/vector/*.cpp $(HOST_BUILD)/generated/*.cpp)

# Adding or removing a source touches its folder.
.SECONDEXPANSION:
$(HOST_FOLDERS:%=$(HOST_TESTS)/folders/%.cpp): $(HOST_TESTS)/folders/%.cpp: \
    $$(shell find host/src/$$* '(' -name plugin -o -name vector ')' -prune -o -type d -print)
	@mkdir -p $(@D)
	@find $^ -maxdepth 1 -name '*.cpp' | sort | sed 's|host/src/\(.*\)|#include "\1"|' >$@

SLOW_BUILDS += $(addprefix $(HOST_TESTS)/asan/,calculator stress stress_devices card_driver \
  c_api_test)

$(HOST_TESTS)/plain/%: tests/host/%.cpp | host
	@mkdir -p $(@D)
	$(HOST_TEST_CXX) -O1 -MT $@ -c $< -o $@.o
	$(CXX) -pthread $@.o -L$(HOST_LIB_DIR) -Wl,-rpath,$(HOST_LIB_DIR) -loptimsm -o $@

define sanitizer_rules
$(HOST_TESTS)/$1/%.o: % | host
	@mkdir -p $$(@D)
	$(HOST_TEST_CXX) $($1_FLAGS) -MT $$@ -c $$< -o $$@

$(HOST_PROGRAMS:%=$(HOST_TESTS)/$1/%): $(HOST_TESTS)/$1/%: $(HOST_TESTS)/$1/tests/host/%.cpp.o \
    $(SANITIZED_SOURCES:%=$(HOST_TESTS)/$1/%.o)
	$(CXX) -pthread $($1_FLAGS) $$^ -ldl -l:libz.so.1 -o $$@

$(HOST_TESTS)/$1/c_api_test: tests/host/c_api_test.c $(SANITIZED_SOURCES:%=$(HOST_TESTS)/$1/%.o)
	$(CC) -pthread -Ihost/include $($1_FLAGS) $$^ -lstdc++ -lm -ldl -l:libz.so.1 -o $$@
endef
$(foreach sanitizer,asan tsan,$(eval $(call sanitizer_rules,$(sanitizer))))

-include $(shell find $(HOST_TESTS) -name '*.d' 2>/dev/null)
