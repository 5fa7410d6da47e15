//! Parcels: a peer that was away fetches the state, plays, and fills in the log behind it.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{Frame, Game, Peer, Peers};

use super::Session;
use crate::epoch::Cut;
use crate::message::{Message, Role, TransferKind};
use crate::notice::End;
use crate::timers::{IMAGE_FETCH_TIMEOUT, LOG_FETCH_TIMEOUT, TRANSFER_BACKOFF};
use crate::{Cause, Desync, PacketError};

/// No parcel is longer. The log of an hour of eight busy players takes a twentieth of it.
pub const MAX_PARCEL_BYTES: usize = 16 << 20;

/// The most parcels that wait to be sent: one of each kind for each peer.
const MAX_OUTGOING: usize = 3 * gemlock_core::MAX_PEERS;

#[derive(Default)]
pub(super) struct Fetching {
    /// The last frame that a majority chose, and its image once we have it.
    target: Option<(Cut, Option<Vec<u8>>)>,
    /// For the image and for the log.
    requests: [Request; 2],
    outgoing: VecDeque<(Peer, Vec<u8>)>,
}

#[derive(Clone, Copy, Default)]
struct Request {
    /// Whom we ask, and until when.
    donor: Option<(Peer, Duration)>,
    /// Those whose answer we would look at, once each.
    asked: Peers,
    attempts: usize,
}

impl Fetching {
    pub(super) fn aim_at(&mut self, cut: Cut, image: Option<Vec<u8>>) {
        self.target = Some((cut, image));
        self.requests[TransferKind::Image as usize] = Request::default();
    }
}

impl<G: Game> Session<G> {
    /// The next parcel and whom it is for. Each goes over a reliable stream, or not at all.
    pub fn poll_parcel(&mut self) -> Option<(Peer, Vec<u8>)> {
        self.fetching.outgoing.pop_front()
    }

    /// Takes in a parcel. The transport vouches for its sender; the bytes may be anything.
    pub fn receive_parcel(&mut self, from: Peer, parcel: &[u8]) -> Result<(), PacketError> {
        self.io.remote_key(from)?;
        if parcel.len() > MAX_PARCEL_BYTES {
            return Err(PacketError::TooLong);
        }
        let (wanted, contents) = postcard::take_from_bytes::<TransferKind>(parcel)
            .map_err(|_| PacketError::Malformed)?;
        let Some(request) = self.fetching.requests.get_mut(wanted as usize) else {
            return self.hear_testimony(from, contents);
        };
        if !request.asked.contains(from) {
            return Ok(());
        }
        request.asked = request.asked.without(from);
        request.donor.take_if(|(donor, _)| *donor == from);
        if wanted == TransferKind::Image {
            self.load(contents);
        } else {
            self.archive.offer(&self.setup, contents);
        }
        Ok(())
    }

    pub(super) fn serve(&mut self, peer: Peer, wanted: TransferKind, frame: Frame) {
        let target = self.fetching.target.as_ref().filter(|(cut, _)| cut.checkpoint.frame == frame);
        let last_final = Some(self.finality.oldest()).filter(|oldest| oldest.frame() == frame);
        let contents = match wanted {
            TransferKind::Image => target
                .and_then(|(_, image)| image.as_deref())
                .or(last_final.map(|oldest| &oldest.image[..])),
            TransferKind::Log => self.archive.log_to(frame),
            TransferKind::StateDump => return self.serve_testimony(peer, frame),
        };
        // A peer that was dropped learns nothing more until it is back, or the match is over.
        let is_entitled = self.epoch.members.contains(peer) || self.closing.has_result();
        let now = self.links.now;
        let backoff = &mut self.links[peer].current.parcels[wanted as usize];
        if let Some(contents) = contents.filter(|contents| contents.len() < MAX_PARCEL_BYTES)
            && is_entitled
            && self.fetching.outgoing.len() < MAX_OUTGOING
            && backoff.take(now, TRANSFER_BACKOFF)
        {
            self.fetching.outgoing.push_back((peer, [&[wanted as u8], contents].concat()));
        }
    }

    fn serve_testimony(&mut self, peer: Peer, frame: Frame) {
        if self.fetching.outgoing.len() < MAX_OUTGOING
            && let Some(contents) = self.testify(peer, frame)
        {
            self.fetching
                .outgoing
                .push_back((peer, [vec![TransferKind::StateDump as u8], contents].concat()));
        }
    }

    pub(super) fn fetch(&mut self) {
        if let Err((frame, Cause::State)) = self.archive.fill() {
            let outvoted = Peers::only(self.me);
            self.close(End::Desync(Desync { frame, outvoted, cause: Cause::State }));
        }
        if self.end().is_some() || !(self.is_member() || self.closing.has_result()) {
            return;
        }
        match (&self.fetching.target, self.archive.wanted()) {
            (Some((cut, None)), _) => {
                self.ask(TransferKind::Image, cut.checkpoint.frame, IMAGE_FETCH_TIMEOUT)
            }
            (_, Some(frame)) => self.ask(TransferKind::Log, frame, LOG_FETCH_TIMEOUT),
            _ => {}
        }
    }

    fn ask(&mut self, wanted: TransferKind, frame: Frame, patience: Duration) {
        let donors = (self.other_members() & self.links.received_directly()).filter(|peer| {
            self.links.receives_from_us(peer) && self.links[peer].status.role == Role::Playing
        });
        let (now, request) = (self.links.now, &mut self.fetching.requests[wanted as usize]);
        if request.donor.is_none_or(|(donor, until)| now >= until || !donors.contains(donor)) {
            // Each peer starts elsewhere, so that several who return do not all ask the same one.
            let donor = donors.iter().cycle().nth(self.me.index() + request.attempts % 64);
            request.donor = donor.map(|donor| (donor, now + patience));
            request.attempts += usize::from(donor.is_some());
        }
        if let Some((donor, _)) = request.donor {
            request.asked = request.asked.with(donor);
            self.send(donor, Message::Request(wanted, frame));
        }
    }

    fn load(&mut self, image: &[u8]) {
        let Some((cut, slot @ None)) = &mut self.fetching.target else { return };
        if self.play.playback.timeline.restore(&cut.checkpoint, image).is_err() {
            return;
        }
        *slot = Some(image.to_vec());
        self.archive.skip(self.finality.oldest(), cut.checkpoint);
        self.finality.restart(self.epoch.members, Some(*cut), Some(image.to_vec()));
        self.is_in_step = true;
        self.take_up_play();
    }
}
