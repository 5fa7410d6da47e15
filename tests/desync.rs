//! The `desync` commands, on Gem TD.

use serde_json::{Value as Json, json};

use crate::program::{Program, column};

mod faulty_machine;

const MATCH: &str = "simulate --rules blitz --frames 900 --out a.replay --peer-dir peers";

fn simulate_with_faults(options: &str) -> (Program, Json) {
    let gemlock = Program::new();
    let result = gemlock.run(&format!("{MATCH} {options} --json")).exits(1).json();
    if !options.contains("kill") {
        gemlock.run("replay verify a.replay peers").exits(0);
    }
    (gemlock, result)
}

fn summary(result: &Json) -> Json {
    json!([result["frame"], column(&result["fields"], "path"), result["culprits"], result["cause"]])
}

#[test]
fn a_planted_fault_is_repaired_and_any_report_names_it() {
    let (gemlock, result) = simulate_with_faults("--fault corrupt:5@600:/boards/2/gold");
    assert_eq!(result["desyncs"], json!([{ "frame": 600, "seats": [5], "cause": "state" }]));
    assert_eq!(column(&result["peers"], "final_hash"), json!(vec![&result["final_hash"]; 8]));

    let expected = json!([600, ["/boards/2/gold"], [5], "state"]);
    for line in [
        "explain peers/seat-5.desync",
        "explain peers",
        "explain peers/seat-1.desync peers/seat-2.desync",
        "diff peers/seat-0.desync peers/seat-5.desync",
    ] {
        let found = gemlock.run(&format!("desync {line} --json")).exits(1).json();
        assert_eq!(summary(&found), expected);
        let gold = &gemlock.json("replay state a.replay --frame 600")["boards"][2]["gold"];
        assert_eq!(
            [&found["fields"][0]["a"], &found["fields"][0]["b"]],
            [gold, &json!(gold.as_u64().unwrap() + 1)]
        );
        assert_eq!(column(&found["commands"], "seat"), json!(vec![2; 5]));
    }
    gemlock
        .run("desync explain peers/seat-0.desync")
        .exits(1)
        .prints("Wrong: seat 5")
        .prints(std::env::consts::ARCH);
    gemlock
        .run("desync diff peers/seat-0.desync peers/seat-1.desync")
        .exits(0)
        .prints("No difference");
    gemlock
        .run("desync diff peers/seat-0.replay peers/seat-5.replay")
        .exits(0)
        .prints("Replays hold no state");
    gemlock
        .run("desync diff peers/seat-0.desync a.replay")
        .exits(2)
        .prints_error("is a report and");
    gemlock
        .run("desync diff peers/seat-0.desync peers/seat-0.desync")
        .exits(2)
        .prints_error("wrote both");
    gemlock.run("desync explain a.replay").exits(2).prints_error("not a Gemlock desync report");
}

#[test]
fn a_wrong_majority_is_blamed_and_the_match_goes_on() {
    let (gemlock, result) = simulate_with_faults(
        "--players 3 --fault corrupt:0@0:10:/rng/state --fault corrupt:2@300:/rng/state",
    );
    assert_eq!(result["desyncs"][0]["seats"], json!([0, 2]));
    let found = gemlock.run("desync explain peers/seat-0.desync --json").exits(1).json();
    assert_eq!(summary(&found), json!([300, ["/rng/state"], [0, 2], "state"]));
    assert_eq!(found["warning"], Json::Null);
}

#[test]
fn a_desync_counts_though_the_wrong_peer_died_before_it_sent_its_state() {
    let (gemlock, result) =
        simulate_with_faults("--players 3 --fault corrupt:1@300:/boards/0/gold --fault kill:1@312");
    assert_eq!(result["desyncs"][0]["frame"], 300);
    gemlock.run("desync explain peers/seat-0.desync").exits(1).prints("is among seat 1");
}

#[test]
fn different_inputs_are_told_from_different_state_and_blame_nobody() {
    let (gemlock, result) = simulate_with_faults("--players 3 --fault equivocate:2@100+1");
    let found = gemlock.run("desync explain peers/seat-1.desync --json").exits(1).json();
    assert_eq!(
        summary(&found),
        json!([result["desyncs"][0]["frame"], ["/inputs/2/command"], [], "inputs"])
    );
    assert_eq!(found["fields"][0]["a"], "surrender");
}

#[test]
fn the_page_draws_both_sides_even_of_an_impossible_state() {
    let (gemlock, _) = simulate_with_faults(
        "--players 2 --fault corrupt:1@800:/boards/0/towers/0/fresh --fault corrupt:1@800:/boards/0/towers/0/fresh",
    );
    gemlock.run("desync explain peers/seat-0.desync --html bug.html").exits(1);
    let page = String::from_utf8(gemlock.read("bug.html")).unwrap();
    let pictures: Vec<_> =
        page.split("base64,").skip(1).map(|rest| rest.split_once('"').unwrap().0).collect();
    assert!(pictures.len() == 2 && pictures[0] != pictures[1] && pictures[0].len() > 20_000);
    assert!(page.contains("<td>/boards/0/towers/0/fresh</td>") && page.contains("is impossible"));
    gemlock.write("mine.html", "<p>Mine");
    gemlock
        .run("desync explain peers/seat-0.desync --html mine.html")
        .exits(2)
        .prints_error("exists");
}

#[test]
fn a_fault_that_cannot_strike_is_refused_or_warned_of() {
    let gemlock = Program::new();
    let run = |fault: &str| {
        gemlock.run(&format!("simulate --players 2 --frames 60 --fault corrupt:{fault}"))
    };
    run("1@9:/boards/0/glod").exits(2).prints_error("no field of the state");
    run("1@9:/boards/0/hero").exits(2).prints_error("several values");
    run("2@9:/round").exits(2).prints_error("the seats are 0 to 1");
    run("1@9").exits(2).prints_error("write it like corrupt:");
    run("1@9:/boards/0/creeps/3/health").exits(0).prints_error("caused no desync");
}

#[test]
fn lists_of_hashes_and_replays_show_what_they_can() {
    let gemlock = Program::new();
    gemlock.run("simulate --players 2 --net none --frames 300 --out a.replay").exits(0);
    let text = gemlock
        .run("replay dump a.replay")
        .out
        .replace("\nruleset\n", "\n250 1 absent\n251 1 command \"surrender\"\nruleset\n");
    gemlock.write("b.txt", text.replace("normal bot 1", "<script>"));
    gemlock.run("replay build b.txt --out named.replay").exits(0);
    gemlock
        .run("desync diff a.replay named.replay --html a.html")
        .exits(1)
        .prints("/setup/players/1/name");
    assert!(String::from_utf8(gemlock.read("a.html")).unwrap().contains("<td>&lt;script&gt;</td>"));

    gemlock.write("b.txt", text);
    gemlock.run("replay build b.txt --out b.replay").exits(0);
    let found = gemlock.run("desync diff a.replay b.replay --json").exits(1).json();
    assert_eq!(summary(&found), json!([251, ["/inputs/1/present"], [], "inputs"]));

    gemlock.write(
        "a.hashes",
        gemlock.run("replay hashes a.replay").out.replace('\n', "\r\n\r\n").to_uppercase(),
    );
    gemlock.write("a.json", gemlock.run("replay hashes a.replay --json").out);
    gemlock.write("b.hashes", gemlock.run("replay hashes b.replay").out.replace('\n', "\r"));
    gemlock.run("desync diff a.hashes a.json").exits(0);
    // An absence changes the state at once, since the board stores when its grace period ends.
    assert_eq!(gemlock.run("desync diff a.hashes b.hashes --json").exits(1).json()["frame"], 251);
    gemlock
        .run("desync diff a.hashes b.txt")
        .exits(2)
        .prints_error("line 1 is not a frame and its hash");
}

#[cfg(unix)]
#[test]
fn bisect_names_the_frame_and_field_on_which_another_program_disagrees() {
    let (gemlock, binary) = (Program::new(), env!("CARGO_BIN_EXE_gemlock"));
    gemlock.run("simulate --players 2 --net none --frames 300 --out a.replay").exits(0);
    let bisect = |with: &str| {
        crate::program::RunOutput::from(
            gemlock.command("desync bisect a.replay --json --with").arg(with).output().unwrap(),
        )
    };
    bisect(binary).exits(0);

    // The other "build" plays a match in which seat 1 gives up.
    let text = gemlock.run("replay dump a.replay").out;
    gemlock.write("b.txt", text.replace("\nruleset\n", "\n251 1 command \"surrender\"\nruleset\n"));
    gemlock.run("replay build b.txt --out b.replay").exits(0);
    gemlock.write(
        "other build",
        format!("what=$2; shift 3; exec '{binary}' replay $what b.replay \"$@\""),
    );
    let found = bisect("sh 'other build'").exits(1).json();
    assert_eq!(
        [&found["frame"], &found["fields"][0]["path"]],
        [&json!(252), &json!("/boards/1/lives")]
    );
    assert!(found["verdict"].as_str().unwrap().starts_with("The other build is wrong"));
    bisect("sh -c 'echo no such flag >&2'").exits(2).prints_error("it said: no such flag");
    bisect("./nothing").exits(2).prints_error("cannot be started");
}

#[test]
fn verify_answers_as_git_bisect_expects() {
    let gemlock = Program::new();
    gemlock.run("simulate --players 2 --net none --frames 300 --out a.replay").exits(0);
    let file = gemlock.read("a.replay");
    gemlock.write("cut.replay", &file[..file.len() - 9]);
    gemlock.write("foreign.replay", "text");
    gemlock.run("replay verify --bisect a.replay cut.replay").exits(0);
    gemlock.run("replay verify --bisect foreign.replay").exits(125);

    let replay = gemlock_core::replay::Replay::from_bytes(file).unwrap();
    let mut writer = gemlock_core::replay::ReplayWriter::create(
        std::fs::File::create(gemlock.path("bad.replay")).unwrap(),
        replay.setup(),
    )
    .unwrap();
    let mut simulation =
        gemlock_core::Simulation::<gemlock_gemtd::GemTd>::new(replay.setup()).unwrap();
    let inputs = [gemlock_core::Input::IDLE; 2];
    let mut reached = *simulation.step(&inputs, &[]);
    reached.chains.state.0[0] ^= 1;
    writer.push(&inputs, &[], &reached).and_then(|()| writer.flush()).unwrap();
    gemlock.run("replay verify --bisect bad.replay foreign.replay").exits(1);
}

#[test]
fn gem_td_passes_synctest_with_bots_and_in_a_late_wave_of_a_golden_match() {
    let gemlock = Program::new();
    gemlock
        .run("desync synctest --players 2 --rules blitz --frames 0:40")
        .exits(0)
        .prints("1,200 frames");
    gemlock.write("golden.replay", include_bytes!("../replays/versus-blitz.replay"));
    gemlock
        .run("desync synctest golden.replay --from 13000 --frames 14000")
        .exits(0)
        .prints("1,000 frames");
    gemlock
        .run("desync synctest golden.replay --from 9:00:00")
        .exits(2)
        .prints_error("nothing was checked");
}
