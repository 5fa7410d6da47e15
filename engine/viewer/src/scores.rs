//! What the engine can show of any game from its standings alone.

use std::marker::PhantomData;

use egui::{Area, Grid, Id, Label, RichText, Ui, vec2};
use gemlock_core::{Game, Seat, Setup, Standing, World};

use crate::{Commentator, Highlight, Kind, Measure, theme};

/// The [`Commentator`] of a game that has no commentary. It graphs each player's score, and gives
/// statistics for each minute.
pub struct ScoreCommentator<G>(PhantomData<G>);

impl<G: Game> Commentator for ScoreCommentator<G> {
    type Game = G;

    const CHAPTER: &'static str = "minute";
    const MEASURES: &'static [Measure] = &[Measure { name: "score", is_total: false }];
    const KINDS: &'static [Kind] = &[];

    fn new(_: &World<G>) -> Self {
        Self(PhantomData)
    }

    fn chapters_done(world: &World<G>, _: Seat) -> u32 {
        let (frames, minute) = (world.frame().0, 60 * G::TICK_RATE);
        if world.is_over() { frames.div_ceil(minute) } else { frames / minute }
    }

    fn measure(&mut self, world: &World<G>, seat: Seat) -> Vec<f64> {
        let own = world.outcome().standings.into_iter().find(|standing| standing.seat == seat);
        vec![own.map_or(0, |own| own.score) as f64]
    }

    fn highlight(_: &World<G>, _: &G::Event) -> Option<Highlight> {
        None
    }
}

/// The points at the left that the scoreboard takes with its margins, for scores of up to five digits.
pub(crate) const SCOREBOARD_WIDTH: f32 = 236.0;

/// Lists the players with their scores in the top left corner of `ui`, best first.
pub(crate) fn show_scoreboard<G: Game>(
    ui: &Ui,
    setup: &Setup,
    world: &World<G>,
    own: Option<Seat>,
) {
    let area =
        Area::new(Id::unique("scoreboard")).interactable(false).order(egui::Order::Background);
    area.fixed_pos(ui.available_rect_before_wrap().min + vec2(12.0, 12.0)).show(ui.ctx(), |ui| {
        theme::card().show(ui, |ui| {
            ui.label(theme::caption(&world.frame().clock(G::TICK_RATE)));
            Grid::new("scores").min_col_width(24.0).min_row_height(18.0).show(ui, |ui| {
                let mut team = None;
                for standing in world.outcome().standings {
                    let Some(player) = setup.players.get(standing.seat.index()) else { continue };
                    let color = theme::player(&setup.lineup, standing.seat);
                    let own_team = setup.lineup.team_name(standing.seat);
                    if let Some((name, score)) =
                        own_team.zip(standing.figures.get(Standing::TEAM_SCORE))
                        && team.replace(name) != Some(name)
                    {
                        for text in [theme::title(name), score.to_string()] {
                            ui.label(
                                RichText::new(gemlock_text::escape(text)).size(18.0).color(color),
                            );
                        }
                        ui.end_row();
                    }
                    let name = RichText::new(gemlock_text::escape(&player.name));
                    let name = name.color(color);
                    let name = if own == Some(standing.seat) { name.underline() } else { name };
                    ui.vertical(|ui| {
                        ui.set_width(130.0);
                        ui.add(Label::new(name).truncate());
                    });
                    ui.label(theme::grouped(standing.score));
                    ui.end_row();
                }
            });
        });
    });
}
