//! `replay review`, checked as an outsider would: from its JSON, with `replay dump`, `build` and `state`.

use serde_json::{Value as Json, json};

use crate::program::{Program, column};

fn with_golden(name: &str) -> Program {
    let (gemlock, folder) = (Program::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/../../replays"));
    gemlock.write("a.replay", std::fs::read(format!("{folder}/{name}.replay")).unwrap());
    gemlock
}

fn simulated(options: &str) -> Program {
    let gemlock = Program::new();
    gemlock.run(&format!("simulate --net none --out a.replay {options}")).exits(0);
    gemlock
}

fn list(json: &Json) -> &[Json] {
    json.as_array().unwrap()
}

fn number(json: &Json) -> u64 {
    json.as_u64().unwrap()
}

/// The text of a replay in which a seat follows a piece of advice to the end of its wave.
fn with_advice(dump: &str, advice: &Json) -> String {
    let [seat, from, end] = ["seat", "frame", "end_frame"].map(|key| number(&advice[key]));
    let (log, ruleset) = dump.split_once("\nruleset").unwrap();
    let is_kept = |line: &&str| match line.split(' ').collect::<Vec<_>>()[..] {
        ["frames", _] => false,
        [frame, who, what, ..] if let Ok(frame) = frame.parse::<u64>() => {
            frame < from || frame < end && (who, what) != (&*seat.to_string(), "command")
        }
        _ => true,
    };
    let mut lines: Vec<_> = log.lines().filter(is_kept).map(str::to_owned).collect();
    let commands = (from..).zip(list(&advice["commands"]));
    lines.extend(commands.map(|(frame, command)| format!("{frame} {seat} command {command}")));
    lines.push(format!("frames {end}"));
    lines.sort_by_key(|line| line.split(' ').next().unwrap().parse::<u64>().ok());
    format!("{}\nruleset{ruleset}", lines.join("\n"))
}

/// Checks the review of `a.replay`, and returns it. `sides` has the seats that stand for one side each.
#[track_caller]
fn check_review(gemlock: &Program, sides: &[usize]) -> Json {
    let (review, info) =
        (gemlock.json("replay review a.replay"), gemlock.json("replay info a.replay"));
    let chances = list(&review["chances"]);
    assert!(
        chances.len() > 3 && chances.is_sorted_by(|a, b| number(&a["frame"]) < number(&b["frame"]))
    );
    assert_eq!(
        (&chances[0]["frame"], &chances[chances.len() - 1]["frame"]),
        (&json!(0), &info["frames"])
    );
    for entry in chances {
        let seats: Vec<_> = list(&entry["seats"]).iter().map(|it| it.as_f64().unwrap()).collect();
        assert!(
            seats.len() as u64 == info["players"]
                && seats.iter().all(|it| (0.0..=1.0).contains(it))
        );
        let sum: f64 = sides.iter().map(|&side| seats[side]).sum();
        assert!(sides.len() == 1 || (sum - 1.0).abs() < 1e-9, "{entry}");
    }
    for standing in list(&info["standings"]).iter().filter(|_| info["ending"] == "finished") {
        let last = &chances[chances.len() - 1]["seats"][number(&standing["seat"]) as usize];
        assert_eq!(*last, if standing["won"] == true { 1.0 } else { 0.0 });
    }

    let dump = gemlock.run("replay dump a.replay").exits(0).out;
    assert!(!list(&review["advice"]).is_empty());
    for advice in list(&review["advice"]) {
        let seat = number(&advice["seat"]) as usize;
        let board =
            |options: &str| gemlock.json(&format!("replay state {options}"))["boards"][seat].take();
        let end = chances.iter().find(|it| it["wave"] == advice["wave"]).unwrap();
        let recorded = board(&format!("a.replay --frame {}", end["frame"]));
        gemlock.write("b.txt", with_advice(&dump, advice));
        gemlock.run("replay build b.txt --out b.replay").exits(0);
        let advised = board("b.replay");
        assert_eq!(advised["totals"]["waves"], advice["wave"], "the wave is not over: {advice}");
        let saved = number(&advised["lives"]) - number(&recorded["lives"]);
        assert!(saved > 0 && advice["lives_saved"] == saved, "it saves {saved}: {advice}");
    }
    review
}

#[test]
fn advice_saves_what_it_claims_in_versus_and_the_stronger_player_is_soon_the_favourite() {
    let review = check_review(&simulated("--players 3 --bots easy,easy,hard"), &[0, 1, 2]);
    assert!(review["chances"][6]["seats"][2].as_f64() > Some(0.6), "{}", review["chances"][6]);
    assert!(!list(&review["turning_points"]).is_empty());
}

#[test]
fn advice_saves_what_it_claims_in_teams_and_teammates_share_a_chance() {
    let picks = "--pick red --pick blue --pick red --pick blue";
    let review = check_review(&simulated(&format!("--mode teams --players 4 {picks}")), &[0, 1]);
    assert!(
        list(&column(&review["chances"], "seats"))
            .iter()
            .all(|it| it[0] == it[2] && it[1] == it[3])
    );
}

#[test]
fn advice_saves_what_it_claims_in_a_party_under_classic_rules() {
    let review =
        check_review(&simulated("--mode party --players 2 --rules classic --bots easy"), &[0]);
    assert!(list(&column(&review["chances"], "seats")).iter().all(|it| it[0] == it[1]));
}

#[test]
fn advice_saves_what_it_claims_in_a_replay_of_the_first_release() {
    let gemlock = with_golden("solo-classic");
    check_review(&gemlock, &[0]);
    gemlock.run("replay review a.replay").exits(0).prints("Chance of winning").prints("Advice for");
}

#[test]
fn a_cut_or_damaged_replay_gets_the_same_chances_as_far_as_it_is_sound() {
    let gemlock = with_golden("solo-standard");
    let (mut bytes, whole) = (gemlock.read("a.replay"), gemlock.json("replay review a.replay"));
    let place = bytes.len() * 3 / 4;
    gemlock.write("cut.replay", &bytes[..place]);
    bytes[place] ^= 0x10;
    gemlock.write("damaged.replay", bytes);
    for (name, code, warning) in [("cut", 3, "cut short"), ("damaged", 1, "damaged after")] {
        let ran = gemlock.run(&format!("replay review {name}.replay --json"));
        let review = ran.exits(code).prints_error(warning).json();
        let (_, sound) = list(&review["chances"]).split_last().unwrap();
        assert!(sound.len() > 5 && sound.len() + 1 < list(&whole["chances"]).len());
        assert_eq!(sound, &list(&whole["chances"])[..sound.len()]);
    }
}

#[test]
fn a_game_without_a_coach_says_so() {
    let ran = with_golden("frontier-duel").run("replay review a.replay").exits(2);
    assert_eq!(ran.prints_error("frontier has no coach").out, "");
}

#[test]
fn the_fitted_weights_are_written_and_no_other_file_is_replaced() {
    let gemlock = Program::new();
    gemlock.write("notes.json", "[1]");
    gemlock.run("fit-chances --out notes.json").exits(2).prints_error("the file exists");
    let report = gemlock.run("fit-chances --matches 1 --out weights.json --json").json();
    let weights: Json = serde_json::from_slice(&gemlock.read("weights.json")).unwrap();
    assert!(weights["versus"]["log_lives"][0].as_i64() > Some(0), "{weights}");
    assert_eq!(list(&report["brier"]).last().unwrap()["matches"], "all");
}
