//! The viewer in the window, and what feeds it.

use std::time::Duration;

use egui::Ui;
use gemlock_cli::{Error, Incoming, Source};
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::Replay;
use gemlock_core::{Frame, Game};
use gemlock_renderer::Scene;
use gemlock_text::{escape, sentence};
use gemlock_viewer::{House, Supply, Theatre, Wish};

use crate::app::{Next, Opened, Screen, takes_escape};
use crate::desk::Desk;
use crate::menu::{NARROW, page};
use crate::{Interface, local};

/// A file is waited for so long, since only a pipe or a slow disk takes any time.
const FILE_WAIT: Duration = Duration::from_secs(1);
/// A file counts as a live match for so long after it has grown.
const FRESH: Duration = gemlock_net::PATIENCE;

/// Starts to watch, at a frame or time if one is given.
pub(crate) fn open(desk: &mut Desk, source: Source, at: Option<String>) -> Opened {
    let wait = if matches!(source, Source::File(_)) { FILE_WAIT } else { Duration::ZERO };
    let mut tuning = Tuning { incoming: Some(Incoming::new(source)?), at };
    tuning.tune(desk, wait).unwrap_or_else(|| Ok(Box::new(tuning)))
}

/// Waits for a replay's header, which says what game it is of.
struct Tuning {
    incoming: Option<Incoming>,
    at: Option<String>,
}

impl Tuning {
    fn tune(&mut self, desk: &mut Desk, wait: Duration) -> Option<Opened> {
        let replay = self.incoming.as_mut()?.first(wait).transpose()?;
        let incoming = self.incoming.take()?;
        Some(replay.and_then(|replay| {
            desk.choose(desk.titles.named(Some(&replay.setup().game))?);
            (desk.title.watch)(desk, replay, incoming, self.at.as_deref())
        }))
    }
}

impl Screen for Tuning {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        let Some(incoming) = &mut self.incoming else { return Some(Next::Menu) };
        let trouble = incoming.status(None).explain(None);
        let gives_up = page(ui, "Watch", NARROW, |ui| {
            ui.label("Waiting for the match…");
            if let Some(notice) = incoming.source().relay_notice() {
                ui.weak(notice);
            }
            if let Some(trouble) = &trouble {
                ui.weak(sentence(&escape(trouble)));
            }
            ui.button("Cancel").clicked() || takes_escape(ui)
        });
        gives_up.then_some(Next::Menu).or_else(|| self.tune(desk, Duration::ZERO).map(Next::Open))
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        "Connecting".into()
    }
}

struct Watching<I: Interface> {
    theatre: Theatre<I>,
    incoming: Incoming,
    /// Whether the replay has grown lately, which is all that marks a file as a live match.
    is_growing: bool,
    supply: Supply,
}

pub(crate) fn watch<I: Interface>(
    desk: &mut Desk,
    replay: Replay,
    incoming: Incoming,
    at: Option<&str>,
) -> Opened {
    let at = at.map(|text| Frame::parse(text, I::Game::TICK_RATE)).transpose()?;
    let theatre = Theatre::<I>::new(replay, &desk.game_folder());
    let theatre = theatre.map_err(|error| Error::in_file(incoming.source().name(), error))?;
    let mut watching = Watching { theatre, incoming, is_growing: false, supply: Supply::Ended };
    watching.receive()?;
    if let Some(frame) = at {
        watching.theatre.pause();
        watching.theatre.seek(frame);
    } else if watching.supply != Supply::Ended {
        watching.theatre.catch_up();
    }
    Ok(Box::new(watching))
}

impl<I: Interface> Watching<I> {
    fn receive(&mut self) -> Result<(), Error> {
        loop {
            let bytes = self.incoming.next(Duration::ZERO)?;
            let (replay, incoming) = (self.theatre.replay(), &mut self.incoming);
            let status = incoming.status(Some(replay));
            self.is_growing = !bytes.is_empty() || self.is_growing && incoming.idle() < FRESH;
            let is_open = self.is_growing || incoming.source().is_live();
            self.supply = match is_open && !incoming.has_ended() && !replay.is_complete() {
                true => Supply::Open(status),
                false => Supply::Ended,
            };
            self.theatre
                .extend(&bytes, self.supply.clone())
                .map_err(Error::new)
                .inspect_err(|_| self.incoming.stop())?;
            if bytes.is_empty() {
                return Ok(());
            }
        }
    }
}

impl<I: Interface> Screen for Watching<I> {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Option<Next> {
        let received = self.receive();
        desk.check(received);
        if takes_escape(ui) && !ui.ctx().text_edit_focused() && !self.theatre.cancel() {
            return Some(Next::Menu);
        }
        let (effects, hides_result) = (desk.effects(), &mut desk.settings.value.hide_results);
        let mut house = House::new(&desk.keys, &mut desk.sounds, effects, hides_result);
        (house.is_covered, house.has_menu) = (desk.alert.is_some(), true);
        Some(match self.theatre.show(ui, house)? {
            Wish::TakeOver(seat) => Next::Open(local::take_over::<I>(
                desk,
                self.theatre.replay(),
                self.theatre.frame(),
                seat,
            )),
            _ => Next::Menu,
        })
    }

    fn draw(&mut self, _: &Desk, time: f64, scene: &mut Scene) -> bool {
        self.theatre.draw(time, scene);
        true
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        match self.supply {
            Supply::Open(FeedStatus::Live | FeedStatus::Paused(_)) => "Live",
            Supply::Open(FeedStatus::Silent | FeedStatus::Stopped) => "Not live",
            Supply::Open(_) => "Waiting",
            _ => "Replay",
        }
        .into()
    }
}
