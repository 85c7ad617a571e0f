//! Finds libprofrun.a: in PROFRUN_LIB_DIR, or where pkg-config says.
use std::{env, process::Command};

fn main() {
    println!("cargo:rerun-if-env-changed=PROFRUN_LIB_DIR");
    let folder = env::var("PROFRUN_LIB_DIR").ok().or_else(|| {
        let output = Command::new("pkg-config")
            .args(["--variable=libdir", "profrun"])
            .output()
            .ok()?;
        String::from_utf8(output.stdout).ok()
    });
    if let Some(folder) = folder.filter(|folder| !folder.trim().is_empty()) {
        println!("cargo:rustc-link-search=native={}", folder.trim());
    }
}
