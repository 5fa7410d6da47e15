//! Gem TD in the window: wires the panels, the pointer and the hotkeys to the UI's state.

mod attack_arrows;
mod creep_card;
mod help;
mod hex_alert;
mod hints;
mod hotkeys;
mod overlay;
mod pointer;
mod site_label;
#[cfg(test)]
mod tests;
mod tooltips;
mod wave_card;

use std::path::Path;

use egui::Ui;
use gemlock_core::{Frame, Seat, Setup};
use gemlock_gemtd::{Event, GemTd, Happening};
use gemlock_renderer::Scene;
use gemlock_viewer::{Action, Controls, Focus, Interface, Showing, Sounds, theme};

use self::pointer::Pointer;
use crate::commentary::GemTdCommentator;
use crate::context::SeatContext;
use crate::panels::{self, Panels};
use crate::scene::MatchScene;
use crate::state::UiState;
use crate::tutorial::{self, Tutorial};
use crate::{actions, poster};

/// Beside the placings, the viewer's banner gets a strip this high, and so covers no board's name.
const RESULT_BANNER_HEIGHT: f32 = 56.0;

/// Lets the user play or watch a match of Gem TD in the window.
pub struct GemTdInterface {
    local_seat: Option<Seat>,
    scene: MatchScene,
    state: UiState,
    panels: Panels,
    pointer: Pointer,
    tutorial: Option<Tutorial>,
}

impl Interface for GemTdInterface {
    type Game = GemTd;
    type Commentator = GemTdCommentator;

    const TITLE: &'static str = "Gem Tower Defense";
    const ACTIONS: &'static [Action] = actions::ALL;
    const SCORED_MODES: &'static [&'static str] = &["solo", "party"];
    const TUTORIAL: Option<gemlock_viewer::Tutorial> = Some(tutorial::MATCH);

    fn poster(scene: &mut Scene, time: f64) {
        poster::draw(scene, time);
    }

    fn blurb(name: &str) -> &'static str {
        help::blurb(name)
    }

    fn new(setup: &Setup, game: &GemTd, seat: Option<Seat>, folder: &Path) -> Self {
        Self {
            local_seat: seat,
            scene: MatchScene::new(setup, game, seat),
            state: UiState::new(game, setup.players.len(), seat, folder),
            panels: Panels::default(),
            pointer: Pointer::default(),
            tutorial: seat.and_then(|_| Tutorial::new(setup, game)),
        }
    }

    /// Only a rival's board can roll back, and its fall is not announced on a guess.
    fn waits_for_confirmation(&self, event: &Event) -> bool {
        Some(event.seat) != self.local_seat
            && matches!(
                event.what,
                Happening::Fell | Happening::Hexed { .. } | Happening::Deflected { .. }
            )
    }

    fn hear(&mut self, _: Frame, event: &Event, sounds: &mut Sounds) {
        self.scene.on_event(event, self.state.camera().focus(), sounds);
        self.state.messages_mut().on_event(event, self.local_seat, self.scene.roster());
    }

    fn control(
        &mut self,
        ui: &mut Ui,
        showing: &Showing<'_, GemTd>,
        controls: &mut Controls<'_, GemTd>,
    ) {
        let Self { local_seat, scene, state, panels, pointer, tutorial } = self;
        let keys = controls.keys;
        state.choose_subject(showing.world);
        scene.observe(showing.world);
        let seat = state.subject();
        let cx = &SeatContext::new(showing, seat, *local_seat, scene);
        state.refresh(cx);
        state.deselect_empty_cells(cx);

        if showing.is_clean {
            panels::scoreboard::show(ui, cx, state.camera().focus());
        } else {
            // The replay viewer binds a player's other keys to its own controls.
            let spectator_keys = local_seat
                .is_none()
                .then(|| keys.only(&[&actions::TABS[..], &[actions::WAVE_CARD]].concat()));
            for intent in panels.show(ui, cx, state, spectator_keys.as_ref().unwrap_or(keys)) {
                state.apply(cx, intent);
            }
        }
        if let Some(tutorial) = tutorial.as_mut().filter(|_| *local_seat == Some(seat)) {
            tutorial.show(ui, keys, cx, state, controls.sounds);
        }
        controls.free_area = ui.available_rect_before_wrap();
        pointer.handle_input(ui, controls.free_area, cx, scene, state);
        if local_seat.is_some() {
            state.sync_mazes(cx, &*controls.storage);
        }
        hotkeys::handle(ui, controls.free_area, keys, cx, state);

        state.preview_build(cx, pointer.hovered_cell(seat));
        tooltips::show(ui, controls.free_area, cx, scene, state, pointer);
        if !showing.is_clean {
            wave_card::show(ui, controls.free_area, keys, cx, state);
        }
        hex_alert::show(ui, &mut controls.free_area, keys, cx, state);
        if showing.wants_hints && cx.is_own && tutorial.is_none() {
            controls.has_seen_hints = hints::show(ui, &mut controls.free_area, keys, cx, state);
        }
        if showing.is_clean && showing.world.is_over() {
            controls.free_area.set_height(RESULT_BANNER_HEIGHT);
        }
        state.submit(cx, controls);
        state.messages_mut().show(ui, controls.free_area, showing.time, controls.sounds);
    }

    fn draw(&mut self, showing: &Showing<'_, GemTd>, scene: &mut Scene) {
        scene.set_background(theme::paint(theme::PANEL));
        self.scene.draw(showing, self.state.camera(), scene);
        // The world may have changed since `control`.
        let seat = self.state.subject();
        let cx = &SeatContext::new(showing, seat, self.local_seat, &self.scene);
        self.state.refresh(cx);
        self.state.preview_build(cx, self.pointer.hovered_cell(seat));
        let sites = self.tutorial.as_ref().map(|it| it.sites(cx, &self.state)).unwrap_or_default();
        overlay::draw(scene, cx, &self.state, &self.pointer, self.panels.hovered_offer(), &sites);
        attack_arrows::draw(scene, cx, self.state.camera());
    }

    fn look_at(&mut self, focus: Focus) {
        self.state.look_at(focus);
    }

    fn focus(&self) -> Focus {
        self.state.camera().focus()
    }

    fn forget(&mut self) {
        self.scene.clear_effects();
        self.state.messages_mut().clear();
    }

    fn cancel(&mut self) -> bool {
        self.state.cancel_tool()
            || self.pointer.unpin_creep()
            || self.state.clear_selection()
            || self.state.close_wave_card()
    }

    fn help(&self, ui: &mut Ui, game: &GemTd) {
        help::show(ui, game);
    }
}
