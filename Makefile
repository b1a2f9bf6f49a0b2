# Every target installs and builds what it needs first.
BIN       := node_modules/.bin
EXITDRILL := node dist/bin/exitdrill.js
WORLD     := $(if $(filter-out 0,$(SIM)),--sim)
JOB_SERVICE := fixtures/job-service
SOURCES   := $(shell find harness scripts bench -name '*.ts') tsconfig.json package.json
TESTS     := $(sort $(shell find test -name '*.test.ts'))
# These start first, so that none of them is left to run alone at the end.
LONGEST   := $(addprefix test/,report/html.test.ts protocols/experiments.test.ts released/stored.test.ts services/audit-reading.test.ts)
RUN_TESTS := node dist/scripts/test.js
RECORDED  = $(shell grep -l support/recorded.js $(TESTS))

# Passed through the environment, so that the shell never reads it as code.
export NAME
# Where Debian puts nginx, and where .ci/install and bench/install put what Debian does not have.
export PATH := $(PATH):/usr/sbin:$(subst /bin ,/bin:,$(foreach tool,actionlint pm2 k6 autocannon,$(CURDIR)/.tools/$(tool)/bin))

.PHONY: build experiment experiments baseline lessons generated nightly soak recordings job-service bench test test-slow test-long test-node-versions check-lessons lint tools

build: dist/.built $(JOB_SERVICE)/dist/.built

experiment: build ## Run one experiment: NAME=graceful-50ms, SIM=1 for the simulated world
	@test -n "$$NAME" || { echo 'Name an experiment, as in: make experiment NAME=graceful-50ms'; $(EXITDRILL) list; exit 2; } >&2
	@$(EXITDRILL) run $(WORLD) -- "$$NAME"

experiments: build ## Run them all
	@$(EXITDRILL) run $(WORLD)

baseline: build ## Record the baseline of NAME, or of every experiment
	@$(EXITDRILL) accept $(WORLD) -- $${NAME:+"$$NAME"}

lessons: build ## Regenerate the numbers in docs/lessons/
	@$(EXITDRILL) lessons docs/lessons/*.md
	@node dist/scripts/lesson-folder.js

nightly: build ## Every experiment in both worlds, the reports, the lessons, and the two worlds against each other
	@scripts/nightly.sh

soak: build ## The tests that have a larger size for the night, and the recorded ones for real
	SOAK=1 TAP_TIMEOUT=1800 $(RUN_TESTS) $(sort $(RECORDED) $(shell grep -l process.env.SOAK $(TESTS)))

recordings: build ## Record the real runs of the test file in NAME again, or of all
	@test -n "$$NAME" || rm -rf test/recordings
	RECORD=1 $(RUN_TESTS) $${NAME:-$(RECORDED)}

job-service: build ## The job service and its panel, on loopback, with sample data
	@node $(JOB_SERVICE)/dist/main.js --data results/job-service --sample 2000

bench: build ## The benchmarks, or just the one in NAME. docs/speed.md lists them
	@node dist/bench/main.js $${NAME:+"$$NAME"}

generated: build ## Rewrite the files that are made from the source
	@node dist/scripts/generate.js

test: build ## Those that judge real time run alone, after the rest
	$(RUN_TESTS) --jobs=4 $(LONGEST) $(filter-out $(LONGEST) %.calm.test.ts %.slow.test.ts %.long.test.ts,$(TESTS))
	$(RUN_TESTS) $(filter %.calm.test.ts,$(TESTS))

test-slow: build ## The slow ones that a busy machine cannot change
	$(RUN_TESTS) --jobs=2 $(filter %.slow.test.ts,$(TESTS))

test-long: build ## The slow ones that judge real time, which docs/architecture.md lists
	$(RUN_TESTS) $(filter %.long.test.ts,$(TESTS))

test-node-versions: build ## The packed package, under each Node of .ci/node-versions, which .ci/install fetches
	$(RUN_TESTS) test/node-versions.ts

check-lessons: build ## Fail if a number in docs/lessons/ is out of date
	$(EXITDRILL) lessons --check docs/lessons/*.md

# The build checks the types.
lint: build
	$(BIN)/biome ci --error-on-warnings .
	$(BIN)/depcruise harness
	$(BIN)/tsc --project tsconfig.portable.json

tools: ## The programs that some tests need
	.ci/install

node_modules/.installed: package-lock.json
	@echo 'Installing…' >&2
	@npm ci --include=dev --ignore-scripts --loglevel=error >&2
	@touch $@

dist/.built: node_modules/.installed $(SOURCES)
	@echo 'Building…' >&2
	@rm -rf dist
	@npm run --silent build
	@chmod +x dist/bin/exitdrill.js
	@touch $@

$(JOB_SERVICE)/dist/.built: node_modules/.installed $(shell find $(JOB_SERVICE)/src -name '*.ts')
	@rm -rf $(JOB_SERVICE)/dist
	@$(BIN)/tsc --project $(JOB_SERVICE)
	@touch $@
