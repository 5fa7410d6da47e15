//! One board's state between rendered frames: censoring, creep speeds and cached static shapes.

use gemlock_core::{Frame, Fx, Seat, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Phase, Stone, Tower};
use gemlock_gemtd::{Cache, GemTd, Talent, board};
use gemlock_renderer::{Camera, Color, Scene, Shape};

use crate::playfield::PlayerBoard;
use crate::roster::Roster;
use crate::{palette, playfield};

/// A creep that moves faster than this, in cells a frame, was moved by a rollback or a seek.
const MAX_SPEED: f32 = 1.0;

#[derive(Default)]
pub(super) struct BoardView {
    /// The board without this round's towers and stones, while those are hidden from the local
    /// player. All players get the same gems, so a rival's would reveal the next ones.
    censored: Option<Board>,
    frame: Frame,
    /// Each creep's id and progress at `frame`.
    creeps: Vec<(u16, Fx)>,
    /// Each creep's speed in cells a frame, for interpolation.
    speeds: Vec<f32>,
    static_shapes: StaticShapes,
}

/// A board's static shapes, and all that they were drawn from.
#[derive(Default)]
struct StaticShapes {
    scene: Scene,
    key: Option<StaticKey>,
    towers: Vec<Tower>,
    stones: Vec<Stone>,
}

#[derive(PartialEq)]
struct StaticKey {
    camera: Camera,
    size: [u32; 2],
    hero: (Cell, [u8; Talent::COUNT]),
    has_fallen: bool,
    has_flyers: bool,
}

impl BoardView {
    /// `viewer` is the local player's board, if this board is a rival's in a blind draft.
    pub(super) fn observe(&mut self, world: &World<GemTd>, seat: Seat, viewer: Option<&Board>) {
        let board = board(world, seat);
        let is_secret = viewer.is_some_and(|viewer| {
            matches!(viewer.phase(), Phase::Build | Phase::Ready)
                && viewer.player.round == board.player.round
        });
        self.censored = is_secret.then(|| {
            let (mut board, round) = (board.clone(), board.player.round);
            let mut is_old = board.towers.iter().map(|tower| tower.round < round);
            board.turrets.retain(|_| is_old.next() == Some(true));
            board.towers.retain(|tower| tower.round < round);
            board.stones.retain(|stone| stone.round < round);
            board
        });

        let (now, frames) = (world.frame(), (world.frame() - self.frame) as f32);
        let speed = |id: u16, progress: Fx| {
            let index = self.creeps.binary_search_by_key(&id, |&(id, _)| id).ok()?;
            let speed = (progress - self.creeps[index].1).to_f32() / frames;
            Some(if (0.0..MAX_SPEED).contains(&speed) { speed } else { self.speeds[index] })
        };
        self.speeds = board
            .creeps
            .iter()
            .map(|creep| speed(creep.id, creep.progress).unwrap_or(0.0))
            .collect();
        self.creeps.clear();
        self.creeps.extend(board.creeps.iter().map(|creep| (creep.id, creep.progress)));
        self.frame = now;
    }

    pub(super) fn is_censored(&self) -> bool {
        self.censored.is_some()
    }

    pub(super) fn board<'a>(&'a self, world: &'a World<GemTd>, seat: Seat) -> &'a Board {
        self.censored.as_ref().unwrap_or_else(|| board(world, seat))
    }

    pub(super) fn player_board<'a>(
        &'a self,
        world: &'a World<GemTd>,
        seat: Seat,
        cache: &'a Cache,
        roster: &'a Roster,
        lag: f32,
    ) -> PlayerBoard<'a> {
        let (game, board, speeds) = (world.game(), self.board(world, seat), &self.speeds);
        PlayerBoard {
            game,
            rules: game.rules(),
            now: world.frame(),
            seat,
            board,
            cache,
            roster,
            lag,
            speeds,
        }
    }

    /// The board's static shapes, which are rebuilt only when they would differ.
    pub(super) fn static_scene(
        &mut self,
        world: &World<GemTd>,
        seat: Seat,
        cache: &Cache,
        roster: &Roster,
        camera: Camera,
        size: [u32; 2],
    ) -> &Scene {
        let mut cached = std::mem::take(&mut self.static_shapes);
        cached.refresh(&self.player_board(world, seat, cache, roster, 0.0), camera, size);
        self.static_shapes = cached;
        &self.static_shapes.scene
    }
}

impl StaticShapes {
    fn refresh(&mut self, player: &PlayerBoard<'_>, camera: Camera, size: [u32; 2]) {
        let Board { hero, towers, stones, .. } = player.board;
        let key = Some(StaticKey {
            camera,
            size,
            hero: (hero.cell, hero.talents),
            has_fallen: player.has_fallen(),
            has_flyers: playfield::has_flyers(player),
        });
        if self.key == key && self.towers[..] == towers[..] && self.stones[..] == stones[..] {
            return;
        }
        self.key = key;
        self.towers = towers.to_vec();
        self.stones = stones.to_vec();
        self.scene.reset(size[0], size[1], Color::BLACK);
        let mut layer = self.scene.layer(camera);
        playfield::draw_static(&mut layer, player);
        if player.has_fallen() {
            let whole = playfield::extent(player.game.layout().terrain());
            layer.draw(Shape::rect(whole).fill(palette::OUTLINE.alpha(0.6)));
        }
    }
}
