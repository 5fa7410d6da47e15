//! What the stage remembers of one board from picture to picture.

use gemlock_core::{Frame, Fx, Seat, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Phase, Stone, Tower};
use gemlock_gemtd::{GemTd, Talent, board};
use gemlock_renderer::{Camera, Color, Scene, Shape};

use crate::moment::Player;
use crate::{field, theme};

/// A step that is longer than this, in cells a frame, was a correction.
const MAX_SPEED: f32 = 1.0;

#[derive(Default)]
pub(super) struct Lot {
    /// A rival's board without this round's building, while that is secret. All draw the same gems.
    veiled: Option<Board>,
    frame: Frame,
    /// Each creep's id and progress at that frame, and how fast it came there.
    creeps: Vec<(u16, Fx)>,
    speeds: Vec<f32>,
    still: Scene,
    look: Option<Look>,
    towers: Vec<Tower>,
    stones: Vec<Stone>,
}

/// With the towers and the stones, all that the still part was drawn from.
#[derive(PartialEq)]
struct Look {
    camera: Camera,
    size: [u32; 2],
    hero: (Cell, [u8; Talent::COUNT]),
    phase: [bool; 2],
}

impl Lot {
    /// `viewer` is the board of the player who looks, if that is a rival.
    pub(super) fn observe(&mut self, world: &World<GemTd>, seat: Seat, viewer: Option<&Board>) {
        let board = board(world, seat);
        let is_secret = viewer.is_some_and(|viewer| {
            matches!(viewer.phase(), Phase::Build | Phase::Ready)
                && viewer.player.round == board.player.round
        });
        self.veiled = is_secret.then(|| {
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

    pub(super) fn is_veiled(&self) -> bool {
        self.veiled.is_some()
    }

    pub(super) fn board<'a>(&'a self, world: &'a World<GemTd>, seat: Seat) -> &'a Board {
        self.veiled.as_ref().unwrap_or_else(|| board(world, seat))
    }

    pub(super) fn speeds(&self) -> &[f32] {
        &self.speeds
    }

    /// The shapes that stand still. They are made again only when they would differ.
    pub(super) fn still(&mut self, player: Player<'_>, camera: Camera, size: [u32; 2]) -> &Scene {
        let player = Player { board: self.veiled.as_ref().unwrap_or(player.board), ..player };
        let Board { hero, towers, stones, .. } = player.board;
        let phase = [player.has_fallen(), field::has_flyers(&player)];
        let look = Some(Look { camera, size, hero: (hero.cell, hero.talents), phase });
        if self.look != look || self.towers[..] != towers[..] || self.stones[..] != stones[..] {
            (self.look, self.towers, self.stones) = (look, towers.to_vec(), stones.to_vec());
            self.still.reset(size[0], size[1], Color::BLACK);
            let mut layer = self.still.layer(camera);
            field::draw_still(&mut layer, &player);
            if player.has_fallen() {
                let whole = field::extent(player.game.layout().terrain());
                layer.draw(Shape::rect(whole).fill(theme::INK.alpha(0.6)));
            }
        }
        &self.still
    }
}
