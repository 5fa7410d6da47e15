//! The tooltip of a hovered or pinned creep.

use egui::{Id, PopupAnchor, Tooltip, Ui, pos2};
use gemlock_core::Seat;
use gemlock_gemtd::state::Creep;
use gemlock_gemtd::{SendKind, board};
use gemlock_renderer::Vec2;
use gemlock_viewer::{Focus, theme};

use crate::context::SeatContext;
use crate::format::title;
use crate::panels::tooltip_title;
use crate::playfield::point;
use crate::scene::{CameraRig, MatchScene};
use crate::{descriptions, icons};

/// The pointer picks a creep whose centre is at most this far away.
const PICK_RADIUS_CELLS: f32 = 0.6;

#[derive(Clone, Copy)]
pub(super) struct CreepId {
    seat: Seat,
    round: u8,
    /// [`Creep::id`], which is unique only within a wave.
    id: u16,
}

/// The creep at a pixel. None is picked in the overview of all boards.
pub(super) fn creep_at(
    cx: &SeatContext<'_>,
    scene: &MatchScene,
    camera: &CameraRig,
    pixel: Vec2,
) -> Option<CreepId> {
    let (seat, _) = camera.pick(pixel).filter(|_| camera.focus() != Focus::All)?;
    let (board, at) = (board(cx.world, seat), camera.board_camera(seat).to_world(pixel));
    let distance = |creep: &Creep| point(scene.cache(seat).position(cx.rules, creep)).distance(at);
    let creeps = board.creeps.iter().map(|creep| (creep.id, distance(creep)));
    let (id, distance) = creeps.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance <= PICK_RADIUS_CELLS).then_some(CreepId { seat, round: board.player.round, id })
}

/// Shows nothing if the creep is dead or out of view.
pub(super) fn show(
    ui: &Ui,
    cx: &SeatContext<'_>,
    scene: &MatchScene,
    camera: &CameraRig,
    CreepId { seat, round, id }: CreepId,
) {
    let (board, cache, now) = (board(cx.world, seat), scene.cache(seat), cx.now);
    let creep = board.creeps.iter().find(|creep| creep.id == id && board.player.round == round);
    let Some(creep) = creep.filter(|_| camera.shows(seat)) else { return };
    let pixel = camera.board_camera(seat).to_pixel(point(cache.position(cx.rules, creep)));
    if !camera.viewport().contains(pixel) {
        return;
    }
    let kind = &cx.rules.creeps[creep.kind];
    let status_effects = [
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
            ui.add(icons::creep(ui, kind, 28.0));
            tooltip_title(ui, title(cx.rules.creeps.name(creep.kind)));
        });
        let [health, whole] =
            [creep.health, creep.max_health].map(|health| theme::grouped(health.into()));
        ui.label(format!("{health} of {whole} health"));
        let length = cache.route(kind.flying).length();
        ui.label(format!("{:.0} cells from the exit", (length - creep.progress).to_f32()));
        if (1..=SendKind::COUNT).contains(&usize::from(creep.sent)) {
            ui.label(format!("Sent by {}", cx.name(board.versus.attacker)));
        }
        for (_, text) in status_effects.iter().filter(|(applies, _)| *applies) {
            ui.colored_label(theme::WARNING, text);
        }
        ui.weak(descriptions::creep(cx.rules, kind, round));
    });
}
