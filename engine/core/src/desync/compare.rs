//! Compares setups and input logs, which needs no simulation.

use serde_json::{Value as Json, json};

use super::divergence::input_to_json;
use super::{Cause, Divergence, Side, differences};
use crate::replay::Replay;
use crate::{Frame, Game, Input, MatchRecord, Setup};

/// The first difference between two replays, up to the end of the shorter one.
pub fn compare_replays<G: Game>(replays: [&Replay; 2], names: [&str; 2]) -> Option<Divergence> {
    let sides = || names.map(Side::named);
    let [a, b] = replays.map(Replay::setup);
    // Two runs of one seed may have different ids, and then different log chains.
    if let Some(divergence) =
        compare_setups([a, &Setup { match_id: a.match_id, ..b.clone() }], sides())
    {
        return Some(divergence);
    }
    let [mut ours, mut theirs] = replays.map(Replay::log);
    let mut checked = Frame(0);
    while let (Some(a), Some(b)) = (ours.next_entry(), theirs.next_entry()) {
        let frame = a.frame + 1;
        let steps = [(a.inputs, a.records), (b.inputs, b.records)];
        if steps[0] != steps[1] {
            return Some(compare_steps::<G>(frame, steps, sides()));
        }
        let Some((a, b)) = a.check.zip(b.check) else { continue };
        if a.state != b.state {
            let verdict = format!(
                "The inputs are the same, and the states part after frame {checked}, by frame \
                 {frame} at the latest. Replays hold no state: for the exact frame and the field, \
                 give the peers' reports, or try `desync bisect` with the other build."
            );
            return Some(Divergence::new(frame, Cause::State, sides(), verdict));
        }
        checked = frame;
    }
    None
}

pub(super) fn compare_setups(setups: [&Setup; 2], sides: [Side; 2]) -> Option<Divergence> {
    let describe = |setup: &Setup| {
        let mut json = serde_json::to_value(setup).expect("JSON can hold every field");
        json["match_id"] = setup.match_id_hex().into();
        json["seed"] = setup.seed.to_string().into();
        json.as_object_mut().map(|fields| fields.shift_remove("end"));
        json["referee"] = json!(setup.referee);
        json["lineup"] = json!(setup.lineup);
        json["state_hash"] = json!(setup.state_hash);
        for (player, entry) in
            setup.players.iter().zip(json["players"].as_array_mut().into_iter().flatten())
        {
            entry["key"] = player.key.map(|key| key.to_string()).into();
        }
        if crate::ruleset::check_nesting(&setup.ruleset).is_ok()
            && let Ok(rules) = toml::from_str::<Json>(&setup.ruleset)
        {
            json["ruleset"] = rules;
        }
        json!({ "setup": json })
    };
    (setups[0] != setups[1]).then(|| Divergence {
        fields: differences(&describe(setups[0]), &describe(setups[1])),
        ..Divergence::new(Frame(0), Cause::Inputs, sides, "The two were not set up alike.")
    })
}

/// Describes the difference between two steps' inputs. `frame` is the frame that they lead to.
pub(super) fn compare_steps<G: Game>(
    frame: Frame,
    steps: [(&[Input], &[MatchRecord]); 2],
    sides: [Side; 2],
) -> Divergence {
    let [a, b] = steps.map(|(inputs, records)| {
        let inputs: Json = inputs.iter().copied().map(input_to_json::<G>).collect();
        json!({ "inputs": inputs, "records": records })
    });
    let seats = steps[0].0.iter().zip(steps[1].0).enumerate().filter(|(_, (a, b))| a != b);
    let seats: Vec<_> = seats.map(|(seat, _)| format!("seat {seat}")).collect();
    let verdict = match seats.join(" and ") {
        seats if seats.is_empty() => "The two have different logs here or earlier.".to_owned(),
        seats => format!(
            "The two were given different inputs for {seats} at frame {}, so the game is not at \
             fault. If they are peers of one match, that seat sent both or one side has altered its \
             log: nothing here proves which.",
            frame.0.saturating_sub(1)
        ),
    };
    Divergence {
        fields: differences(&a, &b),
        ..Divergence::new(frame, Cause::Inputs, sides, verdict)
    }
}
