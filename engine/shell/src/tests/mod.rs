//! The screens on the desktop's platform: a real disk, real threads, and peers on loopback.

mod online;
mod watching;

use std::path::Path;
use std::time::Duration;

use egui::Key;
use egui_kittest::kittest::Queryable;
use gemlock_core::test_games::SharedTally;
use gemlock_ui::Route;
use gemlock_ui::testing::*;

use crate::platform::{DesktopConnector, desktop};

fn open(folder: &Path) -> Window {
    open_at(folder, Route::Menu)
}

fn idle() {
    std::thread::sleep(Duration::from_millis(5));
}

fn open_at(folder: &Path, first: Route) -> Window {
    Window::open::<DesktopConnector>(desktop(folder.to_owned()), first, idle)
}

#[test]
fn a_match_is_paused_saved_continued_finished_watched_and_played_again() {
    let folder = tempfile::tempdir().unwrap();
    plays_saves_continues_and_watches_a_match(|| open(folder.path()));
}

#[test]
fn a_match_is_played_to_its_end_in_a_folder_that_cannot_be_written() {
    // Not even an administrator can write below a file.
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut window = open(&file.path().join("home"));
    window.starts_a_match();
    window.sees("The match is not recorded");
    window.presses(Key::Escape);
    window.sees("Quit without saving");
    window.presses(Key::Escape);
    window.sees("Seated");
    [Key::A, Key::Equals, Key::Equals, Key::Equals].into_iter().for_each(|key| window.presses(key));
    window.sees("not recorded whole");
    assert_eq!(DRAWN.get(), 7);
}

#[test]
fn a_bad_invite_is_explained_and_the_page_stays() {
    let folder = tempfile::tempdir().unwrap();
    let labels = ["Join a match", "Paste the host's invite", "Join"];
    open(folder.path()).explains_bad_text(labels, "no invite");
}
