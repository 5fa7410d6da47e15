//! Runs the `gemlock` program as its users do.

mod balance;
mod desync;
mod docs;
mod drive;
mod faults;
mod golden;
mod maze;
mod online;
mod planted;
mod program;
mod render;
mod replay;
mod replay_text;
mod rules;
mod simulate;
mod soak;
mod usage;
#[cfg(target_os = "linux")]
mod window;
