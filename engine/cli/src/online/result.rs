//! The result of an online match, for people and as JSON.

use std::path::PathBuf;

use gemlock_core::replay::Attestation;
use gemlock_core::{Outcome, Player, Setup};
use gemlock_net::End;
use gemlock_runtime::claim_replay_path;
use gemlock_runtime::online::Played;
use gemlock_store::{data_folder, result_file};
use serde_json::{Value as Json, json};

use crate::replay::Signatures;
use crate::terminal::escape;
use crate::{Disk, Error, Status, standings};

pub(super) fn status(played: &Played) -> Status {
    match &played.end {
        End::Agreed { outcome, .. } if outcome.ending == gemlock_core::Ending::Crashed => {
            Status::Failed
        }
        End::Agreed { .. } | End::Left => Status::Fine,
        _ => Status::Failed,
    }
}

fn agreed(played: &Played) -> Option<(&Outcome, Attestation)> {
    let End::Agreed { last, outcome, certificate } = &played.end else { return None };
    Some((outcome, certificate.examine(&played.setup, last, outcome).unwrap_or_default()))
}

pub(super) fn to_json(played: &Played) -> Json {
    let Played { setup, peer, last, end, replay, .. } = played;
    let (outcome, attestation) = agreed(played).unzip();
    let signatures = Signatures::new(attestation.unwrap_or_default(), setup);
    let person = |Player { name, key }: &Player| {
        let key = key.map(|key| key.to_string());
        json!({ "name": name, "key": key })
    };
    json!({
        "ok": status(played) == Status::Fine,
        "match_id": setup.match_id_hex(),
        "game": setup.game,
        "mode": setup.mode,
        "rules": played.rules_name,
        "seed": setup.seed,
        "seats": standings::seats_to_json(setup),
        "referee": setup.referee.as_ref().map(person),
        "seat": peer.seat(),
        "frames": last.map(|last| last.frame).unwrap_or_default(),
        "final_hash": last.map(|last| last.hash.to_string()),
        "ending": outcome.map(|outcome| outcome.ending),
        "standings": outcome.map(|outcome| standings::to_json(&outcome.standings, setup)),
        "signed_by": signatures.seats(),
        "signers": signatures.to_json(),
        "certified": signatures.is_certified,
        "claimed_by": played.claim.and_then(|claim| claim.by.seat()),
        "error": outcome.is_none().then(|| end.to_string()),
        "replay": replay.as_ref().map(|path| path.to_string_lossy()),
    })
}

pub(super) fn describe(played: &Played) -> String {
    let Played { setup, peer, last, replay, .. } = played;
    let shown = Setup { ruleset_name: played.rules_name.clone(), ..setup.clone() };
    let mut text = standings::heading(&shown) + "\n";
    if let Some((outcome, attestation)) = agreed(played) {
        let verdict = if attestation.is_certified { "certified" } else { "not certified" };
        let table = standings::table(&outcome.standings, setup);
        let claim = played.claim.map(|claim| format!("{}.\n", escape(claim.describe(setup))));
        text += &format!("\n{table}\n{}The result is {verdict}.\n", claim.unwrap_or_default());
    }
    if let Some(last) = last {
        let length = standings::length(last.frame, setup);
        text += &format!("As {peer}: {length}, final hash {}\n", last.hash);
    }
    if let Some(path) = replay {
        text += &format!("Replay: {}\n", escape(path.display()));
    }
    text
}

/// Writes a referee's result as JSON beside its replay, and returns the file. That of a match that
/// could not be recorded goes into the user's folder of replays.
pub fn write_result(played: &Played) -> Result<PathBuf, Error> {
    let Some(replay) = &played.replay else {
        let vacant = claim_replay_path(&Disk, &data_folder()?, &played.setup)?;
        let written = result_file::write(&vacant, &to_json(played));
        std::fs::remove_file(&vacant).map_err(|error| Error::writing(&vacant, &error))?;
        return written;
    };
    result_file::write(replay, &to_json(played))
}
