profrun-recipes(7)

# NAME

profrun-recipes - profrun in CI, cargo and git bisect

# A GATE IN THE REPOSITORY

Keep this as _profiles/ci.yaml_:

```
command: [./app]
regions: [parse]
reproducible: yes
limits: {Ir: +1%}
```

Make the baseline, and commit it. Do so again to accept a change.

```
profrun -p ci --save-baseline perf.json
```

Counts depend on the compiler, libc and valgrind, so make the baseline in the image that CI uses. A comparison says when
they differ.

# GITHUB ACTIONS

This expects profrun's Debian package in _ci/_.

```
name: profile
on: pull_request
jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: sudo apt-get update && sudo apt-get install -y ./ci/profrun_*.deb
      - run: make
      - run: profrun -p ci -o run --baseline perf.json
      - if: always()
        run: |
          profrun diff --format markdown perf.json run >> "$GITHUB_STEP_SUMMARY"
          profrun diff --format html -o profile.html perf.json run
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: profile, path: profile.html}
```

For a history, give the output of *profrun export --format github* to github-action-benchmark, as its tool
"customSmallerIsBetter"; or that of *--format bencher* to Bencher, as its "json" adapter.

# GITLAB

This spreads a profile's *cases* over two jobs, and joins them. GNU parallel and a Slurm array work the same way, with their
own numbers in *--shard*.

```
profile:
  parallel: 2
  script:
    - make
    - profrun -p ci --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" -o "shard-$CI_NODE_INDEX"
  artifacts: {paths: [shard-*]}
gate:
  needs: [profile]
  script:
    - profrun merge -p ci --baseline perf.json -o merged shard-*
```

# CARGO

Keep this as _.cargo/profrun.toml_:

```
[target.'cfg(target_os = "linux")']
runner = ["profrun", "-p", "ci"]
[profile.release]
debug = true
```

Then *cargo run*, *cargo test* and *cargo bench* can go through profrun:

```
cargo --config .cargo/profrun.toml run --release
```

# GIT BISECT

Only status 122 means that a commit is too slow. git takes almost any status for bad, so the others become 125, which makes
it skip a commit that cannot be measured, such as one that lacks the region's function or never calls it.

```
cp perf.json .git/good.json
git bisect start HEAD v1.0
git bisect run sh -c 'make -B && profrun -q -p ci --baseline .git/good.json
    case $? in 0) exit 0 ;; 122) exit 1 ;; *) exit 125 ;; esac'
```

# SEE ALSO

*profrun*(1), *profrun-profile*(5)
