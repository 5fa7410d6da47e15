//! The replay viewer, and the page that waits for its replay.

use std::path::Path;
use std::time::Duration;

use egui::Ui;
use gemlock_core::broadcast::FeedStatus;
use gemlock_core::replay::Replay;
use gemlock_core::{Frame, Game};
use gemlock_renderer::Scene;
use gemlock_runtime::Error;
use gemlock_runtime::watch::{ReplayStream, Source};
use gemlock_text::{escape, sentence};
use gemlock_viewer::{Interface, ReviewChoice, StreamState, Theatre, ViewerAction, ViewerContext};

use crate::context::AppContext;
use crate::gamepad::GamepadUse;
use crate::screen::{Route, Screen};
use crate::widgets::{NARROW, page, takes_escape};

/// How long a file is waited for before a page says so. Only a pipe or a slow disk takes longer.
const FILE_TIMEOUT: Duration = Duration::from_secs(1);
/// A file counts as a live match for this long after it has grown.
const LIVE_TIMEOUT: Duration = gemlock_net::ABANDON_TIMEOUT;

/// Waits for a replay's header, which says what game it is of.
pub(crate) struct LoadingScreen {
    stream: Option<ReplayStream>,
    at: Option<String>,
}

impl LoadingScreen {
    pub(crate) fn new(
        context: &AppContext,
        source: Source,
        at: Option<String>,
    ) -> Result<Self, Error> {
        Ok(Self { stream: Some(context.platform.follow(source)?), at })
    }

    /// The route to the viewer, if the source is a file that can be read at once.
    pub(crate) fn wait_for_file(&mut self) -> Result<Option<Route>, Error> {
        let is_file = self.stream.as_ref().is_some_and(|it| matches!(it.source(), Source::File(_)));
        self.poll(if is_file { FILE_TIMEOUT } else { Duration::ZERO })
    }

    fn poll(&mut self, timeout: Duration) -> Result<Option<Route>, Error> {
        let Some(mut stream) = self.stream.take() else { return Ok(None) };
        let Some(replay) = stream.first(timeout)? else {
            self.stream = Some(stream);
            return Ok(None);
        };
        Ok(Some(Route::View(replay, stream, self.at.take())))
    }
}

impl Screen for LoadingScreen {
    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let Some(stream) = &mut self.stream else { return Some(Route::Menu) };
        let trouble = stream.status(None).explain(None);
        let cancels = page(ui, "Watch", NARROW, |ui| {
            ui.label("Waiting for the match…");
            if let Some(notice) = stream.source().relay_notice() {
                ui.weak(notice);
            }
            if let Some(trouble) = &trouble {
                ui.weak(sentence(&escape(trouble)));
            }
            ui.button("Cancel").clicked() || takes_escape(ui)
        });
        if cancels { Some(Route::Menu) } else { context.check(self.poll(Duration::ZERO))? }
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        "Connecting".into()
    }
}

pub(crate) struct ViewerScreen<I: Interface> {
    theatre: Theatre<I>,
    /// `None` for a match that has just been played, of which no more can come.
    stream: Option<ReplayStream>,
    /// Whether the replay has grown lately, which is all that marks a file as a live match.
    is_growing: bool,
    stream_state: StreamState,
}

impl<I: Interface> ViewerScreen<I> {
    pub(crate) fn new(
        context: &AppContext,
        replay: Replay,
        stream: ReplayStream,
        at: Option<&str>,
    ) -> Result<Self, Error> {
        let at = at.map(|text| Frame::parse(text, I::Game::TICK_RATE)).transpose()?;
        let theatre = Theatre::<I>::new(replay, &context.game_folder());
        let theatre = theatre.map_err(|error| Error::in_file(stream.source().name(), error))?;
        let mut screen = Self {
            theatre,
            stream: Some(stream),
            is_growing: false,
            stream_state: StreamState::Ended,
        };
        screen.receive()?;
        if let Some(frame) = at {
            screen.theatre.pause();
            screen.theatre.seek(frame);
        } else if screen.stream_state != StreamState::Ended {
            screen.theatre.catch_up();
        }
        Ok(screen)
    }

    /// Opens at what the player has clicked in the review of a match that has just ended.
    pub(crate) fn reviewing(
        context: &AppContext,
        path: &Path,
        replay: Replay,
        choice: ReviewChoice,
    ) -> Result<Self, Error> {
        let theatre = Theatre::<I>::new(replay, &context.game_folder());
        let mut theatre = theatre.map_err(|error| Error::in_file(path, error))?;
        match choice {
            ReviewChoice::Watch(advice) => theatre.watch_advice(advice),
            ReviewChoice::Seek(frame, seat) => theatre.review_at(frame, seat),
            ReviewChoice::TakeOver(advice) => theatre.review_at(advice.frame, Some(advice.seat)),
        }
        Ok(Self { theatre, stream: None, is_growing: false, stream_state: StreamState::Ended })
    }

    fn receive(&mut self) -> Result<(), Error> {
        let Some(stream) = &mut self.stream else { return Ok(()) };
        loop {
            let bytes = stream.next(Duration::ZERO)?;
            let replay = self.theatre.replay();
            let status = stream.status(Some(replay));
            self.is_growing = !bytes.is_empty() || self.is_growing && stream.idle() < LIVE_TIMEOUT;
            let is_open = self.is_growing || stream.source().is_live();
            self.stream_state = match is_open && !stream.has_ended() && !replay.is_complete() {
                true => StreamState::Open(status),
                false => StreamState::Ended,
            };
            self.theatre
                .extend(&bytes, self.stream_state.clone())
                .map_err(Error::new)
                .inspect_err(|_| stream.stop())?;
            if bytes.is_empty() {
                return Ok(());
            }
        }
    }
}

impl<I: Interface> Screen for ViewerScreen<I> {
    fn gamepad_use(&self) -> GamepadUse {
        GamepadUse::Viewer
    }

    fn show(&mut self, ui: &mut Ui, context: &mut AppContext) -> Option<Route> {
        let received = self.receive();
        context.check(received);
        if takes_escape(ui) && !ui.ctx().text_edit_focused() && !self.theatre.cancel() {
            return Some(Route::Menu);
        }
        let (effects, hides_result) = (context.effects(), &mut context.settings.value.hide_results);
        let mut host =
            ViewerContext::new(&context.keys, &mut context.sounds, effects, hides_result);
        host.is_covered = context.alert.is_some();
        host.has_menu = true;
        Some(match self.theatre.show(ui, host)? {
            ViewerAction::TakeOver(seat) => {
                Route::TakeOver(self.theatre.shown_replay().clone(), self.theatre.frame(), seat)
            }
            ViewerAction::TakeOverAsAdvised => Route::TakeOverAsAdvised(
                self.theatre.replay().clone(),
                self.theatre.chosen_advice()?.clone(),
            ),
            _ => Route::Menu,
        })
    }

    fn draw(&mut self, _: &AppContext, time: f64, scene: &mut Scene) -> bool {
        self.theatre.draw(time, scene);
        true
    }

    fn is_idle(&self) -> bool {
        true
    }

    fn name(&self) -> String {
        match self.stream_state {
            StreamState::Open(FeedStatus::Live | FeedStatus::Paused(_)) => "Live",
            StreamState::Open(FeedStatus::Silent | FeedStatus::Stopped) => "Not live",
            StreamState::Open(_) => "Waiting",
            _ => "Replay",
        }
        .into()
    }
}
