//! A theatre of any game.

use std::path::Path;

use egui::Ui;
use gemlock_core::replay::Replay;
use gemlock_core::{Frame, Game};
use gemlock_renderer::Scene;
use gemlock_viewer::{Effects, House, Interface, Keys, Sounds, Supply, Theatre, Wish};

use crate::page;
use crate::tuner::Tuner;

type Opened = Result<Box<dyn Show>, String>;

/// A game that the page can show.
pub(crate) struct Title {
    pub(crate) name: &'static str,
    pub(crate) poster: fn(&mut Scene, f64),
    pub(crate) open: fn(Replay, Supply, &Tuner) -> Opened,
}

pub(crate) trait Show {
    fn extend(&mut self, bytes: &[u8], supply: Supply) -> Result<(), String>;

    /// Lays out the panels, and adds the world to the scene.
    fn show(&mut self, ui: &mut Ui, scene: &mut Scene, effects: Effects);
}

struct Shown<I: Interface> {
    theatre: Theatre<I>,
    keys: Keys,
    hides_result: bool,
    is_linked: bool,
}

impl Title {
    pub(crate) fn of<I: Interface>() -> Self {
        Self { name: I::Game::NAME, poster: I::poster, open: open::<I> }
    }
}

fn open<I: Interface>(replay: Replay, supply: Supply, tuner: &Tuner) -> Opened {
    let theatre = Theatre::<I>::new(replay, Path::new("")).map_err(|error| error.to_string())?;
    let hides_result =
        page::parameter("spoilers").is_some_and(|value| value.eq_ignore_ascii_case("no"));
    let mut shown =
        Shown { theatre, keys: Keys::new(I::ACTIONS), hides_result, is_linked: tuner.is_linked };
    shown.extend(&[], supply)?;
    if let Some(time) = page::parameter("t").filter(|_| tuner.is_linked) {
        shown.theatre.pause();
        shown
            .theatre
            .seek(Frame::parse(&time, I::Game::TICK_RATE).map_err(|error| error.to_string())?);
    } else if tuner.is_broadcast && !shown.theatre.replay().is_complete() {
        shown.theatre.catch_up();
    }
    Ok(Box::new(shown))
}

impl<I: Interface> Show for Shown<I> {
    fn extend(&mut self, bytes: &[u8], supply: Supply) -> Result<(), String> {
        self.theatre.extend(bytes, supply).map_err(|error| error.to_string())
    }

    fn show(&mut self, ui: &mut Ui, scene: &mut Scene, effects: Effects) {
        let Self { theatre, keys, hides_result, is_linked } = self;
        keys.update(ui.ctx());
        if ui.input(|input| input.key_pressed(egui::Key::Escape)) && !ui.ctx().any_popup_open() {
            theatre.cancel();
        }
        let sounds = &mut Sounds::default();
        let mut house = House::new(keys, sounds, effects, hides_result);
        house.has_link = *is_linked;
        if theatre.show(ui, house) == Some(Wish::Share) {
            page::link_at(&theatre.frame().to_string())
                .into_iter()
                .for_each(|link| ui.ctx().copy_text(link));
        }
        theatre.draw(ui.input(|input| input.time), scene);
        page::tell(&format!("Frame {}, hash {}", theatre.frame(), theatre.hash()), false);
        if theatre.is_moving() {
            ui.ctx().request_repaint();
        }
    }
}
