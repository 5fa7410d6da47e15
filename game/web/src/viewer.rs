//! The replay viewer of any game.

use std::path::Path;

use egui::Ui;
use gemlock_core::replay::Replay;
use gemlock_core::{Frame, Game};
use gemlock_renderer::Scene;
use gemlock_runtime::GameTable;
use gemlock_viewer::{
    Effects, Interface, Keys, Sounds, StreamState, Theatre, ViewerAction, ViewerContext,
};

use crate::loader::ReplayLoader;
use crate::page;

type Opened = Result<Box<dyn AnyViewer>, String>;

/// The functions that the page needs of one game: an entry of its table.
pub(crate) struct WebGame {
    pub(crate) poster: fn(&mut Scene, f64),
    pub(crate) open: fn(Replay, StreamState, &ReplayLoader) -> Opened,
}

/// A [`Viewer`] with its game's type erased.
pub(crate) trait AnyViewer {
    fn extend(&mut self, bytes: &[u8], stream_state: StreamState) -> Result<(), String>;

    /// Lays out the panels, and adds the world to the scene.
    fn show(&mut self, ui: &mut Ui, scene: &mut Scene, effects: Effects);
}

struct Viewer<I: Interface> {
    theatre: Theatre<I>,
    keys: Keys,
    hides_result: bool,
    is_linked: bool,
}

impl WebGame {
    /// A table of one game.
    pub(crate) fn table<I: Interface>() -> GameTable<Self> {
        GameTable::of::<I::Game>(Self::of::<I>())
    }

    /// The table with one more game.
    pub(crate) fn add<I: Interface>(table: GameTable<Self>) -> GameTable<Self> {
        table.and::<I::Game>(Self::of::<I>())
    }

    fn of<I: Interface>() -> Self {
        Self { poster: I::poster, open: open::<I> }
    }
}

fn open<I: Interface>(replay: Replay, stream_state: StreamState, loader: &ReplayLoader) -> Opened {
    let theatre = Theatre::<I>::new(replay, Path::new("")).map_err(|error| error.to_string())?;
    let hides_result =
        page::parameter("spoilers").is_some_and(|value| value.eq_ignore_ascii_case("no"));
    let mut viewer =
        Viewer { theatre, keys: Keys::new(I::ACTIONS), hides_result, is_linked: loader.is_linked };
    viewer.extend(&[], stream_state)?;
    if let Some(time) = page::parameter("t").filter(|_| loader.is_linked) {
        viewer.theatre.pause();
        viewer
            .theatre
            .seek(Frame::parse(&time, I::Game::TICK_RATE).map_err(|error| error.to_string())?);
    } else if loader.is_broadcast && !viewer.theatre.replay().is_complete() {
        viewer.theatre.catch_up();
    }
    Ok(Box::new(viewer))
}

impl<I: Interface> AnyViewer for Viewer<I> {
    fn extend(&mut self, bytes: &[u8], stream_state: StreamState) -> Result<(), String> {
        self.theatre.extend(bytes, stream_state).map_err(|error| error.to_string())
    }

    fn show(&mut self, ui: &mut Ui, scene: &mut Scene, effects: Effects) {
        let Self { theatre, keys, hides_result, is_linked } = self;
        keys.update(ui.ctx());
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) && !ui.ctx().any_popup_open() {
            theatre.cancel();
        }
        let sounds = &mut Sounds::default();
        let mut context = ViewerContext::new(keys, sounds, effects, hides_result);
        context.has_link = *is_linked;
        if theatre.show(ui, context) == Some(ViewerAction::Share)
            && let Some(link) = page::link_at(&theatre.frame().to_string())
        {
            ui.ctx().copy_text(link);
        }
        theatre.draw(ui.input(|input| input.time), scene);
        page::set_status(&format!("Frame {}, hash {}", theatre.frame(), theatre.hash()), false);
        if theatre.is_moving() {
            ui.ctx().request_repaint();
        }
    }
}
