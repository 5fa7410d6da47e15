//! Starts the program in a folder of its own, which is also its home.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

/// A temporary folder in which a test runs the program.
pub(crate) struct Program(TempDir);

/// The exit code and output of a finished command, with assertions that can be chained.
#[derive(Debug)]
pub(crate) struct RunOutput {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

impl Program {
    pub(crate) fn new() -> Self {
        Self(TempDir::with_prefix("gemlock тест ").unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// The command for a line of arguments, which are split at spaces.
    pub(crate) fn command(&self, line: &str) -> Command {
        self.command_of(Path::new(env!("CARGO_BIN_EXE_gemlock")), line)
    }

    /// The same for another program.
    pub(crate) fn command_of(&self, program: &Path, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split_whitespace())
            .current_dir(&self.0)
            .env("GEMLOCK_HOME", self.path("home"))
            .env("PULSE_SERVER", "unix:/nonexistent");
        for variable in ["CLICOLOR_FORCE", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(variable);
        }
        command.stdin(Stdio::null());
        command
    }

    pub(crate) fn run(&self, line: &str) -> RunOutput {
        self.command(line).output().unwrap().into()
    }

    pub(crate) fn run_with_input(&self, line: &str, input: impl AsRef<[u8]>) -> RunOutput {
        self.write("input", input);
        self.command(line).stdin(File::open(self.path("input")).unwrap()).output().unwrap().into()
    }

    /// Runs a command with `--json`, which must succeed and print nothing on standard error.
    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Json {
        let ran = self.run(&format!("{line} --json")).exits(0);
        assert_eq!(ran.err, "");
        ran.json()
    }
}

/// The path of a program in `docs/examples`. Cargo builds the examples with the tests.
pub(crate) fn example(name: &str) -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_gemlock")).with_file_name("examples").join(name)
}

/// The path of something that `tests/run` has built for the tests.
#[cfg(target_os = "linux")]
pub(crate) fn fixture(name: &str) -> PathBuf {
    let folder = std::env::var_os("GEMLOCK_TEST_FIXTURES");
    Path::new(&folder.expect("run this test through tests/run, which builds its fixture"))
        .join(name)
}

impl From<Output> for RunOutput {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl RunOutput {
    #[track_caller]
    pub(crate) fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, text: &str) -> Self {
        assert!(self.out.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn prints_error(self, text: &str) -> Self {
        assert!(self.err.contains(text), "no {text:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap()
    }
}

/// One key of every object in a list.
pub(crate) fn column(list: &Json, key: &str) -> Json {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}
