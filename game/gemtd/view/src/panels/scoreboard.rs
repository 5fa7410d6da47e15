//! The panels of the caster's view: the scoreboard, and at the end the placings.

use egui::{Align2, Frame, Panel, RichText, Ui, vec2};
use gemlock_core::{Choice, Game, Standing};
use gemlock_gemtd::{TICK_RATE, board, boards};
use gemlock_viewer::{Focus, theme};

use super::{Card, LEFT_WIDTH, column_width, player_card, players, side_panel};
use crate::context::SeatContext;
use crate::format::{abbreviated, ordinal, title};
use crate::icons;

/// The wave, the clock, and everyone's hero, lives, income and maze length, in one row.
pub(crate) fn show(ui: &mut Ui, cx: &SeatContext<'_>, focus: Focus) {
    let panel =
        Panel::top("scoreboard").exact_size(44.0).resizable(false).show_separator_line(false);
    panel.frame(Frame::new().inner_margin(vec2(8.0, 5.0))).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.horizontal(|ui| {
            let round = boards(cx.world).map(|(_, board)| board.player.round).max().unwrap_or(1);
            let wave = format!("Wave {round}");
            let card = Card::plain(ui, &wave, vec2(72.0, player_card::HEIGHT));
            card.text(Align2::LEFT_TOP, [0.0, -1.0], &wave, 17.0, theme::ACCENT);
            let clock = cx.now.clock(TICK_RATE);
            card.text(Align2::LEFT_BOTTOM, [0.0, 0.0], clock, 13.0, theme::MUTED);
            let width = column_width(ui, cx.world.players()).min(260.0);
            for seat in cx.roster.groups().into_iter().flat_map(|(_, seats)| seats) {
                player_card::show_narrow(ui, cx, seat, focus, width);
            }
        });
    });
    if cx.world.is_over() {
        side_panel(Panel::left("placings"), LEFT_WIDTH).show(ui, |ui| show_placings(ui, cx));
    }
}

/// Every player of a match that is over, the best first.
pub(super) fn show_placings(ui: &mut Ui, cx: &SeatContext<'_>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.label(RichText::new("Placings").size(19.0).color(theme::ACCENT));
    players::show_team_score(ui, cx);
    for standing in cx.game.standings(cx.world.parts()) {
        let (seat, place) = (standing.seat, ordinal(standing.rank));
        let (name, size) = (cx.name(seat), vec2(ui.available_width(), 54.0));
        let card = Card::new(ui, &format!("{place}: {name}"), size, true, standing.won);
        let color = if standing.won { theme::ACCENT } else { theme::TEXT };
        card.text(Align2::LEFT_CENTER, [7.0, 0.0], place, 17.0, color);
        card.image(Align2::LEFT_CENTER, [38.0, 0.0], &icons::hero(ui, cx, seat, 32.0));
        let width = size.x - 78.0;
        card.clipped_text([74.0, -16.0], name, 14.0, cx.color(seat), width);
        let hero = cx.hero_class(seat).map(|class| format!("{} · ", title(class.name())));
        let finish = hero.unwrap_or_default() + &describe_finish(cx, &standing);
        card.clipped_text([74.0, 0.0], &finish, 11.0, theme::MUTED, width);
        player_card::paint_figures(ui, &card, [74.0, 16.0], &player_card::figures(cx, seat));
    }
}

/// How a player's match ended.
pub(super) fn describe_finish(cx: &SeatContext<'_>, standing: &Standing) -> String {
    let player = &board(cx.world, standing.seat).player;
    match (cx.world.is_out(standing.seat), player.surrendered.get()) {
        (true, true) => format!("gave up in wave {}", player.round),
        (true, false) => format!("fell in wave {}", player.round),
        (false, _) if cx.is_versus() => {
            format!("{} left", crate::descriptions::lives(player.lives))
        }
        (false, _) => format!("score {}", abbreviated(standing.score)),
    }
}
