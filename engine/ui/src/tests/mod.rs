//! Works the screens as a player would: in simulated time, with the files in memory and no thread.

mod closing;
mod new_match;
mod results;
mod review;
mod stored;
mod viewer;

use std::path::Path;
use std::sync::Arc;

use egui::Key;
use egui_kittest::kittest::Queryable;
use gemlock_core::Setup;
use gemlock_runtime::{Access, MemoryPlatform, MemoryStorage, Offline, ReplayFile, Storage};
use gemlock_viewer::{Button, Effects, Gamepad};

use crate::Route;
use crate::testing::*;

/// A user's folder in memory.
#[derive(Default)]
struct Home(Arc<MemoryStorage>);

impl Home {
    fn open(&self) -> Window {
        Window::open::<Offline>(MemoryPlatform::new(self.0.clone(), 1), Route::Menu, || ())
    }

    fn open_race(&self) -> Window {
        let platform = MemoryPlatform::new(self.0.clone(), 1);
        let mut window = Window::open_with::<RaceInterface, Offline>(platform, Route::Menu, || ());
        window.sees("Sprint");
        window
    }

    fn write(&self, name: &str, text: &str) {
        self.0.write(&Path::new("home").join(name), text.as_bytes(), Access::Shared).unwrap();
    }

    fn read(&self, name: &str) -> String {
        self.0.read_text(&Path::new("home").join(name), 9999).unwrap()
    }
}

impl Window {
    /// The setup of each of the user's replays.
    fn setups(&self) -> Vec<Setup> {
        let storage = &*self.0.state().context.storage;
        let setup = |path: &Path| ReplayFile::open(storage, path).unwrap().replay().setup().clone();
        self.files("replay").iter().map(|path| setup(path)).collect()
    }

    /// Saves the match that has been started, and returns the [`setups`](Self::setups).
    fn leaves_for_setups(&mut self) -> Vec<Setup> {
        self.sees("Seated");
        self.presses(Key::Escape);
        self.clicks("Save and quit");
        self.setups()
    }
}

#[test]
fn a_match_is_paused_saved_continued_finished_watched_and_played_again() {
    let home = Home::default();
    plays_saves_continues_and_watches_a_match(|| home.open());
}

#[test]
fn a_command_shows_in_the_very_next_rendered_frame_and_is_played_and_reported_once() {
    let home = Home::default();
    let mut window = home.open();
    window.starts_a_match();
    for count in 1..=5 {
        window.0.key_down(Key::A);
        window.0.step();
        assert_eq!(DRAWN.get(), 7 * count);
        window.0.key_up(Key::A);
        window.0.step();
        assert_eq!(DRAWN.get(), 7 * count);
    }
    window.awaits("events", |_| HEARD.get() == 5);
    drop(window);
    assert_eq!(home.open().scores(), [35]);
}

#[test]
fn settings_and_hotkeys_last() {
    let home = Home::default();
    let mut window = home.open();
    window.clicks("Settings");
    window.clicks("Low");
    window.clicks("Key for Add seven");
    window.presses(Key::P);
    window.sees("Pause now has no key");

    let mut window = home.open();
    assert_eq!(window.0.state().context.effects(), Effects::Low);
    window.starts_a_match();
    [Key::A, Key::P].into_iter().for_each(|key| window.presses(key));
    assert!(DRAWN.get() == 7 && window.has("Seated"));
}

#[test]
fn settings_read_as_people_type_them_and_a_broken_file_is_named_and_kept() {
    let home = Home::default();
    home.write(
        "settings.toml",
        "\u{feff}\r\neffects = 'LOW'\r\n\r\n[keys.shared-tally]\rADD = 'ctrl + b'\r\n",
    );
    let window = home.open();
    let context = &window.0.state().context;
    assert_eq!(
        (context.effects(), &*context.keys.label(&ADD), &context.alert),
        (Effects::Low, "Ctrl+B", &None)
    );

    let broken = "name = 'Onyx'\nvolume_percent = 700\n";
    home.write("settings.toml", broken);
    let mut window = home.open();
    window.sees("settings.toml: line 2");
    ["OK", "Settings", "Low"].into_iter().for_each(|label| window.clicks(label));
    assert_eq!(home.read("settings.toml"), broken);

    home.0.remove(Path::new("home/settings.toml")).unwrap();
    let mut window = home.open();
    home.write("settings.toml", "name = 'Jade'");
    ["Settings", "Low"].into_iter().for_each(|label| window.clicks(label));
    window.sees("edited meanwhile");
    assert_eq!(home.read("settings.toml"), "name = 'Jade'");
}

#[test]
fn a_bad_seed_is_explained_and_a_program_without_a_network_offers_none() {
    let home = Home::default();
    let mut window = home.open();
    window.explains_bad_text(["Count", "Seed", "Start"], "whole number");
    assert!(window.has("Replays") && !window.has("Join a match"));
}

#[test]
fn a_gamepad_alone_starts_a_match_and_opens_and_closes_its_menu() {
    let home = Home::default();
    let mut window = home.open();
    let press = |window: &mut Window, button| {
        let mut gamepad = Gamepad::default();
        gamepad.set_button(button, true);
        window.0.state_mut().context.gamepad = gamepad;
        let keys = window.0.state().gamepad_keys(&window.0.ctx);
        window.0.input_mut().events.extend(keys);
        window.0.step();
        window.0.state_mut().context.gamepad = Gamepad::default();
        window.0.run_steps(3);
    };
    for label in ["Count", "Start"] {
        let pad = [Button::PadDown, Button::PadLeft].into_iter().flat_map(|it| [it; 12]);
        for button in pad {
            if !window.0.get_by_label(label).is_focused() {
                press(&mut window, button);
            }
        }
        assert!(window.0.get_by_label(label).is_focused(), "{label}");
        press(&mut window, Button::South);
    }
    window.sees("Seated");
    press(&mut window, Button::East);
    assert!(!window.has("Back to the match"));
    press(&mut window, Button::Start);
    assert!(window.has("Back to the match"));
    press(&mut window, Button::East);
    assert!(!window.has("Back to the match"));
}
