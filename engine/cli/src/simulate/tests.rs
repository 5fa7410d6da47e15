//! What no sound game can show: a desync, and a replay that does not rebuild its match.

use std::sync::atomic::{AtomicU32, Ordering};

use clap::{Args, FromArgMatches};
use gemlock_core::ruleset::NoRules;
use gemlock_core::{Bot, Frame, Mode, Seat, Standing, State, Step, World};
use serde_json::json;

use super::*;

/// Each copy of this game is different from frame 51 on.
struct Impure(u32);

#[derive(State)]
struct Secret {
    copy: u32,
}

struct Idler;

impl Bot<Impure> for Idler {
    fn command(&mut self, _: &World<Impure>) -> Option<u8> {
        None
    }
}

impl Game for Impure {
    const NAME: &'static str = "impure";
    const REVISION: u16 = 1;
    const TICK_RATE: u32 = 60;
    const MODES: &'static [Mode] = &[Mode { name: "duel", min_players: 2, max_players: 2 }];

    type Rules = NoRules;
    type Part = Secret;
    type Cache = ();
    type Message = u8;
    type Held = ();
    type Command = u8;
    type Event = ();

    fn new(_: &Setup, _: NoRules) -> Result<Self, String> {
        static COPIES: AtomicU32 = AtomicU32::new(1);
        Ok(Self(COPIES.fetch_add(1, Ordering::Relaxed)))
    }

    fn start(&self) -> Vec<Secret> {
        vec![Secret { copy: 0 }]
    }

    fn cache(&self, _: &Secret) {}

    fn step(&self, secret: &mut Secret, (): &mut (), step: &mut Step<'_, Self>) {
        if step.frame() == Frame(50) {
            secret.copy = self.0;
        }
    }

    fn is_over(&self, _: &Secret) -> bool {
        false
    }

    fn standings(&self, _: &[Secret]) -> Vec<Standing> {
        Vec::new()
    }

    fn bot(&self, _: Seat, level: BotLevel, _: u64) -> Option<Box<dyn Bot<Self>>> {
        (level == BotLevel::Normal).then(|| Box::new(Idler) as _)
    }
}

fn simulate(options: &[&str]) -> Result<(Vec<String>, serde_json::Value), Error> {
    let out = tempfile::NamedTempFile::new().unwrap();
    let fixed = ["simulate", "--frames", "200", "--out", out.path().to_str().unwrap()];
    let parser = Simulate::augment_args(clap::Command::new("simulate"));
    let command = Simulate::from_arg_matches(&parser.get_matches_from([&fixed, options].concat()));
    let command = command.unwrap();
    command.summarize::<Impure>().map(|summary| (summary.problems(), summary.to_json()))
}

#[test]
fn a_desync_fails_the_match_and_leaves_the_frames_before_it() {
    let (problems, result) = simulate(&[]).unwrap();
    assert_eq!(problems, ["desync at frame 51: seat 0, seat 1 had different state"]);
    assert_eq!(result["desyncs"], json!([{ "frame": 51, "seats": [0, 1], "cause": "state" }]));
    assert_eq!([&result["ok"], &result["peers"][1]["finished"]], [false, false]);
    assert_eq!(result["frames"], 50);
}

#[test]
fn a_replay_that_gives_another_match_fails_it() {
    let (problems, _) = simulate(&["--net", "none"]).unwrap();
    let problem = "the replay does not verify: the same inputs give another state: \
                   the state chain holds at frame 0, not 60";
    assert_eq!(problems, [problem]);
}

#[test]
fn a_level_that_the_game_lacks_is_refused() {
    let refusal = simulate(&["--bots", "normal,hard"]).unwrap_err();
    assert_eq!(refusal.to_string(), "impure has no hard bot");
}
