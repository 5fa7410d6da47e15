use gemlock_core::{Choice, Flag, Frame, Pool, Rng, Seat, State, Tag};

use super::{Creep, Hero, Projectile, Stone, Tower, Turret, records};
use crate::map::{Cell, Grid, Layout};
use crate::{Essence, Gold, Hex, SendKind};

/// One player's field, purse and hero.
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
    /// Draws criticals and stuns. Every board starts with the same one.
    pub rng: Rng,
    /// The towers, oldest first.
    pub towers: Pool<Tower>,
    /// How each tower is fighting.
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
        /// For upgrades.
        gold: Gold,
        /// For sends and hexes.
        essence: Essence,
        /// The board falls at 0.
        lives: u32,
        /// The gems still to place in this round.
        lumber: u8,
        /// The round, from 1.
        round: u8,
        /// Where the board is in it.
        phase: Tag<Phase>,
        /// Whether the player gave up.
        surrendered: Flag,
        /// The first frame on which the board was fallen; 0 while it stands.
        #[since(2)]
        fell_at: Frame,
        /// From when an absent player is built for at once; 0 while the player is present.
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

    /// The course of one wave.
    WaveClock {
        /// When the first creep comes or came; 0 until the countdown begins.
        starts_at: Frame,
        /// A clear by then is as fast as counts.
        par_at: Frame,
        /// Creeps that are alive then enrage.
        enrages_at: Frame,
        /// The wave's own creeps.
        own: Spawner,
        /// The creeps that a rival sent.
        sent: Spawner,
        /// The gold that its kills have paid.
        gold: Gold,
        /// The creeps that have come so far, which is also the next one's id.
        creeps: u16,
        /// The hundredths of a gold piece that its kills have earned and not yet been paid.
        change: u16,
        /// The creeps that were killed.
        kills: u16,
        /// The creeps that got through.
        leaks: u16,
    }

    /// A line of creeps that waits at the entrance.
    Spawner {
        /// When the next may come.
        next_at: Frame,
        /// How many have come.
        spawned: u32,
    }

    /// A board's attacks, made and suffered.
    Versus {
        /// When each hex can be cast again.
        hex_ready_at: [Frame; Hex::COUNT],
        /// When each hex on this board ends.
        hexed_until: [Frame; Hex::COUNT],
        /// How long each hex has been laid on this wave.
        hexed_frames: [u32; Hex::COUNT],
        /// Paid at the start of each round.
        income: Gold,
        /// What the player has sent in this round.
        sent: [u8; SendKind::COUNT],
        /// What joins this round's wave.
        incoming: [u8; SendKind::COUNT],
        /// Who sent that.
        attacker: Seat,
        /// Who will receive this round's sends, if they live.
        target: Seat,
        /// The seats that the board has not heard to have fallen, a bit each. Under revision 1 it
        /// hears of that only when a round begins.
        living: u8,
        /// How often gold has bought more essence.
        investments: u8,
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
        /// Those of them without a leak.
        perfect_waves: u16,
    }
}

impl Board {
    /// Where the board is in its round.
    #[inline]
    pub fn phase(&self) -> Phase {
        self.player.phase.get()
    }

    /// The position in `towers` of the tower on a cell.
    pub fn tower_at(&self, cell: Cell) -> Option<usize> {
        self.towers.iter().position(|tower| tower.cell == cell)
    }

    /// This round's gems that are not yet combined or kept, with their positions in `towers`.
    pub fn fresh_gems(&self) -> impl Iterator<Item = (usize, &Tower)> + Clone {
        self.towers.iter().enumerate().filter(|(_, tower)| tower.fresh.get())
    }

    /// Overwrites `walls`, a grid of the layout's size, with the rocks, towers and stones.
    pub fn write_walls(&self, layout: &Layout, walls: &mut Grid) {
        walls.copy_from(layout.terrain());
        self.towers.iter().for_each(|tower| walls.set_blocked(tower.cell, true));
        self.stones.iter().for_each(|stone| walls.set_blocked(stone.cell, true));
    }

    /// Whether a hex lies on the board at that frame.
    #[inline]
    pub fn is_hexed(&self, hex: Hex, now: Frame) -> bool {
        now < self.versus.hexed_until[hex.index()]
    }

    pub(crate) fn earn(&mut self, gold: Gold) {
        self.player.gold.earn(gold);
        self.totals.gold.earn(gold);
    }
}
