//! Two tiny games, and a harness that works the screens as a player would, with no display.

#![allow(missing_docs, reason = "it serves only this repository's tests")]

mod race;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egui::{Key, Modifiers, Ui};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use gemlock_core::replay::{Replay, Tail, verify};
use gemlock_core::test_games::{SharedTally, recorded};
use gemlock_core::{Frame, Seat, Setup, World};
use gemlock_renderer::Scene;
use gemlock_runtime::online::Connector;
use gemlock_runtime::{Access, GameTable, Platform, ReplayFile, replay_folder};
use gemlock_viewer::{
    Action, Commentator, Controls, Highlight, Interface, Kind, Measure, Role, Showing, Sounds,
    theme,
};

pub use self::race::{Race, RaceInterface};
use crate::{App, GameScreens, Route};

pub const ADD: Action = Action::new("add", "Add seven", "A");

thread_local! {
    /// The first seat's sum as it was last drawn.
    pub static DRAWN: Cell<u64> = const { Cell::new(0) };
    /// How many of the first seat's events the interface has been given.
    pub static HEARD: Cell<u32> = const { Cell::new(0) };
    /// The frame that was last drawn.
    pub static FRAME: Cell<u32> = const { Cell::new(0) };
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

/// Five minutes of three bots.
pub fn replay() -> Replay {
    Replay::from_bytes(recorded::<SharedTally>(&SharedTally::setup(3, 9000), 9000, &[])).unwrap()
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the screens read a dropped file by its path".into())
    }
}

/// The screens, on egui's simulated clock.
pub struct Window(pub Harness<'static, App>, fn());

/// The most rendered frames that a test waits for something.
const MAX_WAITED_FRAMES: u32 = 20_000;

impl Window {
    /// `idle` runs between the frames of a wait. A platform with threads gives them time there.
    pub fn open<C: Connector>(platform: impl Platform + 'static, first: Route, idle: fn()) -> Self {
        Self::open_with::<Counter, C>(platform, first, idle)
    }

    /// Like [`open`](Self::open), for another game.
    pub fn open_with<I: Interface, C: Connector>(
        platform: impl Platform + 'static,
        first: Route,
        idle: fn(),
    ) -> Self {
        let games = GameTable::of::<I::Game>(GameScreens::of::<I, C>());
        let app = App::new(Rc::new(platform), games, None, first).unwrap();
        let show = |ui: &mut Ui, app: &mut App| {
            app.show(ui);
            app.draw(0.0, &mut Scene::default());
        };
        let builder = Harness::builder().with_size(theme::LEAST_SIZE).with_step_dt(0.05);
        Self(builder.with_context_setup(theme::apply).build_ui_state(show, app), idle)
    }

    #[track_caller]
    pub fn awaits(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        for _ in 0..MAX_WAITED_FRAMES {
            if holds(self) {
                return self.0.run_steps(3);
            }
            (self.1)();
            self.0.step();
        }
        panic!("no {what}");
    }

    pub fn has(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    pub fn sees(&mut self, text: &str) {
        self.awaits(text, |window| window.has(text));
    }

    #[track_caller]
    pub fn clicks(&mut self, label: &str) {
        self.sees(label);
        self.0.get_by_label(label).click();
        self.0.run_steps(3);
    }

    pub fn presses(&mut self, key: Key) {
        self.0.key_press(key);
        self.0.run_steps(2);
    }

    pub fn starts_a_match(&mut self) {
        self.clicks("Count");
        self.clicks("Start");
        self.sees("Seated");
    }

    /// Opens a page, types nonsense into a field, presses a button, and finds the page still open.
    pub fn explains_bad_text(&mut self, [page, field, start]: [&str; 3], message: &str) {
        self.clicks(page);
        self.0.get_by_role_and_label(egui::Role::TextInput, field).focus();
        self.0.step();
        self.0.event(egui::Event::Text("hello".into()));
        self.clicks(start);
        self.sees(message);
        self.clicks("OK");
        self.clicks("Back");
    }

    /// Whether the menu's record has these figures.
    pub fn shows_record(&self, wins: u32, losses: u32) -> bool {
        let has = |label: String| self.0.query_by_label(&label).is_some();
        has(format!("{wins} won")) && has(format!("{losses} lost"))
    }

    pub fn presses_command_q(&mut self) {
        self.0.key_press_modifiers(Modifiers::MAC_CMD | Modifiers::COMMAND, Key::Q);
        self.0.run_steps(3);
    }

    pub fn is_closed(&mut self) {
        self.0.state_mut().context.wants_to_quit = true;
        self.0.run_steps(3);
    }

    pub fn has_quit(&self) -> bool {
        self.0.state().has_quit()
    }

    /// Writes the file `dropped` in the user's folder, and drops it on the window.
    pub fn is_dropped_on(&mut self, bytes: &[u8]) {
        let context = &self.0.state().context;
        let path = context.platform.folder().join("dropped");
        context.storage.write(&path, bytes, Access::Shared).unwrap();
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path)));
        self.0.run_steps(2);
    }

    /// The files with an extension in the user's folder of replays.
    pub fn files(&self, extension: &str) -> Vec<PathBuf> {
        let context = &self.0.state().context;
        let paths = context.storage.files_in(&replay_folder(context.platform.folder())).into_iter();
        paths.filter(|path| path.extension().unwrap() == extension).collect()
    }

    /// The first seat's score in each of the user's replays, which must be complete and verify.
    pub fn scores(&self) -> Vec<u64> {
        let score = |path: &PathBuf| {
            let file = ReplayFile::open(&*self.0.state().context.storage, path).unwrap();
            let verdict = verify::<SharedTally>(file.replay(), |_| ()).unwrap();
            assert!(
                verdict.mismatch.is_none() && matches!(file.replay().tail(), Tail::Complete(_))
            );
            verdict.outcome.standings.iter().find(|it| it.seat == Seat(0)).unwrap().score
        };
        self.files("replay").iter().map(score).collect()
    }
}

/// Plays a local match from the menu: pauses it, saves it, continues it in another window, finishes
/// it, and watches its replay. `open` opens a window on the same files each time.
pub fn plays_saves_continues_and_watches_a_match(open: impl Fn() -> Window) {
    let mut window = open();
    window.starts_a_match();
    window.presses(Key::A);
    window.clicks("Pause");
    window.sees("Standing");
    window.presses(Key::A);
    let mut other = open();
    other.clicks("Continue");
    other.sees("open in another window");
    window.presses(Key::Escape);
    window.clicks("Save and quit");
    assert_eq!(window.scores(), [7]);

    let mut window = open();
    window.clicks("Continue");
    window.sees("Paused");
    assert_eq!(DRAWN.get(), 7);
    window.presses(Key::P);
    window.sees("Seated");
    [Key::A, Key::Equals, Key::Equals, Key::Equals].into_iter().for_each(|key| window.presses(key));
    window.sees("A new best score");
    window.sees("Sum");
    assert_eq!(window.scores(), [14]);
    assert!(window.files("save").is_empty());
    let context = &window.0.state().context;
    let stored = context.storage.read_text(&context.platform.folder().join("scores.toml"), 999);
    assert!(stored.unwrap().contains("score = 14\n"));

    window.clicks("Rematch");
    window.sees("Seated");
    assert_eq!(window.files("replay").len(), 2);
    window.presses(Key::Escape);
    window.clicks("Save and quit");
    window.clicks("Replays");
    window.sees("0:20 · Easy bot");
    window.0.get_all_by_label("Watch").last().unwrap().click();
    window.sees("Timeline");
    window.clicks("Timeline");
    window.awaits("seek", |_| DRAWN.get() >= 7);
    assert!(window.has("Standing"));
}
