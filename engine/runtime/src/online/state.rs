//! What an online peer publishes for its screen or command.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use gemlock_core::ruleset::Comparison;
use gemlock_core::{Frame, Game, Key, Setup};
use gemlock_net::lobby::{self, Link, OrderError, Stage, Table};
use gemlock_net::{Notice, Options, Session};

use super::{Invite, OnlineError, Played};
use crate::lock;

/// The most reports that wait to be polled. Beyond it, the oldest that is not vital is dropped.
const MAX_QUEUED_REPORTS: usize = 1024;

/// Something that has happened to an online peer.
#[derive(Debug)]
#[non_exhaustive]
pub enum Report {
    /// Our lobby is open, and can be reached with this invite.
    Hosting(Invite),
    /// News of the lobby, chat, and the start of a match.
    Lobby(lobby::Event),
    /// An order could not be carried out.
    Declined(OrderError),
    /// News of the match.
    Notice(Notice),
    /// Where the report of a desync was written, or why it was not.
    Evidence(Result<std::path::PathBuf, String>),
    /// The recorder has failed. The match goes on without it.
    Unrecorded(String),
    /// Something else could not be stored. The match goes on.
    Warning(String),
    /// The match has ended for this peer.
    Ended(Box<Played>),
    /// A peer that was away at the end has signed the result. This replaces the ended match.
    Countersigned(Box<Played>),
    /// The last report: we are offline, by choice or not.
    Closed(Result<(), OnlineError>),
}

/// The whole lobby as it was at one recent moment. It is never older than a report that was polled
/// before it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LobbyView {
    /// How far the lobby has got.
    pub stage: Stage,
    /// Who sits where.
    pub table: Table,
    /// What is to be played. The ruleset has its [true name](Setup::relabelled).
    pub plan: Option<Arc<(Setup, Options)>>,
    /// How the plan's ruleset differs from the nearest built-in one, as worked out on this machine.
    pub rules: Option<Arc<Comparison>>,
    /// The plan's [`rule_notes`].
    pub notes: Vec<String>,
    /// The host's key.
    pub host: Key,
    /// Whether we are its host.
    pub is_host: bool,
    /// Our own ready mark.
    pub is_ready: bool,
    /// Our own connections, which are also measured during a match.
    pub links: Vec<Link>,
    /// The frame that a resumed match starts at.
    pub resumed_at: Option<Frame>,
    /// The invite that gives a seat. The host's follows its addresses.
    pub players_invite: Option<Invite>,
    /// An invite that gives no seat, and leads to us. It works for as long as we are in the match.
    pub spectators_invite: Option<Invite>,
    /// How many spectators we serve.
    pub spectators: usize,
    /// How many players of the last match have asked for a rematch, ourselves included.
    pub rematch_requests: usize,
}

/// [`Game::rule_notes`] of a match, as worked out on this machine from its mode and its ruleset's
/// values. A ruleset that cannot be read has none.
pub fn rule_notes<G: Game>(setup: &Setup) -> Vec<String> {
    setup.rules::<G>().map(|rules| G::rule_notes(setup, &rules)).unwrap_or_default()
}

/// The session, the lobby and the reports of an [`OnlinePeer`](super::OnlinePeer). Another thread may
/// read them while the peer runs.
pub struct PeerState<G: Game> {
    key: Key,
    pub(super) session: Mutex<Option<Session<G>>>,
    pub(super) view: Mutex<LobbyView>,
    reports: Mutex<VecDeque<Report>>,
}

impl<G: Game> PeerState<G> {
    /// The state of the player with `key`, before the lobby of `invite` has been reached.
    pub fn new(key: Key, invite: &Invite) -> Self {
        let view = LobbyView {
            stage: Stage::Knocking,
            table: Table::default(),
            plan: None,
            rules: None,
            notes: Vec::new(),
            host: invite.host,
            is_host: key == invite.host,
            is_ready: false,
            links: Vec::new(),
            resumed_at: None,
            players_invite: None,
            spectators_invite: None,
            spectators: 0,
            rematch_requests: 0,
        };
        Self { key, session: Mutex::new(None), view: Mutex::new(view), reports: Mutex::default() }
    }

    /// Our own key.
    pub fn key(&self) -> Key {
        self.key
    }

    /// The next thing that has happened.
    pub fn poll_report(&self) -> Option<Report> {
        lock(&self.reports).pop_front()
    }

    /// The lobby.
    pub fn lobby(&self) -> LobbyView {
        lock(&self.view).clone()
    }

    /// Lends out the match that runs or ran last. It does not tick meanwhile.
    pub fn session<T>(&self, visit: impl FnOnce(&mut Session<G>) -> T) -> Option<T> {
        lock(&self.session).as_mut().map(visit)
    }

    /// Queues the last report. Call it when the peer has stopped and its connections are closed.
    pub fn close(&self, result: Result<(), OnlineError>) {
        lock(&self.view).stage = Stage::Closed;
        self.report(Report::Closed(result));
    }

    /// Queues a report, and logs it.
    pub fn report(&self, report: Report) {
        log(&report);
        let mut reports = lock(&self.reports);
        if reports.len() >= MAX_QUEUED_REPORTS {
            let is_vital = |report: &Report| {
                use Report::{Countersigned, Ended, Hosting, Lobby};
                matches!(
                    report,
                    Hosting(_) | Lobby(lobby::Event::Start { .. }) | Ended(_) | Countersigned(_)
                )
            };
            let oldest = reports.iter().position(|report| !is_vital(report));
            reports.remove(oldest.unwrap_or(0));
        }
        reports.push_back(report);
    }
}

/// Players attach the log to bug reports, so it gets no invite, address or chat.
fn log(report: &Report) {
    match report {
        Report::Hosting(_) => tracing::info!("hosting a lobby"),
        Report::Lobby(lobby::Event::Start { terms, is_running }) => {
            let (setup, is_rejoin) = (&terms.setup, *is_running);
            let (id, players) = (setup.match_id_hex(), setup.players.len());
            tracing::info!(id, game = ?setup.game, players, is_rejoin, "online match");
        }
        Report::Lobby(_) => {}
        Report::Declined(error) => tracing::info!(?error, "order declined"),
        Report::Notice(notice) => tracing::info!(?notice),
        Report::Evidence(written) => tracing::warn!(?written, "desync report"),
        Report::Unrecorded(problem) | Report::Warning(problem) => tracing::warn!(?problem),
        Report::Ended(played) | Report::Countersigned(played) => {
            let (end, is_certified) = (played.end.to_string(), played.is_certified());
            tracing::info!(?end, is_certified, frame = ?played.last.map(|it| it.frame), "match ended");
        }
        Report::Closed(Ok(())) => tracing::info!("offline"),
        Report::Closed(Err(error)) => tracing::warn!(error = ?error.to_string(), "offline"),
    }
}
