//! Gemlock's files on a real disk.
//!
//! [`Disk`] has the one atomic write and the one lock. The rest builds on it: a player's [`Home`], the
//! [`ReplayRecorder`] of online matches, the [`NativePlatform`] that matches and screens run on,
//! and the checks that keep a command's output from overwriting
//! a file of another kind.

mod disk;
mod folder;
mod home;
mod output_file;
mod platform;
mod recorder;
pub mod replay_path;
pub mod result_file;
#[cfg(test)]
mod tests;

pub use disk::{Disk, is_locked};
pub use folder::{data_folder, files_under, name_program};
pub use home::{Home, random};
pub use output_file::OutputFile;
pub use platform::{NativePlatform, NetworkServices};
pub use recorder::{ReplayRecorder, ReportFiles};
