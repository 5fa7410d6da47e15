//! Names the commit in `--version` and in desync reports.

use std::process::Command;

fn git(arguments: &str) -> Option<String> {
    let output = Command::new("git").args(arguments.split(' ')).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() {
    let commit = git("rev-parse --short=10 HEAD").unwrap_or_else(|| "unknown".to_owned());
    println!("cargo::rustc-env=GEMLOCK_COMMIT={commit}");
    let log =
        git("rev-parse --git-path logs/HEAD").filter(|log| std::path::Path::new(log).exists());
    println!("cargo::rerun-if-changed={}", log.as_deref().unwrap_or("build.rs"));
}
