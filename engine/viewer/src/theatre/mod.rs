//! The replay viewer: plays a replay or a live match through any game's interface.
//!
//! [`Theatre`] owns the parts and connects them. The panels (`bar`, `timeline`, `builds`, `captions`)
//! read a `PanelContext` and change nothing: they return `Control`s, as the hotkeys do.

mod auto_camera;
mod badge;
mod bar;
mod builds;
mod captions;
mod coach;
mod context;
mod host;
mod hotkeys;
mod player;
mod playhead;
mod timeline;
mod variation;

use std::path::Path;

use egui::{Panel, Ui};
use gemlock_core::replay::{Mismatch, Replay, ReplayError};
use gemlock_core::review::Advice;
use gemlock_core::{Frame, Game, Hash, Seat, SetupError};
use gemlock_renderer::Scene;

use self::auto_camera::AutoCamera;
use self::coach::CoachDrawer;
use self::context::{Control, DisplayOptions, Drawer, PanelContext};
pub use self::host::{StreamState, ViewerAction, ViewerContext};
use self::player::ReplayPlayer;
use self::timeline::Timeline;
use self::variation::Variation;
use crate::{
    Commentator, Controls, Effects, Focus, Graphs, Interface, Keys, ReviewChoice, Showing, Sounds,
};

/// Playback advances by at most this in one rendered frame, so a hidden window does not skip ahead.
const MAX_FRAME_TIME_S: f32 = 0.5;
/// Above this speed, playback is silent.
const MAX_AUDIBLE_SPEED: f32 = 2.0;
const DRAWER_HEIGHT: f32 = 236.0;

/// Plays a replay, which may still be growing.
///
/// In each rendered frame, call [`extend`](Self::extend) with the bytes that have arrived, then
/// [`show`](Self::show), then [`draw`](Self::draw). `show` also indexes the replay a little further.
pub struct Theatre<I: Interface> {
    /// What is shown: the recorded match, or the coach's variation.
    player: ReplayPlayer<I::Commentator>,
    variation: Option<Variation<I::Commentator>>,
    chosen_advice: Option<Advice>,
    coach: CoachDrawer<I::Game>,
    /// What the game's coach calls a chapter. `None` if there is no coach.
    chapter_name: Option<&'static str>,
    interface: I,
    /// The players' names, escaped for display.
    names: Vec<String>,
    auto_camera: Option<AutoCamera>,
    keys: Keys,
    timeline: Timeline,
    graphs: Graphs,
    display: DisplayOptions,
}

impl<I: Interface> Theatre<I> {
    /// Starts playing at frame 0. `folder` is the game's own folder among the user's files.
    pub fn new(replay: Replay, folder: &Path) -> Result<Self, SetupError> {
        let player = ReplayPlayer::<I::Commentator>::new(replay)?;
        let setup = player.replay().setup();
        let display = DisplayOptions {
            drawer: None,
            is_clean: false,
            hides_result: false,
            effects: Effects::High,
        };
        Ok(Self {
            interface: I::new(setup, player.seekable().world().game(), None, folder),
            names: setup.players.iter().map(|player| gemlock_text::escape(&player.name)).collect(),
            chapter_name: player.seekable().world().game().coach().map(|it| it.chapter_name()),
            player,
            variation: None,
            chosen_advice: None,
            coach: CoachDrawer::new(),
            auto_camera: None,
            keys: Keys::new(hotkeys::all()),
            timeline: Timeline::default(),
            graphs: Graphs::default(),
            display,
        })
    }

    /// The replay, as far as it has arrived.
    pub fn replay(&self) -> &Replay {
        self.recorded().replay()
    }

    /// The replay that is shown. It is the coach's variation while that is played.
    pub fn shown_replay(&self) -> &Replay {
        self.player.replay()
    }

    /// Appends `bytes`, which may be empty, to the replay. `stream` says whether more will come.
    pub fn extend(&mut self, bytes: &[u8], stream: StreamState) -> Result<(), ReplayError> {
        let displaced = self.variation.as_mut().and_then(Variation::displaced_mut);
        displaced.unwrap_or(&mut self.player).extend(bytes, stream)
    }

    /// The frame that is shown.
    pub fn frame(&self) -> Frame {
        self.player.frame()
    }

    /// The hash of the frame that is shown.
    pub fn hash(&self) -> Hash {
        self.player.seekable().hash()
    }

    /// The first way in which the indexed frames differ from what was recorded.
    pub fn mismatch(&self) -> Option<Mismatch> {
        self.recorded().seekable().mismatch()
    }

    /// Whether the viewer is playing or indexing, and so needs to be redrawn without any input.
    pub fn is_moving(&self) -> bool {
        !self.player.playhead().is_paused()
            || !self.player.is_indexed()
            || self.variation.as_ref().is_some_and(Variation::is_recording)
    }

    /// Goes to `frame` as soon as it is indexed, or to the last frame if the replay is shorter.
    pub fn seek(&mut self, frame: Frame) {
        self.player.seek(frame);
    }

    /// Pauses playback.
    pub fn pause(&mut self) {
        self.player.playhead_mut().pause();
    }

    /// Goes to the end. In a live match, plays as near to the end as buffering allows.
    pub fn catch_up(&mut self) {
        self.player.catch_up();
    }

    /// Points the camera at `focus`, and switches the automatic camera off.
    pub fn look_at(&mut self, focus: Focus) {
        self.auto_camera = None;
        self.interface.look_at(focus);
    }

    /// Opens the coach's review at a frame of the recorded match, and looks at `seat` if one is given.
    pub fn review_at(&mut self, frame: Frame, seat: Option<Seat>) {
        self.close_variation();
        self.seek(frame);
        if let Some(seat) = seat.filter(|seat| seat.index() < self.names.len()) {
            self.look_at(Focus::Seat(seat));
        }
    }

    /// Plays the match as it goes with a piece of advice from this replay's review.
    pub fn watch_advice(&mut self, advice: Advice) {
        let Some(chapter_name) = self.chapter_name else { return };
        self.review_at(advice.frame, Some(advice.seat));
        self.pause();
        self.display.drawer = None;
        self.variation = Some(Variation::new(self.player.replay(), advice, chapter_name));
    }

    /// Switches the automatic camera, which follows the player in most danger, on or off.
    pub fn set_automatic(&mut self, is_automatic: bool) {
        self.auto_camera = is_automatic.then(|| AutoCamera::new(self.interface.focus()));
    }

    /// Lays out the clean view at `position`, in frames. Video export calls this in place of
    /// [`show`](Self::show), because it does not depend on real time.
    pub fn film(&mut self, ui: &mut Ui, position: f64) {
        let mut sounds = Sounds::default();
        self.display.is_clean = true;
        self.player.set_position(position);
        self.player.follow_playhead(|frame, event| self.interface.hear(frame, event, &mut sounds));
        self.show_match(ui, &Keys::default(), &mut sounds);
    }

    /// Advances by the time since the last call, and lays out the panels in `ui`, the whole window.
    pub fn show(&mut self, ui: &mut Ui, host: ViewerContext<'_>) -> Option<ViewerAction> {
        self.display.hides_result = *host.hides_result;
        self.display.effects = host.effects;
        self.keys.update(ui.ctx());
        if !host.is_covered {
            // A button with the keyboard focus would react to Space as well.
            if !ui.ctx().text_edit_focused() {
                ui.memory_mut(egui::Memory::stop_text_input);
            }
            self.apply_all(hotkeys::pressed(&self.keys, self.names.len()));
        }
        self.advance(ui.input(|input| input.unstable_dt).min(MAX_FRAME_TIME_S), host.sounds);

        let mut controls = bar::show(ui, &self.panels(), &host);
        let variation = self.variation.as_ref().filter(|_| !self.display.is_clean);
        controls.extend(variation.and_then(|variation| variation.show(ui)));
        if let Some(drawer) = self.display.drawer.filter(|_| !self.display.is_clean) {
            let panel = Panel::bottom("drawer").exact_size(DRAWER_HEIGHT).resizable(false);
            controls.extend(panel.show(ui, |ui| self.show_drawer(ui, drawer, host.has_menu)).inner);
        }
        let action = self.apply_all(controls);
        let free_area = self.show_match(ui, host.keys, host.sounds);
        captions::show_banner(ui, &self.panels(), free_area);
        *host.hides_result = self.display.hides_result;
        action
    }

    /// Adds the world to `scene`, which is the whole window in pixels.
    pub fn draw(&mut self, time: f64, scene: &mut Scene) {
        self.interface
            .draw(&showing(&self.player, self.variation.as_ref(), self.display, time), scene);
    }

    /// Handles Escape. Returns whether that closed or cancelled something.
    pub fn cancel(&mut self) -> bool {
        let has_closed = std::mem::take(&mut self.display.is_clean)
            || self.interface.cancel()
            || self.display.drawer.take().is_some();
        if has_closed || self.variation.is_none() {
            return has_closed;
        }
        self.close_variation();
        true
    }

    /// The player of the recorded match, whether or not that is shown.
    fn recorded(&self) -> &ReplayPlayer<I::Commentator> {
        self.variation.as_ref().and_then(Variation::displaced).unwrap_or(&self.player)
    }

    /// Goes back to the recorded match and its review.
    fn close_variation(&mut self) {
        if let Some(variation) = self.variation.take() {
            variation.close(&mut self.player);
        }
        self.display.drawer = Some(Drawer::Coach);
    }

    fn panels(&self) -> PanelContext<'_, I::Commentator> {
        PanelContext {
            player: &self.player,
            timeline: &self.timeline,
            names: &self.names,
            keys: &self.keys,
            display: self.display,
            focus: self.interface.focus(),
            is_camera_automatic: self.auto_camera.is_some(),
            has_coach: self.chapter_name.is_some(),
            variation: self.variation.as_ref().filter(|it| it.displaced().is_some()),
        }
    }

    /// Returns the first of the controls that is for the host.
    fn apply_all(&mut self, controls: Vec<Control>) -> Option<ViewerAction> {
        controls.into_iter().fold(None, |action, control| action.or(self.apply(control)))
    }

    fn apply(&mut self, control: Control) -> Option<ViewerAction> {
        let now = self.player.target();
        let after = |frames: i32| Frame(now.0.saturating_add_signed(frames));
        match control {
            Control::TogglePlay => self.player.toggle_play(),
            Control::ToggleReverse => self.player.playhead_mut().toggle(true),
            Control::Pause => self.pause(),
            Control::Slower => self.player.playhead_mut().slow_down(),
            Control::Faster => self.player.playhead_mut().speed_up(),
            Control::Step(frames) => {
                self.pause();
                self.seek(after(frames));
            }
            Control::Skip(seconds) => self.seek(after(seconds * I::Game::TICK_RATE as i32)),
            Control::PreviousEvent => self.seek(timeline::previous_event(&self.panels())?),
            Control::NextEvent => self.seek(timeline::next_event(&self.panels())?),
            Control::Seek(frame) => self.seek(frame),
            Control::CatchUp => self.catch_up(),
            Control::LookAt(focus) => self.look_at(focus),
            Control::LookBeside(other) => self.look_beside(other),
            Control::ToggleAutoCamera => self.set_automatic(self.auto_camera.is_none()),
            Control::ToggleClean => self.display.is_clean ^= true,
            Control::ToggleSpoilers => self.display.hides_result ^= true,
            Control::ToggleDrawer(drawer) => {
                let was_clean = std::mem::take(&mut self.display.is_clean);
                let opens = was_clean || self.display.drawer != Some(drawer);
                self.display.drawer = opens.then_some(drawer);
            }
            Control::ToggleMarks(kind) => self.timeline.toggle(kind),
            Control::ToggleVariation => {
                self.variation = self.variation.take().map(|it| it.toggle(&mut self.player));
            }
            Control::CloseVariation => self.close_variation(),
            Control::Host(action) => return Some(action),
        }
        None
    }

    fn look_beside(&mut self, other: Seat) {
        let first = match self.interface.focus() {
            Focus::Seat(seat) | Focus::Pair(seat, _) => seat,
            Focus::All => Seat(u8::from(other == Seat(0) && self.names.len() > 1)),
        };
        self.look_at(if first == other { Focus::Seat(first) } else { Focus::Pair(first, other) });
    }

    fn advance(&mut self, seconds: f32, sounds: &mut Sounds) {
        self.variation = self.variation.take().map(|it| it.advance(&mut self.player));
        if self.player.advance(seconds) {
            self.interface.forget();
            if let Some(camera) = &mut self.auto_camera {
                camera.allow_cut();
            }
        }
        let is_audible = self.player.playhead().speed() <= MAX_AUDIBLE_SPEED;
        let sounds = if is_audible { sounds } else { &mut Sounds::default() };
        self.player.follow_playhead(|frame, event| self.interface.hear(frame, event, sounds));
    }

    /// Lays out the game's own panels, and returns the area that they leave free.
    fn show_match(&mut self, ui: &mut Ui, keys: &Keys, sounds: &mut Sounds) -> egui::Rect {
        let time = ui.input(|input| input.time);
        if let Some(camera) = &mut self.auto_camera
            && let Some(focus) = camera.update(&auto_camera::dangers(&self.player), time)
        {
            self.interface.look_at(focus);
        }
        if self.display.is_clean {
            captions::show_ticker(ui, &self.panels());
        }
        let mut controls = Controls { is_seated: false, ..Controls::new(keys, sounds) };
        self.interface.control(
            ui,
            &showing(&self.player, self.variation.as_ref(), self.display, time),
            &mut controls,
        );
        // If the spectator has moved the camera through the game's own controls, it stays there.
        self.auto_camera.take_if(|camera| camera.focus() != self.interface.focus());
        controls.free_area.intersect(ui.ctx().content_rect())
    }

    /// Returns the control that was used.
    fn show_drawer(&mut self, ui: &mut Ui, drawer: Drawer, has_menu: bool) -> Option<Control> {
        ui.add_space(4.0);
        let clicked = match drawer {
            Drawer::Coach => return self.show_coach(ui, has_menu).map(Control::Host),
            Drawer::Graphs => {
                self.graphs.cursor = Some(self.frame());
                self.graphs.horizon = Some(self.panels().horizon());
                self.graphs.emphasis = match self.interface.focus() {
                    Focus::Seat(seat) => Some(seat),
                    _ => None,
                };
                self.graphs.show(
                    ui,
                    self.player.summary(),
                    &self.names,
                    &self.player.replay().setup().lineup,
                )
            }
            Drawer::Builds => builds::show(ui, &self.panels()),
            Drawer::Keys => {
                hotkeys::show(ui, &self.keys);
                None
            }
        };
        clicked.map(Control::Seek)
    }

    /// The advice at which the spectator last asked to take over.
    pub fn chosen_advice(&self) -> Option<&Advice> {
        self.chosen_advice.as_ref()
    }

    fn show_coach(&mut self, ui: &mut Ui, can_take_over: bool) -> Option<ViewerAction> {
        let displaced = self.variation.as_ref().and_then(Variation::displaced);
        let recorded = displaced.unwrap_or(&self.player);
        let horizon = self.display.hides_result.then(|| recorded.furthest());
        match self.coach.show(ui, recorded, self.interface.focus(), horizon, can_take_over)? {
            ReviewChoice::Seek(frame, seat) => self.review_at(frame, seat),
            ReviewChoice::Watch(advice) => self.watch_advice(advice),
            ReviewChoice::TakeOver(advice) => {
                self.chosen_advice = Some(advice);
                return Some(ViewerAction::TakeOverAsAdvised);
            }
        }
        None
    }
}

fn showing<'a, C: Commentator>(
    player: &'a ReplayPlayer<C>,
    variation: Option<&'a Variation<C>>,
    display: DisplayOptions,
    time: f64,
) -> Showing<'a, C::Game> {
    let mut showing = Showing::moving(player.motion(), time);
    showing.effects = display.effects;
    showing.is_clean = display.is_clean;
    showing.recent = player.recent_highlights();
    showing.advice = variation.map(Variation::advice).filter(|it| player.frame() >= it.frame);
    showing
}
