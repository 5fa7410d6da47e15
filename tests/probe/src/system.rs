//! Arguments, files and output on native targets.

use std::io::{self, Write};

pub(crate) fn arguments() -> Vec<String> {
    std::env::args().skip(1).collect()
}

pub(crate) fn read(path: &str) -> io::Result<Vec<u8>> {
    std::fs::read(path)
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    io::stdout().write_all(text.as_bytes())
}

pub(crate) fn fail(message: &str) {
    eprintln!("{message}");
    std::process::exit(1);
}
