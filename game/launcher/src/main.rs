//! What a player double-clicks on Windows, or drops a replay on.
//!
//! A program there either always has a console or never has one. `gemlock` needs its own for the
//! commands, so this starts it with that hidden, and shows what it said if it fails.

#![windows_subsystem = "windows"]

use std::process::{Command, ExitCode};
use std::{env, fs, io};

/// Runs the game, and returns its error output if it fails.
fn play() -> io::Result<Option<Vec<u8>>> {
    let mut game = Command::new(env::current_exe()?.with_file_name("gemlock"));
    if let Some(replay) = env::args_os().nth(1) {
        game.args(["watch", "--"]).arg(replay);
    }
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut game, CREATE_NO_WINDOW);
    }
    let ended = game.output()?;
    let heading = format!("Gemlock has ended with {}.\n\n", ended.status);
    Ok((!ended.status.success()).then(|| [heading.as_bytes(), &ended.stderr].concat()))
}

fn main() -> io::Result<ExitCode> {
    let absent = |error| {
        format!("gemlock.exe cannot be started: {error}\nUnpack the whole archive first.\n")
    };
    let Some(said) = play().unwrap_or_else(|error| Some(absent(error).into())) else {
        return Ok(ExitCode::SUCCESS);
    };
    let note = env::temp_dir().join("gemlock-error.txt");
    fs::write(&note, said)?;
    Command::new("notepad").arg(note).status().map(|_| ExitCode::FAILURE)
}
