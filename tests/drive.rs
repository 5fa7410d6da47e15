use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value as Json, json};

use crate::program::Program;

fn answers(gemlock: &Program, options: &str, requests: impl AsRef<[u8]>) -> Vec<Json> {
    let ran = gemlock.run_with_input(&format!("drive {options}"), requests).exits(0);
    ran.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn commands_are_played_or_refused_and_the_replay_verifies() {
    let gemlock = Program::new();
    let requests = r#"{"seat":1,"command":{"build":{"x":10,"y":12}}}
        {"seat":1,"command":{"build":{"x":10,"y":12}}}
        {"seat":0,"command":{"build":{"x":10,"y":12}}}
        {"step":30}
        {"observe":true}"#;
    let answers = answers(&gemlock, "--players 2 --seed 3 --out a.replay", requests);
    let (played, refused) = (json!({ "ok": true }), json!({ "ok": false, "refused": "occupied" }));
    assert_eq!(answers[..3], [played.clone(), refused, played]);
    let hash = &gemlock.json("replay verify a.replay")["final_hash"];
    assert_eq!(answers[3], json!({ "ok": true, "frame": 33, "hash": hash, "over": false }));
    assert_eq!(answers[4]["state"], gemlock.json("replay state a.replay"));
    assert_eq!(answers[4]["state"]["boards"][1]["towers"].as_array().unwrap().len(), 1);
}

#[test]
fn a_bad_request_gets_an_error_and_costs_no_frame() {
    let too_long = format!(r#"{{"step":1{}}}"#, " ".repeat(70_000));
    let cases: [(&[u8], &str); 11] = [
        (b"step 30", "column 1"),
        (b"\xff\x00", "must be UTF-8"),
        (b"[0]", "expected a map"),
        (b"{}", "a request is one of"),
        (br#"{"step":1,"observe":true}"#, "a request is one of"),
        (br#"{"steps":1}"#, "unknown field `steps`"),
        (br#"{"step":-1}"#, "invalid value"),
        (br#"{"step":100001}"#, "at most 100000 frames"),
        (br#"{"seat":2,"command":"ready"}"#, "the seats are 0 to 1"),
        (br#"{"seat":0,"command":"dance"}"#, "expected one of `build`, `ready`"),
        (too_long.as_bytes(), "at most 65536 bytes"),
    ];
    let mut requests = cases.map(|(request, _)| request).join(&b"\r\n\r\n"[..]);
    requests.extend(b"\n\xef\xbb\xbf{\"step\":0}");
    let answers = answers(&Program::new(), "--players 2", requests);
    assert_eq!(answers.len(), cases.len() + 1);
    for (answer, (_, error)) in answers.iter().zip(cases) {
        assert!(
            answer["ok"] == false && answer["error"].as_str().unwrap().contains(error),
            "{answer}"
        );
    }
    assert_eq!(answers[cases.len()]["frame"], 0);
}

#[test]
fn nothing_runs_past_the_end_of_the_match() {
    let gemlock = Program::new();
    let requests = r#"{"seat":0,"command":"surrender"}
        {"step":100000}
        {"step":5}
        {"seat":1,"command":"ready"}"#;
    let answers = answers(&gemlock, "--players 2 --out a.replay", requests);
    assert_eq!((&answers[1]["over"], &answers[1]), (&json!(true), &answers[2]));
    assert_eq!(answers[3], json!({ "ok": false, "refused": "match_over" }));
    assert_eq!(gemlock.json("replay verify a.replay")["frames"], answers[1]["frame"]);
    assert_eq!(gemlock.json("replay info a.replay")["ending"], "finished");
}

#[test]
fn each_answer_comes_before_the_next_request() {
    let gemlock = Program::new();
    let mut drive = gemlock.command("drive --mode solo");
    let mut child = drive.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for frame in [10, 20] {
        writeln!(child.stdin.as_mut().unwrap(), r#"{{"step":10}}"#).unwrap();
        let answer: Json = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(answer["frame"], frame);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_surrender_in_the_middle_of_a_wave_ends_a_duel_a_second_later() {
    let requests = r#"{"step":2600}
        {"observe":true}
        {"seat":0,"command":"surrender"}
        {"step":300}
        {"seat":1,"command":"surrender"}
        {"observe":true}"#;
    let answers = answers(&Program::new(), "--players 2", requests);
    assert_eq!(answers[1]["state"]["boards"][1]["phase"], "wave");
    assert_eq!(json!([answers[3]["frame"], answers[3]["over"]]), json!([2631, true]));
    assert_eq!(answers[4], json!({ "ok": false, "refused": "match_over" }));
    let best = &answers[5]["standings"][0];
    assert_eq!(json!([best["seat"], best["won"]]), json!([1, true]));
}

#[cfg(unix)]
#[test]
fn a_driven_match_outlasts_a_full_disk() {
    let gemlock = Program::new();
    let line = r#"trap '' XFSZ; ulimit -f 32; echo '{"step":30000}' | "$0" drive --game frontier --out "$1""#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line, env!("CARGO_BIN_EXE_gemlock")]).arg(gemlock.path("a.replay"));
    let ran = crate::program::RunOutput::from(shell.output().unwrap())
        .exits(2)
        .prints_error("no longer recorded");
    assert_eq!(ran.json()["frame"], 30_000);
    gemlock.run("replay verify a.replay").exits(3);
}
