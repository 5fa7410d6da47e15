//! Measures what bears on each side's chance of winning. It reads only what every player can see.

use gemlock_core::{Choice, Fx, Seat, World, terms};

use super::logarithm::log_ratio;
use crate::state::{Board, Phase};
use crate::{Cache, Gauge, GemTd, Mode, Outlook, board, boards};

/// Creeps are looked at in every so many frames.
const LOOK_FRAMES: u32 = 4;
/// No logarithm counts for more than this many thousandths, either way.
const MAX_LOG: i32 = 8000;

terms! {
    /// Something about a board, in thousandths. A logarithm is to the base 2.
    Feature {
        /// Always 1.
        Constant,
        /// The share of the waves that have been played.
        Progress,
        /// The share of its lives that it has left.
        Lives,
        /// The logarithm of that share.
        LogLives,
        /// The share of its lives that it has lost lately.
        RecentLoss,
        /// The share of its route that the foremost creep of the last wave covered.
        Depth,
        /// A moving average of that.
        RecentDepth,
        /// A moving average of the logarithm of its damage over the health of the next wave that walks,
        /// without sends.
        Ground,
        /// The same for the next wave that flies.
        Air,
        /// The same for the last wave of all.
        LastWave,
        /// By how much the logarithm is below 0 for this round's creeps, sends included.
        Danger,
        /// The logarithm of its route's length over that of the flight.
        Maze,
        /// The logarithm of the gold that it has earned, over the bounties of the waves so far.
        Earnings,
        /// The logarithm of its essence a round, over what everyone starts with.
        EssenceIncome,
        /// The logarithm of 1 plus its gold a round, in bounties of this wave.
        GoldIncome,
    }

    /// What it takes to win. Each has weights of its own.
    Contest {
        /// Outlasting the other players.
        Versus,
        /// Outlasting the other team.
        Teams,
        /// Any board's survival of the last wave.
        Survival,
    }
}

impl Feature {
    /// Whether a model of lives alone may use it.
    pub fn needs_only_lives(self) -> bool {
        matches!(self, Self::Constant | Self::Progress | Self::Lives | Self::LogLives)
    }
}

/// A value for each [`Feature`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features([i32; Feature::COUNT]);

impl Features {
    /// The terms that a model weighs: for each feature, its value, and that times the root of the
    /// progress. A weight can so start small, and grow fastest in the first waves.
    pub fn terms(&self) -> [[i32; 2]; Feature::COUNT] {
        let root = (1000 * self.0[Feature::Progress.index()]).isqrt();
        self.0.map(|value| [value, value * root / 1000])
    }
}

/// A match as a round begins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// What it takes to win.
    pub contest: Contest,
    /// For each team, or else each seat, the mean of its boards' features. `None` if it has fallen.
    pub sides: Vec<Option<Features>>,
    /// Each seat's index in `sides`.
    pub side_of: Vec<usize>,
}

/// Follows a match from frame 0.
pub struct Scout {
    boards: Vec<History>,
}

/// What a scout remembers of one board.
struct History {
    cache: Cache,
    /// The furthest that a creep has got in this round, on the ground and in the air.
    furthest: [Fx; 2],
    lives: u32,
    recent_loss: i32,
    recent_depth: i32,
    /// The features `Ground`, `Air` and `LastWave`.
    strengths: [i32; 3],
}

impl Scout {
    /// A scout for a match at frame 0.
    pub fn new(game: &GemTd) -> Self {
        let history = |seat| History {
            cache: Cache::new(game),
            furthest: [Fx::ZERO; 2],
            lives: game.starting_lives(seat),
            recent_loss: 0,
            recent_depth: 0,
            strengths: [0; 3],
        };
        Self { boards: Seat::all(game.players()).map(history).collect() }
    }

    /// The round that the standing boards are in.
    pub fn round(world: &World<GemTd>) -> u8 {
        boards(world).map(|(_, board)| board.player.round).max().unwrap_or(1)
    }

    /// Call this with every frame.
    pub fn observe(&mut self, world: &World<GemTd>) {
        if !world.frame().0.is_multiple_of(LOOK_FRAMES) {
            return;
        }
        for ((_, board), history) in boards(world).zip(&mut self.boards) {
            for creep in board.creeps.iter() {
                let flying = world.game().rules().creeps[creep.kind].flying;
                let furthest = &mut history.furthest[usize::from(flying)];
                *furthest = creep.progress.max(*furthest);
            }
        }
    }

    /// Call this once for each round, at its first frame.
    pub fn position(&mut self, world: &World<GemTd>) -> Position {
        let game = world.game();
        let side = |seat: Seat| game.lineup().team_of(seat).map_or(seat.index(), |it| it.index());
        let side_of: Vec<_> = Seat::all(world.players()).map(side).collect();
        let measure = |(seat, history): (Seat, &mut History)| {
            let board = board(world, seat);
            (board.phase() != Phase::Fallen).then(|| history.measure(game, seat, board))
        };
        let seats: Vec<_> = Seat::all(world.players()).zip(&mut self.boards).map(measure).collect();
        let mean = |side: usize| {
            let members = seats.iter().zip(&side_of).filter(|(_, of)| **of == side);
            let members: Vec<_> = members.map(|(features, _)| *features).collect::<Option<_>>()?;
            let sum = |feature: usize| members.iter().map(|it| it.0[feature]).sum::<i32>();
            Some(Features(std::array::from_fn(|it| sum(it) / members.len().max(1) as i32)))
        };
        let sides = (0..=side_of.iter().copied().max().unwrap_or(0)).map(mean).collect();
        let contest = match game.mode() {
            Mode::Versus => Contest::Versus,
            Mode::Teams => Contest::Teams,
            Mode::Solo | Mode::Party => Contest::Survival,
        };
        Position { contest, sides, side_of }
    }
}

impl History {
    fn measure(&mut self, game: &GemTd, seat: Seat, board: &Board) -> Features {
        let (rules, round, lives) = (game.rules(), board.player.round, board.player.lives);
        self.cache.refresh(game, board);
        let length = |flying| u64::from(self.cache.route(flying).length().to_bits().unsigned_abs());
        let covered = |flying| {
            let furthest = self.furthest[usize::from(flying)].to_bits().unsigned_abs();
            share(furthest.into(), length(flying))
        };
        let (depth, maze) = (covered(false).max(covered(true)), log(length(false), length(true)));
        let starting_lives = u64::from(game.starting_lives(seat));
        let loss = share(self.lives.saturating_sub(lives).into(), starting_lives);
        self.recent_depth = (2 * self.recent_depth + depth) / 3;
        self.recent_loss = (2 * self.recent_loss + 3 * loss) / 3;
        self.furthest = [Fx::ZERO; 2];
        self.lives = lives;

        let strength = |gauge: Gauge| log(gauge.damage, gauge.health);
        let against = |wave, flying| {
            Gauge::of(game, board, &self.cache, wave, Default::default(), flying).map(strength)
        };
        let next = |flying| (round..=rules.last_wave()).find_map(|wave| against(wave, flying));
        let last = |flying| against(rules.last_wave(), flying);
        let strengths = [next(false), next(true), last(false).or(last(true))];
        for (average, new) in self.strengths.iter_mut().zip(strengths) {
            let new = new.unwrap_or(*average);
            *average = if round <= 2 { new } else { (*average + new) / 2 };
        }
        let bounty = |wave: u8| u64::from(rules.wave(wave).bounty.get());
        let value = |feature| match feature {
            Feature::Constant => 1000,
            Feature::Progress => share(u64::from(round) - 1, rules.last_wave().into()),
            Feature::Lives => share(lives.into(), starting_lives),
            Feature::LogLives => log(lives.into(), starting_lives),
            Feature::RecentLoss => self.recent_loss,
            Feature::Depth => depth,
            Feature::RecentDepth => self.recent_depth,
            // Before the first round there is no tower to judge.
            _ if round == 1 => 0,
            Feature::Ground => self.strengths[0],
            Feature::Air => self.strengths[1],
            Feature::LastWave => self.strengths[2],
            Feature::Danger => {
                let Outlook { ground, air } = Outlook::of(game, board, &self.cache);
                let coming = ground.into_iter().chain(air).filter(|gauge| gauge.wave == round);
                -coming.map(strength).fold(0, i32::min)
            }
            Feature::Maze => maze,
            Feature::Earnings => {
                log(board.totals.gold.0.into(), 10 * (1..round).map(bounty).sum::<u64>())
            }
            Feature::EssenceIncome => log(
                board.essence_income(rules).0.into(),
                rules.versus.essence_per_round.get().into(),
            ),
            Feature::GoldIncome => {
                log(u64::from(board.versus.income.0) + bounty(round), bounty(round))
            }
        };
        Features(std::array::from_fn(|index| value(Feature::ALL[index])))
    }
}

fn share(part: u64, whole: u64) -> i32 {
    (1000 * part / whole.max(1)).min(1000) as i32
}

fn log(numerator: u64, denominator: u64) -> i32 {
    log_ratio(numerator, denominator).clamp(-MAX_LOG, MAX_LOG)
}
