//! The examples on the kit, played with keys, the mouse and a gamepad.

use std::io::Write;

use gemlock_core::{Angle, Seat};
use serde_json::{Value as Json, json};

use super::*;
use crate::program::{RunOutput, fixture};
use crate::shooter::Shooter;

/// The colour of a plain button.
const BUTTON: [u8; 3] = [0x20, 0x2a, 0x42];

/// The device that `fake_gamepad.c` shows to a program. The codes are those of Linux's `input.h`.
struct Gamepad(fs::File);

impl Gamepad {
    const LEFT_Y: [u16; 2] = [3, 1];
    const RIGHT_X: [u16; 2] = [3, 3];
    const RIGHT_TRIGGER: [u16; 2] = [3, 5];
    const START: [u16; 2] = [1, 0x13b];

    fn plug_into(gemlock: &Program, command: &mut Command) -> Self {
        let (folder, pipe) = (gemlock.path("input"), gemlock.path("input/event0"));
        fs::create_dir(&folder).unwrap();
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        command.env("LD_PRELOAD", fixture("fake_gamepad.so")).env("FAKE_INPUT", folder);
        command.env("GILRS_DISABLE_UDEV", "1");
        Self(fs::File::options().read(true).write(true).open(pipe).unwrap())
    }

    fn set(&self, [kind, code]: [u16; 2], value: i32) {
        let event = [&[0; 16][..], &kind.to_ne_bytes(), &code.to_ne_bytes(), &value.to_ne_bytes()];
        (&self.0).write_all(&event.concat()).unwrap();
    }
}

fn run(gemlock: &Program, program: &str, line: &str) -> RunOutput {
    gemlock.command_of(&example(program), line).output().unwrap().into()
}

/// Whether a seat's held controls have ever been these, in a Sumo replay of a player's folder.
fn has_held(gemlock: &Program, player: &str, seat: u8, held: &Json) -> bool {
    let files = fs::read_dir(gemlock.path(player).join("replays")).into_iter().flatten();
    files.map(|file| file.unwrap().file_name()).any(|name| {
        let text =
            run(gemlock, "sumo", &format!("replay dump {player}/replays/{}", name.display())).out;
        text.contains(&format!(" {seat} held {held}"))
    })
}

#[test]
fn the_shooter_is_played_with_a_gamepad_and_with_the_mouse() {
    let gemlock = Program::new();
    let display = Display::start(&gemlock);
    gemlock.write("safe.toml", "extends = 'standard'\nhealth = 999");
    let line = "play --mode teams --players 2 --pick blue,rifle --rules safe.toml --seed 1";
    let mut command = gemlock.command_of(&example("shooter"), line);
    let gamepad = Gamepad::plug_into(&gemlock, &mut command);
    let mut window = display.open_with(&gemlock, command, "Teams");
    let replay = gemlock.path("window/replays/shooter-teams-seed-1.replay");
    let own = |world: &World<Shooter>| world.state().fighters[0];

    let steer = || {
        gamepad.set(Gamepad::LEFT_Y, -32767);
        gamepad.set(Gamepad::RIGHT_X, -32767);
        gamepad.set(Gamepad::RIGHT_TRIGGER, 255);
    };
    repeat_until(
        &mut window,
        &replay,
        "shot to the left from the top wall",
        steer,
        |world: &World<Shooter>| {
            let is_up = world.state().place_of(Seat(0)).is_some_and(|at| at.y.round() <= -15);
            is_up && own(world).aim == Angle::HALF_TURN && own(world).loaded_at.0 > 0
        },
    );

    gamepad.set(Gamepad::RIGHT_X, 0);
    let point_down = || _ = display.xdotool("mousemove 641 700 sleep 0.2 mousemove 640 700");
    repeat_until(&mut window, &replay, "aim at the mouse", point_down, |world: &World<Shooter>| {
        (45..=135).contains(&own(world).aim.to_degrees().round())
    });

    gamepad.set(Gamepad::START, 1);
    gamepad.set(Gamepad::START, 0);
    window.wait_until("menu", |_| display.shows_line(250..450, BUTTON));
    let setup = Replay::from_bytes(fs::read(replay).unwrap()).unwrap().setup().clone();
    assert_eq!(setup.lineup.wishes()[0].to_string(), "team=blue weapon=rifle");
}

#[test]
fn sumo_on_macroquad_plays_a_bot_and_leaves_a_replay_that_verifies() {
    let gemlock = Program::new();
    let display = Display::start(&gemlock);
    let command = gemlock.command_of(&example("sumo-macroquad"), "");
    let mut window = display.open_with(&gemlock, command, "macroquad");
    display.xdotool("keydown a");
    window.wait_until("result", |window| window.output("out").contains("Replay: "));
    display.xdotool("key Escape");
    window.wait().exits(0);
    assert!(has_held(&gemlock, "window", 0, &json!({ "x": -127, "y": 0 })));
    run(&gemlock, "sumo", "replay verify window/replays").exits(0);
}

#[test]
fn sumo_on_macroquad_hosts_sumo_in_the_kit_and_both_record_a_certified_result() {
    let gemlock = Program::new();
    let display = Display::start(&gemlock);
    let mut command = gemlock.command_of(&example("sumo-macroquad"), "host");
    command.env("SUMO_BIND", "127.0.0.1:0");
    let mut host = display.open_with(&gemlock, command, "macroquad");
    host.wait_until("invite", |host| host.output("out").ends_with('\n'));
    display.xdotool("keydown s");
    let line = format!("join {} --headless --bot normal --bind 127.0.0.1:0", host.output("out"));
    let guest = Process::spawn(&gemlock, "guest", gemlock.command_of(&example("sumo"), &line));
    guest.wait().exits(0);
    host.wait_until("result", |host| host.output("out").contains("Replay: "));
    display.xdotool("key Escape");
    host.wait().exits(0);

    assert!(has_held(&gemlock, "guest", 0, &json!({ "x": 0, "y": 127 })));
    let verdicts = run(&gemlock, "sumo", "replay verify window/replays guest/replays --json");
    let verdicts = verdicts.exits(0).json();
    assert_eq!(crate::program::column(&verdicts, "certified"), json!([true, true]));
    assert_eq!(verdicts[0]["final_hash"], verdicts[1]["final_hash"]);
}
