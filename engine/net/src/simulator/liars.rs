//! Modified clients, as filters on the messages that a correct session would send.

use std::ops::Range;

use gemlock_core::{Command, Frame, Game, Input, Peer, Peers, Rng, Seat, Signature};

use crate::epoch::surrender;
use crate::message::{FrameOffset, Message, Progress, SignedContribution};
use crate::turn::{Turn, TurnBatch};

/// Alters each message that a modified client sends to a peer, and returns `false` to drop it.
pub(crate) type MessageFilter = Box<dyn FnMut(Peer, &mut Message) -> bool>;

/// Sends the victims a surrender for the seat, once a second within these frames.
pub(super) fn equivocation<G: Game>(
    seat: Seat,
    frames: Range<Frame>,
    victims: Peers,
) -> MessageFilter {
    Box::new(move |to, message| {
        if let Message::Tick(_, Some(progress)) = message
            && victims.contains(to)
        {
            let batch = &mut progress.contribution.batch;
            *batch = batch.altered(|frame, turn| {
                if frames.contains(&frame) && (frame - frames.start).is_multiple_of(G::TICK_RATE) {
                    give_up::<G>(seat, turn);
                }
            });
        }
        true
    })
}

/// What a starving liar does to its victim.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Starvation {
    /// It sends the victim nothing at all.
    Silence,
    NoTurns,
    NoChecks,
    /// It never tells the victim that a frame is proven.
    NoProofs,
    FalseChecks,
    /// It tells the victim to slow down, and the others to hurry.
    FalsePace,
}

impl Starvation {
    pub(crate) const ALL: [Self; 6] = [
        Self::Silence,
        Self::NoTurns,
        Self::NoChecks,
        Self::NoProofs,
        Self::FalseChecks,
        Self::FalsePace,
    ];

    /// One of the ways, and whether the liar signs when it is asked to.
    pub(super) fn draw(rng: &mut Rng) -> (Self, bool) {
        (Self::ALL[rng.below(Self::ALL.len() as u32) as usize], rng.chance(50))
    }

    /// Starves the victim and accuses it, for so many of the liar's ticks.
    pub(crate) fn filter(self, victim: Peer, signs: bool, ticks: u32) -> MessageFilter {
        let (mut first_tick, mut is_over) = (None, false);
        Box::new(move |to, message| {
            let Message::Tick(status, progress) = message else {
                return is_over || to != victim || !matches!(self, Self::Silence);
            };
            is_over = status.tick.saturating_sub(*first_tick.get_or_insert(status.tick)) >= ticks;
            if is_over {
                return true;
            }
            status.suspects = status.suspects.with(victim);
            if let Some(progress) = progress {
                progress.signature.take_if(|_| !signs);
                self.alter(progress, to == victim);
            }
            to != victim || !matches!(self, Self::Silence)
        })
    }

    fn alter(self, progress: &mut Progress, is_for_victim: bool) {
        let contribution = &mut progress.contribution;
        match self {
            Self::FalsePace => progress.advantage = if is_for_victim { -2000 } else { 2000 },
            _ if !is_for_victim => {}
            Self::Silence => {}
            Self::NoTurns => contribution.batch = TurnBatch::empty_at(contribution.batch.start),
            Self::NoChecks => contribution.checks.clear(),
            Self::NoProofs => {
                contribution.unproven = FrameOffset::new(Frame(0), &contribution.batch)
            }
            Self::FalseChecks => contribution.checks.iter_mut().for_each(|it| it.state[0] ^= 1),
        }
    }
}

/// Makes the players in what it supplies surrender. In place of every eighth tick's message, it also
/// offers coming turns of another player that nobody has asked for.
pub(crate) fn forgery<G: Game>(players: Peers) -> MessageFilter {
    let mut last_seen: Option<Signature> = None;
    Box::new(move |to, message| {
        match message {
            Message::Supply(signed) => {
                let (seat, batch) = (signed.author.seat(), &mut signed.contribution.batch);
                *batch = batch.altered(|_, turn| give_up::<G>(seat.unwrap_or(Seat(0)), turn));
                last_seen = Some(signed.signature);
            }
            Message::Tick(status, Some(progress)) if status.sequence.is_multiple_of(8) => {
                let mut authors = players.without(to).iter().cycle().skip(status.tick as usize % 8);
                let Some((author, seat)) = authors.next().and_then(|it| Some((it, it.seat()?)))
                else {
                    return true;
                };
                let mut contribution = progress.contribution.clone();
                let mut turn = Turn::default();
                give_up::<G>(seat, &mut turn);
                let turns = std::iter::repeat_n(&turn, G::TICK_RATE as usize);
                contribution.batch = TurnBatch::of(contribution.batch.start, turns);
                let signature =
                    last_seen.unwrap_or_else(|| super::simulated_identity(to).sign("", &[]));
                let epoch = status.epoch;
                let forged =
                    SignedContribution { author, admitted_in: 0, epoch, contribution, signature };
                *message = Message::Supply(Box::new(forged));
            }
            _ => {}
        }
        true
    })
}

fn give_up<G: Game>(seat: Seat, turn: &mut Turn) {
    let nonsense = Command::from_bytes(&[0xff; 9]).expect("it fits");
    let command = surrender::<G>().unwrap_or(nonsense);
    turn.set_input(seat, &Input { command, ..*turn.input(seat) });
}
