//! The real window, under Xvfb, driven by xdotool.

mod descent;
mod driver;
mod frontier;
mod gemtd;
mod kit;
mod wayland;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use gemlock_core::replay::{Playback, Replay};
use gemlock_core::{Game, World};

use crate::process::Process;
use crate::program::{Program, example};

/// The smallest screen on which the window opens at 1280×720. It does so in the top left corner.
const SIZE: [usize; 2] = [1600, 900];

/// The colour of Ready, and of other buttons that most players want next.
const ACCENT: [u8; 3] = [0xff, 0xcb, 0x4d];

/// An X server of our own, whose screen is mapped to a file. Dropping it kills it.
struct Display {
    server: Child,
    name: String,
    pixels: PathBuf,
}

impl Display {
    fn start(gemlock: &Program) -> Self {
        let screen = format!("{}x{}x24", SIZE[0], SIZE[1]);
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &screen,
            "-fbdir",
        ]);
        let server = server.arg(gemlock.path("")).stdout(Stdio::piped()).stderr(Stdio::null());
        let (mut server, mut number) = (server.spawn().expect("Xvfb is installed"), String::new());
        BufReader::new(server.stdout.take().unwrap()).read_line(&mut number).unwrap();
        Self { server, name: format!(":{}", number.trim()), pixels: gemlock.path("Xvfb_screen0") }
    }

    /// Starts the program, and gives its window the keyboard once it has this title.
    fn open<'a>(&self, gemlock: &'a Program, line: &str, title: &str) -> Process<'a> {
        self.open_with(gemlock, gemlock.command(line), title)
    }

    fn open_with<'a>(
        &self,
        gemlock: &'a Program,
        mut command: Command,
        title: &str,
    ) -> Process<'a> {
        command.env("DISPLAY", &self.name).env("NODEVICE_SELECT", "1");
        let mut window = Process::spawn(gemlock, "window", command);
        self.wait_for_title(&mut window, title);
        // A window can have its title before it is mapped, and until then X refuses it the focus.
        let focus = "search --name .-. windowfocus --sync getwindowfocus";
        window.wait_until("focus", |_| !self.xdotool(focus).is_empty());
        window
    }

    fn xdotool(&self, line: &str) -> String {
        let mut xdotool = Command::new("xdotool");
        let ran = xdotool.args(line.split(' ')).env("DISPLAY", &self.name).output();
        String::from_utf8_lossy(&ran.expect("xdotool is installed").stdout).into_owned()
    }

    #[track_caller]
    fn wait_for_title(&self, window: &mut Process<'_>, title: &str) {
        let has_title =
            |_: &mut _| self.xdotool("search --name .-. getwindowname").trim().ends_with(title);
        window.wait_until(title, has_title);
    }

    /// Presses a key, and waits until the window's title names the screen that it opens.
    #[track_caller]
    fn press_until_title(&self, window: &mut Process<'_>, key: &str, title: &str) {
        self.xdotool(&format!("key {key}"));
        self.wait_for_title(window, title);
    }

    fn click_at(&self, [x, y]: [f32; 2]) {
        self.xdotool(&format!("mousemove {x:.0} {y:.0} sleep 0.1 click 1"));
    }

    fn drag(&self, [x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) {
        self.xdotool(&format!("mousemove {x:.0} {y:.0} mousedown 1 sleep 0.1 mousemove {to_x:.0} {to_y:.0} sleep 0.1 mouseup 1"));
    }

    /// Whether a row has a run of pixels of that colour.
    fn shows_line(&self, rows: std::ops::Range<usize>, [red, green, blue]: [u8; 3]) -> bool {
        let file = fs::read(&self.pixels).unwrap();
        let pixels = file[file.len() - 4 * SIZE[0] * SIZE[1]..].as_chunks::<4>().0;
        let has_color = |pixel: &[u8; 4]| pixel[..3] == [blue, green, red];
        has_line(&pixels[rows.start * SIZE[0]..rows.end * SIZE[0]], has_color)
    }

    fn signal(&self, name: &str) {
        let line = format!("kill -{name} {}", self.server.id());
        assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // After SIGKILL, Xvfb would leave its lock and its socket behind.
        self.signal("CONT");
        self.signal("TERM");
        let _ = self.server.wait();
    }
}

/// Whether there is a run of matching pixels as long as a wide button.
fn has_line<P>(pixels: &[P], is_wanted: impl Fn(&P) -> bool) -> bool {
    pixels.split(|pixel| !is_wanted(pixel)).any(|run| run.len() >= 140)
}

/// Passes `inspect` the last state of a replay that may still be growing.
fn recorded<G: Game, T>(path: &Path, inspect: impl FnOnce(&World<G>) -> T) -> Option<T> {
    let replay = Replay::from_bytes(fs::read(path).ok()?).ok()?;
    let mut playback = Playback::<G>::new(&replay).unwrap();
    playback.advance_to(replay.frames());
    Some(inspect(playback.world()))
}

/// Repeats an action every two seconds, until the replay shows its effect.
#[track_caller]
fn repeat_until<G: Game>(
    window: &mut Process<'_>,
    replay: &Path,
    what: &str,
    action: impl Fn(),
    holds: impl Fn(&World<G>) -> bool,
) {
    let mut done: Option<std::time::Instant> = None;
    window.wait_until(what, |_| {
        let has_worked = recorded(replay, &holds) == Some(true);
        if !has_worked && done.is_none_or(|at| at.elapsed().as_secs() >= 2) {
            action();
            done = Some(std::time::Instant::now());
        }
        has_worked
    });
}

#[test]
fn the_log_names_the_adapter_each_screen_and_each_alert_without_its_url() {
    let gemlock = Program::new();
    let display = Display::start(&gemlock);
    fs::create_dir(gemlock.path("window")).unwrap();
    gemlock.write("window/settings.toml", "volume_percent = loud");
    let mut command = gemlock.command("watch http://me:secret@127.0.0.1:1/final");
    command.env("NO_PROXY", "*");
    let mut window = display.open_with(&gemlock, command, "Menu");
    let log = || String::from_utf8(gemlock.read("window/gemlock.log")).unwrap();
    window.wait_until("the menu in the log", |_| log().contains("- Menu"));
    let log = log();
    for text in ["graphics adapter", "settings.toml: line 1", "- Connecting", "<hidden>: "] {
        assert!(log.contains(text), "{text} is missing from {log}");
    }
    assert!(!log.contains("secret") && !log.contains("127.0.0.1"), "{log}");
}

#[test]
fn a_damaged_save_or_profile_is_named_and_kept() {
    let gemlock = Program::new();
    let display = Display::start(&gemlock);
    for (game, text, message) in [
        ("frontier", "format = 1\ngold = x", "line 2"),
        ("descent", "runs 1\nstash sabre", "line 2"),
        ("descent", "", "it is empty"),
    ] {
        gemlock.write("mine", text);
        let mut command = gemlock.command(&format!("play --game {game} --profile mine"));
        command.env("DISPLAY", &display.name).env("NODEVICE_SELECT", "1");
        Process::spawn(&gemlock, "window", command)
            .wait()
            .exits(2)
            .prints_error(message)
            .prints_error("The file is kept");
        assert_eq!(gemlock.read("mine"), text.as_bytes());
    }
}

#[test]
fn the_example_with_a_window_turns_its_hotkey_into_a_command() {
    let (gemlock, tug) = (Program::new(), example("tug"));
    let display = Display::start(&gemlock);
    let mut window = display.open_with(&gemlock, gemlock.command_of(&tug, "play --seed 1"), "Duel");
    window.wait_until("pull in the replay", |_| {
        display.xdotool("key w");
        let line = "replay state window/replays/tug-duel-seed-1.replay";
        let state = gemlock.command_of(&tug, line).output().unwrap().stdout;
        serde_json::from_slice::<serde_json::Value>(&state)
            .is_ok_and(|state| state["pulls"][0].as_u64() > Some(0))
    });
}
