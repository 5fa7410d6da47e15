//! What the hotkeys do.

use egui::{Rect, Ui};
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::{Command, Hex, SendKind, Talent, Track};
use gemlock_renderer::Vec2;
use gemlock_viewer::{Action, Focus, Keys};

use crate::actions::*;
use crate::context::SeatContext;
use crate::panels::to_pixel;
use crate::state::{Intent, PlayerAction, Selection, Tool, UiState};

const PAN_POINTS_PER_S: f32 = 700.0;
const ZOOM_FACTOR_PER_S: f32 = 4.0;

pub(super) fn handle(
    ui: &Ui,
    free_area: Rect,
    keys: &Keys,
    cx: &SeatContext<'_>,
    state: &mut UiState,
) {
    move_camera(ui, free_area, keys, cx, state);
    select(keys, cx, state);
    let bindings: [(Action, Intent); _] = [
        (PLACE_NEXT, PlayerAction::BuildOnTemplate.into()),
        (COMBINE, PlayerAction::CombineBest.into()),
        (KEEP, PlayerAction::Keep.into()),
        (PRIORITY, PlayerAction::CyclePriority.into()),
        (REMOVE, PlayerAction::RemoveStones.into()),
        (ACTIVATE, PlayerAction::Activate.into()),
        (AUTOCAST, PlayerAction::ToggleAutocast.into()),
        (METEOR, Intent::ToggleTool(Tool::Meteor)),
        (AUTO_METEOR, PlayerAction::ToggleAutoMeteor.into()),
        (FAVOUR, PlayerAction::Favour.into()),
        (MOVE_HERO, Intent::ToggleTool(Tool::MoveHero)),
        (EDIT_MAZE, Intent::ToggleTool(Tool::Template)),
        (LAY_STONE, Intent::ToggleTool(Tool::Stone)),
        (RECUT, Intent::ToggleTool(Tool::Recut)),
        (DISPEL, Command::Dispel.into()),
        (WAVE_CARD, Intent::ToggleWaveCard),
        (INVEST, Command::Invest.into()),
        (READY, PlayerAction::Ready.into()),
    ];
    let intents = (bindings.into_iter())
        .filter_map(|(action, intent)| keys.pressed(&action).then_some(intent))
        .chain(pressed::<Track>(keys, &UPGRADES).map(|track| PlayerAction::Upgrade(track).into()))
        .chain(pressed::<Hex>(keys, &HEXES).map(|hex| PlayerAction::Hex(hex).into()))
        .chain(pressed::<SendKind>(keys, &SENDS).map(|send| Command::Send(send).into()))
        .chain(pressed::<Talent>(keys, &TALENTS).map(|talent| Command::Learn(talent).into()));
    for intent in intents {
        state.apply(cx, intent);
    }
}

fn select(keys: &Keys, cx: &SeatContext<'_>, state: &mut UiState) {
    if keys.pressed(&SELECT_ALL) {
        state.apply(cx, Intent::Inspect(Selection::of_towers(cx.board, |_| true)));
    }
    if keys.pressed(&SELECT_ALIKE)
        && let Some(alike) = state.selection().with_same_types(cx.board)
    {
        state.apply(cx, Intent::Inspect(alike));
    }
    if keys.pressed(&NEXT_GEM) {
        let mut gems = cx.board.fresh_gems().map(|(_, gem)| gem.cell);
        let next = gems.clone().skip_while(|&cell| !state.selection().contains(cell)).nth(1);
        state.apply(cx, Intent::Inspect(Selection::of(next.or(gems.next()))));
    }
}

fn move_camera(ui: &Ui, free_area: Rect, keys: &Keys, cx: &SeatContext<'_>, state: &mut UiState) {
    let (focus, players) = (state.camera().focus(), cx.world.players());
    if keys.pressed(&OVERVIEW) {
        let home = Focus::Seat(cx.seat);
        state.look_at(if focus == home && players > 1 { Focus::All } else { home });
    }
    if keys.pressed(&NEXT_RIVAL) {
        let next = if let Focus::Seat(seat) = focus { usize::from(seat.0) + 1 } else { 0 };
        state.look_at(Focus::Seat(Seat((next % players) as u8)));
    }
    let seconds = ui.input(|input| input.unstable_dt).min(0.1);
    let pans = PANS.iter().zip([Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y]);
    let direction: Vec2 = pans.filter(|(action, _)| keys.held(action)).map(|(_, pan)| pan).sum();
    let inwards = f32::from(keys.held(&ZOOM_IN)) - f32::from(keys.held(&ZOOM_OUT));
    let camera = state.camera_mut();
    camera.pan(direction * PAN_POINTS_PER_S * ui.pixels_per_point() * seconds);
    camera.zoom(ZOOM_FACTOR_PER_S.powf(inwards * seconds), to_pixel(ui, free_area.center()));
}

/// The variants of `C` whose keys went down. `actions` has one action a variant, in order.
fn pressed<'a, C: Choice>(keys: &'a Keys, actions: &'a [Action]) -> impl Iterator<Item = C> + 'a {
    C::ALL.iter().zip(actions).filter(|(_, action)| keys.pressed(action)).map(|(&choice, _)| choice)
}
