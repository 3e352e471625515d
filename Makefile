# "make help" lists the targets.
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
STAGES = ./mapper ./combiner ./reducer
GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X keystat/internal/command.version=$(VERSION)'

.PHONY: build run test test-hadoop

build: ## write static binaries to bin/
	$(GO_BUILD) -o bin/ $(STAGES)

test-hadoop: build ## run the tests on real Hadoop; needs a JDK and Maven
	go test -tags hadoop -count=1 -timeout 40m ./internal/hadooptest/
