//! Stream transfers. A returning peer gets the state image of the cut, starts to play, and then
//! fetches the log of the frames that it missed. Members serve both.

use std::collections::VecDeque;
use std::time::Duration;

use gemlock_core::{Frame, Game, MAX_PEERS, Peer, Peers};

use super::Context;
use crate::PacketError;
use crate::epoch::Cut;
use crate::final_log::{FinalLog, PAGE_BYTES};
use crate::message::{Message, TransferKind};
use crate::packet::PacketIo;
use crate::rate_limit::Backoff;
use crate::timers::{IMAGE_FETCH_TIMEOUT, LOG_FETCH_TIMEOUT, TRANSFER_BACKOFF, transfer_time};

/// The size limit of a stream transfer.
pub const MAX_PARCEL_BYTES: usize = 16 << 20;
/// The most transfers that wait to be sent: one of each kind for each peer.
const MAX_OUTGOING: usize = 4 * MAX_PEERS;

#[derive(Default)]
pub(crate) struct Recovery {
    /// The latest cut that was agreed on, and its state image once we have it.
    target: Option<(Cut, Option<Vec<u8>>)>,
    /// The last image that a member sent us ahead of the vote on our return.
    offered_image: Option<Vec<u8>>,
    /// Our requests for the image and for the log, indexed by [`TransferKind`].
    requests: [Request; 2],
    /// The members whose pages are in the log that we are simulating.
    log_sources: Peers,
    /// How soon each peer may be sent the image and the log again in this epoch.
    backoffs: [[Backoff; 2]; MAX_PEERS],
    /// The page of the log that follows the last one that each peer was sent. It needs no backoff.
    next_pages: [Option<Frame>; MAX_PEERS],
    outgoing: VecDeque<(Peer, Vec<u8>)>,
}

#[derive(Clone, Copy, Default)]
struct Request {
    /// The peer that we are asking, and once we have asked, when we turn to the next.
    source: Option<(Peer, Option<Duration>)>,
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
        request.source.take_if(|(source, until)| {
            until.is_some_and(|until| now >= until) || !sources.contains(*source)
        });
        if request.source.is_none() {
            // Each peer starts at a different member, so that returning peers spread their load. The
            // proposer is not the first: it may have chosen a cut that we lack, to see us stall.
            let others = cx.membership.last_proposer().map_or(sources, |it| sources.without(it));
            let choice = if request.attempts == 0 && !others.is_empty() { others } else { sources };
            let source = choice.iter().cycle().nth(cx.me.index() + request.attempts % 64);
            request.source = source.map(|source| (source, None));
            request.attempts += usize::from(source.is_some());
        }
        if let Some((source, until)) = &mut request.source {
            until.get_or_insert(now + timeout);
            request.asked = request.asked.with(*source);
            cx.send(io, *source, Message::Request(kind, frame));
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
            if kind == TransferKind::Image {
                request.source.take_if(|(source, _)| *source == from);
            }
        }
        Ok(Some((kind, contents)))
    }

    /// Notes a page of the log that was of use. We ask the same member for the next.
    pub(crate) fn on_page(&mut self, from: Peer) {
        self.log_sources = self.log_sources.with(from);
        self.requests[TransferKind::Log as usize].source = Some((from, None));
    }

    /// Starts the log afresh. A member is passed over only if all the wrong log was its own, so that
    /// one which spoils a page cannot make us leave an honest one.
    pub(crate) fn on_wrong_log(&mut self) {
        if std::mem::take(&mut self.log_sources).len() == 1 {
            self.requests[TransferKind::Log as usize].source = None;
        }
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
        // A dropped peer learns nothing more until it may return or the match is over.
        let is_entitled = cx.members().contains(peer) || cx.result.is_known();
        match kind {
            _ if self.outgoing.len() >= MAX_OUTGOING => {}
            TransferKind::Image if is_entitled => self.serve_image(cx, peer, frame),
            TransferKind::Log if is_entitled => self.serve_page(cx.now(), log, peer, frame),
            TransferKind::StateDump => {
                self.outgoing.extend(state_dump().map(|dump| (peer, transfer(kind, &dump))));
            }
            _ => {}
        }
    }

    /// Sends peers whose return we are proposing the image of the likely cut, so that it travels
    /// during the vote.
    pub(crate) fn offer_image(&mut self, joiners: Peers, image: &[u8]) {
        if image.len() < MAX_PARCEL_BYTES && self.outgoing.len() + joiners.len() <= MAX_OUTGOING {
            let offer = |peer| (peer, transfer(TransferKind::OfferedImage, image));
            self.outgoing.extend(joiners.iter().map(offer));
        }
    }

    pub(crate) fn on_offered_image(&mut self, image: &[u8]) {
        self.offered_image = Some(image.to_vec());
    }

    pub(crate) fn take_offered_image(&mut self) -> Option<Vec<u8>> {
        self.offered_image.take()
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

    fn serve_image<G: Game>(&mut self, cx: &Context<G>, peer: Peer, frame: Frame) {
        let target = self.target.as_ref().filter(|(cut, _)| cut.checkpoint.frame == frame);
        let last_final = Some(cx.finality.oldest()).filter(|oldest| oldest.frame() == frame);
        let image = target.and_then(|(_, image)| image.as_ref()).or(last_final.map(|it| &it.image));
        let backoff = &mut self.backoffs[peer.index()][TransferKind::Image as usize];
        if let Some(image) = image.filter(|image| image.len() < MAX_PARCEL_BYTES)
            && backoff.take(cx.now(), TRANSFER_BACKOFF)
        {
            self.outgoing.push_back((peer, transfer(TransferKind::Image, image)));
        }
    }

    /// A page is its first frame and then its segments. Only a log without a gap is served, since
    /// the peer takes a short page for the end of all that is final.
    fn serve_page<G: Game>(&mut self, now: Duration, log: &FinalLog<G>, peer: Peer, frame: Frame) {
        let Some(log) = log.whole_log().filter(|log| frame < log.length()) else { return };
        let (frames, page) = log.page(frame, PAGE_BYTES);
        let backoff = &mut self.backoffs[peer.index()][TransferKind::Log as usize];
        if self.next_pages[peer.index()] == Some(frame) {
            backoff.skip_wait();
        }
        if backoff.take(now, TRANSFER_BACKOFF + 2 * transfer_time(page.len())) {
            self.next_pages[peer.index()] = Some(frames.end).filter(|&end| end < log.length());
            let contents = [&frames.start.0.to_le_bytes()[..], page].concat();
            self.outgoing.push_back((peer, transfer(TransferKind::Log, &contents)));
        }
    }
}

fn transfer(kind: TransferKind, contents: &[u8]) -> Vec<u8> {
    [&[kind as u8], contents].concat()
}
