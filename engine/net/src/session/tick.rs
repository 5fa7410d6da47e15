//! The steps of a tick, in the order in which they run.

use std::time::Duration;

use gemlock_core::{Game, Peers};

use super::Session;
use crate::message::Resignation;
use crate::{Cause, Desync, End, Notice};

impl<G: Game> Session<G> {
    /// When the next tick is due, or `None` once the session has ended and no peer needs it.
    pub fn next_tick(&self) -> Option<Duration> {
        (!self.cx.shutdown.is_closed()).then(|| self.cx.clock.next_tick())
    }

    /// Runs one tick, if it is due.
    pub fn tick(&mut self, now: Duration) {
        if self.next_tick().is_none_or(|due| now < due) {
            return;
        }
        self.claims.detect_sleep(now);
        self.load_offered_image();
        let head = self.cx.sync.head();
        let stalling = self.play_frames() | self.tick_pause() | self.awaited_at_the_end();
        let has_moved = self.cx.sync.head() > head;
        self.advance_time(stalling);
        self.adjust_input_delay();

        self.log_final_frames();
        if self.repair.is_audit_due(&self.cx) {
            self.audit();
        }

        self.tick_resignation();
        self.tick_incarnation();

        self.is_unsaved |= self.claims.tick(&self.cx, self.trusted(), stalling, has_moved);
        self.detect_failures(has_moved);
        self.follow_fork();
        self.announce_wait();

        self.evidence.send(&self.cx, &mut self.io);
        self.tick_view_change();

        self.fetch();
        self.tick_result();
        self.tick_shutdown();

        self.send_statuses();
        self.schedule_next_tick(now, has_moved);
    }

    /// Returns the peers for whose turns the match stalled.
    fn play_frames(&mut self) -> Peers {
        let cx = &mut self.cx;
        let has_started = cx.epoch().number > 0 || cx.links.ever_received() == cx.links.others();
        if !has_started || !cx.is_in_match() || cx.shutdown.has_ended() {
            return Peers::NONE;
        }
        let stalling = cx.sync.tick(cx.membership.epoch(), &mut cx.finality);
        let shown = cx.world().frame();
        if cx.sync.pause().is_none() && !cx.world().is_over() && shown < cx.sync.frame_limit() {
            cx.sync.meter.on_tick(shown, cx.sync.input_delay(), cx.clock.period());
        }
        let oversized = cx.sync.local.take_oversized();
        self.notices.extend(oversized.map(|(seat, error)| Notice::Oversized(seat, error)));
        stalling
    }

    fn adjust_input_delay(&mut self) {
        let cx = &mut self.cx;
        let near = cx.sync.peers_in_our_part(cx.epoch()).iter();
        let round_trip =
            near.map(|peer| cx.links.advantage(peer).round_trip(cx.clock.period())).max();
        let delay = self.input_delay.next(cx.sync.input_delay(), round_trip, G::TICK_RATE);
        cx.sync.set_input_delay(delay);
    }

    /// Returns the peer whose pause has run over its time, if there is one.
    fn tick_pause(&mut self) -> Peers {
        let pause = self.cx.sync.pause().filter(|_| self.is_in_match());
        self.cx.pauses.tick(pause, self.cx.clock.period(), &mut self.notices);
        if let Some((peer, left)) = self.paused_by()
            && peer == self.cx.me
            && (left.is_zero() || self.cx.shutdown.is_leaving())
        {
            self.unpause();
        }
        self.cx.pauses.overdue()
    }

    /// The members that keep the match's last frame from becoming final.
    fn awaited_at_the_end(&self) -> Peers {
        let cx = &self.cx;
        let is_waiting = cx.is_in_match()
            && cx.sync.is_at_end()
            && !cx.finality.is_frozen()
            && !cx.result.is_known();
        let last = cx.confirmed().frame;
        let awaited = if is_waiting { cx.finality.awaited_on(last) } else { Peers::NONE };
        awaited.iter().map(|peer| self.supplier.blame_for(cx, &self.evidence, peer, last)).collect()
    }

    fn advance_time(&mut self, stalling: Peers) {
        // If stalls counted during a partition, each side would drop the other once it heals.
        let stalling = if self.quorum.is_cut_off() { Peers::NONE } else { stalling };
        self.cx.links.advance(self.cx.clock.period(), stalling);
        self.io.advance();
    }

    fn tick_resignation(&mut self) {
        let cx = &mut self.cx;
        let Some(resignation) = cx.resignations.own() else { return };
        let is_paused = cx.pauses.paused_by().is_some();
        let is_in_game = cx.epoch().is_active_player(cx.sync.schedule(), cx.me);
        let last_final = cx.last_final();
        if let Some(queue) = cx.sync.local.own_queue_mut()
            && cx.resignations.tick::<G>(queue, is_paused, is_in_game, last_final)
        {
            self.is_unsaved = true;
            // A player who has surrendered does not keep the others waiting in their own pause.
            if resignation == Resignation::Requested {
                self.unpause();
            }
        }
    }

    fn tick_incarnation(&mut self) {
        let cx = &mut self.cx;
        cx.incarnations.tick(cx.now(), !cx.links.ever_received().is_empty(), cx.is_member());
        let admitted = cx.epoch().history[cx.me.index()].incarnation;
        if admitted > cx.incarnations.own() {
            self.on_higher_incarnation(admitted);
        }
    }

    fn detect_failures(&mut self, has_moved: bool) {
        let cx = &mut self.cx;
        let expects_turns = cx.is_in_match() && !cx.result.is_known();
        let playing = if expects_turns { cx.playing_members() } else { Peers::NONE };
        cx.links.count_time_in_other_epoch(playing, cx.clock.period());
        cx.liveness = cx.liveness.after_tick(cx, has_moved);
        self.repair.tick(cx, &mut self.notices);

        let (findings, absences) = (self.findings(), self.claims.absences());
        let cx = &mut self.cx;
        self.supplier.tick(cx);
        self.detector.tick(cx, findings, absences.overdue() | self.supplier.refusers(cx.now()));
        if cx.is_running() {
            if self.troubles.check_own_link(cx) {
                cx.links.forgive_stalls();
            }
            self.troubles.tick(cx, findings.outvoted(), &mut self.notices);
        }
        self.quorum.tick(cx, self.detector.trusted(cx), absences, findings, &mut self.notices);
        let now = cx.now();
        cx.shutdown.on_quorum(self.quorum.status(), now);
        if cx.is_in_match() && cx.membership.take_reseated(cx.sync.head()) {
            self.notices.push(Notice::Seated);
        }
    }

    fn follow_fork(&mut self) {
        let (trusted, absences) = (self.trusted(), self.claims.absences());
        if let Some((fork, policy)) = self.quorum.fork_to_follow(&self.cx, trusted, absences) {
            self.cx.result.restrict(policy);
            self.apply_decision(fork);
        }
    }

    fn announce_wait(&mut self) {
        let (wait, trusted) = (self.waiting(), self.trusted());
        let is_claiming = || self.claims.own(&self.cx, trusted).is_some();
        self.notices.extend(self.wait_announcer.tick(wait, is_claiming).map(Notice::Waiting));
    }

    fn tick_view_change(&mut self) {
        let (view_changer, rules, _) = self.view_change();
        if view_changer.tick(&rules) {
            // If no other member can check our cut, it could make a wrong frame final.
            let is_unchecked =
                self.trusted() == Peers::only(self.cx.me) || !self.cx.reaches_member_with_state();
            if is_unchecked && !self.audit() {
                return;
            }
            let (joiners, watermarks) = (self.view_change().1.joiners(), self.cx.finality.freeze());
            self.view_changer.start_round(self.cx.me, watermarks, self.cx.now());
            if let Some(likely_cut) = self.cx.finality.get(watermarks.confirmed) {
                self.recovery.offer_image(joiners, &likely_cut.image);
            }
        }
        let (view_changer, rules, io) = self.view_change();
        if let Some(decision) = view_changer.advance_round(&rules, io) {
            self.apply_decision(decision);
        }
    }

    fn fetch(&mut self) {
        // If the agreed inputs give us another state, it is our simulation that is wrong.
        match self.log.fill() {
            Err((frame, Cause::State)) => {
                self.finish(End::Desync(Desync::of_one(self.cx.me, frame, Cause::State)))
            }
            Err(_) => self.recovery.on_wrong_log(),
            Ok(()) => {}
        }
        self.shortages.tick(&self.cx);
        self.recovery.tick(&self.cx, &self.log, &mut self.io);
        self.reports.request_dumps(&self.cx, &mut self.io);
    }

    fn tick_result(&mut self) {
        let cx = &mut self.cx;
        if cx.is_last_frame_final()
            && !cx.shutdown.has_ended()
            && !cx.result.signers().contains(cx.me)
        {
            let (last, outcome, now) = (*cx.confirmed(), cx.world().outcome(), cx.now());
            if cx.result.sign((cx.me, &cx.identity), last, &outcome, now) {
                self.is_unsaved = true;
                cx.result.broadcast(cx, &mut self.io);
            }
        }
        if cx.is_resend_due() {
            cx.result.broadcast(cx, &mut self.io);
        }
    }

    fn tick_shutdown(&mut self) {
        let cx = &self.cx;
        if cx.shutdown.has_ended() {
            let (now, limit) = (cx.now(), cx.shutdown.linger_limit(cx));
            return self.cx.shutdown.linger(now, limit);
        }
        let end = if cx.result.is_complete(cx) && self.log.is_whole() {
            cx.result.end(cx)
        } else {
            let awaits_claim = || self.claims.is_pending(cx, self.trusted());
            cx.shutdown.end_without_result(
                cx,
                self.findings(),
                self.detector.suspected(),
                awaits_claim,
            )
        };
        if let Some(end) = end {
            self.finish(end);
        }
    }

    fn schedule_next_tick(&mut self, now: Duration, has_moved: bool) {
        let cx = &mut self.cx;
        // While the match stands still the leads are stale, and pacing by them would skew every
        // timer.
        let peers = if has_moved { cx.pacing_peers() } else { Peers::NONE };
        cx.clock.schedule(now, peers.iter().map(|peer| cx.links.advantage(peer).lead()));
    }
}
