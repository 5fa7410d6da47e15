//! A screen's side of an online peer.

use std::path::Path;

use gemlock_core::{EventUpdate, Frame, Game, PayloadError, Peer, Seat, Setup};
use gemlock_net::lobby::Order;
use gemlock_net::{Session, SubmitError};

use super::{OnlineRequest, PeerState};
use crate::{Error, Match, MatchControl, MatchPhase, MatchStatus, Presence, Preview, Trouble};

/// Takes a screen online.
pub trait Connector {
    /// Hosts or joins a lobby, as the player whose identity is in `user_folder`.
    fn connect<G: Game>(
        user_folder: &Path,
        request: OnlineRequest,
    ) -> Result<Box<dyn OnlineClient<G>>, Error>;
}

/// The handle of an [`OnlinePeer`](super::OnlinePeer) that runs by itself. Dropping it leaves the
/// match and the lobby in good order.
pub trait OnlineClient<G: Game> {
    /// What the peer publishes.
    fn state(&self) -> &PeerState<G>;

    /// Passes an order to the lobby.
    fn order(&self, order: Order);

    /// Leaves the match and the lobby without waiting. [`Report::Closed`](super::Report::Closed) follows.
    fn quit(&mut self);
}

/// The match that runs or ran last.
impl<G: Game> Match<G> for Box<dyn OnlineClient<G>> {
    fn refresh(&self, preview: &mut Preview<G>) -> (MatchStatus, Vec<EventUpdate<G::Event>>) {
        let lobby = self.state().lobby();
        let mut status = MatchStatus {
            is_online: true,
            phase: MatchPhase::Starting,
            spectators_invite: lobby.spectators_invite,
            rematch_requests: lobby.rematch_requests,
            ..MatchStatus::default()
        };
        let (mut commands, mut events) = (Vec::new(), Vec::new());
        self.state().session(|session| {
            let copy_frame = |frame, into: &mut _| session.copy_frame(frame, into);
            preview.follow(session.world(), session.last_inputs(), copy_frame);
            commands.extend(session.unseen_commands());
            events.extend(session.take_events());
            read_status(session, preview.setup(), &mut status);
        });
        status.presences.resize(preview.setup().players.len(), Presence::default());
        for (player, presence) in preview.setup().players.iter().zip(&mut status.presences) {
            let link = lobby.links.iter().find(|link| Some(link.key) == player.key);
            presence.ping_ms = link.map(|link| link.round_trip_ms);
        }
        for command in commands {
            preview.apply(command);
        }
        (status, events)
    }

    fn submit(&self, command: &G::Command) -> Result<(), SubmitError> {
        self.state().session(|session| session.submit(command)).unwrap_or(Ok(()))
    }

    fn hold(&self, held: G::Held) -> Result<(), PayloadError> {
        self.state().session(|session| session.hold(held)).unwrap_or(Ok(()))
    }

    fn control(&self, control: MatchControl) -> Result<(), Error> {
        match control {
            MatchControl::TogglePause => {
                return self.state().session(toggle_pause).unwrap_or(Ok(()));
            }
            MatchControl::ClaimWin => drop(self.state().session(Session::claim)),
            MatchControl::SetInputDelay(delay) => {
                self.state().session(|session| session.set_input_delay(delay));
            }
            MatchControl::Chat(line) => self.order(Order::Chat(line)),
            _ => {}
        }
        Ok(())
    }
}

fn toggle_pause<G: Game>(session: &mut Session<G>) -> Result<(), Error> {
    match session.paused_by() {
        Some((peer, _)) if peer == session.peer() => {
            session.unpause();
            Ok(())
        }
        Some(_) => Err(Error::new("only the player who paused can resume")),
        None => session.pause().map_err(Error::new),
    }
}

fn read_status<G: Game>(session: &Session<G>, setup: &Setup, status: &mut MatchStatus) {
    let presence = |peer: Peer| Presence {
        ping_ms: None,
        is_away: setup.key_of(peer).is_some() && !session.members().contains(peer),
        trouble: session.trouble(peer).map(|trouble| match trouble {
            gemlock_net::Trouble::Machine => Trouble::Machine,
            _ => Trouble::Link,
        }),
    };
    let pause = session.paused_by();
    status.presences = Seat::all(setup.players.len()).map(Peer::from).map(presence).collect();
    status.is_seated = session.seat().is_some() && pause.is_none();
    status.speed = if pause.is_some() { 0.0 } else { 1.0 };
    status.wait = session.waiting();
    status.net = Some(session.stats().clone());
    status.phase = match pause {
        _ if session.end().is_some() => MatchPhase::Running,
        None if status.wait.is_some() => MatchPhase::Running,
        _ if !session.is_in_match() => MatchPhase::Rejoining,
        Some((peer, left)) => MatchPhase::PausedBy(peer, left),
        None if session.world().frame() == Frame(0) => MatchPhase::Starting,
        None => MatchPhase::Running,
    };
}
