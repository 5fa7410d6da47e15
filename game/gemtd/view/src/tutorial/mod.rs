//! The tutorial: a panel of lessons under the board, and squares on the board to build on.

mod lessons;

use egui::{Frame, Panel, RichText, Ui, vec2};
use gemlock_core::{Choice, Setup};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::map::Cell;
use gemlock_viewer::{Keys, Sounds, theme};

pub(crate) use self::lessons::Lesson;
use self::lessons::Pupil;
use crate::context::SeatContext;
use crate::format::title;
use crate::path_preview::PathPreview;
use crate::scene::LESSON_DONE;
use crate::state::UiState;

pub(crate) const MATCH: gemlock_viewer::Tutorial =
    gemlock_viewer::Tutorial { mode: "versus", ruleset: "tutorial", players: 2, seed: 1 };

const PANEL_HEIGHT: f32 = 116.0;

/// The walls that the lessons suggest on the board of `tutorial.toml`, one a round: each has its
/// column, and its rows in the order of building.
const WALLS: [(u8, [u8; 5]); 4] =
    [(7, [0, 1, 2, 3, 4]), (9, [6, 5, 4, 3, 2]), (5, [6, 5, 4, 3, 2]), (3, [0, 1, 2, 3, 4])];

pub(crate) struct Tutorial {
    bare_length: f32,
    /// How many lessons were done in the last rendered frame.
    done: Option<usize>,
}

impl Tutorial {
    /// `None` unless the match is the tutorial.
    pub(crate) fn new(setup: &Setup, game: &GemTd) -> Option<Self> {
        (setup.ruleset_name == MATCH.ruleset && setup.mode == MATCH.mode)
            .then(|| Self { bare_length: PathPreview::new(game.layout()).length(), done: None })
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        keys: &Keys,
        cx: &SeatContext<'_>,
        state: &UiState,
        sounds: &mut Sounds,
    ) {
        let pupil = Pupil { cx, state, bare_length: self.bare_length };
        let done = Lesson::ALL.iter().filter(|&&lesson| pupil.has_done(lesson)).count();
        if self.done.replace(done).is_some_and(|before| done > before) {
            sounds.play(&LESSON_DONE);
        }
        let current = pupil.current();
        let (heading, text) = pupil.instruction(current, keys);
        let frame = Frame::new().fill(theme::CARD).inner_margin(vec2(14.0, 8.0));
        let panel = Panel::bottom("lesson").exact_size(PANEL_HEIGHT).resizable(false).frame(frame);
        panel.show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(16.0, 4.0);
            ui.horizontal(|ui| {
                for &lesson in Lesson::ALL {
                    let (mark, color) = match pupil.has_done(lesson) {
                        true => ("✔".into(), theme::GOOD),
                        false if current == Some(lesson) => ("➡".into(), theme::ACCENT),
                        false => ((lesson.index() + 1).to_string(), theme::MUTED),
                    };
                    let name = title(lesson.name());
                    ui.label(RichText::new(format!("{mark} {name}")).size(13.0).color(color));
                }
            });
            ui.label(RichText::new(heading).size(19.0).color(theme::ACCENT));
            ui.label(RichText::new(text).size(15.0));
        });
    }

    /// The cells that the lessons suggest for the round's remaining gems, in order.
    pub(crate) fn sites(&self, cx: &SeatContext<'_>, state: &UiState) -> Vec<Cell> {
        let (towers, stones) = (cx.board.towers.iter(), cx.board.stones.iter());
        let built =
            towers.map(|it| (it.cell, it.round)).chain(stones.map(|it| (it.cell, it.round)));
        let is_old =
            |cell| built.clone().any(|(at, round)| at == cell && round < cx.board.player.round);
        // A wall that an earlier round has begun comes last, since it has no room for a line.
        let mut walls = WALLS.map(|(x, rows)| rows.map(|y| Cell::new(x, y)));
        walls.sort_by_key(|wall| wall.iter().any(|&cell| is_old(cell)));
        let count = if cx.can_build() { cx.board.player.lumber.into() } else { 0 };
        state.path().buildable(cx.game.layout(), walls.into_iter().flatten(), count)
    }
}
