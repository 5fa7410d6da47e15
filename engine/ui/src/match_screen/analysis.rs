//! The lower half of a match's result: the coach's review and the graphs, both made from the replay.

use std::path::Path;
use std::time::Duration;

use egui::{Align, Layout, Ui, vec2};
use gemlock_core::{Game, Seat, Setup, Work};
use gemlock_runtime::{Background, Error, Preview, ReplayFile};
use gemlock_text::escape;
use gemlock_viewer::{Chronicle, Commentator, Graphs, ReviewChoice, ReviewPanel};

use crate::context::AppContext;

const HEIGHT: f32 = 280.0;

pub(super) struct Analysis<C: Commentator> {
    /// `None` if the game has no coach, or the replay cannot be read.
    review: Option<ReviewPanel<C::Game>>,
    shows_graphs: bool,
    /// The statistics for the graphs, while they are computed.
    loading: Option<Background<Chronicle<C>>>,
    chronicle: Result<Chronicle<C>, Error>,
    graphs: Graphs,
}

impl<C: Commentator> Analysis<C> {
    pub(super) fn new(
        context: &AppContext,
        preview: &Preview<C::Game>,
        replay: Option<&Path>,
    ) -> Self {
        let (replay, storage) = (replay.map(Path::to_owned), context.storage.clone());
        let has_coach = preview.world().game().coach().is_some();
        let review = replay.as_ref().filter(|_| has_coach).and_then(|path| {
            let replay = ReplayFile::open(&*storage, path).ok()?.replay().clone();
            ReviewPanel::new(replay, preview.seat().unwrap_or(Seat(0))).ok()
        });
        let loading = replay.ok_or(Error::new("the match was not recorded")).and_then(|path| {
            Background::spawn(&*context.platform, "graphs", move || {
                let file = ReplayFile::open(&*storage, &path)?.with_budget(Work::UNLIMITED);
                Ok(Chronicle::of(file.playback()?).0)
            })
        });
        let mut graphs = Graphs::default();
        graphs.emphasis = preview.seat();
        Self {
            review,
            shows_graphs: false,
            chronicle: Err(loading.as_ref().err().cloned().unwrap_or(Error::new("not read yet"))),
            loading: loading.ok(),
            graphs,
        }
    }

    /// Lays out the switch between the review and the graphs. `ui` runs from right to left.
    pub(super) fn show_tabs(&mut self, ui: &mut Ui) {
        if self.review.is_some() {
            ui.selectable_value(&mut self.shows_graphs, true, "Graphs");
            ui.selectable_value(&mut self.shows_graphs, false, "Coach");
        }
    }

    /// Returns what was clicked in the review.
    pub(super) fn show(&mut self, ui: &mut Ui, width: f32, setup: &Setup) -> Option<ReviewChoice> {
        let shown =
            ui.allocate_ui_with_layout(vec2(width, HEIGHT), Layout::top_down(Align::Min), |ui| {
                ui.set_min_height(HEIGHT);
                if let Some(review) = self.review.as_mut().filter(|_| !self.shows_graphs) {
                    return review.show(ui);
                }
                self.show_graphs(ui, setup);
                None
            });
        shown.inner
    }

    fn show_graphs(&mut self, ui: &mut Ui, setup: &Setup) {
        let now = Duration::from_secs_f64(ui.input(|input| input.time));
        if let Some(loaded) = self.loading.as_mut().and_then(|loading| loading.poll(now)) {
            self.chronicle = loaded;
            self.loading = None;
        }
        let names: Vec<_> = setup.players.iter().map(|player| escape(&player.name)).collect();
        match &self.chronicle {
            _ if self.loading.is_some() => drop(ui.weak("Reading the replay…")),
            Err(error) => drop(ui.weak(format!("There are no graphs: {error}"))),
            Ok(chronicle) => drop(self.graphs.show(ui, chronicle, &names, &setup.lineup)),
        }
    }
}
