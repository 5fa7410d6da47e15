//! The moving world of the window: all boards, a camera over them, and what events add.

mod board_view;
mod camera;
mod effects;
mod sounds;

use gemlock_core::{Seat, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{Cache, Event, GemTd, board};
use gemlock_renderer::{Camera, Color, Rect, Scene, Vec2};
use gemlock_viewer::{Focus, Showing, Sounds};

use self::board_view::BoardView;
use self::camera::BoardGrid;
pub(crate) use self::camera::CameraRig;
use self::effects::EventEffects;
pub(crate) use self::sounds::{REFUSED, TICK};
use crate::moment::{Moment, PlayerBoard};
use crate::playfield;

/// All boards of a match in one world, in motion. Pixels are the scene's.
pub(crate) struct MatchScene {
    pub(crate) crane: CameraRig,
    viewer: Option<Seat>,
    boards: Vec<BoardView>,
    caches: Vec<Cache>,
    effects: EventEffects,
}

impl MatchScene {
    /// What `viewer` sees, starting at their board. One who only watches sees everything.
    pub(crate) fn new(game: &GemTd, players: usize, viewer: Option<Seat>) -> Self {
        let places = BoardGrid::new(playfield::extent(game.layout().terrain()), players);
        let focus = viewer.or((players == 1).then_some(Seat(0))).map_or(Focus::All, Focus::Seat);
        Self {
            crane: CameraRig::new(places, focus),
            viewer,
            boards: Seat::all(players).map(|_| BoardView::default()).collect(),
            caches: Seat::all(players).map(|_| Cache::new(game)).collect(),
            effects: EventEffects::default(),
        }
    }

    /// Starts the effects and the sound of an event.
    pub(crate) fn hear(&mut self, event: &Event, sounds: &mut Sounds) {
        if self.boards.get(event.seat.index()).is_none_or(BoardView::is_censored) {
            return;
        }
        let is_in_view = self.crane.focus() == Focus::Seat(event.seat);
        let is_own = self.viewer.map_or(is_in_view, |viewer| viewer == event.seat);
        sounds::cue_for(event.what, is_own, is_in_view)
            .into_iter()
            .for_each(|cue| sounds.play(cue));
        self.effects.push(event);
    }

    /// Ends all effects.
    pub(crate) fn forget(&mut self) {
        self.effects = EventEffects::default();
    }

    /// Whether a board has a place in the world.
    pub(crate) fn shows(&self, seat: Seat) -> bool {
        self.crane.grid.seats().any(|seats| seats == seat)
    }

    /// Takes in the state that is about to be shown.
    pub(crate) fn observe(&mut self, world: &World<GemTd>) {
        let is_playing = |&seat: &Seat| board(world, seat).phase() != Phase::Fallen;
        let player = self.viewer.filter(is_playing).filter(|_| !world.is_over());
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

    /// A board as the viewer may see it.
    pub(crate) fn board<'a>(&'a self, world: &'a World<GemTd>, seat: Seat) -> &'a Board {
        self.boards[seat.index()].board(world, seat)
    }

    /// The routes and tower figures of that board.
    pub(crate) fn cache(&self, seat: Seat) -> &Cache {
        &self.caches[seat.index()]
    }

    /// The cell under a pixel.
    pub(crate) fn pick(&self, pixel: Vec2) -> Option<(Seat, Cell)> {
        let cells = self.crane.grid.board.inset(playfield::BORDER);
        self.crane.grid.seats().find_map(|seat| {
            let point = self.camera(seat).to_world(pixel);
            let cell = Cell::new((point.x + 0.5) as u8, (point.y + 0.5) as u8);
            cells.contains(point).then_some((seat, cell))
        })
    }

    /// Maps a board's cells to pixels. The middle of cell (x, y) is the point (x, y).
    pub(crate) fn camera(&self, seat: Seat) -> Camera {
        self.crane.camera(self.crane.grid.origin(seat))
    }

    /// The pixels of a board with its border.
    pub(crate) fn place(&self, seat: Seat) -> Rect {
        let (camera, Rect { min, max }) = (self.camera(seat), self.crane.grid.board);
        Rect { min: camera.to_pixel(min), max: camera.to_pixel(max) }
    }

    /// Adds the boards in view to an empty scene of the window's size.
    pub(crate) fn draw(&mut self, showing: &Showing<'_, GemTd>, scene: &mut Scene) {
        let world = showing.world;
        self.observe(world);
        let [r, g, b, _] = gemlock_viewer::theme::PANEL.to_array();
        scene.set_background(Color::rgb(r, g, b));
        let is_in_view = |&seat: &Seat| self.place(seat).overlaps(self.crane.viewport());
        let shown = self.crane.grid.seats().filter(is_in_view);
        let shown: Vec<_> = shown.map(|seat| (seat, self.camera(seat))).collect();
        let moment = Moment::new(world, &[], &self.caches);
        for &(seat, camera) in &shown {
            scene.append(self.boards[seat.index()].static_scene(
                moment.player(seat),
                camera,
                scene.size(),
            ));
        }
        scene.settle();

        self.effects.advance(showing, |seat| shown.iter().any(|&(other, _)| other == seat));
        for &(seat, camera) in &shown {
            let (view, mut layer) = (&self.boards[seat.index()], scene.layer(camera));
            let (board, speeds) = (view.board(world, seat), view.speeds());
            let player = PlayerBoard { board, speeds, lag: showing.lag, ..moment.player(seat) };
            if !player.has_fallen() {
                playfield::draw_dynamic(&mut layer, &player);
            }
            self.effects.draw(&mut layer, &player, showing);
        }
    }
}
