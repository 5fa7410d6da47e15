//! Where a match comes from, and where the player's commands go.

use gemlock_core::{Frame, Game, Held, Input, Peer, Seat, Setup};
use gemlock_net::{MAX_QUEUED_COMMANDS, QueueFull, Session, Wait};
use gemlock_transport::Online;
use gemlock_viewer::Trouble;

use super::mirror::Mirror;
use crate::Presence;
use crate::local::Runner;

pub(crate) enum Feed<'a, G: Game> {
    Local(&'a Runner<G>),
    Online(&'a Online<G>),
}

/// How a match stands, besides its state.
pub(super) struct News<G: Game> {
    pub(super) events: Vec<(Frame, G::Event)>,
    pub(super) presences: Vec<Presence>,
    pub(super) is_seated: bool,
    /// Against real time. 0 while it stands still.
    pub(super) speed: f32,
    pub(super) is_paused: bool,
    /// Why it does not go on, or what is wrong with it.
    pub(super) banner: Option<String>,
    pub(super) wait: Option<Wait>,
}

impl<G: Game> Feed<'_, G> {
    /// Brings the mirror up to date. The match is held only for the copy.
    pub(super) fn fetch(&self, setup: &Setup, mirror: &mut Mirror<G>) -> News<G> {
        let mut news = News {
            events: Vec::new(),
            presences: vec![Presence::default(); setup.players.len()],
            is_seated: false,
            speed: 0.0,
            is_paused: false,
            banner: None,
            wait: None,
        };
        let mut unseen = Vec::new();
        match self {
            Self::Local(runner) => {
                let mut tray = runner.tray();
                mirror.follow(&tray.world);
                unseen.extend(&tray.commands);
                news.events.extend(tray.events.drain(..));
                let is_running = !(tray.is_paused || tray.is_held || tray.is_loading);
                news.speed = if is_running { tray.pace() } else { 0.0 };
                (news.is_seated, news.is_paused) = (is_running, tray.is_paused);
                news.banner = if tray.is_loading {
                    Some("Loading the match".into())
                } else if tray.is_paused {
                    Some("Paused".into())
                } else {
                    tray.new_problem()
                };
            }
            Self::Online(online) => {
                online.session(|session| {
                    mirror.follow(session.world());
                    unseen.extend(session.unseen_commands());
                    news.read(setup, session);
                });
                let links = online.lobby().links;
                for (player, presence) in setup.players.iter().zip(&mut news.presences) {
                    let link = links.iter().find(|link| Some(link.key) == player.key);
                    presence.ping_ms = link.map(|link| link.round_trip_ms);
                }
            }
        }
        unseen.into_iter().for_each(|command| mirror.preview(command));
        news
    }

    pub(super) fn submit(
        &self,
        command: &G::Command,
        mirror: &mut Mirror<G>,
    ) -> Result<(), QueueFull> {
        let packed = Input::command(command).command;
        match self {
            Self::Local(runner) if runner.tray().commands.len() >= MAX_QUEUED_COMMANDS => {
                Err(QueueFull)
            }
            Self::Local(runner) => {
                runner.tray().commands.push_back(packed);
                Ok(())
            }
            Self::Online(online) => {
                online.session(|session| session.submit(command)).unwrap_or(Ok(()))
            }
        }
        .map(|()| mirror.preview(packed))
    }

    pub(super) fn hold(&self, held: G::Held) {
        match self {
            Self::Local(runner) => runner.tray().held = Held::of::<G>(held),
            Self::Online(online) => drop(online.session(|session| session.hold(held))),
        }
    }

    pub(super) fn toggle_pause(&self) -> Result<(), String> {
        let toggle = |session: &mut Session<G>| match session.paused_by() {
            Some((peer, _)) if peer == session.peer() => {
                session.unpause();
                Ok(())
            }
            Some(_) => Err("only the player who paused can resume".to_owned()),
            None => session.pause().map_err(|error| error.to_string()),
        };
        match self {
            Self::Local(runner) => {
                runner.tray().is_paused ^= true;
                Ok(())
            }
            Self::Online(online) => online.session(toggle).unwrap_or(Ok(())),
        }
    }

    pub(super) fn can_claim(&self) -> bool {
        let Self::Online(online) = self else { return false };
        online.session(|session| session.waiting()).flatten().is_some_and(|wait| wait.can_claim())
    }

    /// Claims the win, unless the rival has come back in this very moment.
    pub(super) fn claim(&self) {
        if let Self::Online(online) = self {
            online.session(Session::claim);
        }
    }

    /// The runner of a match on this machine alone.
    pub(super) fn local(&self) -> Option<&Runner<G>> {
        if let Self::Local(runner) = self { Some(runner) } else { None }
    }
}

impl<G: Game> News<G> {
    fn read(&mut self, setup: &Setup, session: &mut Session<G>) {
        self.events.extend(session.take_events());
        for (seat, presence) in Seat::all(setup.players.len()).zip(&mut self.presences) {
            let peer = Peer::from(seat);
            presence.is_away = setup.key_of(peer).is_some() && !session.members().contains(peer);
            presence.trouble = session.trouble(peer).map(|trouble| match trouble {
                gemlock_net::Trouble::Machine => Trouble::Machine,
                _ => Trouble::Link,
            });
        }
        let pause = session.paused_by();
        (self.is_paused, self.is_seated) =
            (pause.is_some(), session.seat().is_some() && pause.is_none());
        self.speed = if self.is_paused { 0.0 } else { 1.0 };
        self.wait = session.waiting();
        self.banner = match pause {
            _ if session.end().is_some() || self.wait.is_some() && pause.is_none() => None,
            _ if !session.is_in_match() => Some("Getting back into the match".into()),
            Some((peer, left)) => {
                let (name, left) = (setup.name_of(peer), Frame(left.as_secs() as u32).clock(1));
                Some(format!("Paused by {name} for up to {left}"))
            }
            None => (session.world().frame() == Frame(0)).then(|| "Waiting for everyone".into()),
        };
    }
}
