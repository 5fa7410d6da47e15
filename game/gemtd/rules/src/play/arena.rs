//! Keeps the boards in step, routes the sends, and ends the match.

use gemlock_core::{Address, Choice, MAX_SEATS, Rng, Seat, Step};

use crate::game::{part_of, seat_of};
use crate::state::{Arena, Message, MessageKind, Round, RoundPhase};
use crate::{GemTd, Mode};

/// The RNG stream that draws the rolls and the ring.
const STREAM: u64 = 2;

pub(crate) fn step_arena(game: &GemTd, arena: &mut Arena, step: &mut Step<'_, GemTd>) {
    let mut has_messages = false;
    for (from, message) in step.mail() {
        arena.on_message(game, seat_of(from), &message);
        has_messages = true;
    }
    step.ran("hear", arena);
    if has_messages && arena.round.phase != RoundPhase::Over {
        advance_round(game, arena, step);
        step.ran("advance_round", arena);
    }
}

fn advance_round(game: &GemTd, arena: &mut Arena, step: &mut Step<'_, GemTd>) {
    let round = &mut arena.round;
    let living = round.living_seats().count();
    let is_one_side =
        |first| round.living_seats().all(|seat| game.lineup().are_allies(first, seat));
    let is_decided =
        game.mode().is_versus() && round.living_seats().next().is_some_and(is_one_side);
    // If a rival ran out of lives in this wave, the last player still finishes it. Otherwise the
    // winner would be whoever leaks later, which a long maze or a rival's Slow hex could decide.
    let wave_matters =
        round.phase == RoundPhase::Wave && (game.revision() < 2 || round.has_leak_out.get());
    if living == 0 || is_decided && !wave_matters {
        round.phase = RoundPhase::Over.into();
    } else if round.living_seats().all(|seat| round.done[seat.index()].get()) {
        round.done = Default::default();
        if round.phase == RoundPhase::Build {
            round.phase = RoundPhase::Wave.into();
            step.send(Address::Everyone, Message::of(MessageKind::StartWave));
        } else if is_decided || round.round >= game.rules().last_wave() {
            round.phase = RoundPhase::Over.into();
        } else {
            let messages = arena.next_round(game);
            for seat in arena.round.living_seats() {
                step.send(Address::Part(part_of(seat)), messages[seat.index()]);
            }
        }
    }
}

impl Arena {
    /// The arena before its first round.
    pub(super) fn new(game: &GemTd, seed: u64) -> Self {
        let round = Round {
            living: std::array::from_fn(|seat| (seat < game.players()).into()),
            ring: std::array::from_fn(|seat| Seat(seat as u8)),
            ..Round::default()
        };
        Self { round, sends: Default::default(), entropy: 0, rng: Rng::new(seed, STREAM) }
    }

    fn on_message(&mut self, game: &GemTd, seat: Seat, message: &Message) {
        if !self.round.is_living(seat) {
            return;
        }
        match message.kind.get() {
            MessageKind::Ready | MessageKind::Cleared => {
                self.round.done[seat.index()] = true.into();
                // Addition is commutative, so the result does not depend on the seating.
                self.entropy = self.entropy.wrapping_add(message.entropy);
            }
            MessageKind::Fell | MessageKind::Surrendered => {
                if game.revision() >= 2 && message.kind == MessageKind::Fell {
                    self.round.has_leak_out = true.into();
                }
                for seat in game.side_of(seat) {
                    self.round.living[seat.index()] = false.into();
                    self.sends[seat.index()] = Default::default();
                }
            }
            MessageKind::Send => {
                let waiting = &mut self.sends[seat.index()][message.send.get().index()];
                *waiting = waiting.saturating_add(1);
            }
            _ => {}
        }
    }

    /// Shuffles the ring. In Teams the two sides take turns in it, so that every send goes to a rival.
    fn draw_ring(&mut self, game: &GemTd) {
        let ring = &mut self.round.ring[..game.players()];
        self.rng.shuffle(ring);
        if game.mode() == Mode::Teams {
            for place in 1..ring.len() {
                let is_rival =
                    |&other: &usize| !game.lineup().are_allies(ring[place - 1], ring[other]);
                let rival = (place..ring.len()).find(is_rival).unwrap_or(place);
                ring.swap(place, rival);
            }
        }
    }

    /// Moves on to the next round, and returns the `NewRound` message for each seat.
    pub(super) fn next_round(&mut self, game: &GemTd) -> [Message; MAX_SEATS] {
        let versus = &game.rules().versus;
        self.rng.stir(std::mem::take(&mut self.entropy));
        let before = self.round;
        let living = before.living_seats().map(|seat| 1 << seat.0).sum();
        let entropy = self.rng.next_u64();
        let mut messages =
            [Message { living, entropy, ..Message::of(MessageKind::NewRound) }; MAX_SEATS];

        // Sends follow the ring that their buyer saw, so the ring is shuffled only after routing
        // them.
        for sender in before.living_seats() {
            let message = &mut messages[before.target_of(sender).index()];
            message.attacker = sender;
            message.sends = std::mem::take(&mut self.sends[sender.index()]);
        }
        if u32::from(before.round).is_multiple_of(versus.ring_waves.get()) {
            self.draw_ring(game);
        }
        for seat in before.living_seats() {
            messages[seat.index()].target = self.round.target_of(seat);
        }
        self.round.round += 1;
        self.round.has_leak_out = false.into();
        self.round.phase = RoundPhase::Build.into();
        messages
    }
}
