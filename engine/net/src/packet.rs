//! Encodes and decodes datagrams, and forwards those that take a detour through this peer.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{Identity, Key, MAX_PEERS, Peer, Setup, Signature};
use serde::{Deserialize, Serialize};

use crate::RateLimit;
use crate::message::Message;

/// The size limit of a datagram. Each fits in one QUIC datagram on any path.
pub const MAX_PACKET_BYTES: usize = 1024;

/// The most datagrams that wait to be sent. Correct peers cause a few dozen a tick.
const MAX_OUTGOING: usize = 512;

/// The total [`cost`] that we forward from one peer to another in a tick, and in a burst. The
/// receiver counts it against our rate limit, so all authors together must stay well below that
/// limit.
const FORWARDED_PER_TICK: u32 = 10;
const FORWARDED_AT_ONCE: u32 = 32;

const DETOUR_PURPOSE: &str = "gemlock 1 forwarded message";

/// Why a datagram or a stream transfer was dropped. It has had no effect on the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and its fields are")]
pub enum PacketError {
    #[error("{0} is no remote peer of this match")]
    Stranger(Peer),
    #[error("the packet is over the size limit")]
    TooLong,
    #[error("the packet is damaged, or meant for another match or peer")]
    Checksum,
    #[error("the packet is malformed")]
    Malformed,
    #[error("the packet lacks the signature of the peer that it speaks for")]
    Forged,
    #[error("the peer sends more than its share")]
    Flood,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Envelope {
    /// From the sender itself, whom the transport has authenticated.
    Direct(Message),
    /// Signed by its author, so the peer that forwards it cannot alter it.
    Detour { from: Peer, to: Peer, message: Vec<u8>, signature: Signature },
}

/// A message that waits to be sent.
pub(crate) struct Outgoing {
    pub(crate) to: Peer,
    /// The peer that also forwards a copy.
    pub(crate) via: Option<Peer>,
    pub(crate) message: Message,
}

/// One peer's datagrams, in and out.
pub(crate) struct PacketIo {
    me: Peer,
    match_id: [u8; 16],
    keys: [Option<Key>; MAX_PEERS],
    queue: VecDeque<Outgoing>,
    /// Detour envelopes, each with its next hop.
    envelopes: VecDeque<(Peer, Envelope)>,
    /// The forwarding limits, by author and then by receiver.
    forwarded: [[RateLimit; MAX_PEERS]; MAX_PEERS],
    period: Duration,
    /// The length of all ticks so far.
    now: Duration,
}

impl PacketIo {
    pub(crate) fn new(setup: &Setup, me: Peer) -> Self {
        let period = Duration::from_secs(1) / setup.tick_rate;
        Self {
            me,
            match_id: setup.match_id,
            keys: std::array::from_fn(|peer| setup.key_of(Peer(peer as u8))),
            queue: VecDeque::new(),
            envelopes: VecDeque::new(),
            forwarded: [[RateLimit::new(FORWARDED_PER_TICK, period, FORWARDED_AT_ONCE); _]; _],
            period,
            now: Duration::ZERO,
        }
    }

    /// Starts a tick.
    pub(crate) fn advance(&mut self) {
        self.now += self.period;
    }

    pub(crate) fn send(&mut self, outgoing: Outgoing) {
        if self.has_room() {
            self.queue.push_back(outgoing);
        }
    }

    /// Lets `keep` alter each waiting message, and drops those for which it returns `false`.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(Peer, &mut Message) -> bool) {
        self.queue.retain_mut(|outgoing| keep(outgoing.to, &mut outgoing.message));
    }

    /// Replaces the contents of `datagram` with the next one, and returns its receiver.
    pub(crate) fn poll(&mut self, identity: &Identity, datagram: &mut Vec<u8>) -> Option<Peer> {
        let (to, envelope) = self.envelopes.pop_front().or_else(|| {
            let Outgoing { to, via, message } = self.queue.pop_front()?;
            if let Some(via) = via {
                let message =
                    postcard::to_stdvec(&message).expect("postcard can write every field");
                let signature =
                    identity.sign(DETOUR_PURPOSE, &self.signed_bytes(self.me, to, &message));
                self.envelopes
                    .push_back((via, Envelope::Detour { from: self.me, to, message, signature }));
            }
            Some((to, Envelope::Direct(message)))
        })?;
        self.write(to, &envelope, datagram);
        Some(to)
    }

    pub(crate) fn write(&self, to: Peer, envelope: &Envelope, datagram: &mut Vec<u8>) {
        datagram.clear();
        postcard::to_io(envelope, &mut *datagram).expect("postcard can write every field");
        datagram.extend(self.checksum(self.me, to, datagram));
    }

    /// The message in a datagram, and its author. `None` if it was queued to be forwarded.
    pub(crate) fn open(
        &mut self,
        sender: Peer,
        datagram: &[u8],
    ) -> Result<Option<(Peer, Message)>, PacketError> {
        if datagram.len() > MAX_PACKET_BYTES {
            return Err(PacketError::TooLong);
        }
        let (body, checksum) = datagram.split_last_chunk().ok_or(PacketError::Checksum)?;
        if self.checksum(sender, self.me, body) != *checksum {
            return Err(PacketError::Checksum);
        }
        let (author, message) = match decode(body)? {
            Envelope::Direct(message) => (sender, message),
            Envelope::Detour { from, to, message, signature } if to == self.me => {
                let signed = self.signed_bytes(from, to, &message);
                if !self.remote_key(from)?.verifies(DETOUR_PURPOSE, &signed, &signature) {
                    return Err(PacketError::Forged);
                }
                (from, decode(&message)?)
            }
            // We forward only what comes straight from its author, so no datagram can loop.
            Envelope::Detour { from, .. } if from != sender => return Err(PacketError::Forged),
            envelope @ Envelope::Detour { to, .. } => {
                self.remote_key(to)?;
                let (from, tokens) = (sender.index(), cost(datagram.len()));
                if !self.has_room() || !self.forwarded[from][to.index()].take_many(self.now, tokens)
                {
                    return Err(PacketError::Flood);
                }

                self.envelopes.push_back((to, envelope));

                return Ok(None);
            }
        };
        if message.is_valid() { Ok(Some((author, message))) } else { Err(PacketError::Malformed) }
    }

    pub(crate) fn remote_key(&self, peer: Peer) -> Result<Key, PacketError> {
        let key = self.keys.get(peer.index()).copied().flatten();
        key.filter(|_| peer != self.me).ok_or(PacketError::Stranger(peer))
    }

    /// Rejects damaged datagrams and late ones from other matches. It also covers the match id and
    /// both peers, which are not sent.
    pub(crate) fn checksum(&self, from: Peer, to: Peer, body: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        for part in [&self.match_id[..], &[from.0, to.0], body] {
            hasher.update(part);
        }
        hasher.finalize().to_le_bytes()
    }

    fn signed_bytes(&self, from: Peer, to: Peer, message: &[u8]) -> Vec<u8> {
        [&self.match_id[..], &[from.0, to.0], message].concat()
    }

    fn has_room(&self) -> bool {
        self.queue.len() + self.envelopes.len() < MAX_OUTGOING
    }
}

/// What a datagram counts for in a rate limit: one, and one more for each signature that could fit
/// in it. That bounds the work that it can cause.
pub(crate) fn cost(bytes: usize) -> u32 {
    1 + (bytes / size_of::<Signature>()) as u32
}

/// Decodes one value, and rejects trailing bytes.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, PacketError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(PacketError::Malformed),
    }
}
