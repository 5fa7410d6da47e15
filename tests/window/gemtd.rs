//! Gem TD in the real window, alone and online.

use std::fs;
use std::path::Path;

use gemlock_core::Seat;
use gemlock_core::replay::{Playback, Replay};
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::{GemTd, Happening, Refusal};

use super::Display;
use crate::online::{LOOPBACK, assert_agreement};
use crate::process::Process;
use crate::program::Program;

impl Display {
    /// The board fills the 680 pixels under the top bar, between panels of 250 and 330.
    fn click(&self, Cell { x, y }: Cell) {
        let offset = |cell: u8| ((f32::from(cell) - 18.0) * 680.0 / 38.6).round();
        self.xdotool(&format!("mousemove {} {} click 1", 600.0 + offset(x), 380.0 + offset(y)));
    }
}

/// What has happened on a board, as far as the replay has been written.
pub(super) fn happenings(path: &Path, seat: Seat) -> Vec<Happening> {
    let Ok(replay) = Replay::from_bytes(fs::read(path).unwrap_or_default()) else {
        return Vec::new();
    };
    let (mut playback, mut all) = (Playback::<GemTd>::new(&replay).unwrap(), Vec::new());
    playback.listen();
    while playback.advance() {
        let own = playback.world().events().iter().filter(|event| event.seat == seat);
        all.extend(own.map(|event| event.what));
    }
    all
}

pub(super) fn built(all: &[Happening]) -> Vec<Cell> {
    all.iter()
        .filter_map(|what| if let Happening::Built { at, .. } = what { Some(*at) } else { None })
        .collect()
}

#[test]
fn a_round_is_played_from_the_menu_and_its_replay_verifies() {
    let gemlock = Program::new();
    gemlock.write("window/settings.toml", "hints = false");
    let display = Display::start(&gemlock);
    let mut window = display.open(&gemlock, "", "Menu");
    display.press_until_title(&mut window, "1", "New Solo match");
    // This seed draws a diamond, an aquamarine, an amethyst, a topaz and another diamond.
    let replay = gemlock.path("window/replays/gemtd-solo-seed-4.replay");
    // The seed comes after four heroes and the rules.
    display.xdotool("sleep 1 key Tab Tab Tab Tab Tab Tab");
    display.press_until_title(&mut window, "4 Return", "Solo");
    let mut repeat_until = |what, action: &dyn Fn(), has_happened: &dyn Fn(&Happening) -> bool| {
        window.wait_until(what, |_| {
            happenings(&replay, Seat(0)).iter().any(has_happened) || {
                action();
                false
            }
        });
    };

    // Three gems and a fourth would wall the entrance in.
    let cells = [(3, 4), (4, 3), (5, 4), (17, 17), (19, 17)].map(|(x, y)| Cell::new(x, y));
    let is_built = |cell| move |what: &Happening| built(&[*what]) == [cell];
    repeat_until("first gem", &|| display.click(cells[0]), &is_built(cells[0]));
    [cells[1], cells[2], Cell::new(4, 5), cells[3], cells[4]]
        .into_iter()
        .for_each(|cell| display.click(cell));
    repeat_until("last gem", &|| (), &is_built(cells[4]));
    let key = |name: &str| drop(display.xdotool(&format!("key {name}")));
    repeat_until("combine", &|| key("c"), &|what| {
        matches!(what, Happening::Combined { count: 2, .. })
    });
    let upgrade = || {
        display.click(cells[2]);
        key("t");
    };
    repeat_until(
        "upgrade",
        &upgrade,
        &|what| matches!(what, Happening::Upgraded { at, .. } if *at == cells[2]),
    );
    key("space equal equal equal");
    repeat_until("wave", &|| key("equal"), &|what| matches!(what, Happening::Cleared { .. }));

    window.wait_until("refusal on the screen", |_| {
        key("7");
        display.shows_line(60..180, [0xff, 0x54, 0x68])
    });
    for size in ["1 1", "400 900", "1280 720"] {
        display.xdotool(&format!("search --name Gem windowsize --sync {size} sleep 0.3"));
    }
    // Escape drops the selection or opens the match's menu. Q leaves from there, and quits from the main one.
    window.wait_until("exit", |window| {
        key("Escape sleep 0.3 key q sleep 0.3");
        window.has_exited()
    });
    assert_eq!(window.wait().exits(0).err, "");

    let all = happenings(&replay, Seat(0));
    assert_eq!(built(&all), cells);
    assert!(all.contains(&Happening::Refused(Refusal::BlocksPath)));
    assert!(all.iter().any(|what| matches!(what, Happening::Killed { .. })));
    assert_eq!(
        gemlock.json("replay verify window/replays/gemtd-solo-seed-4.replay")["complete"],
        true
    );
}

#[test]
fn a_window_plays_headless_peers_and_holds_nobody_up_while_its_display_hangs() {
    let gemlock = Program::new();
    let (mut host, invite) = Process::host(
        &gemlock,
        "a",
        &format!("--players 3 --frames 900 --rules standard-1 --bot easy {LOOPBACK}"),
    );
    let display = Display::start(&gemlock);
    let line = format!("join {invite} {LOOPBACK} --name Игрок玩家 --out window.replay");
    let mut window = display.open(&gemlock, &line, "Lobby");
    let guest = Process::peer(&gemlock, "b", &format!("join {invite} --bot easy {LOOPBACK}"));
    display.press_until_title(&mut window, "F5", "Versus");
    host.wait_for_frames();

    let (cell, theirs) = (Cell::new(1, 17), gemlock.path("a.replay"));
    window.wait_until("gem in the host's replay", |_| {
        display.click(cell);
        built(&happenings(&theirs, Seat(1))) == [cell]
    });
    display.xdotool("key Return sleep 1 type gg");
    display.xdotool("sleep 0.5 key Return");
    host.wait_for_stderr("<Игрок玩家> gg");

    display.signal("STOP");
    host.wait_until("exit", Process::has_exited);
    assert!(!host.output("err").contains("to come back"), "{}", host.output("err"));
    let results = assert_agreement(vec![host, guest], 900);
    display.signal("CONT");
    display.wait_for_title(&mut window, "Result");
    let own = gemlock.json("replay verify window.replay");
    assert_eq!((&own["final_hash"], &own["certified"]), (&results[0]["final_hash"], &true.into()));
}

#[test]
fn with_no_display_or_no_adapter_it_names_the_commands_that_need_none() {
    let gemlock = Program::new();
    for line in ["", "play", "host"] {
        gemlock
            .run(line)
            .exits(2)
            .prints_error("there is no display")
            .prints_error("simulate, replay");
    }
    gemlock.run("play --mode chess").exits(2).prints_error("there is no mode");
    let display = Display::start(&gemlock);
    let mut command = gemlock.command("play");
    command.env("DISPLAY", &display.name).env("WGPU_BACKEND", "metal");
    let ran = crate::program::RunOutput::from(command.output().unwrap());
    ran.exits(2).prints_error("no graphics adapter").prints_error("simulate, replay");
}
