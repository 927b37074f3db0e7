# Every native build names the whole workspace and takes in the tests' dependencies (`--examples`).
# Cargo then picks one set of features, and compiles wasmtime once.
CARGO_FLAGS := --workspace --locked
BIN := $(or $(CARGO_TARGET_DIR),target)/debug

.DEFAULT_GOAL := help
.PHONY: help tools dist run test tables bench lint generate

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' Makefile

tools:
	@cargo build $(CARGO_FLAGS) --bins --examples

dist: ## Build the annotated modules into dist/ [POLICY=name]
	@flags=$$(scripts/wasm-rustflags) && CARGO_TARGET_WASM32_WASIP1_RUSTFLAGS="$$flags" \
		cargo run --quiet --locked --package xtask -- dist $(POLICY)

run: tools dist ## Show the verdicts on the examples, or on one [POLICY=name REQUEST=file SETTINGS=file CLUSTER=file]
	@$(BIN)/tidegate-e2e run $(POLICY) $(if $(REQUEST),--request '$(REQUEST)') \
		$(if $(SETTINGS),--settings '$(SETTINGS)') $(if $(CLUSTER),--cluster '$(CLUSTER)')

test: override POLICY :=
test: dist ## Run every test that needs no server
	cargo test $(CARGO_FLAGS)

tables: ## Run the table cases on the modules in dist/ [POLICY=word]
	cargo test $(CARGO_FLAGS) --test tables -- --format terse $(POLICY)

bench: override POLICY :=
bench: dist ## Run the benchmarks
	cargo bench $(CARGO_FLAGS) --bench '*'

lint: ## Check formatting and lints
	cargo fmt --all --check
	cargo clippy $(CARGO_FLAGS) --all-targets -- --deny warnings
	flags=$$(scripts/wasm-rustflags) && CARGO_TARGET_WASM32_WASIP1_RUSTFLAGS="$$flags" cargo clippy --locked \
		--target wasm32-wasip1 $(patsubst policies/%,--package tidegate-%,$(wildcard policies/*)) -- --deny warnings
	shellcheck .ci/run scripts/*

generate: tools ## Rewrite the generated files
	$(BIN)/xtask generate
	$(BIN)/tidegate-e2e generate
