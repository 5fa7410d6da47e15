//! Runs the `gemlock` program as its users do.
//!
//! Run these tests through `tests/run`. It builds their fixtures, and runs the modules that depend on
//! the real clock (`browser`, `online` and `window`) apart from those that keep the cores busy.

mod action;
mod balance;
#[cfg(unix)]
mod broadcast;
#[cfg(target_os = "linux")]
mod browser;
mod budget;
mod desync;
mod docs;
mod drive;
mod export;
mod faults;
mod folders;
mod games;
mod golden;
mod maze;
#[cfg(unix)]
mod nginx;
mod online;
mod picks;
mod planted;
mod process;
mod program;
mod render;
mod replay;
mod replay_text;
mod review;
mod rules;
#[path = "../docs/examples/shooter/src/shooter/mod.rs"]
mod shooter;
mod simulate;
mod soak;
mod stored;
mod tournament;
mod usage;
#[cfg(target_os = "linux")]
mod window;
