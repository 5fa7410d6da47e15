//! Describes a lobby and its events for the terminal.

use gemlock_core::ruleset::Comparison;
use gemlock_core::{Choice, Frame, Game, Key, Seat, Setup};
use gemlock_net::Options;
use gemlock_net::lobby::{Event, Link, Member, Place};
use gemlock_transport::LobbyView;

use crate::standings;
use crate::terminal::{TextTable, count, escape};

/// A line that is safe to print, for those events that have one.
pub(super) fn event<G: Game>(event: &Event, lobby: &LobbyView) -> Option<String> {
    Some(escape(match event {
        Event::Planned => plan(lobby.plan.as_deref()?, lobby.resumed_at),
        Event::Chat { name, text } => format!("<{name}> {text}"),
        Event::Start { terms, is_running } => {
            let action = if *is_running { "Rejoining" } else { "The match starts" };
            return Some(format!(
                "{action}: {}",
                standings::heading(&terms.setup.relabelled::<G>())
            ));
        }
        _ => event.describe()?,
    }))
}

fn plan((setup, options): &(Setup, Options), resumed_at: Option<Frame>) -> String {
    let Setup { game, mode, ruleset_name, .. } = setup;
    let seats = count(setup.players.len() as u64, "seat");
    let (sync, delay_s) = (options.sync.name(), options.spectator_delay_s);
    let resumed = resumed_at
        .map(|frame| format!(" · resumed at {}", standings::length(frame, setup)))
        .unwrap_or_default();
    format!(
        "Lobby: {game} {mode} · {seats} · {ruleset_name} rules · {sync} · spectators {delay_s} s behind{resumed}"
    )
}

/// A line for each key in which the lobby's rules are not a built-in ruleset's.
pub(super) fn differences(rules: &Comparison) -> Option<String> {
    let lines = rules.differences.iter().map(|difference| format!("\n  {}", escape(difference)));
    Some(format!("{}:{}", rules.heading()?, lines.collect::<String>()))
}

/// Who sits where, with each one's ready mark and slowest link.
pub(super) fn table(lobby: &LobbyView) -> TextTable {
    let lineup = &lobby.table.lineup;
    let headings = ["Seat"].into_iter().chain(standings::lineup_headings(lineup));
    let mut table =
        TextTable::new(headings.chain(["Player", "Ready", "Worst ping", "Key"]).map(String::from));
    let cells = |Member { name, is_ready, links, key, .. }: &Member| {
        let worst = links.iter().max_by_key(|link| link.round_trip_ms);
        let is_ready = if *is_ready { "yes" } else { "no" };
        vec![name.clone(), is_ready.into(), worst.map(ping).unwrap_or_default(), key.to_string()]
    };
    for (seat, place) in Seat::all(lobby.table.places.len()).zip(&lobby.table.places) {
        let rest = match place {
            Place::Open => vec!["(open)".into()],
            Place::Bot(level) => vec![format!("({} bot)", level.name())],
            Place::Taken(member) => cells(member),
        };
        table.row(
            [seat.to_string()].into_iter().chain(standings::lineup_cells(lineup, seat)).chain(rest),
        );
    }
    if let Some(referee) = &lobby.table.referee {
        table.row(
            ["referee".into()]
                .into_iter()
                .chain(standings::lineup_headings(lineup).map(|_| String::new()))
                .chain(cells(referee)),
        );
    }
    table
}

/// Our own link to each other peer of a match.
pub(super) fn links(lobby: &LobbyView, setup: &Setup, own: Option<Key>) -> TextTable {
    let mut table = TextTable::new(["Peer", "Player", "Ping"].map(String::from));
    for peer in setup.peers().iter().filter(|peer| setup.key_of(*peer) != own) {
        let link = lobby.links.iter().find(|link| Some(link.key) == setup.key_of(peer));
        let ping = link.map_or("no link".into(), ping);
        table.row([peer.to_string(), setup.name_of(peer).to_owned(), ping]);
    }
    table
}

fn ping(link: &Link) -> String {
    format!("{} ms {}", link.round_trip_ms, if link.is_direct { "direct" } else { "relayed" })
}
