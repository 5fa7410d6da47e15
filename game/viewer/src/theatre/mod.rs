//! The viewer: a replay or a live match, through any game's interface.

mod badge;
mod bar;
mod builds;
mod captions;
mod director;
mod hotkeys;
mod playhead;
mod timeline;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use egui::{Panel, Ui};
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::{Mismatch, Replay, ReplayError, SeekableReplay};
use gemlock_core::{Frame, Game, Hash, Seat, SetupError};
use gemlock_renderer::Scene;
use web_time::Instant;

use self::director::Director;
use self::playhead::{BUFFER_S, Edge, Playhead};
use crate::{
    Chronicle, Commentator, Controls, Effects, Focus, Graphs, Interface, Keys, Role, Showing,
    Sounds,
};

/// How long each picture spends on indexing, and how long while a seek waits for that.
const INDEXING: Duration = Duration::from_millis(6);
const URGENT_INDEXING: Duration = Duration::from_millis(40);
/// A window that was hidden for longer does not make up for it.
const LONGEST_PICTURE_S: f32 = 0.5;
/// Above these speeds, events are no longer heard, and no longer seen.
const AUDIBLE_SPEED: f32 = 2.0;
const VISIBLE_SPEED: f32 = 8.0;
/// How long a highlight stays in the picture, and how long before a loss the camera goes there.
const RECENT_S: u32 = 5;
const DRAWER_HEIGHT: f32 = 236.0;

/// Plays a replay, which may still be growing.
///
/// For each picture, [`extend`](Self::extend) it with what has arrived, then [`show`](Self::show) and
/// [`draw`](Self::draw) it. It indexes the replay in a slice of each picture.
pub struct Theatre<I: Interface> {
    reel: SeekableReplay<I::Game>,
    chronicle: Chronicle<I::Commentator>,
    interface: I,
    /// Safe to show.
    names: Vec<String>,
    supply: Supply,
    /// Why the supply has ended early.
    loss: Option<String>,
    playhead: Playhead,
    /// A frame that was asked for, and is not indexed yet.
    goal: Option<Frame>,
    /// The latest frame that has been shown.
    furthest: Frame,
    director: Option<Director>,
    keys: Keys,
    /// The kinds of highlight that are neither marked nor jumped to.
    muted: BTreeSet<&'static str>,
    drawer: Option<Drawer>,
    graphs: Graphs,
    is_clean: bool,
    hides_result: bool,
    effects: Effects,
}

/// Whether more of the replay is to come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Supply {
    /// No.
    Ended,
    /// It may. The status says whether it does at the moment.
    Open(FeedStatus),
    /// It should, and never will, for this reason.
    Lost(String),
}

/// What the window or page around a theatre has to offer.
#[non_exhaustive]
pub struct House<'a> {
    /// The game's own hotkeys.
    pub keys: &'a Keys,
    /// Where sounds go.
    pub sounds: &'a mut Sounds,
    /// How much is drawn.
    pub effects: Effects,
    /// Whether the result and the length are hidden. The spectator may change it.
    pub hides_result: &'a mut bool,
    /// Whether something else has the keyboard.
    pub is_covered: bool,
    /// Whether [`Wish::TakeOver`] and [`Wish::Leave`] are offered.
    pub has_menu: bool,
    /// Whether [`Wish::Share`] is offered.
    pub has_link: bool,
}

impl<'a> House<'a> {
    /// One that offers nothing more.
    pub fn new(
        keys: &'a Keys,
        sounds: &'a mut Sounds,
        effects: Effects,
        hides_result: &'a mut bool,
    ) -> Self {
        Self {
            keys,
            sounds,
            effects,
            hides_result,
            is_covered: false,
            has_menu: false,
            has_link: false,
        }
    }
}

/// What the spectator wants of the window or page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wish {
    /// To stop watching.
    Leave,
    /// To play on in a seat, from the frame that is shown.
    TakeOver(Seat),
    /// A link to the frame that is shown.
    Share,
}

#[derive(Clone, Copy, PartialEq)]
enum Drawer {
    Graphs,
    Builds,
    Keys,
}

impl<I: Interface> Theatre<I> {
    /// It plays from frame 0. `folder` is the game's own among the user's files.
    pub fn new(replay: Replay, folder: &Path) -> Result<Self, SetupError> {
        let reel = SeekableReplay::new(replay)?;
        let setup = reel.replay().setup();
        Ok(Self {
            chronicle: Chronicle::new(reel.world()),
            interface: I::new(setup, reel.world().game(), None, folder),
            names: setup.players.iter().map(|player| gemlock_text::escape(&player.name)).collect(),
            reel,
            supply: Supply::Ended,
            loss: None,
            playhead: Playhead::new(I::Game::TICK_RATE),
            goal: None,
            furthest: Frame(0),
            director: None,
            keys: Keys::new(hotkeys::all()),
            muted: BTreeSet::new(),
            drawer: None,
            graphs: Graphs::default(),
            is_clean: false,
            hides_result: false,
            effects: Effects::High,
        })
    }

    /// All that has arrived.
    pub fn replay(&self) -> &Replay {
        self.reel.replay()
    }

    /// Takes in more of the replay, which may be nothing, and whether still more will come.
    pub fn extend(&mut self, bytes: &[u8], supply: Supply) -> Result<(), ReplayError> {
        let taken = if bytes.is_empty() { Ok(()) } else { self.reel.extend(bytes) };
        (self.supply, self.loss) = match supply {
            _ if self.replay().is_complete() => (Supply::Ended, None),
            Supply::Lost(reason) => (Supply::Ended, Some(reason)),
            supply => (supply, None),
        };
        taken
    }

    /// The frame that is shown.
    pub fn frame(&self) -> Frame {
        self.reel.world().frame()
    }

    /// Its hash.
    pub fn hash(&self) -> Hash {
        self.reel.hash()
    }

    /// The first way in which the indexed frames differ from what was recorded.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.reel.mismatch()
    }

    /// Whether all that has arrived is indexed.
    pub(crate) fn is_indexed(&self) -> bool {
        self.reel.verdict().is_some()
    }

    /// Whether the picture would change by itself.
    pub fn is_moving(&self) -> bool {
        !self.playhead.is_paused || !self.is_indexed()
    }

    /// Goes to a frame as soon as that is indexed, or to the last one.
    pub fn seek(&mut self, frame: Frame) {
        self.goal = Some(frame.min(self.replay().frames()));
    }

    /// Stands still.
    pub fn pause(&mut self) {
        self.playhead.pause();
    }

    /// Goes to the end or, in a live match, plays as near to it as is smooth.
    pub fn catch_up(&mut self) {
        if self.supply == Supply::Ended {
            return self.seek(Frame::LIMIT);
        }
        self.playhead = Playhead::new(I::Game::TICK_RATE);
        self.playhead.put(self.frame().0.into());
        self.seek(Frame(self.replay().frames() - Frame(BUFFER_S * I::Game::TICK_RATE)));
    }

    /// Turns the camera, and leaves it there.
    pub fn look_at(&mut self, focus: Focus) {
        self.director = None;
        self.interface.look_at(focus);
    }

    /// Whether the camera goes where the danger is.
    pub fn set_automatic(&mut self, is_automatic: bool) {
        self.director = is_automatic.then(|| Director::new(self.interface.focus()));
    }

    /// Shows the clean view at a position in frames, in place of [`show`](Self::show). For a film,
    /// whose pictures take any time to make.
    pub fn film(&mut self, ui: &mut Ui, position: f64) {
        while self.index() {}
        self.is_clean = true;
        self.playhead.put(position.min(self.reel.indexed().0.into()));
        self.wind(&mut Sounds::default());
        self.show_match(ui, &Keys::default(), &mut Sounds::default());
    }

    /// Moves on by the time since the last picture, and lays out the panels in `ui`, the whole window.
    pub fn show(&mut self, ui: &mut Ui, house: House<'_>) -> Option<Wish> {
        (self.hides_result, self.effects) = (*house.hides_result, house.effects);
        self.keys.update(ui.ctx());
        if !house.is_covered {
            // A button with the focus would answer to Space as well.
            if !ui.ctx().text_edit_focused() {
                ui.memory_mut(egui::Memory::stop_text_input);
            }
            self.obey_keys();
        }
        self.pass(ui.input(|input| input.unstable_dt).min(LONGEST_PICTURE_S));
        let (is_audible, mut unheard) = (self.playhead.speed <= AUDIBLE_SPEED, Sounds::default());
        self.wind(if is_audible { &mut *house.sounds } else { &mut unheard });

        let wish = self.show_bar(ui, &house);
        if let Some(drawer) = self.drawer.filter(|_| !self.is_clean) {
            let panel = Panel::bottom("drawer").exact_size(DRAWER_HEIGHT).resizable(false);
            panel.show(ui, |ui| self.show_drawer(ui, drawer));
        }
        let free_area = self.show_match(ui, house.keys, house.sounds);
        self.show_banner(ui, free_area);
        *house.hides_result = self.hides_result;
        wish
    }

    /// Adds the world to `scene`, which is the whole window in pixels.
    pub fn draw(&mut self, time: f64, scene: &mut Scene) {
        let showing = showing(&self.reel, &self.chronicle, time);
        let (lag, effects, is_clean) = (self.playhead.lag(), self.effects, self.is_clean);
        self.interface.draw(&Showing { lag, effects, is_clean, ..showing }, scene);
    }

    /// Escape was pressed. Returns whether that closed or cancelled something.
    pub fn cancel(&mut self) -> bool {
        std::mem::take(&mut self.is_clean)
            || self.interface.cancel()
            || self.drawer.take().is_some()
    }

    /// The frame that is shown, or soon will be.
    fn aim(&self) -> Frame {
        self.goal.unwrap_or(self.playhead.frame())
    }

    fn is_at_end(&self) -> bool {
        self.is_indexed() && self.supply == Supply::Ended && self.aim() >= self.reel.indexed()
    }

    /// The last frame of which anything may be told.
    fn horizon(&self) -> Frame {
        if self.hides_result { self.furthest } else { self.reel.indexed() }
    }

    fn index(&mut self) -> bool {
        self.reel.index(|entry, world| self.chronicle.note(entry, world))
    }

    fn pass(&mut self, seconds: f32) {
        let started = Instant::now();
        let slice = |this: &Self| {
            if this.goal > Some(this.reel.indexed()) { URGENT_INDEXING } else { INDEXING }
        };
        while (0..16).all(|_| self.index()) && started.elapsed() < slice(self) {}
        let (last, is_indexed) = (self.reel.indexed(), self.is_indexed());
        if let Some(goal) = self.goal.take_if(|goal| *goal <= last || is_indexed) {
            self.playhead.put(goal.min(last).0.into());
            self.interface.forget();
            self.reel.seek(goal);
            self.director = self.director.take().map(|director| Director::new(director.shot));
        } else if self.goal.is_none() {
            let edge = match self.supply {
                _ if !is_indexed => Edge::Indexing,
                Supply::Ended => Edge::End,
                _ => Edge::Live,
            };
            self.playhead.pass(seconds, last, edge);
        }
    }

    /// Brings the state to the playhead, and lets the interface hear of the way there if it is short.
    fn wind(&mut self, sounds: &mut Sounds) {
        let goal = self.playhead.frame();
        if self.playhead.speed <= VISIBLE_SPEED && goal - self.frame() <= 2 * I::Game::TICK_RATE {
            while let Some(frame) = Some(self.frame()).filter(|&frame| frame < goal)
                && self.reel.step()
            {
                self.reel
                    .world()
                    .events()
                    .iter()
                    .for_each(|event| self.interface.hear(frame, event, sounds));
            }
        }
        // What a panic leaves of a state may not be fit to draw.
        let crashed = self.reel.newest().crash().map(|crash| Frame(crash.frame - Frame(1)));
        self.reel.seek(crashed.map_or(goal, |before| before.min(goal)));
        self.furthest = self.furthest.max(goal);
    }

    /// Returns what the game's panels leave free.
    fn show_match(&mut self, ui: &mut Ui, keys: &Keys, sounds: &mut Sounds) -> egui::Rect {
        let time = ui.input(|input| input.time);
        self.direct(time);
        if self.is_clean {
            self.show_ticker(ui);
        }
        let mut controls = Controls { is_seated: false, ..Controls::new(keys, sounds) };
        let (lag, effects, is_clean) = (self.playhead.lag(), self.effects, self.is_clean);
        let showing =
            Showing { lag, effects, is_clean, ..showing(&self.reel, &self.chronicle, time) };
        self.interface.control(ui, &showing, &mut controls);
        // The spectator has taken the camera.
        self.director.take_if(|director| director.shot != self.interface.focus());
        controls.free_area.intersect(ui.ctx().content_rect())
    }

    fn direct(&mut self, time: f64) {
        let (Some(director), world) = (&mut self.director, self.reel.world()) else { return };
        let near = Frame(world.frame() - Frame(I::Game::TICK_RATE))
            ..=world.frame() + RECENT_S * I::Game::TICK_RATE;
        let losses = self.chronicle.during(near).iter().filter(|it| it.kind.role == Role::Loss);
        let danger = |seat| {
            let will_lose = losses.clone().any(|loss| loss.seat == Some(seat));
            I::Commentator::danger(world, seat) + f32::from(will_lose)
        };
        let dangers: Vec<_> = Seat::all(world.players()).map(danger).collect();
        director.direct(&dangers, time).into_iter().for_each(|shot| self.interface.look_at(shot));
    }

    fn look_beside(&mut self, other: Seat) {
        let first = match self.interface.focus() {
            Focus::Seat(seat) | Focus::Pair(seat, _) => seat,
            Focus::All => Seat(u8::from(other == Seat(0) && self.names.len() > 1)),
        };
        self.look_at(if first == other { Focus::Seat(first) } else { Focus::Pair(first, other) });
    }

    fn toggle_drawer(&mut self, drawer: Drawer) {
        self.drawer = Some(drawer).filter(|_| self.drawer != Some(drawer) || self.is_clean);
        self.is_clean = false;
    }

    fn show_drawer(&mut self, ui: &mut Ui, drawer: Drawer) {
        ui.add_space(4.0);
        let emphasis =
            if let Focus::Seat(seat) = self.interface.focus() { Some(seat) } else { None };
        (self.graphs.cursor, self.graphs.horizon, self.graphs.emphasis) =
            (Some(self.frame()), Some(self.horizon()), emphasis);
        match drawer {
            Drawer::Graphs => self
                .graphs
                .show(ui, &self.chronicle, &self.names)
                .into_iter()
                .for_each(|frame| self.seek(frame)),
            Drawer::Builds => self.show_builds(ui),
            Drawer::Keys => self.show_keys(ui),
        }
    }
}

fn showing<'a, C: Commentator>(
    reel: &'a SeekableReplay<C::Game>,
    chronicle: &'a Chronicle<C>,
    time: f64,
) -> Showing<'a, C::Game> {
    let now = reel.world().frame();
    let recent = chronicle.during(Frame(now - Frame(RECENT_S * C::Game::TICK_RATE))..=now);
    Showing { recent, ..Showing::new(reel.world(), time) }
}
