//! Works the window's screens as a player would, on a tiny game and with no display.

mod closing;
mod online;
mod stored;
mod watching;

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui::{Key, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use gemlock_cli::ReplayFile;
use gemlock_core::replay::{Tail, verify};
use gemlock_core::test_games::SharedTally;
use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_renderer::Scene;
use gemlock_viewer::{Commentator, Highlight, Kind, Measure, Role};

use crate::app::{App, Opened};
use crate::desk::Desk;
use crate::menu::Menu;
use crate::*;

const ADD: Action = Action::new("add", "Add seven", "A");

thread_local! {
    /// The first seat's sum in the last picture, and the events of its own that were heard.
    static DRAWN: Cell<u64> = const { Cell::new(0) };
    static HEARD: Cell<u32> = const { Cell::new(0) };
    static FRAME: Cell<u32> = const { Cell::new(0) };
}

struct Counter;

impl Commentator for Counter {
    type Game = SharedTally;

    const CHAPTER: &'static str = "spell";
    const MEASURES: &'static [Measure] = &[Measure { name: "sum", is_total: true }];
    const KINDS: &'static [Kind] =
        &[Kind { name: "Hundreds", color: theme::GOOD, role: Role::Feat }];

    fn new(_: &World<SharedTally>) -> Self {
        Self
    }

    fn chapters_done(world: &World<SharedTally>, _: Seat) -> u32 {
        world.frame().0 / 300
    }

    fn measure(&mut self, world: &World<SharedTally>, seat: Seat) -> Vec<f64> {
        vec![world.parts()[0].sums[seat.index()] as f64]
    }

    /// Each seat's hundredth command.
    fn highlight(world: &World<SharedTally>, &(seat, _): &(Seat, u32)) -> Option<Highlight> {
        (world.parts()[0].commands[seat.index()] == 100)
            .then(|| Highlight::new(world, &Self::KINDS[0], Some(seat), "A hundred"))
    }
}

impl Interface for Counter {
    type Game = SharedTally;
    type Commentator = Self;

    const TITLE: &'static str = "Tally";
    const ACTIONS: &'static [Action] = &[ADD];
    const SCORED_MODES: &'static [&'static str] = &["count"];

    fn poster(_: &mut Scene, _: f64) {}

    fn blurb(_: &str) -> &'static str {
        "Adds up."
    }

    fn new(_: &Setup, _: &SharedTally, _: Option<Seat>, _: &Path) -> Self {
        Self
    }

    fn hear(&mut self, _: Frame, &(seat, _): &(Seat, u32), _: &mut Sounds) {
        HEARD.set(HEARD.get() + u32::from(seat == Seat(0)));
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        _: &Showing<'_, SharedTally>,
        controls: &mut Controls<'_, SharedTally>,
    ) {
        ui.label(if controls.is_seated { "Seated" } else { "Standing" });
        controls.commands.extend(controls.keys.pressed(&ADD).then_some(7));
    }

    fn draw(&mut self, showing: &Showing<'_, SharedTally>, _: &mut Scene) {
        FRAME.set(showing.world.frame().0);
        DRAWN.set(showing.world.parts()[0].sums[0]);
    }

    fn cancel(&mut self) -> bool {
        false
    }

    fn help(&self, ui: &mut Ui, _: &SharedTally) {
        ui.label("Press the key.");
    }
}

struct Window(Harness<'static, App>);

impl Window {
    fn open(folder: &Path) -> Self {
        Self::open_at(folder, |desk| Ok(Box::new(Menu::new(desk))))
    }

    fn open_at(folder: &Path, first: impl FnOnce(&mut Desk) -> Opened) -> Self {
        let titles = Titles::of::<Counter>();
        let desk = Desk::new(folder.to_owned(), titles.clone(), titles.all()[0]);
        let app = App::new(desk, first).unwrap();
        let show = |ui: &mut Ui, app: &mut App| {
            app.show(ui);
            app.draw(0.0, &mut Scene::default());
        };
        let builder =
            Harness::builder().with_size(theme::LEAST_SIZE).with_context_setup(theme::apply);
        Self(builder.build_ui_state(show, app))
    }

    #[track_caller]
    fn awaits(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !holds(self) {
            assert!(started.elapsed() < Duration::from_secs(120), "no {what}");
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        self.0.run_steps(3);
    }

    fn has(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn sees(&mut self, text: &str) {
        self.awaits(text, |window| window.has(text));
    }

    #[track_caller]
    fn clicks(&mut self, label: &str) {
        self.sees(label);
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    fn presses(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    fn starts_a_match(&mut self) {
        self.clicks("Count");
        self.clicks("Start");
        self.sees("Seated");
    }
}

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder.join("replays")).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().unwrap() == extension).collect()
}

/// The first seat's score in a replay, which must be complete and verify.
fn score(path: &Path) -> u64 {
    let file = ReplayFile::open(path).unwrap();
    let verdict = verify::<SharedTally>(file.replay(), |_| ()).unwrap();
    assert!(verdict.mismatch.is_none() && matches!(file.replay().tail(), Tail::Complete(_)));
    verdict.outcome.standings.iter().find(|standing| standing.seat == Seat(0)).unwrap().score
}

#[test]
fn a_command_shows_in_the_very_next_picture_and_is_played_and_heard_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path());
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
    assert_eq!(score(&files(folder.path(), "replay")[0]), 35);
}

#[test]
fn a_match_is_paused_saved_continued_finished_watched_and_played_again() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, mut window) = (folder.path(), Window::open(folder.path()));
    window.starts_a_match();
    window.presses(Key::A);
    window.clicks("Pause");
    window.sees("Standing");
    window.presses(Key::A);
    let mut other = Window::open(folder);
    other.clicks("Continue");
    other.sees("open in another window");
    window.presses(Key::Escape);
    window.clicks("Save and quit");
    assert_eq!(score(&files(folder, "replay")[0]), 7);

    let mut window = Window::open(folder);
    window.clicks("Continue");
    window.sees("Paused");
    assert_eq!(DRAWN.get(), 7);
    window.presses(Key::P);
    window.sees("Seated");
    [Key::A, Key::Equals, Key::Equals, Key::Equals].into_iter().for_each(|key| window.presses(key));
    window.sees("A new best score");
    window.sees("Sum");
    assert_eq!(files(folder, "replay").iter().map(|path| score(path)).collect::<Vec<_>>(), [14]);
    assert!(files(folder, "save").is_empty());
    assert!(fs::read_to_string(folder.join("scores.toml")).unwrap().contains("score = 14\n"));

    window.clicks("Rematch");
    window.sees("Seated");
    assert_eq!(files(folder, "replay").len(), 2);
    window.presses(Key::Escape);
    window.clicks("Save and quit");
    window.clicks("Replays");
    window.sees("0:20 · finished");
    window.0.get_all_by_label("Watch").last().unwrap().click();
    window.sees("Timeline");
    window.clicks("Timeline");
    window.awaits("seek", |_| DRAWN.get() >= 7);
    assert!(window.has("Standing"));
}

#[test]
fn a_match_is_played_to_its_end_in_a_folder_that_cannot_be_written() {
    // Not even an administrator can write below a file.
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut window = Window::open(&file.path().join("home"));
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
fn settings_and_hotkeys_last() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path());
    window.clicks("Settings");
    window.clicks("Low");
    window.clicks("Key for Add seven");
    window.presses(Key::P);
    window.sees("Pause now has no key");

    let mut window = Window::open(folder.path());
    assert_eq!(window.0.state().desk.effects(), Effects::Low);
    window.starts_a_match();
    [Key::A, Key::P].into_iter().for_each(|key| window.presses(key));
    assert!(DRAWN.get() == 7 && window.has("Seated"));
}

#[test]
fn settings_read_as_people_type_them_and_a_broken_file_is_named_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(
        &path,
        "\u{feff}\r\neffects = 'LOW'\r\n\r\n[keys.shared-tally]\rADD = 'ctrl + b'\r\n",
    )
    .unwrap();
    let window = Window::open(folder.path());
    let desk = &window.0.state().desk;
    assert_eq!(
        (desk.effects(), &*desk.keys.label(&ADD), &desk.alert),
        (Effects::Low, "Ctrl+B", &None)
    );

    let broken = "name = 'Onyx'\nvolume_percent = 700\n";
    fs::write(&path, broken).unwrap();
    let mut window = Window::open(folder.path());
    window.sees("settings.toml: line 2");
    ["OK", "Settings", "Low"].into_iter().for_each(|label| window.clicks(label));
    assert_eq!(fs::read_to_string(&path).unwrap(), broken);

    fs::remove_file(&path).unwrap();
    let mut window = Window::open(folder.path());
    fs::write(&path, "name = 'Jade'").unwrap();
    ["Settings", "Low"].into_iter().for_each(|label| window.clicks(label));
    window.sees("edited meanwhile");
    assert_eq!(fs::read_to_string(path).unwrap(), "name = 'Jade'");
}

#[test]
fn a_bad_invite_or_seed_is_explained_and_the_page_stays() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(folder.path());
    for (page, field, start, message) in [
        ("Join a match", "Paste the host's invite", "Join", "no invite"),
        ("Count", "Seed", "Start", "whole number"),
    ] {
        window.clicks(page);
        window.0.get_by_role_and_label(egui::Role::TextInput, field).focus();
        window.0.step();
        window.0.event(egui::Event::Text("hello".into()));
        window.clicks(start);
        window.sees(message);
        window.clicks("OK");
        window.clicks("Back");
    }
}
