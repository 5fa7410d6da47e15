use gemlock_core::{Choice, Flag, Frame, Pool, Rng, Seat, State, Tag};

use super::{Creep, Hero, Projectile, Stone, Tower, Turret, WaveReport, records};
use crate::map::{Cell, Grid, Layout};
use crate::{Essence, Gold, Hex, SendKind};

/// One player's towers, creeps, resources and hero.
#[derive(Clone, Debug, State, serde::Serialize)]
#[non_exhaustive]
pub struct Board {
    /// The player's resources and phase.
    #[state(flatten)]
    pub player: Player,
    /// This round's build phase.
    pub draft: Draft,
    /// This round's wave.
    pub wave: WaveClock,
    /// The hero.
    pub hero: Hero,
    /// Attacks made and suffered.
    pub versus: Versus,
    /// Counts over the whole match.
    pub totals: Totals,
    /// What the latest wave has cost. Revision 1 leaves it empty.
    #[since(2)]
    pub report: WaveReport,
    /// The RNG for critical hits and stuns. Every board starts with the same seed.
    pub rng: Rng,
    /// The towers, oldest first.
    pub towers: Pool<Tower>,
    /// Each tower's combat state, in the order of `towers`.
    pub turrets: Pool<Turret>,
    /// The stones.
    pub stones: Pool<Stone>,
    /// The creeps, oldest first.
    pub creeps: Pool<Creep>,
    /// The shots in flight, oldest first.
    pub projectiles: Pool<Projectile>,
}

/// Where a board is in its round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Choice)]
pub enum Phase {
    /// Placing gems, combining and upgrading.
    Build,
    /// Waiting for the others. Combining and upgrading are still open.
    Ready,
    /// Fighting.
    Wave,
    /// Waiting for the others to finish their waves.
    Cleared,
    /// Out of lives. The board is frozen.
    Fallen,
}

records! {
    /// A player's resources and phase.
    Player {
        /// Pays for upgrades.
        gold: Gold,
        /// Pays for sends and hexes.
        essence: Essence,
        /// The board falls at 0. In Teams they are the team's, and an ally's leak takes a second to
        /// show here.
        lives: u32,
        /// The gems still to place in this round.
        lumber: u8,
        /// The round, from 1.
        round: u8,
        /// The board's phase within the round.
        phase: Tag<Phase>,
        /// Whether the player gave up.
        surrendered: Flag,
        /// The first frame on which the board was fallen; 0 while it stands.
        #[since(2)]
        fell_at: Frame,
        /// The frame from which an absent player's gems are placed automatically; 0 while the
        /// player is present.
        #[since(2)]
        grace_ends_at: Frame,
    }

    /// A build phase.
    Draft {
        /// Seeds the round's gems, alike on every board.
        rolls: u64,
        /// When the timer, bank included, runs out; 0 without a timer.
        deadline: Frame,
        /// The frames left in the time bank.
        bank: u32,
    }

    /// The timers and counters of one wave.
    WaveClock {
        /// When the first creep spawns or spawned; 0 until the countdown begins.
        starts_at: Frame,
        /// Clearing the wave by this frame earns the full speed bonus.
        par_at: Frame,
        /// The frame at which surviving creeps enrage.
        enrages_at: Frame,
        /// The wave's own creeps.
        own: Spawner,
        /// The creeps that a rival sent.
        sent: Spawner,
        /// The gold that its kills have paid.
        gold: Gold,
        /// The number of creeps spawned so far, which is also the next creep's id.
        creeps: u16,
        /// The hundredths of a gold piece that its kills have earned and not yet been paid.
        change: u16,
        /// The creeps that were killed.
        kills: u16,
        /// The creeps that got through.
        leaks: u16,
    }

    /// The progress of one spawn queue.
    Spawner {
        /// When the next creep may spawn.
        next_at: Frame,
        /// How many creeps have spawned.
        spawned: u32,
    }

    /// A board's attacks, made and suffered.
    Versus {
        /// When each hex can be cast again.
        hex_ready_at: [Frame; Hex::COUNT],
        /// When each hex on this board ends.
        hexed_until: [Frame; Hex::COUNT],
        /// The frames of each hex that this wave has received, which count towards its cap.
        hexed_frames: [u32; Hex::COUNT],
        /// Gold paid at the start of each round, which sends raise.
        income: Gold,
        /// How many of each send the player has bought in this round.
        sent: [u8; SendKind::COUNT],
        /// How many of each send join this round's wave.
        incoming: [u8; SendKind::COUNT],
        /// The seat that bought `incoming`.
        attacker: Seat,
        /// Who will receive this round's sends, if they live.
        target: Seat,
        /// A bit for each seat that is alive as far as this board knows. Under revision 1 it is
        /// updated only when a round begins.
        living: u8,
        /// The number of investments bought.
        investments: u8,
        /// When the player can dispel again.
        #[since(2)]
        dispel_ready_at: Frame,
        /// Until when the last dispel wards off hexes.
        #[since(2)]
        shielded_until: Frame,
        /// A bit for each player of the team who has given up, as far as this board knows.
        #[since(2)]
        conceded: u32,
    }

    /// Counts over the whole match.
    Totals {
        /// Points so far, without those for lives.
        score: u64,
        /// The health that all creeps have lost.
        damage: u64,
        /// All gold that was gained.
        gold: Gold,
        /// The creeps that were killed.
        kills: u32,
        /// The creeps that got through.
        leaks: u32,
        /// The waves that were survived.
        waves: u16,
        /// The waves that were survived without a leak.
        perfect_waves: u16,
    }
}

impl Board {
    /// Where the board is in its round.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.player.phase.get()
    }

    /// The index in `towers` of the tower on a cell.
    pub fn tower_at(&self, cell: Cell) -> Option<usize> {
        self.towers.iter().position(|tower| tower.cell == cell)
    }

    /// This round's gems that are not yet combined or kept, with their indices in `towers`.
    pub fn fresh_gems(&self) -> impl Iterator<Item = (usize, &Tower)> + Clone {
        self.towers.iter().enumerate().filter(|(_, tower)| tower.fresh.get())
    }

    /// Overwrites `walls`, a grid of the layout's size, with the rocks, towers and stones.
    pub fn write_walls(&self, layout: &Layout, walls: &mut Grid) {
        walls.copy_from(layout.terrain());
        self.towers.iter().for_each(|tower| walls.set_blocked(tower.cell, true));
        self.stones.iter().for_each(|stone| walls.set_blocked(stone.cell, true));
    }

    /// Whether a hex is active on the board at that frame.
    #[inline]
    pub fn is_hexed(&self, hex: Hex, now: Frame) -> bool {
        now < self.versus.hexed_until[hex.index()]
    }

    pub(crate) fn earn(&mut self, gold: Gold) {
        self.player.gold.earn(gold);
        self.totals.gold.earn(gold);
    }
}
