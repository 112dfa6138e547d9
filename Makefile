# A thin front to the presets in CMakePresets.json. Each goal first installs the Debian packages
# that it lacks. docs/building.md describes the goals.

PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
FUZZ_SECONDS ?= 30

build = cmake --preset $(1) >/dev/null && cmake --build --preset $(1) --parallel $(JOBS)
check = $(call build,$(1)) && ctest --preset $(1) --parallel $(JOBS) $(if $(ONLY),-R '$(ONLY)')

.PHONY: all run test test-threads test-minimal test-modules test-latest lint format bench fuzz install package clean
.NOTPARALLEL:
.SILENT:

all:
	tools/install-packages.sh build
	$(call build,release)

run: all
	if [ -t 1 ]; then exec build/instar run examples/arena --inspect 0; \
	else exec build/instar run examples/arena --ticks 600; fi

test: node_modules
	tools/install-packages.sh build test web package
	$(call check,test)
	$(call check,sanitize)

# ThreadSanitizer cannot start under the widest address randomisation, so that is off where allowed.
test-threads:
	tools/install-packages.sh build test
	$(call build,threads)
	$$(setarch -R true 2>/dev/null && echo setarch -R) build/threads/net_script_threads_test

test-minimal:
	tools/install-packages.sh build test clang package
	$(call check,minimal)

test-modules:
	tools/install-packages.sh build
	JOBS=$(JOBS) tests/install/modules_test.sh

test-latest: node_modules
	tools/install-packages.sh build test web clang
	tools/install-from-conda-forge.sh luajit 2.1
	$(call check,latest)

lint: node_modules
	tools/install-packages.sh build test bench clang lint
	tools/install-from-conda-forge.sh entt 3.16
	cmake --preset lint >/dev/null
	JOBS=$(JOBS) tools/lint.sh $(ONLY)

format:
	tools/install-packages.sh lint
	find include src tests bench fuzz \( -name '*.[ch]' -o -name '*.cpp' \) -exec clang-format -i {} +

bench:
	tools/install-packages.sh build bench
	tools/install-from-conda-forge.sh entt 3.16
	$(call build,bench)
	build/instar_bench --json build/bench.json $(ONLY)

fuzz:
	tools/install-packages.sh build clang fuzz
	$(call build,fuzz)
	tools/fuzz.sh $(FUZZ_SECONDS) $(ONLY)

# Not every shell expands the tilde in PREFIX=~/dir.
install: all
	prefix='$(PREFIX)'; case $$prefix in '~'/*) prefix=$$HOME$${prefix#?};; esac; \
	cmake --install build --prefix "$$prefix"

package: all
	tools/install-packages.sh package
	cd build && cpack && cpack --config CPackSourceConfig.cmake

node_modules: package-lock.json
	tools/install-packages.sh web
	npm ci --no-audit --no-fund
	touch node_modules

clean:
	rm -rf build
