//! Writes a replay as text.

use std::fmt::Write;

use data_encoding::HEXLOWER;
use gemlock_core::{
    Command, Game, Held, Input, Payload, PayloadError, Player, Seat, Setup, StateHash,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::FORMAT_VERSION;
use crate::terminal::{self, escape_json};
use crate::{Error, ReplayFile};

/// The text is printed in pieces of about this size.
const PIECE_BYTES: usize = 64 << 10;

pub(crate) fn dump<G: Game>(file: &ReplayFile) -> Result<(), Error> {
    let setup = file.replay().setup();
    let mut text = heading(setup) + &format!("frames {}\n\n", file.replay().frames());
    let (mut log, mut previous) = (file.replay().log(), vec![Input::IDLE; setup.players.len()]);
    while let Some(entry) = log.next_entry() {
        for (seat, &input) in Seat::all(previous.len()).zip(entry.inputs) {
            for change in changes::<G>(std::mem::replace(&mut previous[seat.index()], input), input)
            {
                let _ = writeln!(text, "{} {seat} {change}", entry.frame);
            }
        }
        for record in entry.records {
            let _ = writeln!(text, "{} record {}", entry.frame, json(record));
        }
        if text.len() >= PIECE_BYTES && !terminal::stream(&std::mem::take(&mut text))? {
            return Ok(());
        }
    }
    terminal::print(&(text + "\nruleset\n" + &escape_json(&setup.ruleset)))
}

fn heading(setup: &Setup) -> String {
    let Setup { revision, seed, .. } = setup;
    let format = if setup.state_hash == StateHash::Flat { 1 } else { FORMAT_VERSION };
    let word =
        |name: &str| match name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            true if !name.is_empty() => name.to_owned(),
            _ => json(&name),
        };
    let person = |Player { name, key }: &Player| {
        json(name) + &key.map(|key| format!(" {key}")).unwrap_or_default()
    };
    let mut lines = vec![
        "# A Gemlock input log. `gemlock replay build` plays it and records a replay.".to_owned(),
        format!("format {format}\ngame {}\nrevision {revision}", word(&setup.game)),
        format!("mode {}\nrules {}\nseed {seed}", word(&setup.mode), word(&setup.ruleset_name)),
        format!("match {}", setup.match_id_hex()),
    ];
    lines.extend(setup.players.iter().map(|player| format!("player {}", person(player))));
    let picks = Seat::all(setup.players.len()).zip(setup.lineup.wishes());
    lines.extend(picks.map(|(seat, wish)| format!("pick {seat} {}", terminal::escape(wish))));
    lines.extend(setup.referee.iter().map(|referee| format!("referee {}", person(referee))));
    lines.extend(
        (!setup.start_data.is_empty())
            .then(|| format!("start {}", HEXLOWER.encode(&setup.start_data))),
    );
    lines.join("\n") + "\n"
}

fn changes<G: Game>(before: Input, now: Input) -> impl Iterator<Item = String> {
    let presence = if now.present { "present" } else { "absent" };
    let held = || {
        let value = now.held.unpack().unwrap_or_default();
        exactly("held", &value, Held::of::<G>, now.held)
    };
    let command = || match now.command.unpack::<G::Command>() {
        Some(value) => exactly("command", &value, |it| Command::pack(&it), now.command),
        None => raw("command", now.command),
    };
    let changes = [
        (now.present != before.present).then(|| presence.to_owned()),
        (now.held != before.held).then(held),
        (!now.command.is_empty()).then(command),
    ];
    changes.into_iter().flatten()
}

/// A modified client can send bytes that no value packs to, and the log chain covers them.
fn exactly<const N: usize, T: Serialize + DeserializeOwned>(
    what: &str,
    value: &T,
    pack: impl FnOnce(T) -> Result<Payload<N>, PayloadError>,
    sent: Payload<N>,
) -> String {
    let text = json(value);
    let repacked = serde_json::from_str(&text).ok().and_then(|value| pack(value).ok());
    if repacked == Some(sent) { format!("{what} {text}") } else { raw(what, sent) }
}

fn raw<const N: usize>(what: &str, payload: Payload<N>) -> String {
    format!("{what} bytes {}", HEXLOWER.encode(payload.as_bytes()))
}

fn json(value: &impl Serialize) -> String {
    escape_json(&serde_json::to_string(value).unwrap_or_default())
}
