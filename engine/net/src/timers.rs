//! The table of the protocol's timers. They run on a peer's own ticks, so a peer that was suspended
//! does not wake up to find that everybody else has timed out.

use std::time::Duration;

const fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

const fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

/// How many frames a game plays in a time.
pub(crate) fn frames_in(duration: Duration, tick_rate: u32) -> u32 {
    (duration * tick_rate).as_secs() as u32
}

/// How long a stream transfer is expected to take beyond its round trips, at 4 Mbit/s.
pub(crate) fn transfer_time(bytes: usize) -> Duration {
    Duration::from_micros(2 * bytes as u64)
}

// Input delay

/// Automatic input delay covers the one-way delay of the network beyond this. With the half tick
/// that an input waits on arrival, that leaves rollbacks of two frames at 60 Hz.
pub(crate) const TOLERATED_ROLLBACK: Duration = ms(25);
/// Automatic input delay is never longer than this.
pub(crate) const MAX_AUTO_DELAY: Duration = ms(50);

// Links and failure detection

/// After this long without a direct datagram, messages also go through a third peer. The detour
/// then works before the prediction window is used up.
pub(crate) const DETOUR_TIMEOUT: Duration = ms(350);

/// A peer that has sent nothing for this long is reported to the player as holding up the match.
pub(crate) const QUIET_TIMEOUT: Duration = ms(750);

/// A peer has lapsed once it has sent nothing for this long, plus [`LAPSE_PER_LOSS`] times the share
/// of its packets that get lost. A majority that would have to wait for it then suspects it.
pub(crate) const LAPSE_BASE: Duration = ms(250);
/// See [`LAPSE_BASE`]. At 20% loss it allows for eight bursts of 100 ms in a row. It is divided by the
/// number of links that must lapse at once for a drop.
pub(crate) const LAPSE_PER_LOSS: Duration = seconds(3);
/// No peer lapses sooner. It is dropped only if it stays away during the vote as well, which together
/// takes about as long as the prediction window.
pub(crate) const MIN_LAPSE_TIMEOUT: Duration = ms(280);
/// A peer that has sent nothing for this long is silent, and is suspected whatever its link is like.
pub(crate) const SILENCE_TIMEOUT: Duration = ms(1500);

/// Replaces [`SILENCE_TIMEOUT`] until a peer's first datagram, since peers do not start at one
/// instant.
pub(crate) const FIRST_CONTACT_TIMEOUT: Duration = seconds(3);

/// In a resumed match it grows by this much for each frame so far, which every peer simulates first.
pub(crate) const FIRST_CONTACT_TIME_PER_FRAME: Duration = Duration::from_micros(50);
/// A member that says it is playing, but has sent no turn for our epoch for this long, is
/// unreachable.
pub(crate) const OTHER_EPOCH_TIMEOUT: Duration = seconds(3);

/// Messages that are not urgent are repeated this often.
pub(crate) const RESEND_INTERVAL: Duration = ms(200);

/// A peer is reported as slow once the stalls that it caused add up to this. The sum decays by a
/// tenth of the time in which the peer keeps up.
pub(crate) const STALLS_TO_REPORT: Duration = ms(300);

/// Peers start up to a few frames apart, and pacing has this long to even that out before any is
/// reported as slow.
pub(crate) const SETTLING_TIME: Duration = seconds(3);
/// A peer is suspected once the stalls that it caused add up to this.
pub(crate) const STALLS_TO_SUSPECT: Duration = seconds(2);

/// The cap on the sum of a peer's stalls, so that it can recover.
pub(crate) const MAX_STALLS: Duration = seconds(3);

/// A member that keeps the match's last frame from being final for this long is named in a shortage.
pub(crate) const LAST_CHECK_OVERDUE: Duration = ms(500);
/// A peer goes on naming a member in a shortage for this long after that member's own turns are on
/// time again.
pub(crate) const TURN_SHORTAGE_TIME: Duration = ms(300);
/// The same after its checks, whether its own or supplied ones.
pub(crate) const CHECK_SHORTAGE_TIME: Duration = seconds(3);
/// A member that is asked to sign its checks is suspected if it has not after this long.
pub(crate) const SIGNING_TIMEOUT: Duration = ms(1500);
/// A peer's status says that its machine is late for this long after it last lost time.
pub(crate) const LATE_FLAG_TIME: Duration = seconds(5);

/// A peer's own link must be good for this long before the player is told that it has recovered.
pub(crate) const LINK_RECOVERY_TIME: Duration = seconds(2);

/// A wait is announced again this often.
pub(crate) const COUNTDOWN_INTERVAL: Duration = seconds(15);

// View changes

/// Each member gives the one before it this long to start a ballot.
pub(crate) const PROPOSER_STAGGER: Duration = ms(500);

/// No member starts a ballot for this long after another ballot has made progress.
pub(crate) const BALLOT_BACKOFF: Duration = ms(1500);

/// A proposer waits this long for a promise from every member that stays, before a quorum is
/// enough.
pub(crate) const PROMISE_TIMEOUT: Duration = seconds(1);

/// Replaces [`PROMISE_TIMEOUT`] while play stands still, for members that play does not wait for.
pub(crate) const ONLOOKER_PROMISE_TIMEOUT: Duration = ms(300);
/// A proposer gives up a ballot when its prepare or its accept phase has taken this long.
pub(crate) const BALLOT_TIMEOUT: Duration = seconds(3);

/// After its first three, a peer may start one ballot in this long, so that it cannot keep
/// preempting the others.
pub(crate) const BALLOT_INTERVAL: Duration = seconds(6);

/// A dropped peer is sent the decision for this long even if it is silent.
pub(crate) const DROP_RESEND_TIME: Duration = seconds(5);

/// A joining peer's inputs count from this far beyond the proposer's frame, which gives it time to
/// load.
pub(crate) const JOIN_DELAY: Duration = seconds(2);

/// Replaces [`JOIN_DELAY`] for a peer that only lost its link, plus the [`transfer_time`] of the image.
pub(crate) const RETURN_DELAY: Duration = ms(200);
/// A peer that has been admitted may catch up fast for this long after its inputs count.
pub(crate) const CATCH_UP_TIME: Duration = seconds(1);
/// One lost link is forgiven for each such time in which the peer stays in the match.
pub(crate) const FORGIVENESS_TIME: Duration = seconds(30);
/// A peer that was dropped for being slow or wrong is readmitted after this long, doubled each
/// time.
pub(crate) const READMISSION_BACKOFF: Duration = seconds(5);

/// For this long after its first contact, a restarted peer assumes that it is the newest
/// incarnation.
pub(crate) const NEW_INCARNATION_TIME: Duration = seconds(5);

// Absences, forks and claims

/// How long a seat may be empty before its player forfeits.
pub const FORFEIT_TIME: Duration = seconds(180);

/// The two halves of an even split wait this long for each other, and then each plays on. A half
/// that would win the match by playing on must claim the win instead.
pub const DEADLOCK_TIME: Duration = seconds(60);

/// How long a player may be away in a whole match before their last rival can claim the win.
pub const ABSENCE_TIME: Duration = seconds(90);

/// A peer that has slept accepts a claim this much before its own count reaches [`ABSENCE_TIME`],
/// since the claimant also counts the time that it takes to reconnect.
pub(crate) const CLAIM_TOLERANCE: Duration = seconds(10);

/// The match never forks for an outage shorter than this, which is longer than Wi-Fi takes to
/// reconnect. It leaves time for a vote within ten seconds of the last frame.
pub(crate) const OUTAGE_GRACE: Duration = seconds(6);

/// A match is about to end if it would do so within this long of its confirmed frame.
pub(crate) const FORECAST_HORIZON: Duration = seconds(3);

/// A gap this long between two ticks means that the program was asleep or suspended.
pub(crate) const SLEEP_THRESHOLD: Duration = seconds(1);

/// After a sleep, the match counts as running again once it has moved for this long. The packets
/// that piled up during the sleep cannot move it that far.
pub(crate) const RUNNING_AGAIN: Duration = seconds(2);

/// A peer abandons the match after this long without progress or, if it was dropped, without
/// contact.
pub const ABANDON_TIMEOUT: Duration = seconds(180);

// Pauses

/// The longest pause of a player.
pub const PAUSE_TIME: Duration = seconds(60);

/// The longest pause of the referee.
pub const REFEREE_PAUSE_TIME: Duration = seconds(30 * 60);

/// The other peers allow a pause this much longer, for the delay of the network.
pub(crate) const PAUSE_GRACE: Duration = seconds(2);

// Stream transfers

/// A peer that has asked for the state image asks another member after this long.
pub(crate) const IMAGE_FETCH_TIMEOUT: Duration = ms(1500);

/// A peer that has asked for the log asks another member after this long.
pub(crate) const LOG_FETCH_TIMEOUT: Duration = seconds(5);

/// After a mismatch, a peer keeps asking for the other members' state dumps for this long.
pub(crate) const DUMP_FETCH_TIMEOUT: Duration = seconds(15);

/// A peer sends another the same kind of transfer again only after this long, doubled each time.
pub(crate) const TRANSFER_BACKOFF: Duration = seconds(1);

// Desyncs

/// Peers with different states have this long to audit and repair themselves, before the majority
/// decides.
pub(crate) const AUDIT_TIMEOUT: Duration = seconds(3);

/// A peer that has to repair itself a fourth time within this long leaves the match.
pub(crate) const REPAIR_WINDOW: Duration = seconds(120);

/// While inputs are signed, outvoted peers have this long to prove that another peer equivocated.
pub(crate) const EVIDENCE_TIMEOUT: Duration = ms(1500);

// Ending

/// A peer that has had the last frame for this long finishes by itself, whoever keeps it waiting.
pub(crate) const RESULT_TIMEOUT: Duration = seconds(8);

/// A peer that has a majority's signatures of the result waits this long for the rest.
pub(crate) const ALL_SIGNATURES_TIMEOUT: Duration = seconds(3);

/// A peer that lacks a majority's signatures ends without them after this long.
pub(crate) const MAJORITY_SIGNATURES_TIMEOUT: Duration = seconds(5);

/// A leaving peer waits this long for its last commands to become final.
pub(crate) const LAST_COMMANDS_TIMEOUT: Duration = seconds(1);

/// A leaving peer ends after this long, even if the others have not dropped it yet.
pub(crate) const LEAVE_TIMEOUT: Duration = seconds(5);

/// A peer that has the result keeps serving it for this long to peers that were away at the end.
pub(crate) const RESULT_LINGER: Duration = seconds(10 * 60);

/// A peer that has ended and is asked to leave, or has ended in a desync, serves the others for at
/// most this long.
pub(crate) const LEAVE_LINGER: Duration = seconds(30);

/// During [`LEAVE_LINGER`], a peer stops serving another that has been silent this long.
pub(crate) const LINGER_SILENCE_TIMEOUT: Duration = seconds(10);

/// Once nobody needs a peer, it keeps announcing its end for this long and then closes.
pub(crate) const CLOSE_LINGER: Duration = seconds(1);
