//! A board's progress through a round: lumber, the timer, the countdown, and the end of the wave.

use gemlock_core::{Frame, Fx, Pool, Rng, Seat};

use super::{CommandResult, StepContext, require};
use crate::ruleset::{CreepKind, Keep, frames};
use crate::state::{
    Arena, Board, Draft, Hero, Message, MessageKind, Part, Phase, Player, Spawner, Versus,
    WaveClock,
};
use crate::{Essence, GemTd, Gold, Happening, Refusal, percent_of};

/// The RNG stream for critical hits and stuns, which is the same on every board.
const STREAM: u64 = 3;

/// The state at frame 0: the build phase of round 1.
pub(crate) fn start(game: &GemTd, seed: u64) -> Vec<Part> {
    let mut arena = Arena::new(game, seed);
    let messages = arena.next_round(game);
    let board = |seat: Seat| {
        let mut board = Board::new(game, seat, seed);
        board.begin_round(game, &messages[seat.index()], Frame(0));
        Part::Board(board)
    };
    [Part::Arena(arena)].into_iter().chain(Seat::all(game.players()).map(board)).collect()
}

impl Board {
    fn new(game: &GemTd, seat: Seat, seed: u64) -> Self {
        let (round, combat) = (&game.rules().round, &game.rules().combat);
        let lives = game.starting_lives(seat);
        let mut hero = Hero { level: 1, cell: game.layout().centre_first()[0], ..Hero::default() };
        if let Some(class) = game.hero_of(seat) {
            hero.has_class = true.into();
            hero.class = class.into();
        }
        let gold = Gold(round.starting_gold.get());
        Self {
            player: Player { lives, gold, ..Player::default() },
            draft: Draft { bank: frames(round.time_bank_s), ..Draft::default() },
            wave: WaveClock::default(),
            hero,
            versus: Versus::default(),
            totals: Default::default(),
            report: Default::default(),
            rng: Rng::new(seed, STREAM),
            towers: Pool::new(game.rules().max_towers()),
            turrets: Pool::new(game.rules().max_towers()),
            stones: Pool::new(game.rules().max_stones()),
            creeps: Pool::new(combat.max_creeps.get() as usize),
            projectiles: Pool::new(combat.max_projectiles.get() as usize),
        }
    }

    fn begin_round(&mut self, game: &GemTd, message: &Message, now: Frame) {
        let rules = game.rules();
        self.player.round = (self.player.round + 1).min(rules.last_wave());
        self.player.phase = Phase::Build.into();
        self.player.lumber = rules.lumber(self.player.round);
        self.wave = WaveClock::default();
        self.draft.rolls = message.entropy;
        self.hero.stones = self.hero.perks(rules).stones_per_round();
        if rules.has_timer(game.mode()) {
            let is_first = self.player.round == 1;
            let time = if is_first { rules.round.first_build_s } else { rules.round.build_s };
            self.draft.deadline = now + frames(time) + self.draft.bank;
        }
        if game.mode().is_versus() {
            let Message { attacker, target, living, sends: incoming, .. } = *message;
            let sent = Default::default();
            self.versus = Versus { attacker, target, living, incoming, sent, ..self.versus };
            if let Some(kept) = rules.versus.kept_essence {
                self.player.essence = self.player.essence.min(Essence(kept.get()));
            }
            self.player.essence.earn(self.essence_income(rules));
            self.earn(self.versus.income);
        }
    }
}

impl StepContext<'_, '_> {
    pub(super) fn begin_next_round(&mut self, message: &Message) {
        // From revision 2, boards report their falls to each other directly, so the board's own set
        // is newer than the arena's.
        let living =
            if self.game.revision() >= 2 { self.board.versus.living } else { message.living };
        self.board.begin_round(self.game, &Message { living, ..*message }, self.now);
    }

    pub(super) fn declare_ready(&mut self) -> CommandResult {
        self.board.check_before_wave()?;
        require(self.board.phase() == Phase::Build, Refusal::AlreadyReady)?;
        // With no cell left to build on, the lumber must not hold the match up.
        let has_to_build = self.board.player.lumber > 0 && self.default_site().is_some();
        require(!has_to_build, Refusal::GemsToPlace)?;
        let must_keep = self.board.player.lumber == 0 && self.has_to_keep();
        require(!must_keep, Refusal::MustKeep)?;
        self.finish_building();
        Ok(())
    }

    /// Starts the grace period when a player becomes absent, and ends it when they return.
    pub(super) fn track_absence(&mut self) {
        if self.game.revision() < 2 || self.board.phase() == Phase::Fallen {
            return;
        }
        let grace_ends_at = &mut self.board.player.grace_ends_at;
        if self.step.is_present(self.seat) {
            *grace_ends_at = Frame(0);
        } else if *grace_ends_at == Frame(0) {
            *grace_ends_at = self.now + self.game.absence_grace_frames();
        }
    }

    /// Finishes the build phase of a player who is out of time, has given up on their team, or is
    /// absent beyond the grace period.
    pub(super) fn run_timer(&mut self) {
        let deadline = self.board.draft.deadline;
        let is_late = deadline != Frame(0) && self.now >= deadline;
        let is_gone = self.board.player.surrendered.get()
            || !self.step.is_present(self.seat) && self.now >= self.board.player.grace_ends_at;
        if self.board.phase() == Phase::Build && (is_late || is_gone) {
            while self.board.player.lumber > 0
                && let Some(cell) = self.default_site()
                && self.build(cell).is_ok()
            {}
            self.finish_building();
        }
    }

    fn has_to_keep(&self) -> bool {
        self.rules.combine.keep == Keep::One && self.board.fresh_gems().next().is_some()
    }

    fn finish_building(&mut self) {
        if self.has_to_keep() {
            self.keep_best();
        }
        let Board { player, draft, .. } = &mut *self.board;
        player.lumber = 0;
        player.phase = Phase::Ready.into();
        draft.bank = draft.bank.min(draft.deadline - self.now);
        self.send_to_arena(Message::of(MessageKind::Ready));
    }

    pub(super) fn begin_countdown(&mut self) {
        self.board.wave.starts_at = self.now + frames(self.rules.round.countdown_s);
    }

    pub(super) fn count_down(&mut self) {
        let starts_at = self.board.wave.starts_at;
        if self.board.phase() == Phase::Ready && starts_at != Frame(0) && self.now >= starts_at {
            self.start_wave();
        }
    }

    fn start_wave(&mut self) {
        self.board.player.phase = Phase::Wave.into();
        self.board.towers.iter_mut().for_each(|tower| tower.fresh = false.into());
        self.cache.refresh(self.game, self.board);

        // Both times grow with this board's route, so a longer maze is never punished.
        let (mut walking, mut spawning) = (0, 0);
        for queue in [self.board.own_groups(self.rules), self.board.sent_groups(self.rules)] {
            let kinds = queue.map(|group| (&self.rules.creeps[group.kind], group.count));
            let kinds = kinds.iter().filter(|(_, count)| *count > 0);
            walking = kinds.clone().map(|(kind, _)| self.walk_frames(kind)).fold(walking, u32::max);
            spawning = spawning.max(kinds.map(|(kind, count)| frames(kind.gap_s) * count).sum());
        }
        let waves = &self.rules.waves;
        let after = |percent| self.now + spawning + percent_of(walking, percent);
        let queue = Spawner { next_at: self.now, spawned: 0 };
        self.board.wave = WaveClock {
            starts_at: self.now,
            par_at: after(waves.par_percent.get()),
            enrages_at: after(waves.clock_percent.get()) + frames(waves.grace_s),
            own: queue,
            sent: queue,
            ..WaveClock::default()
        };
        self.set_strain_thresholds();
        self.begin_report();
        self.emit(Happening::WaveStarted { wave: self.board.player.round });
    }

    fn set_strain_thresholds(&mut self) {
        let (wave, sends) = (self.board.player.round, self.board.versus.incoming);
        let Some(threshold) = self.game.strain_threshold(wave, sends) else { return };
        let threshold = u32::try_from(threshold).unwrap_or(u32::MAX).max(1);
        for turret in self.board.turrets.iter_mut() {
            turret.strained_at = turret.damage.saturating_add(threshold);
        }
    }

    fn walk_frames(&self, kind: &CreepKind) -> u32 {
        let bits = |value: Fx| value.to_bits().unsigned_abs();
        bits(self.cache.route(kind.flying).length()) / bits(kind.pace(self.wave()))
    }

    pub(super) fn end_wave(&mut self) {
        if self.board.player.lives == 0 {
            self.fall();
        } else if self.board.creeps.is_empty() && self.board.waiting_creeps(self.rules) == 0 {
            self.clear_wave();
        } else if self.now == self.board.wave.enrages_at {
            self.emit(Happening::Enraged);
        }
    }

    fn clear_wave(&mut self) {
        let (wave, score) = (self.board.wave, &self.rules.score);
        let speed_percent = self.speed_percent();
        let perfect = wave.leaks == 0;
        let mut percent = 100 + percent_of(score.fast_percent.get(), speed_percent);
        if u32::from(wave.leaks) <= score.few_leaks.get() {
            percent += score.few_leaks_percent.get();
        }
        if perfect {
            percent += score.perfect_percent.get();
            self.board
                .earn(Gold(self.wave().bounty.get() * self.rules.waves.perfect_bounties.get()));
        }
        self.score_wave(u32::from(self.board.player.round) * score.per_wave.get(), percent);

        let Board { player, totals, versus, towers, turrets, projectiles, .. } = &mut *self.board;
        if self.game.mode().is_versus() {
            let most = self.rules.versus.fast_clear_essence.get();
            player.essence.earn(Essence(percent_of(most, speed_percent)));
        }
        totals.waves = totals.waves.saturating_add(1);
        totals.perfect_waves = totals.perfect_waves.saturating_add(perfect.into());
        player.phase = Phase::Cleared.into();
        versus.hexed_until = Default::default();
        versus.hexed_frames = Default::default();
        towers.iter_mut().for_each(|tower| tower.disabled = false.into());
        for turret in turrets.iter_mut() {
            turret.wear = 0;
            turret.strained_at = 0;
        }
        projectiles.clear();

        let frames = self.now - wave.starts_at;
        let entropy =
            totals.damage.rotate_left(24) ^ totals.score.rotate_left(12) ^ u64::from(frames);
        self.send_to_arena(Message { entropy, ..Message::of(MessageKind::Cleared) });
        self.emit(Happening::Cleared { frames, perfect });
    }

    /// How fast a clear at this frame is: 100 up to par, falling evenly to 0 when the clock ends.
    fn speed_percent(&self) -> u32 {
        let WaveClock { par_at, enrages_at, .. } = self.board.wave;
        let (left, span) = (u64::from(enrages_at - self.now), u64::from(enrages_at - par_at));
        (100 * left / span.max(1)).min(100) as u32
    }

    pub(super) fn score_wave(&mut self, for_surviving: u32, percent: u32) {
        let (wave, score) = (self.board.wave, &self.rules.score);
        let points = u64::from(for_surviving)
            + u64::from(wave.kills) * u64::from(score.per_kill.get())
            + u64::from(wave.gold.0) * u64::from(score.per_gold.get());
        let total = &mut self.board.totals.score;
        *total = total.saturating_add(points * u64::from(percent) / 100);
    }
}
