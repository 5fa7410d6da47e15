//! The drawer with the coach's review.

use egui::Ui;
use gemlock_core::review::ReviewError;
use gemlock_core::{Frame, Game, Seat};
use gemlock_text::sentence;

use super::{ReplayPlayer, StreamState};
use crate::{Commentator, Focus, ReviewChoice, ReviewPanel};

/// Starts the review when it is first shown, and follows the camera with its advice.
pub(super) struct CoachDrawer<G: Game> {
    panel: Option<Result<ReviewPanel<G>, ReviewError>>,
    /// The focus in the last rendered frame that showed the drawer.
    focus: Focus,
}

impl<G: Game> CoachDrawer<G> {
    pub(super) fn new() -> Self {
        Self { panel: None, focus: Focus::All }
    }

    /// `horizon` is the last frame about which it may show anything, if the result is hidden.
    pub(super) fn show<C: Commentator<Game = G>>(
        &mut self,
        ui: &mut Ui,
        recorded: &ReplayPlayer<C>,
        focus: Focus,
        horizon: Option<Frame>,
        can_take_over: bool,
    ) -> Option<ReviewChoice> {
        if *recorded.stream() != StreamState::Ended {
            ui.weak("The coach reviews a match once it has ended.");
            return None;
        }
        let replay = recorded.replay();
        let has_grown = |panel: &ReviewPanel<G>| panel.replay().frames() != replay.frames();
        if self.panel.take_if(|panel| panel.as_ref().is_ok_and(has_grown)).is_some() {
            self.focus = Focus::All;
        }
        let panel =
            match self.panel.get_or_insert_with(|| ReviewPanel::new(replay.clone(), Seat(0))) {
                Ok(panel) => panel,
                Err(error) => {
                    ui.weak(sentence(&format!("{error}.")));
                    return None;
                }
            };
        if std::mem::replace(&mut self.focus, focus) != focus
            && let Focus::Seat(seat) = focus
        {
            panel.select(seat);
        }
        panel.cursor = Some(recorded.frame());
        panel.horizon = horizon;
        panel.can_take_over = can_take_over;
        panel.show(ui)
    }
}
