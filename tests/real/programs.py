"""Optimised programs and libraries of others, each with some work to do."""

import json
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROGRAMS = HERE.parent / "programs"
SQL = """create table t(a integer primary key, b text);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000)
insert into t select i, printf('row %d', i * 7919 % 1000) from n;
create index by_b on t(b);
select b, count(*) from t group by b order by 2 desc, 1 limit 5;"""
PYTHON = """words = [str(i * 7919 % 1000) for i in range(5000)]
print(len(sorted({word: word * 3 for word in words}.items())))"""
PERL = r"$seen{$1}++ while /part (\d+)/g; print join ',', sort keys %seen"
CARGO = """[package]
name = "search"
version = "0.0.0"
edition = "2021"
[[bin]]
name = "search"
path = "search.rs"
[dependencies]
regex = "1"
serde_json = "1"
"""
DEBIANS_CRATES = ["--config", 'source.crates-io.replace-with="debian"',
                  "--config",
                  'source.debian.directory="/usr/share/cargo/registry"']


def build_programs():
    """Each name with its command. Debian's programs are stripped."""
    orders = [{"id": i, "item": f"part {i * 7919 % 1000}", "price": i / 7}
              for i in range(1000)]
    Path("orders.json").write_text(json.dumps(orders))
    Path("Cargo.toml").write_text(CARGO)
    Path("search.rs").write_text((HERE / "search.rs").read_text())
    for command in [
            ["g++", "-O2", "-g", PROGRAMS / "orders.cpp", "-o", "orders"],
            ["g++", "-O2", "-s", HERE / "settings.cpp", "-lyaml-cpp",
             "-o", "settings"],
            ["gfortran", "-O2", "-g", HERE / "eigen.f90", "-llapack",
             "-o", "eigen"],
            ["cargo", "build", "-q", "--release", "--offline",
             *DEBIANS_CRATES]]:
        subprocess.run(command, check=True)
    return {
        "sqlite3": ["sqlite3", ":memory:", SQL],
        "jq": ["jq", "group_by(.item) | map(length) | add", "orders.json"],
        "Python": ["/usr/bin/python3", "-S", "-c", PYTHON],
        "Perl": ["perl", "-ne", PERL, "orders.json"],
        "nlohmann-json": ["./orders", "500"],
        "yaml-cpp": ["./settings", "orders.json"],
        "regex and serde_json": ["target/release/search", "orders.json"],
        "LAPACK": ["./eigen"]}
