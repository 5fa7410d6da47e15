//! The log file that a player can attach to a bug report.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use regex_lite::Regex;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::terminal;

/// A log of this size becomes `gemlock.old.log`, and a new one is started.
const MAX_BYTES: u64 = 2 << 20;

/// The log file in a user's folder.
pub fn path(user_folder: &Path) -> PathBuf {
    user_folder.join("gemlock.log")
}

/// Appends `tracing` events and panics to the [log file](path) from now on. It does nothing if the
/// program has a subscriber of its own, or if the file cannot be written.
///
/// Only Gemlock's own events are logged, since those of the network library name addresses. The
/// variable `GEMLOCK_LOG` chooses others, as in `gemlock=info,iroh=debug`.
pub fn start(user_folder: &Path) {
    let Ok(file) = RotatingFile::open(path(user_folder), MAX_BYTES) else { return };
    let chosen = std::env::var("GEMLOCK_LOG").ok().filter(|text| !text.trim().is_empty());
    let targets = chosen.and_then(|text| {
        let warn = |error: &_| terminal::warn(format_args!("GEMLOCK_LOG is ignored: {error}"));
        text.parse().inspect_err(warn).ok()
    });
    let targets = targets.unwrap_or_else(|| Targets::new().with_target("gemlock", Level::INFO));
    let lines = tracing_subscriber::fmt::layer().with_ansi(false).log_internal_errors(false);
    let subscriber =
        tracing_subscriber::registry().with(targets).with(lines.with_writer(Mutex::new(file)));
    if tracing::subscriber::set_global_default(subscriber).is_err() {
        return;
    }
    let usual_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{}", terminal::escape(panic));
        usual_hook(panic);
    }));
    let (build, process) = (gemlock_core::desync::Build::this(), std::process::id());
    tracing::info!(%build, process, "started");
}

/// Hides URLs and invites, even damaged ones. Errors quote what the player typed, and a URL may hold
/// a password or a player's address.
fn redact(line: &str) -> Cow<'_, str> {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        let (url, base32) = (r#"\w+://\S*[^\s":,]"#, r"\w*[a-z2-7]{32}\w*");
        Regex::new(&format!("(?i){url}|{base32}")).expect("the pattern is valid")
    });
    SECRET.replace_all(line, "<hidden>")
}

/// A file that is appended to, and moved aside when it is full. The two together stay bounded.
/// Each write is one whole event, which is [redacted](redact).
struct RotatingFile {
    path: PathBuf,
    file: File,
    max_bytes: u64,
}

impl RotatingFile {
    fn open(path: PathBuf, max_bytes: u64) -> io::Result<Self> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        Ok(Self { file: File::options().append(true).create(true).open(&path)?, path, max_bytes })
    }
}

impl Write for RotatingFile {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.file.metadata()?.len() >= self.max_bytes {
            // Another process may have rotated the file already.
            if fs::metadata(&self.path).is_ok_and(|current| current.len() >= self.max_bytes) {
                fs::rename(&self.path, self.path.with_extension("old.log"))?;
            }
            *self = Self::open(self.path.clone(), self.max_bytes)?;
        }
        self.file.write_all(redact(&String::from_utf8_lossy(line)).as_bytes())?;
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_and_invites_are_hidden_and_paths_and_match_ids_are_not() {
        let invite = "lockaicwozlnorsgj7jocwpjqr7gegf4rq7g4lh2ey2dszxs34br434ci0cmyybtj6eukl";
        for secret in [invite, &invite.to_uppercase(), "https://me:secret@[::1]:9/a?token=b"] {
            assert_eq!(redact(&format!("WARN {secret}: refused\n")), "WARN <hidden>: refused\n");
            assert_eq!(redact(&format!("error={secret:?}")), "error=\"<hidden>\"");
        }
        let line = "gemlock_cli::status: /games/a.replay id=afbe72e85471f64879d0330534d5af45";
        assert_eq!(redact(line), line);
    }

    #[test]
    fn two_programs_share_a_log_that_keeps_its_newest_lines_within_twice_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let mut logs = [(); 2].map(|()| RotatingFile::open(path(folder.path()), 9).unwrap());
        for line in 10..18 {
            logs[line % 2].write_all(format!("{line}\n").as_bytes()).unwrap();
        }
        let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!([read("gemlock.old.log"), read("gemlock.log")], ["13\n14\n15\n", "16\n17\n"]);
    }
}
