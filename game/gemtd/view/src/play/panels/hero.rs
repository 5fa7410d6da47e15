//! The hero's level, talents and favoured gem.

use egui::{Align2, Ui, vec2};
use gemlock_core::Choice;
use gemlock_gemtd::{Command, Gem, Talent};
use gemlock_viewer::{Keys, icon, theme};

use super::{section, share};
use crate::format::title;
use crate::hud::level_progress;
use crate::play::pointer::Tool;
use crate::play::widgets::{Plate, gem_icon, topic};
use crate::play::{GemTdInterface, Table, actions, descriptions};
use crate::playfield::hero;

impl GemTdInterface {
    pub(super) fn show_hero(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        self.show_level(ui, table, keys);
        let points = table.board.hero.points;
        section(ui, &format!("Talents: {} to spend", gemlock_text::count(points, "point")));
        for pair in Talent::ALL.chunks(2) {
            let width = share(ui, 2);
            ui.horizontal(|ui| {
                pair.iter().for_each(|&talent| self.show_talent(ui, table, keys, talent, width))
            });
        }
        section(ui, "Favoured gem")
            .on_hover_text("Affinity and Mastery work on it. It is chosen once.");
        let (favourite, size) = (table.board.hero.favourite(), vec2(share(ui, Gem::COUNT), 34.0));
        ui.horizontal(|ui| {
            for &gem in Gem::ALL {
                let name = format!("Favour {}", title(gem.name()));
                let plate = Plate::new(
                    ui,
                    &name,
                    size,
                    favourite.is_none_or(|it| it == gem),
                    favourite == Some(gem),
                );
                plate.image(Align2::CENTER_CENTER, [0.0, 0.0], &gem_icon(ui, gem, 26.0));
                let is_clicked =
                    plate.response.on_hover_text(format!("{name}, once and for all")).clicked();
                self.commands.extend(is_clicked.then_some(Command::Favour(gem)));
            }
        });
    }

    fn show_level(&mut self, ui: &mut Ui, table: &Table<'_>, keys: &Keys) {
        let (state, color) = (&table.board.hero, crate::palette::seat(table.seat));
        let (to, share) = level_progress(table.rules, state);
        let plate = Plate::new(
            ui,
            "Move the hero",
            vec2(ui.available_width(), 54.0),
            true,
            self.tool == Tool::Hero,
        );
        let figure = icon(ui.ctx(), ("hero", table.seat.0), 44.0, |layer| {
            hero::draw_figure(layer, [0.0, 0.1].into(), 1.5, color)
        });
        plate.image(Align2::LEFT_TOP, [4.0, 2.0], &figure);
        plate.clipped_text(
            [56.0, -11.0],
            &format!("Level {}", state.level),
            17.0,
            theme::TEXT,
            120.0,
        );
        let progress = to.map_or("The highest level".into(), |to| {
            format!("{} of {to} experience", state.experience)
        });
        plate.clipped_text([56.0, 9.0], &progress, 12.0, theme::MUTED, 160.0);
        plate.text(
            Align2::RIGHT_CENTER,
            [-10.0, -2.0],
            keys.titled("Move", &actions::MOVE_HERO),
            13.0,
            theme::ACCENT,
        );
        plate.gauge(share, theme::seat(table.seat));
        let meaning = "Kills give experience. Click here and then on the board to move the hero and its auras, \
            or right-click the board.";
        if plate.response.on_hover_text(meaning).clicked() && table.is_own {
            self.toggle_tool(Tool::Hero);
        }
    }

    fn show_talent(
        &mut self,
        ui: &mut Ui,
        table: &Table<'_>,
        keys: &Keys,
        talent: Talent,
        width: f32,
    ) {
        let (rules, state, action) =
            (table.rules, &table.board.hero, &actions::TALENTS[talent.index()]);
        let (terms, refusal) =
            (&rules.hero.talents[talent], state.check_talent(rules, talent).err());
        let (rank, ranks) = (state.rank(talent), terms.ranks.get());
        let plate = Plate::new(
            ui,
            action.label,
            vec2(width, 62.0),
            refusal.is_none() || rank > 0,
            refusal.is_none(),
        );
        plate.text(Align2::LEFT_TOP, [7.0, 4.0], title(talent.name()), 14.0, theme::TEXT);
        plate.text(Align2::RIGHT_TOP, [-7.0, 5.0], format!("{rank}/{ranks}"), 13.0, theme::ACCENT);
        plate.paragraph([7.0, 23.0], descriptions::talent(rules, talent), 11.5, theme::MUTED);
        plate.gauge(rank as f32 / ranks.max(1) as f32, theme::ACCENT);
        let is_clicked = plate.explained(refusal, |ui| {
            topic(ui, keys.titled(&title(talent.name()), action));
            ui.label(format!("{}, for each rank.", descriptions::talent(rules, talent)));
            terms.requires.inspect(|parent| {
                drop(ui.weak(format!("It needs every rank of {}.", title(parent.name()))))
            });
        });
        self.commands.extend(is_clicked.then_some(Command::Learn(talent)));
    }
}
