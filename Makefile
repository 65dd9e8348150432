VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PREFIX    ?= $(HOME)/.local
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FUZZTIME  ?= 2m
TESTFLAGS ?=

# grpcnotrace leaves out gRPC's debug pages, which cost start-up time.
BUILD = CGO_ENABLED=0 go build -trimpath -tags grpcnotrace \
	-ldflags '-s -w -X github.com/verdict/verdict/cmd/verdict/internal/cli.version=$(VERSION)'

# The packages whose code differs between Linux and macOS.
BY_SYSTEM = ./internal/spawn ./core/internal/process ./core/internal/tree ./core/internal/confine

# The packages whose tests wait on servers, agents and other projects' tools.
SLOW = /(cmd/verdict|cmd/verdict/agents|core/internal/(loop|plugin|store)|plugins/(ecosystem|tests))$$

.PHONY: build install demo check test cover lint bench fuzz dist clean

build:
	$(BUILD) -o bin/verdict ./cmd/verdict

install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/verdict "$(DESTDIR)$(PREFIX)/bin/verdict"
	@echo "Installed in $(PREFIX)/bin, which must be on your PATH."

demo: build
	@PATH="$(CURDIR)/bin:$$PATH" sh examples/demo/demo.sh

check:
	go test $$(go list ./... | grep -Ev '$(SLOW)')

test:
	@test -n "$$VERDICT_AGENT_CLIS" || echo "Skipping the tests with the agents' real CLIs: see docs/contributing.md."
	go test -timeout 60m $(TESTFLAGS) ./...

cover:
	mkdir -p bin
	$(MAKE) test TESTFLAGS='$(TESTFLAGS) -coverpkg=./... -coverprofile=bin/cover.out'
	@sh .ci/coverage bin/cover.out

# golangci-lint caches findings with their absolute paths. From a cache that another
# checkout filled, it would report files whose exemptions it cannot read.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/bin/lint-cache
lint:
	@unformatted=$$(gofmt -l $$(git ls-files '*.go')); test -z "$$unformatted" || { echo "run gofmt -w on: $$unformatted"; exit 1; }
	go mod tidy -diff
	GOOS=darwin go vet $(BY_SYSTEM)
	golangci-lint run ./...
	mypy --strict --cache-dir=/dev/null plugins/ecosystem/python/*.py
	cd examples/node-plugin && npm run --silent lint
	examples/node-plugin/node_modules/.bin/tsc --checkJs -p cmd/verdict/internal/hook

# To compare with the original, set ORIGINAL to a folder with process-loop2.cjs: see docs/benchmarks.md.
# To time your own reviews, set REVIEWS to their folder.
bench: export VERDICT_BIN = $(CURDIR)/bin/verdict
bench: build
	ORIGINAL='$(abspath $(ORIGINAL))' REVIEWS='$(abspath $(REVIEWS))' go test -run '^$$' -bench Review -benchtime 400x ./cmd/verdict/bench
	go test -run '^$$' -bench 'Log|Tree' -benchtime 7x ./cmd/verdict/bench
	go test -run '^$$' -bench Warm ./core

fuzz:
	set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=verdict_$(VERSION)_$${platform%/*}_$${platform#*/}; \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} $(BUILD) -o dist/$$name/verdict ./cmd/verdict; \
		cp -R README.md CHANGELOG.md LICENSE docs dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	cd dist && { command -v sha256sum >/dev/null && sha256sum *.tar.gz || shasum -a 256 *.tar.gz; } >checksums.txt

clean:
	rm -rf bin dist
