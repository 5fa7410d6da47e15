//! Everyone in the match: their lives, what they are doing, and their connection.

use egui::{Align2, Ui, vec2};
use gemlock_core::{Game, Seat};
use gemlock_gemtd::{Mode, board};
use gemlock_viewer::{Focus, Interface, Keys, Presence, Trouble, theme};

use crate::hud::icon::Icon;
use crate::hud::status;
use crate::play::widgets::{Plate, ink, resource_icon, topic};
use crate::play::{GemTdInterface, Table, actions};

impl GemTdInterface {
    pub(super) fn show_players(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let world = table.world;
        if table.game.mode() != Mode::Versus {
            let score = table.game.standings(world.parts()).first().map_or(0, |team| team.score);
            ui.label(egui::RichText::new(format!("Score {}", theme::grouped(score))).size(18.0))
                .on_hover_text("Waves, kills, gold and the lives that are left. Fast and perfect waves count more.");
        }
        if world.players() == 1 {
            return;
        }
        ui.horizontal(|ui| {
            ui.label(theme::caption("Players"));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let is_all = self.stage.crane.focus() == Focus::All;
                let button = ui.add(egui::Button::new("All boards").small().selected(is_all));
                if button
                    .on_hover_text(keys.titled(actions::OVERVIEW.label, &actions::OVERVIEW))
                    .clicked()
                {
                    self.look_at(if is_all { Focus::Seat(table.seat) } else { Focus::All });
                }
            });
        });
        for seat in Seat::all(world.players()) {
            if self.show_player(ui, table, seat) {
                self.look_at(Focus::Seat(seat));
            }
        }
    }

    fn show_player(&self, ui: &mut Ui, table: &Table<'_>, seat: Seat) -> bool {
        let (board, name) = (board(table.world, seat), &self.names[seat.index()]);
        let (is_in_view, is_out) =
            (self.stage.crane.focus() == Focus::Seat(seat), table.world.is_out(seat));
        let plate = Plate::new(ui, name, vec2(ui.available_width(), 38.0), !is_out, is_in_view);
        plate.clipped_text([8.0, -9.0], name, 14.0, theme::seat(seat), 140.0);
        plate.image(Align2::RIGHT_TOP, [-7.0, 5.0], &resource_icon(ui, Icon::Lives, 12.0));
        plate.text(Align2::RIGHT_TOP, [-22.0, 2.0], board.player.lives, 14.0, theme::TEXT);
        let share = board.player.lives as f32 / table.rules.round.lives.get() as f32;
        plate.gauge(share, ink(crate::palette::health(share)));

        let (doing, color) = status(table.world, board);
        let doing = format!("Wave {} · {doing}", board.player.round);
        plate.clipped_text(
            [8.0, 7.0],
            &doing,
            11.5,
            ink(color).lerp_to_gamma(theme::MUTED, 0.4),
            160.0,
        );
        let presence = table.showing.presences.get(seat.index()).copied().unwrap_or_default();
        let (link, color, meaning) = describe(presence);
        plate.text(Align2::RIGHT_CENTER, [-7.0, 7.0], link, 11.5, color);

        let is_rival = table.is_versus() && table.is_own && seat != table.seat;
        let (gets_sends, gets_hexes) =
            (table.board.versus.target == seat, self.victim(table) == Some(seat));
        let marks =
            [(gets_sends, "➡", "Your sends go here."), (gets_hexes, "★", "Your hexes go here.")];
        let marks = marks.into_iter().filter(|(holds, ..)| *holds && is_rival);
        let signs: String = marks.clone().map(|(_, sign, _)| sign).collect();
        plate.text(Align2::RIGHT_TOP, [-48.0, 3.0], signs, 13.0, ink(crate::palette::ESSENCE));
        plate.explained(None::<&str>, |ui| {
            topic(ui, name);
            ui.label(format!("{} lives. Click to look at this board.", board.player.lives));
            marks.for_each(|(_, sign, meaning)| drop(ui.label(format!("{sign} {meaning}"))));
            meaning.inspect(|meaning| drop(ui.colored_label(color, *meaning)));
        })
    }
}

fn describe(presence: Presence) -> (String, egui::Color32, Option<&'static str>) {
    let (word, meaning) = match (presence.trouble, presence.ping_ms) {
        _ if presence.is_away => ("away", "They are not connected. The timer builds for them."),
        (Some(Trouble::Machine), _) => {
            ("slow PC", "Their computer cannot keep up, and holds up the match.")
        }
        (Some(_), _) => ("lagging", "Their connection holds up the match."),
        (None, Some(ping)) => {
            return (
                format!("{ping} ms"),
                theme::MUTED,
                Some("The figure in ms is your ping to them."),
            );
        }
        (None, None) => return (String::new(), theme::MUTED, None),
    };
    (word.to_owned(), theme::DANGER, Some(meaning))
}
