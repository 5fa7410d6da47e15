//! Keeps a member playing while another, the *author*, withholds its turns or checks from it.
//!
//! The starved member names the author in a *shortage*. Each other member then asks the author to
//! sign its contributions, and forwards them. A supplier cannot forge one, and the author cannot
//! refuse: the suppliers take few more of its turns than they can forward, so it would stall them
//! all, and they suspect it if it does not soon sign the checks that it has sent them.

use std::time::Duration;

use gemlock_core::{Frame, Game, MAX_PEERS, Peer, Peers, prediction_window};

use super::Context;
use super::evidence::Evidence;
use crate::finality::max_backlog;
use crate::message::{MAX_SHORTAGES, Message, Shortage, SignedContribution};
use crate::packet::PacketIo;
use crate::timers::{CHECK_SHORTAGE_TIME, LAST_CHECK_OVERDUE, SIGNING_TIMEOUT, TURN_SHORTAGE_TIME};

/// What we lack from a member, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lack {
    Turns,
    Checks,
    /// Its word that a frame is proven. That may be because it is starved itself.
    Proof,
}

/// The starved member's side.
#[derive(Default)]
pub(crate) struct Shortages {
    /// The end of the turns that each member has sent us itself.
    sent_until: [Frame; MAX_PEERS],
    /// What we last lacked from each member, and until when we go on asking for it.
    lacking: [Option<(Lack, Duration)>; MAX_PEERS],
}

impl Shortages {
    pub(crate) fn on_own_turns(&mut self, author: Peer, end: Frame) {
        let sent_until = &mut self.sent_until[author.index()];
        *sent_until = end.max(*sent_until);
    }

    pub(crate) fn tick<G: Game>(&mut self, cx: &Context<G>) {
        let can_be_supplied = cx.members().len() > 2 && cx.is_in_match() && !cx.result.is_known();
        let authors = if can_be_supplied { cx.other_members() } else { Peers::NONE };
        let found = self.find(cx, authors);
        for (author, lacking) in (0..).map(Peer).zip(&mut self.lacking) {
            lacking.take_if(|(_, until)| cx.now() >= *until || !authors.contains(author));
            if let Some(&(lack, _)) = found.iter().find(|(_, from)| from.contains(author)) {
                let time =
                    if lack == Lack::Turns { TURN_SHORTAGE_TIME } else { CHECK_SHORTAGE_TIME };
                *lacking = Some((lack, cx.now() + time));
            }
        }
    }

    /// The shortages to tell the other members of.
    pub(crate) fn current<G: Game>(&self, cx: &Context<G>) -> [Option<Shortage>; MAX_SHORTAGES] {
        let ranked = |author: Peer| {
            Some((self.lacking[author.index()]?.0, cx.sync.stream(author).end(), author))
        };
        let mut all: Vec<_> = cx.other_members().iter().filter_map(ranked).collect();
        all.sort_unstable();
        std::array::from_fn(|rank| {
            all.get(rank).map(|&(_, from, author)| Shortage { author, from })
        })
    }

    pub(crate) fn names(&self, author: Peer) -> bool {
        self.lacking[author.index()].is_some()
    }

    /// The authors from whom we lack each thing now.
    fn find<G: Game>(&self, cx: &Context<G>, authors: Peers) -> [(Lack, Peers); 3] {
        // In a pause our own turns stand still, and only the others' progress shows what we lack.
        let window = prediction_window::<G>();
        let own = Frame(cx.sync.stream(cx.me).end().0.saturating_sub(window / 8));
        let due = authors.iter().map(|peer| cx.links.acks(peer).confirmed).fold(own, Frame::max);
        let turns = authors.filter(|author| {
            let end = cx.sync.stream(author).end();
            due - end.min(self.sent_until[author.index()].max(cx.epoch().frame())) >= window / 2
                && [end, cx.sync.head()]
                    .into_iter()
                    .any(|frame| cx.epoch().awaited(cx.sync.schedule(), frame).contains(author))
        });
        let confirmed = cx.confirmed().frame;
        let has_waited = |peer| cx.links.stalls(peer) >= LAST_CHECK_OVERDUE;
        let overdue = match cx.sync.is_at_end() && authors.iter().any(has_waited) {
            _ if cx.finality.is_frozen() => None,
            true => Some(confirmed),
            false => confirmed.0.checked_sub(max_backlog(G::TICK_RATE) / 3).map(Frame),
        };
        let (checks, proofs) = overdue.map_or((Peers::NONE, Peers::NONE), |frame| {
            (cx.finality.unreported_on(frame), cx.finality.awaited_on(frame))
        });
        let mismatched = authors.filter(|peer| cx.finality.mismatch_with(peer).is_some());
        let checks = checks | if overdue.is_some() { mismatched } else { Peers::NONE };
        [(Lack::Turns, turns), (Lack::Checks, checks & authors), (Lack::Proof, proofs & authors)]
    }
}

/// The supplier's side.
#[derive(Default)]
pub(crate) struct Supplier {
    /// For each author, the most that it has signed in this epoch.
    signed: [Watermark; MAX_PEERS],
    /// For each author that is asked to sign: what it had told us when we last saw it sign all, and
    /// when that was.
    owed: [Option<(Watermark, Duration)>; MAX_PEERS],
}

/// How far an author has vouched for frames.
#[derive(Clone, Copy, Default)]
struct Watermark {
    /// The frame after its last check that is ours too.
    checked: Frame,
    /// The first frame that is not proven at the author.
    unproven: Frame,
}

impl Supplier {
    /// Follows whether the authors sign what they are asked to.
    pub(crate) fn tick<G: Game>(&mut self, cx: &Context<G>) {
        for author in cx.other_members().iter() {
            let (signed, owed) = (self.signed[author.index()], &mut self.owed[author.index()]);
            // A mismatch has its own remedy, and may be our fault.
            let is_asked = cx.is_in_match()
                && starved_by(cx, author).next().is_some()
                && cx.finality.mismatch_with(author).is_none()
                && cx.finality.wanted_from(author).is_none();
            owed.take_if(|(owed, _)| {
                !is_asked || signed.checked >= owed.checked && signed.unproven >= owed.unproven
            });
            let (checked, unproven) = cx.finality.told_by(author);
            if is_asked {
                owed.get_or_insert((Watermark { checked, unproven }, cx.now()));
            }
        }
    }

    /// The authors that have not signed in time.
    pub(crate) fn refusers(&self, now: Duration) -> Peers {
        let is_overdue = |owed: Option<(_, Duration)>| {
            owed.is_some_and(|(_, since)| now >= since + SIGNING_TIMEOUT)
        };
        (0..)
            .map(Peer)
            .zip(self.owed)
            .filter(|&(_, owed)| is_overdue(owed))
            .map(|(author, _)| author)
            .collect()
    }

    /// Notes a contribution that its author has signed for us, and forwards it to those who lack it.
    pub(crate) fn forward<G: Game>(
        &mut self,
        cx: &Context<G>,
        signed: &SignedContribution,
        io: &mut PacketIo,
    ) {
        let (contribution, mark) = (&signed.contribution, &mut self.signed[signed.author.index()]);
        // We can no longer compare a check of a frame that is final here, and nobody needs one.
        let is_good =
            |&check: &(Frame, _)| cx.finality.has_check(check) || check.0 < cx.last_final();
        mark.checked = contribution
            .checks()
            .filter(is_good)
            .map(|(frame, _)| frame + 1)
            .fold(mark.checked, Frame::max);
        mark.unproven = mark.unproven.max(contribution.unproven.frame(&contribution.batch));
        for (starved, _) in starved_by(cx, signed.author) {
            cx.send(io, starved, Message::Supply(Box::new(signed.clone())));
        }
    }

    /// Sends a member the turn that it still lacks, since the forwarded copy may have been lost.
    pub(crate) fn resend<G: Game>(
        cx: &Context<G>,
        evidence: &Evidence,
        starved: Peer,
        Shortage { author, from }: Shortage,
        io: &mut PacketIo,
    ) {
        if cx.other_members().without(starved).contains(author)
            && let Some(signed) =
                evidence.covering(author, from).max_by_key(|it| it.contribution.batch.end())
        {
            cx.send(io, starved, Message::Supply(Box::new(signed.clone())));
        }
    }

    /// Who is to blame that a peer has not proven a frame: an author that it names and whose turns or
    /// check we cannot supply, and otherwise the peer itself.
    pub(crate) fn blame_for<G: Game>(
        &self,
        cx: &Context<G>,
        evidence: &Evidence,
        peer: Peer,
        frame: Frame,
    ) -> Peer {
        let is_unmet = |&Shortage { author, from }: &Shortage| {
            let needed = frame.min(cx.sync.stream(author).end());
            let Watermark { checked, unproven } = self.signed[author.index()];
            checked <= frame
                || unproven < cx.finality.told_by(author).1
                || evidence.signed_until(author, from.max(last_proven(cx))) < needed
        };
        let named = cx.links.acks(peer).shortages.into_iter().flatten();
        let mut others = named.filter(|it| cx.other_members().without(peer).contains(it.author));
        others.find(is_unmet).map_or(peer, |shortage| shortage.author)
    }
}

/// While any member lacks an author's contributions: the first turn that we could not supply.
pub(crate) fn demand_on<G: Game>(
    cx: &Context<G>,
    evidence: &Evidence,
    author: Peer,
) -> Option<Frame> {
    starved_by(cx, author).map(|(_, from)| evidence.signed_until(author, from)).min()
}

/// How many of an author's turns a supplier takes beyond those that it can supply. It is less than
/// the window, so the supplier stalls for the author before it would stall for the starved member.
pub(crate) const fn unsigned_allowance<G: Game>() -> u32 {
    prediction_window::<G>() * 3 / 4
}

/// The members that name an author, each with the first turn that it lacks. Every member has the
/// turns before our proven frame, and the author may have forgotten those.
fn starved_by<G: Game>(cx: &Context<G>, author: Peer) -> impl Iterator<Item = (Peer, Frame)> {
    let proven = last_proven(cx);
    cx.other_members().without(author).iter().filter_map(move |peer| {
        let mut shortages = cx.links.acks(peer).shortages.into_iter().flatten();
        let shortage = shortages.find(|shortage| shortage.author == author)?;
        (!cx.links.is_silent(peer)).then_some((peer, shortage.from.max(proven)))
    })
}

fn last_proven<G: Game>(cx: &Context<G>) -> Frame {
    Frame(cx.finality.unproven().0.saturating_sub(1))
}
