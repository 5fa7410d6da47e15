//! A match's heading and standings, for people and as JSON.

use std::collections::BTreeSet;

use console::style;
use gemlock_core::{Frame, Lineup, Player, Seat, Setup, Standing};
use indicatif::HumanCount;
use serde_json::{Value as Json, json};

use crate::terminal::{TextTable, count, escape};

/// One line that says what was played. A setup from a file or a peer must be
/// [relabelled](Setup::relabelled) first.
pub(crate) fn heading(setup: &Setup) -> String {
    format!("{} · {} rules · seed {}", title(setup), escape(&setup.ruleset_name), setup.seed)
}

/// Such as `gemtd versus · 2 players`.
pub(crate) fn title(setup: &Setup) -> String {
    let game = style(escape(format_args!("{} {}", setup.game, setup.mode))).bold();
    format!("{game} · {}", count(setup.players.len() as u64, "player"))
}

/// Such as `30:00 (54,000 frames)`.
pub(crate) fn length(frames: Frame, setup: &Setup) -> String {
    format!("{} ({})", frames.clock(setup.tick_rate), count(frames.0, "frame"))
}

/// A game's figures become columns. A file could name thousands, so only this many are shown.
const MAX_FIGURES: usize = 12;

pub(crate) fn table(standings: &[Standing], setup: &Setup) -> TextTable {
    let figures: BTreeSet<_> =
        standings.iter().flat_map(|standing| standing.figures.keys()).collect();
    let figures = || figures.iter().copied().take(MAX_FIGURES);
    let lineup = &setup.lineup;
    let headings = ["Place", "Seat", "Player"].into_iter().chain(lineup_headings(lineup));
    let headings = headings.chain(["Score"]).map(String::from);
    let mut table = TextTable::new(headings.chain(figures().map(|name| capitalize(name))));
    for standing in standings.iter().take(setup.players.len()) {
        let Standing { seat, rank, won, score, .. } = standing;
        let name = &setup.players[seat.index()].name;
        let cells = [rank.to_string(), seat.to_string(), name.clone()].into_iter();
        let cells =
            cells.chain(lineup_cells(lineup, *seat)).chain([HumanCount(*score).to_string()]);
        let figure = |name| standing.figures.get(name).map_or(String::new(), signed);
        table.row(cells.chain(figures().map(figure)).chain(won.then(|| "won".into())));
    }
    table
}

/// The columns that a table of seats needs for a lineup.
pub(crate) fn lineup_headings(lineup: &Lineup) -> impl Iterator<Item = &'static str> + use<> {
    let has_picks = lineup.entrants().iter().any(|entrant| entrant.picks().next().is_some());
    (!lineup.teams().is_empty()).then_some("Team").into_iter().chain(has_picks.then_some("Pick"))
}

/// A seat's cells under the [`lineup_headings`].
pub(crate) fn lineup_cells(lineup: &Lineup, seat: Seat) -> impl Iterator<Item = String> {
    let picks: Vec<_> = lineup.entrant(seat).picks().map(|(_, option)| option).collect();
    let cells = lineup.team_name(seat).map(str::to_owned).into_iter().chain([picks.join(", ")]);
    cells.take(lineup_headings(lineup).count())
}

/// Each seat with its player's name and key, and with any team and picks.
pub(crate) fn seats_to_json(setup: &Setup) -> Json {
    let entry = |(seat, Player { name, key }): (Seat, &Player)| {
        let entry = json!({ "seat": seat, "name": name, "key": key.map(|key| key.to_string()) });
        with_entrant(entry, &setup.lineup, seat)
    };
    Seat::all(setup.players.len()).zip(&setup.players).map(entry).collect()
}

fn with_entrant(mut entry: Json, lineup: &Lineup, seat: Seat) -> Json {
    if !lineup.is_empty() {
        entry["team"] = lineup.team_name(seat).into();
        entry["pick"] = lineup.entrant(seat).picks().collect();
    }
    entry
}

fn signed(number: &i64) -> String {
    format!("{}{}", if *number < 0 { "-" } else { "" }, HumanCount(number.unsigned_abs()))
}

fn capitalize(name: &str) -> String {
    let mut letters =
        name.chars().take(Setup::MAX_NAME_BYTES).map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn to_json(standings: &[Standing], setup: &Setup) -> Json {
    let entry = |Standing { seat, rank, won, score, figures }: &Standing| {
        let name = &setup.players[seat.index()].name;
        let entry = json!({ "seat": seat, "name": name, "rank": rank, "won": won, "score": score, "figures": figures });
        with_entrant(entry, &setup.lineup, *seat)
    };
    standings.iter().map(entry).collect()
}
