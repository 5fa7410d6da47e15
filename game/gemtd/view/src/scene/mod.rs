//! The boards of a match in one world, the camera over them, and the effects of events.

mod board_view;
mod camera;
mod effects;
mod sounds;

use gemlock_core::{Seat, Setup, World};
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, Event, GemTd, board};
use gemlock_renderer::Scene;
use gemlock_viewer::{Focus, Showing, Sounds};

use self::board_view::BoardView;
pub(crate) use self::camera::CameraRig;
use self::effects::EventEffects;
pub(crate) use self::sounds::{LESSON_DONE, REFUSED, TICK};
use crate::playfield::{self, PlayerBoard};
use crate::roster::Roster;

/// Draws the boards of a match, with the effects of recent events.
pub(crate) struct MatchScene {
    roster: Roster,
    local_seat: Option<Seat>,
    boards: Vec<BoardView>,
    caches: Vec<Cache>,
    effects: EventEffects,
}

impl MatchScene {
    /// With no `local_seat`, the scene is a spectator's, and hides nothing.
    pub(crate) fn new(setup: &Setup, game: &GemTd, local_seat: Option<Seat>) -> Self {
        let players = setup.players.len();
        Self {
            roster: Roster::new(setup),
            local_seat,
            boards: Seat::all(players).map(|_| BoardView::default()).collect(),
            caches: Seat::all(players).map(|_| Cache::new(game)).collect(),
            effects: EventEffects::default(),
        }
    }

    pub(crate) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Starts the effect and the sound of an event.
    pub(crate) fn on_event(&mut self, event: &Event, focus: Focus, sounds: &mut Sounds) {
        if self.boards.get(event.seat.index()).is_none_or(BoardView::is_censored) {
            return;
        }
        let is_in_view = focus == Focus::Seat(event.seat);
        let is_own = self.local_seat.map_or(is_in_view, |seat| seat == event.seat);
        if let Some(cue) = sounds::cue_for(event.what, is_own, is_in_view) {
            sounds.play(cue);
        }
        self.effects.push(event);
    }

    pub(crate) fn clear_effects(&mut self) {
        self.effects = EventEffects::default();
    }

    /// Updates the caches for the state that is about to be shown.
    pub(crate) fn observe(&mut self, world: &World<GemTd>) {
        let is_playing = |&seat: &Seat| board(world, seat).phase() != Phase::Fallen;
        let has_secrets = !world.is_over() && !world.game().has_open_draft();
        let player = self.local_seat.filter(is_playing).filter(|_| has_secrets);
        for ((seat, view), cache) in
            Seat::all(world.players()).zip(&mut self.boards).zip(&mut self.caches)
        {
            view.observe(
                world,
                seat,
                player.filter(|&player| player != seat).map(|player| board(world, player)),
            );
            cache.refresh(world.game(), view.board(world, seat));
        }
    }

    /// A board as the local player may see it.
    pub(crate) fn board<'a>(&'a self, world: &'a World<GemTd>, seat: Seat) -> &'a Board {
        self.boards[seat.index()].board(world, seat)
    }

    /// The routes and tower stats of that board.
    pub(crate) fn cache(&self, seat: Seat) -> &Cache {
        &self.caches[seat.index()]
    }

    /// Adds the boards that `rig` has in view.
    pub(crate) fn draw(
        &mut self,
        showing: &Showing<'_, GemTd>,
        rig: &CameraRig,
        scene: &mut Scene,
    ) {
        let world = showing.world;
        self.observe(world);
        let shown = rig.seats().filter(|&seat| rig.board_rect(seat).overlaps(rig.viewport()));
        let shown: Vec<_> = shown.map(|seat| (seat, rig.board_camera(seat))).collect();
        for &(seat, camera) in &shown {
            let cache = &self.caches[seat.index()];
            let view = &mut self.boards[seat.index()];
            scene.append(view.static_scene(world, seat, cache, &self.roster, camera, scene.size()));
        }
        scene.settle();

        self.effects.advance(showing, |seat| shown.iter().any(|&(other, _)| other == seat));
        for &(seat, camera) in &shown {
            let (player, mut layer) =
                (self.player_board(world, seat, showing.lag), scene.layer(camera));
            if !player.has_fallen() {
                playfield::draw_dynamic(&mut layer, &player);
            }
            self.effects.draw(&mut layer, &player, showing);
        }
    }

    pub(crate) fn player_board<'a>(
        &'a self,
        world: &'a World<GemTd>,
        seat: Seat,
        lag: f32,
    ) -> PlayerBoard<'a> {
        self.boards[seat.index()].player_board(world, seat, self.cache(seat), &self.roster, lag)
    }
}
