//! The read-only data that panels and controls work from.

use gemlock_core::{Choice, Frame, Game, Seat, World};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::ruleset::{CreepKind, Keep, Rules};
use gemlock_gemtd::state::{Board, Phase, Tower, WaveReport};
use gemlock_gemtd::{Cache, GemTd, HeroClass, Hex, Refusal, SendKind, TICK_RATE, board};
use gemlock_viewer::Showing;

use crate::roster::Roster;
use crate::scene::MatchScene;

/// The match in one rendered frame, seen from the subject: the seat that the panels describe.
#[derive(Clone, Copy)]
pub(crate) struct SeatContext<'a> {
    pub(crate) showing: &'a Showing<'a, GemTd>,
    pub(crate) world: &'a World<GemTd>,
    pub(crate) game: &'a GemTd,
    pub(crate) rules: &'a Rules,
    pub(crate) now: Frame,
    pub(crate) seat: Seat,
    pub(crate) board: &'a Board,
    pub(crate) cache: &'a Cache,
    /// Whether the subject is the local player, and is still playing.
    pub(crate) is_own: bool,
    /// The local player's seat. A spectator has none.
    pub(crate) local_seat: Option<Seat>,
    pub(crate) roster: &'a Roster,
    scene: &'a MatchScene,
}

impl<'a> SeatContext<'a> {
    /// `scene` must have observed the world that is shown.
    pub(crate) fn new(
        showing: &'a Showing<'a, GemTd>,
        seat: Seat,
        local_seat: Option<Seat>,
        scene: &'a MatchScene,
    ) -> Self {
        let (world, game) = (showing.world, showing.world.game());
        Self {
            showing,
            world,
            game,
            rules: game.rules(),
            now: world.frame(),
            seat,
            board: board(world, seat),
            cache: scene.cache(seat),
            is_own: local_seat == Some(seat) && !world.is_out(seat) && !world.is_over(),
            local_seat,
            roster: scene.roster(),
            scene,
        }
    }

    pub(crate) fn name(&self, seat: Seat) -> &'a str {
        self.roster.name(seat)
    }

    pub(crate) fn color(&self, seat: Seat) -> egui::Color32 {
        self.roster.color(seat)
    }

    /// How far creeps walk on a seat's board, as far as the local player may see it.
    pub(crate) fn maze_length(&self, seat: Seat) -> f32 {
        self.scene.cache(seat).route(false).length().to_f32()
    }

    /// A seat's hero, if the match's rules tell heroes apart.
    pub(crate) fn hero_class(&self, seat: Seat) -> Option<HeroClass> {
        board(self.world, seat).hero.class().filter(|_| self.rules.heroes.is_some())
    }

    /// Whether this is a contest on a board that was drawn from the seed, and so is played only once.
    pub(crate) fn has_new_layout(&self) -> bool {
        self.is_versus() && self.rules.board.is_shuffled(self.game.mode())
    }

    /// Whether Suggest may design a maze. Against other people, that is the player's own work.
    pub(crate) fn allows_suggestions(&self) -> bool {
        !(self.is_versus() && self.roster.is_online())
    }

    pub(crate) fn is_versus(&self) -> bool {
        self.game.mode().is_versus()
    }

    pub(crate) fn is_before_wave(&self) -> bool {
        matches!(self.board.phase(), Phase::Build | Phase::Ready)
    }

    /// Whether the player has yet to choose which of the round's gems to keep.
    pub(crate) fn must_keep(&self) -> bool {
        self.rules.combine.keep == Keep::One && self.board.fresh_gems().next().is_some()
    }

    pub(crate) fn can_build(&self) -> bool {
        self.is_own && self.is_before_wave() && self.board.player.lumber > 0
    }

    /// Whether gems that everyone can see are still to be placed.
    pub(crate) fn is_drafting_openly(&self) -> bool {
        self.game.has_open_draft() && self.is_before_wave() && self.board.player.lumber > 0
    }

    /// The gem that a build on a cell would place, if the draft is open.
    pub(crate) fn next_gem(&self, cell: Cell) -> Option<Tower> {
        let (gem, quality) = self.board.coming_gems(self.game).next()?;
        Some(Tower::gem(cell, gem, quality, self.board.player.round))
    }

    /// Whether the hero can lay a stone now.
    pub(crate) fn check_stone(&self) -> Result<(), Refusal> {
        match self.board.hero.stones {
            _ if self.board.hero.perks(self.rules).stones_per_round() == 0 => {
                Err(Refusal::WrongHero)
            }
            _ if !self.is_before_wave() => Err(Refusal::NotBuildPhase),
            0 => Err(Refusal::NoStonesLeft),
            _ => Ok(()),
        }
    }

    /// Whether the hero can recut a gem now.
    pub(crate) fn check_recut(&self) -> Result<(), Refusal> {
        let price = self.board.recut_price(self.rules)?;
        self.board.check_can_improve_towers()?;
        self.board.fresh_gems().next().ok_or(Refusal::NotFresh)?;
        if price <= self.board.player.gold { Ok(()) } else { Err(Refusal::NotEnoughGold) }
    }

    /// The hexes on the subject's wave, each with its remaining seconds.
    pub(crate) fn active_hexes(&self) -> Vec<(Hex, u32)> {
        let has_wave = !matches!(self.board.phase(), Phase::Cleared | Phase::Fallen);
        let ends = Hex::ALL.iter().zip(self.board.versus.hexed_until);
        let active = ends.filter(|&(_, end)| has_wave && self.now < end);
        active.map(|(&hex, end)| (hex, (end - self.now).div_ceil(TICK_RATE))).collect()
    }

    pub(crate) fn sent_creep(&self, send: SendKind) -> &'a CreepKind {
        &self.rules.creeps[self.rules.creep_named(&self.rules.versus.sends[send].creep)]
    }

    /// The report of the subject's latest wave, from its end until the next one starts.
    pub(crate) fn report(&self) -> Option<&'a WaveReport> {
        let report = &self.board.report;
        let is_of_a_wave = (1..=self.rules.last_wave()).contains(&report.wave);
        (is_of_a_wave && self.board.phase() != Phase::Wave).then_some(report)
    }

    pub(crate) fn has_won(&self) -> bool {
        let standings = self.game.standings(self.world.parts());
        standings.iter().any(|standing| standing.seat == self.seat && standing.won)
    }

    /// The frames until the build timer runs out, not counting the time bank.
    pub(crate) fn time_left(&self) -> Option<u32> {
        let draft = self.board.draft;
        let is_timed = self.board.phase() == Phase::Build && draft.deadline != Frame(0);
        is_timed.then(|| (draft.deadline - self.now).saturating_sub(draft.bank))
    }
}
