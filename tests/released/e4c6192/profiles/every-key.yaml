format: 1
extends: cases.yaml
description: Every key, though they make little sense together
regions:
  under: {functions: leaf, object: ./app, within: job, exclude: unused, skip: 1, count: 1, optional: yes, limits: {Ir: 1.5M}}
  window: {from: job, to: leaf}
  everywhere: {functions: job, threads: all}
  frame: {marker: frame}
toggle-collect: [leaf]
instr-atstart: {function: main}
collect-atstart: yes
events: [cache, branches, syscalls, bus]
detail: [instructions, jumps]
stacks: 8
entry-depth: 100
children: {skip: [sed]}
separate: [processes]
max-dumps: 1_000
command: [./app]
cases: {piped: {args: [2], env: {A: b}, stdin: /dev/null}}
env: {HOME: ~}
stdin: /dev/null
cwd: .
timeout: 1m30s
reproducible: yes
pass-env: [KEEP_*]
random: system
limits: {calls: 100}
output: {dir: runs, name: "{profile}.{region}", keep: 3}
engine: callgrind
valgrind: {path: valgrind, args: [--max-threads=100]}
