//! What ggrs sees as one remote machine: the inputs of one or more seats, frame by frame.

use std::collections::VecDeque;

use gemlock_core::Seat;

use super::mirror::{self, ConnectionStatus};
use super::token::Token;

pub(super) struct Endpoint {
    /// In the order of their seats, as ggrs expects.
    remotes: Vec<Remote>,
    /// How many frames have been delivered to ggrs.
    delivered: i32,
    deltas: Vec<u8>,
}

struct Remote {
    seat: Seat,
    /// The inputs that have not been delivered. They span at most two prediction windows.
    pending: VecDeque<Token>,
    last_delivered: Token,
}

impl Endpoint {
    /// `None` without seats.
    pub(super) fn new(seats: &[Seat]) -> Option<Self> {
        let remote =
            |&seat| Remote { seat, pending: VecDeque::new(), last_delivered: Token::default() };
        let remotes = seats.iter().map(remote).collect();
        (!seats.is_empty()).then_some(Self { remotes, delivered: 0, deltas: Vec::new() })
    }

    /// The endpoint's address in ggrs.
    pub(super) fn address(&self) -> Seat {
        self.remotes[0].seat
    }

    pub(super) fn seats(&self) -> impl Iterator<Item = Seat> {
        self.remotes.iter().map(|remote| remote.seat)
    }

    /// A seat's undelivered inputs, if the seat belongs to this endpoint.
    pub(super) fn queue_of(&mut self, seat: Seat) -> Option<&mut VecDeque<Token>> {
        self.remotes.iter_mut().find(|remote| remote.seat == seat).map(|remote| &mut remote.pending)
    }

    /// The message with every new frame for which all its seats have their input.
    pub(super) fn next_message(&mut self, players: usize, ack_frame: i32) -> Option<mirror::Input> {
        let frames = self.remotes.iter().map(|remote| remote.pending.len()).min();
        let frames = frames.filter(|&frames| frames > 0)?;
        self.deltas.clear();
        for _ in 0..frames {
            self.deltas.extend(((Token::BYTES * self.remotes.len()) as u16).to_le_bytes());
            for remote in &mut self.remotes {
                let input = remote.pending.pop_front()?;
                input.write_delta(remote.last_delivered, &mut self.deltas);
                remote.last_delivered = input;
            }
        }
        let start_frame = self.delivered;
        self.delivered += frames as i32;
        let connected = ConnectionStatus { disconnected: false, last_frame: ggrs::NULL_FRAME };
        Some(mirror::Input {
            peer_connect_status: vec![connected; players],
            disconnect_requested: false,
            start_frame,
            ack_frame,
            bytes: bitfield_rle::encode(&self.deltas),
        })
    }
}
