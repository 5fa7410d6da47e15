//! What a replay says about itself. It needs no game, and proves nothing.

use gemlock_core::replay::{Footer, Tail};
use gemlock_core::{Ending, Seat, Setup};
use indicatif::DecimalBytes;
use serde_json::{Value as Json, json};

use crate::terminal::{self, TextTable};
use crate::{Error, Games, PlayInTerminal, ReplayFile, Status, standings};

pub(super) fn run(games: &Games, file: &ReplayFile, json: bool) -> Result<Status, Error> {
    let setup = &games.0.relabelled(file.replay().setup());
    let footer = match file.replay().tail() {
        Tail::Complete(footer) => Some(footer),
        Tail::CutShort | Tail::Damaged { .. } => None,
    };
    if json {
        terminal::print_json(&to_json(file, setup, footer))
    } else {
        terminal::print(&describe(file, setup, footer))
    }?;
    Ok(file.warn_of_problems(None))
}

fn to_json(file: &ReplayFile, setup: &Setup, footer: Option<&Footer>) -> Json {
    json!({
        "file": file.path().to_string_lossy(),
        "size_bytes": file.replay().size_bytes(),
        "match_id": setup.match_id_hex(),
        "game": setup.game,
        "revision": setup.revision,
        "mode": setup.mode,
        "rules": setup.ruleset_name,
        "seed": setup.seed,
        "players": setup.players.len(),
        "seats": standings::seats_to_json(setup),
        "referee": setup.referee.as_ref().map(|referee| json!({ "name": referee.name, "key": referee.key.map(|key| key.to_string()) })),
        "tick_rate": setup.tick_rate,
        "frames": file.replay().frames(),
        "spectator_delay_s": file.replay().spectator_delay_s(),
        "resumed_at": file.replay().resumed_at(),
        "complete": footer.is_some(),
        "ending": footer.map(|footer| footer.outcome.ending),
        "final_hash": footer.map(|footer| footer.last.hash.to_string()),
        "standings": footer.map(|footer| standings::to_json(&footer.outcome.standings, setup)),
    })
}

fn describe(file: &ReplayFile, setup: &Setup, footer: Option<&Footer>) -> String {
    let players = match footer {
        Some(footer) => standings::table(&footer.outcome.standings, setup),
        None => {
            let lineup = &setup.lineup;
            let mut table = TextTable::new(
                ["Seat", "Player"].into_iter().chain(standings::lineup_headings(lineup)),
            );
            for (seat, player) in Seat::all(setup.players.len()).zip(&setup.players) {
                let cells = [seat.to_string(), player.name.clone()].into_iter();
                table.row(cells.chain(standings::lineup_cells(lineup, seat)));
            }
            table
        }
    };
    let ending = match footer.map(|footer| footer.outcome.ending) {
        Some(Ending::Finished) => "played to the end",
        Some(Ending::Stopped) => "stopped early",
        Some(Ending::Crashed) => "ended by a panic in the game",
        None => "with no result",
    };
    let facts = [
        ("Length", format!("{}, {ending}", standings::length(file.replay().frames(), setup))),
        ("Revision", setup.revision.to_string()),
        ("Match id", setup.match_id_hex()),
        ("Size", DecimalBytes(file.replay().size_bytes() as u64).to_string()),
    ];
    let hash = footer.map(|footer| ("Final hash", footer.last.hash.to_string()));
    let resumed =
        file.replay().resumed_at().map(|frame| ("Resumed at", standings::length(frame, setup)));
    let facts = TextTable::of_facts(facts.into_iter().chain(resumed).chain(hash));
    format!("{}\n\n{players}\n{facts}", standings::heading(setup))
}
