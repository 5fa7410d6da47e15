//! Stream transfers. A returning peer fetches the state image of the cut, starts to play, and then
//! fetches the log of the frames that it missed. Members serve both.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{Frame, Game, MAX_PEERS, Peer, Peers};

use super::Context;
use crate::PacketError;
use crate::epoch::Cut;
use crate::final_log::FinalLog;
use crate::message::{Message, TransferKind};
use crate::packet::PacketIo;
use crate::rate_limit::Backoff;
use crate::timers::{IMAGE_FETCH_TIMEOUT, LOG_FETCH_TIMEOUT, TRANSFER_BACKOFF};

/// The size limit of a stream transfer. The log of an hour of eight busy players takes a twentieth
/// of it.
pub const MAX_PARCEL_BYTES: usize = 16 << 20;

/// The most transfers that wait to be sent: one of each kind for each peer.
const MAX_OUTGOING: usize = 3 * MAX_PEERS;

#[derive(Default)]
pub(crate) struct Recovery {
    /// The latest cut that was agreed on, and its state image once we have it.
    target: Option<(Cut, Option<Vec<u8>>)>,
    /// Our requests for the image and for the log, indexed by [`TransferKind`].
    requests: [Request; 2],
    /// How soon each peer may be sent the image and the log again in this epoch.
    backoffs: [[Backoff; 2]; MAX_PEERS],
    outgoing: VecDeque<(Peer, Vec<u8>)>,
}

#[derive(Clone, Copy, Default)]
struct Request {
    /// The peer that we are asking, and when we turn to the next.
    source: Option<(Peer, Duration)>,
    /// The peers whose reply we will read, once each.
    asked: Peers,
    attempts: usize,
}

impl Recovery {
    /// Sets the cut whose image this peer serves or, if `image` is `None`, fetches.
    pub(crate) fn set_target(&mut self, cut: Cut, image: Option<Vec<u8>>) {
        self.target = Some((cut, image));
        self.requests[TransferKind::Image as usize] = Request::default();
    }

    /// The cut whose image this peer lacks.
    pub(crate) fn missing_image(&self) -> Option<Cut> {
        self.target.as_ref().filter(|(_, image)| image.is_none()).map(|(cut, _)| *cut)
    }

    pub(crate) fn start_epoch(&mut self) {
        self.backoffs = Default::default();
    }

    /// Asks a member for the image or else the log, if this peer lacks one.
    pub(crate) fn tick<G: Game>(&mut self, cx: &Context<G>, log: &FinalLog<G>, io: &mut PacketIo) {
        if cx.shutdown.has_ended() || !(cx.is_member() || cx.result.is_known()) {
            return;
        }
        let (kind, frame, timeout) = match (self.missing_image(), log.wanted()) {
            (Some(cut), _) => (TransferKind::Image, cut.checkpoint.frame, IMAGE_FETCH_TIMEOUT),
            (None, Some(frame)) => (TransferKind::Log, frame, LOG_FETCH_TIMEOUT),
            (None, None) => return,
        };
        let sources = (cx.other_members() & cx.links.received_directly())
            .filter(|peer| cx.links.receives_from_us(peer) && cx.is_playing(peer));
        let (now, request) = (cx.now(), &mut self.requests[kind as usize]);
        if request.source.is_none_or(|(source, until)| now >= until || !sources.contains(source)) {
            // Each peer starts at a different member, so that returning peers spread their load.
            let source = sources.iter().cycle().nth(cx.me.index() + request.attempts % 64);
            request.source = source.map(|source| (source, now + timeout));
            request.attempts += usize::from(source.is_some());
        }
        if let Some((source, _)) = request.source {
            request.asked = request.asked.with(source);
            cx.send(io, source, Message::Request(kind, frame));
        }
    }

    /// Splits a transfer into its kind and contents. `None` for an image or log that we did not ask
    /// this peer for.
    pub(crate) fn open<'a>(
        &mut self,
        from: Peer,
        bytes: &'a [u8],
    ) -> Result<Option<(TransferKind, &'a [u8])>, PacketError> {
        if bytes.len() > MAX_PARCEL_BYTES {
            return Err(PacketError::TooLong);
        }
        let (kind, contents) =
            postcard::take_from_bytes::<TransferKind>(bytes).map_err(|_| PacketError::Malformed)?;
        if let Some(request) = self.requests.get_mut(kind as usize) {
            if !request.asked.contains(from) {
                return Ok(None);
            }
            request.asked = request.asked.without(from);
            request.source.take_if(|(source, _)| *source == from);
        }
        Ok(Some((kind, contents)))
    }

    /// Answers a request, if we have what it asks for and the peer may have that now.
    /// `state_dump` makes the contents of a [`TransferKind::StateDump`].
    pub(crate) fn serve<G: Game>(
        &mut self,
        cx: &Context<G>,
        log: &FinalLog<G>,
        peer: Peer,
        (kind, frame): (TransferKind, Frame),
        state_dump: impl FnOnce() -> Option<Vec<u8>>,
    ) {
        if self.outgoing.len() >= MAX_OUTGOING {
            return;
        }
        let transfer = |contents: &[u8]| (peer, [&[kind as u8], contents].concat());
        let target = self.target.as_ref().filter(|(cut, _)| cut.checkpoint.frame == frame);
        let last_final = Some(cx.finality.oldest()).filter(|oldest| oldest.frame() == frame);
        let contents = match kind {
            TransferKind::Image => target
                .and_then(|(_, image)| image.as_deref())
                .or(last_final.map(|oldest| &oldest.image[..])),
            TransferKind::Log => log.log_to(frame),
            TransferKind::StateDump => {
                return self.outgoing.extend(state_dump().as_deref().map(transfer));
            }
        };
        // A dropped peer learns nothing more until it is readmitted or the match is over.
        let is_entitled = cx.members().contains(peer) || cx.result.is_known();
        if let Some(contents) = contents.filter(|contents| contents.len() < MAX_PARCEL_BYTES)
            && is_entitled
            && self.backoffs[peer.index()][kind as usize].take(cx.now(), TRANSFER_BACKOFF)
        {
            self.outgoing.push_back(transfer(contents));
        }
    }

    /// Keeps the fetched image of the target, to serve it to other peers.
    pub(crate) fn store_image(&mut self, image: &[u8]) {
        if let Some((_, slot)) = &mut self.target {
            *slot = Some(image.to_vec());
        }
    }

    /// The next transfer to send, and its receiver.
    pub(crate) fn poll(&mut self) -> Option<(Peer, Vec<u8>)> {
        self.outgoing.pop_front()
    }
}
