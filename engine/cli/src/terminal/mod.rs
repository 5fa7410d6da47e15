//! What commands print. Results go to standard output; bars and messages go to standard error.

#[cfg(feature = "online")]
mod interrupt;
mod progress;
mod table;

use std::fmt::Display;
use std::io::{self, Write};

use console::style;
pub use gemlock_text::{count, escape, escape_json};
use serde_json::Value as Json;

#[cfg(feature = "online")]
pub(crate) use self::interrupt::on_interrupt;
pub use self::progress::Progress;
pub use self::table::TextTable;
use crate::Error;

/// Prints a result. A closed pipe is no error, so the command still exits as its checks say.
pub fn print(text: &str) -> Result<(), Error> {
    stream(text).map(drop)
}

/// Prints one piece of a long result. Returns `false` once nobody reads any more.
pub fn stream(text: &str) -> Result<bool, Error> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::new(format_args!("cannot write the output: {error}"))),
    }
}

/// Prints the one value of `--json`.
pub fn print_json(value: &Json) -> Result<(), Error> {
    print(&escape_json(&format!("{value:#}\n")))
}

/// Prints an error that does not end the command.
pub fn error(message: impl Display) {
    log(style("error:").red(), message);
}

/// Prints a warning.
pub fn warn(message: impl Display) {
    log(style("warning:").yellow(), message);
}

/// Prints a message on standard error. Users' text in it must be [`escape`]d already.
pub(crate) fn say(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

fn log(label: console::StyledObject<&str>, message: impl Display) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{} {}", label.for_stderr().bold(), escape(message));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_out_controls_and_leaves_writing_alone() {
        assert_eq!(escape("a\x1b[2J\n\u{9b}\u{202e}"), r"a\u{1b}[2J\n\u{9b}\u{202e}");
        assert_eq!(escape(r#"O'Brien "हिन्दी" C:\宝石"#), r#"O'Brien "हिन्दी" C:\宝石"#);
    }

    #[test]
    fn escaped_json_means_the_same() {
        let value = serde_json::json!({ "name": "é\x1b\n\x7f\u{9b}\u{202e}" });
        let escaped = escape_json(&value.to_string());
        assert_eq!(escaped, r#"{"name":"é\u001b\n\u007f\u009b\u202e"}"#);
        assert_eq!(serde_json::from_str::<Json>(&escaped).unwrap(), value);
    }
}
