.PHONY: run test dist

# Builds Baton and serves the sample company on SQLite.
run: dist
	dist/baton serve --demo

# Every check: format, lints, and the tests on SQLite, PostgreSQL, Redis and Chromium.
test:
	scripts/install test
	scripts/services run scripts/check

# One binary with the browser application inside, dist/baton; and dist/baton.tar.gz, which adds the manual.
dist:
	scripts/install build
	cargo build --release --locked --target-dir target
	mkdir -p dist
	cp -f target/release/baton dist/baton
	tar -czf dist/baton.tar.gz --transform 's,^,baton/,' README.md CHANGELOG.md LICENSE docs deploy -C dist baton
