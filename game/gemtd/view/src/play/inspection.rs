//! The card of the creep under the pointer, or of one that was clicked.

use egui::{Id, PopupAnchor, Tooltip, Ui, pos2};
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::state::Creep;
use gemlock_gemtd::{SendKind, board};
use gemlock_renderer::Vec2;
use gemlock_viewer::{Focus, theme};

use super::widgets::{creep_icon, topic};
use super::{GemTdInterface, Table, descriptions};
use crate::format::title;
use crate::playfield::point;

/// How near to a creep's middle the pointer must be.
const REACH_CELLS: f32 = 0.6;

/// A creep's board, round and number within the wave.
pub(super) type CreepId = (Seat, u8, u16);

impl GemTdInterface {
    /// The creep that is nearest to a pixel of a board that is seen from close up.
    pub(super) fn creep_at(&self, table: &Table<'_>, pixel: Vec2) -> Option<CreepId> {
        let (seat, _) =
            self.stage.pick(pixel).filter(|_| self.stage.crane.focus() != Focus::All)?;
        let (board, at) = (board(table.world, seat), self.stage.camera(seat).to_world(pixel));
        let away = |creep: &Creep| (creep.id, self.place_of(table, seat, creep).distance(at));
        let (id, away) = board.creeps.iter().map(away).min_by(|a, b| a.1.total_cmp(&b.1))?;
        (away <= REACH_CELLS).then_some((seat, board.player.round, id))
    }

    fn place_of(&self, table: &Table<'_>, seat: Seat, creep: &Creep) -> Vec2 {
        point(self.stage.cache(seat).position(table.rules, creep))
    }

    /// `None` if that creep is not in the picture.
    pub(super) fn show_creep(
        &self,
        ui: &Ui,
        table: &Table<'_>,
        (seat, round, id): CreepId,
    ) -> Option<()> {
        let board = Some(board(table.world, seat))
            .filter(|board| board.player.round == round && self.stage.shows(seat))?;
        let creep = board.creeps.iter().find(|creep| creep.id == id)?;
        let pixel = self.stage.camera(seat).to_pixel(self.place_of(table, seat, creep));
        self.stage.crane.viewport().contains(pixel).then_some(())?;
        let (kind, now) = (&table.rules.creeps[creep.kind], table.now);
        let sent = creep.sent.checked_sub(1).and_then(|send| SendKind::ALL.get(usize::from(send)));
        let sender = sent.and(self.names.get(board.versus.attacker.index()));
        let afflictions = [
            (creep.slow(now) > 0, format!("Slowed by {}%", creep.slow(now))),
            (creep.poison(now) > 0, format!("Poisoned for {} a tick", creep.poison(now))),
            (creep.armour_break(now) > 0, format!("Armour broken by {}", creep.armour_break(now))),
            (now < creep.stunned_until, "Stunned".to_owned()),
            (creep.loot.0 > 0, format!("Carries {} gold", creep.loot.0)),
        ];
        let anchor = PopupAnchor::Position(pos2(pixel.x, pixel.y) / ui.pixels_per_point());
        let mut card =
            Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), Id::unique("creep"), anchor)
                .gap(18.0);
        card.popup = card.popup.interactable(false);
        card.show(|ui| {
            ui.horizontal(|ui| {
                ui.add(creep_icon(ui, kind, 28.0));
                topic(ui, title(table.rules.creeps.name(creep.kind)));
            });
            let [health, whole] =
                [creep.health, creep.max_health].map(|health| theme::grouped(health.into()));
            ui.label(format!("{health} of {whole} health"));
            let length = self.stage.cache(seat).route(kind.flying).length();
            ui.label(format!("{:.0} cells from the exit", (length - creep.progress).to_f32()));
            sender.inspect(|name| drop(ui.label(format!("Sent by {name}"))));
            afflictions
                .iter()
                .filter(|(holds, _)| *holds)
                .for_each(|(_, text)| drop(ui.colored_label(theme::WARNING, text)));
            ui.weak(descriptions::creep(table.rules, kind, round));
        });
        Some(())
    }
}
