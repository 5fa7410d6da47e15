use gemlock_core::{Choice, MAX_SEATS, Seat};

use super::records;
use crate::{Gold, Hex, SendKind};

records! {
    /// What a board's latest wave has cost it, and who is to blame. It is kept until the next wave
    /// starts. No rule depends on it.
    WaveReport {
        /// The wave's own creeps that got through, and their minions.
        own: Leaks,
        /// The creeps of each send that got through.
        sent: [Leaks; SendKind::COUNT],
        /// What each hex did.
        hexes: [HexToll; Hex::COUNT],
        /// An estimate of the lives that hexes cost: those taken by creeps whose remaining health
        /// hexes had spared.
        lives_to_hexes: u32,
        /// The health that hexes have spared, less that of the leaks blamed on them so far.
        unblamed_health: u32,
        /// How many of each send joined the wave.
        sends: [u8; SendKind::COUNT],
        /// The seat that bought them.
        attacker: Seat,
        /// The wave's number; 0 before the first.
        wave: u8,
    }

    /// The creeps of one origin that reached the exit.
    Leaks {
        /// The health that they had left, together.
        health: u32,
        /// The health that they spawned with, together.
        max_health: u32,
        /// What they earned their sender.
        plunder: Gold,
        /// The lives that they took.
        lives: u32,
        /// How many they were.
        creeps: u32,
    }

    /// What one kind of hex did in a wave.
    HexToll {
        /// The health that it saved creeps. It is counted for Mend, and for Haste, Harden and Jam it
        /// is estimated from the damage that was dealt in spite of them.
        spared_health: u32,
        /// The bounty that it withheld, in hundredths of a gold piece.
        withheld_hundredths: u32,
        /// The frames of it that a dispel removed or warded off.
        dispelled_frames: u32,
        /// The frames of it that each seat cast, dispelled ones included.
        frames_by: [u16; MAX_SEATS],
    }
}

impl WaveReport {
    /// The leaks of each origin: `None` for the wave's own creeps, and then each send.
    pub fn leaks(&self) -> impl Iterator<Item = (Option<SendKind>, &Leaks)> {
        let sent = SendKind::ALL.iter().map(|&send| Some(send)).zip(&self.sent);
        [(None, &self.own)].into_iter().chain(sent)
    }

    /// The lives that the wave took.
    pub fn lives(&self) -> u32 {
        self.leaks().map(|(_, leaks)| leaks.lives).fold(0, u32::saturating_add)
    }

    pub(crate) fn spare(&mut self, hex: Hex, health: u32) {
        let spared = &mut self.hexes[hex.index()].spared_health;
        *spared = spared.saturating_add(health);
        self.unblamed_health = self.unblamed_health.saturating_add(health);
    }

    /// Counts creeps that reached the exit.
    pub(crate) fn add_leaks(&mut self, send: Option<SendKind>, new: Leaks) {
        let leaks = send.map_or(&mut self.own, |send| &mut self.sent[send.index()]);
        leaks.health = leaks.health.saturating_add(new.health);
        leaks.max_health = leaks.max_health.saturating_add(new.max_health);
        leaks.plunder.earn(new.plunder);
        leaks.lives = leaks.lives.saturating_add(new.lives);
        leaks.creeps = leaks.creeps.saturating_add(new.creeps);
        if let Some(left) = self.unblamed_health.checked_sub(new.health) {
            self.unblamed_health = left;
            self.lives_to_hexes = self.lives_to_hexes.saturating_add(new.lives);
        }
    }
}

impl Leaks {
    /// The share of their health that they had left.
    pub fn health_percent(&self) -> u32 {
        (u64::from(self.health) * 100).div_ceil(self.max_health.max(1).into()).min(100) as u32
    }
}

impl HexToll {
    /// The frames that were cast, dispelled ones included.
    pub fn cast_frames(&self) -> u32 {
        self.frames_by.iter().copied().map(u32::from).sum()
    }

    /// The bounty that it withheld.
    pub fn withheld_gold(&self) -> Gold {
        Gold(self.withheld_hundredths / 100)
    }
}
