profrun-recipes(7)

# NAME

profrun-recipes - profrun in CI, cargo and git bisect

# A GATE IN THE REPOSITORY

Most projects need only this recipe. Save the profile as _profiles/ci.yaml_. For a suite of tests or benchmarks, replace
*regions* with *harness: auto*.

```
command: [./app]
build: [make]
regions: [parse]
reproducible: yes
limits: {Ir: +1%}
```

Then compare a branch with its merge base with main. Both are built in private trees, and nothing is stored in the repository:

```
profrun -p ci --against main
```

# A STORED BASELINE

If a second build is too slow, or if small rises must not add up over time, save a baseline and commit it:

```
profrun -p ci --save-baseline perf.json
```

Counts depend on the compiler, libc and valgrind, so save the baseline in the image that CI uses. A comparison tells you if those
differ. Compare each change with the baseline. If a rise is intended, accept the run:

```
profrun -p ci --baseline perf.json
profrun accept perf.json
```

*accept* takes a run folder too, such as one that CI has kept.

# GITHUB ACTIONS

Set the repository's variable PROFRUN_REPOSITORY to the address of profrun's source. For a stored baseline, build first, and
replace *--against* with *--baseline perf.json*.

```
name: profile
on: pull_request
permissions: {contents: read, pull-requests: write}
jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - name: Install profrun
        env: {PROFRUN_REPOSITORY: "${{ vars.PROFRUN_REPOSITORY }}"}
        run: |
          git clone -q "$PROFRUN_REPOSITORY" "$RUNNER_TEMP/profrun"
          make -s -C "$RUNNER_TEMP/profrun" setup install PREFIX="$RUNNER_TEMP"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - name: Compare with the base
        run: >
          profrun -p ci -j "$(nproc)" --against "origin/$GITHUB_BASE_REF"
          -o "$RUNNER_TEMP/run" --summary "$RUNNER_TEMP/verdict.md"
      - name: Post the verdict
        if: always()
        env: {GH_TOKEN: "${{ github.token }}", PULL: "${{ github.event.number }}"}
        run: |
          verdict=$RUNNER_TEMP/verdict.md
          [ -s "$verdict" ] || echo "### profrun did not finish" > "$verdict"
          cat "$verdict" >> "$GITHUB_STEP_SUMMARY"
          # Other workflows comment under the same name, so this one marks its own.
          mark="<!-- profrun: $GITHUB_WORKFLOW, $GITHUB_JOB -->"
          { echo; echo "$mark"; } >> "$verdict"
          issues=repos/$GITHUB_REPOSITORY/issues
          id=$(gh api --paginate "$issues/$PULL/comments" |
            jq -rs --arg mark "$mark" 'first(.[][] | select(.user.type == "Bot" and (.body | contains($mark))).id)')
          if [ -n "$id" ]; then target=(-X PATCH "$issues/comments/$id"); else target=("$issues/$PULL/comments"); fi
          gh api --silent "${target[@]}" -F "body=@$verdict" ||
            echo "A pull request from a fork gets no comment."
      - name: Make the page
        if: always()
        run: profrun diff -p ci --format html -o profile.html base "$RUNNER_TEMP/run" || true
      - if: always()
        uses: actions/upload-artifact@v4
        with: {name: profile, path: profile.html}
```

To build each base only once, keep _profrun.out/ci/bases_ with actions/cache.

To track runs in another service, use *profrun export*. *--format github* is for github-action-benchmark's tool
"customSmallerIsBetter", and *--format bencher* is for Bencher's "json" adapter.

# A HISTORY ON GITHUB PAGES

After each push to main, this workflow measures the new commits, and publishes the page of *profrun-history*(7). In the
repository's settings, choose GitHub Actions as the source for Pages. The cache keeps earlier results, so if a job runs out of
time, the next job continues its work.

```
name: history
on: {push: {branches: [main]}}
permissions: {contents: read, pages: write, id-token: write}
concurrency: history
jobs:
  history:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - name: Install profrun
        env: {PROFRUN_REPOSITORY: "${{ vars.PROFRUN_REPOSITORY }}"}
        run: |
          git clone -q "$PROFRUN_REPOSITORY" "$RUNNER_TEMP/profrun"
          make -s -C "$RUNNER_TEMP/profrun" setup install PREFIX="$RUNNER_TEMP"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - uses: actions/cache/restore@v4
        with: {path: profrun.out/ci/history, key: "history-${{ github.run_id }}", restore-keys: history-}
      - name: Measure the history
        timeout-minutes: 300
        run: |
          mkdir -p "$RUNNER_TEMP/site"
          profrun history -p ci -j "$(nproc)" --format html -o "$RUNNER_TEMP/site/index.html" v1.0..HEAD
      - if: always()
        uses: actions/cache/save@v4
        with: {path: profrun.out/ci/history, key: "history-${{ github.run_id }}"}
      - uses: actions/upload-pages-artifact@v3
        with: {path: "${{ runner.temp }}/site"}
      - uses: actions/deploy-pages@v4
```

The page shows commit subjects, and the source lines around each step. Publish it only to people who may read those.

# GITLAB

This pipeline splits a profile's *cases*, or a suite's tests, over two jobs, and then merges the results. With GNU parallel or a
Slurm array, pass their job numbers to *--shard* in the same way.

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

*profrun --harness auto cargo test* measures a whole workspace as one run; see *profrun-suites*(7). For nextest and *cargo run*,
let cargo start profrun. Save this as _.cargo/profrun.toml_:

```
[target.'cfg(target_os = "linux")']
runner = ["profrun", "-p", "cargo"]
[profile.release]
debug = true
strip = false
```

Save this as _profiles/cargo.yaml_:

```
harness: auto
reproducible: yes
pass-env: [CARGO_MANIFEST_DIR, LD_LIBRARY_PATH]
```

These commands then run under profrun:

```
cargo --config .cargo/profrun.toml test --release
cargo --config .cargo/profrun.toml bench
cargo --config .cargo/profrun.toml run --release
```

Each test and each criterion benchmark is a region. Any other program is measured whole, or by the profile's *regions*. Test
programs without tests, documentation tests and listings of tests run unmeasured. nextest takes the same file: *cargo nextest
run --config .cargo/profrun.toml --release*.

cargo starts profrun once for each program, so each program has its own run. The programs can share a baseline, in which each is
compared with its own tests. Add "--save-baseline", "perf.json" to *runner* for one run, and then replace that with "--baseline",
"perf.json".

# GIT BISECT

*profrun history --step* finds the commit that made a region slower. Use *git bisect* if you also need to search inside merged
branches.

Only status 122 means that a commit is too slow, but git treats almost any failure as bad. So the script turns other failures into
125, which makes git skip the commit. This happens, for example, if a commit lacks the region's function or never calls it.

```
cp perf.json .git/good.json
git bisect start HEAD v1.0
git bisect run sh -c 'make -B && profrun -q -p ci --baseline .git/good.json
    case $? in 0) exit 0 ;; 122) exit 1 ;; *) exit 125 ;; esac'
```

# SEE ALSO

*profrun*(1), *profrun-profile*(5), *profrun-gate*(7), *profrun-suites*(7)
