//! The real window under sway, a Wayland compositor, with no screen.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use gemlock_core::Seat;
use gemlock_gemtd::map::Cell;
use tempfile::TempDir;

use super::gemtd::{built, happenings};
use super::{ACCENT, has_line};
use crate::process::Process;
use crate::program::{Program, RunOutput};

const NOBODY: u32 = 65534;

/// The window opens on a workspace that is not shown, provided that it has its app id.
const CONFIGURATION: &str = r#"
xwayland disable
swaybg_command -
swaynag_command -
default_border none
output HEADLESS-1 mode --custom 1280x720@144Hz
assign [app_id="^gemlock$"] workspace hidden
"#;

/// A compositor of our own. Dropping it kills it.
struct Compositor {
    sway: Child,
    folder: TempDir,
}

impl Compositor {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("config"), CONFIGURATION).unwrap();
        let mut sway = Command::new("sway");
        sway.args(["--config", "config"]).current_dir(&folder).env_clear();
        sway.env("PATH", std::env::var_os("PATH").unwrap()).env("XDG_RUNTIME_DIR", folder.path());
        sway.env("WLR_BACKENDS", "headless").env("WLR_RENDERER", "pixman");
        sway.env("SWAYSOCK", folder.path().join("control"));
        // sway does not run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            for path in [folder.path(), &folder.path().join("config")] {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            sway.uid(NOBODY).gid(NOBODY);
        }
        sway.stderr(File::create(folder.path().join("log")).unwrap());
        let mut compositor = Self { sway: sway.spawn().expect("sway is installed"), folder };

        let started = Instant::now();
        while !compositor.ask("--type get_outputs").out.contains("144000") {
            let has_ended = compositor.sway.try_wait().unwrap().is_some();
            let log = fs::read_to_string(compositor.path("log")).unwrap();
            assert!(!has_ended && started.elapsed().as_secs() < 120, "sway does not start: {log}");
            std::thread::sleep(Duration::from_millis(20));
        }
        compositor
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn connect(&self, mut client: Command) -> Command {
        client.env("XDG_RUNTIME_DIR", self.folder.path()).env("WAYLAND_DISPLAY", "wayland-1");
        client
    }

    fn ask(&self, line: &str) -> RunOutput {
        let mut swaymsg = Command::new("swaymsg");
        swaymsg.arg("--socket").arg(self.path("control")).args(line.split(' '));
        swaymsg.output().unwrap().into()
    }

    /// Whether a row of the screen has a run of pixels of that colour.
    fn shows_line(&self, rows: std::ops::Range<usize>, color: [u8; 3]) -> bool {
        let mut grim = self.connect(Command::new("grim"));
        let file = grim.args(["-t", "ppm", "-"]).output().expect("grim is installed").stdout;
        let pixels = file.strip_prefix(b"P6\n1280 720\n255\n").expect("a screenshot");
        has_line(&pixels.as_chunks().0[rows.start * 1280..rows.end * 1280], |pixel| *pixel == color)
    }
}

impl Drop for Compositor {
    fn drop(&mut self) {
        let _ = self.sway.kill();
        let _ = self.sway.wait();
    }
}

fn plays_hidden_and_shown(backend: &str) {
    let gemlock = Program::new();
    let cells = [10, 12, 14, 16, 20].map(|x| Cell::new(x, 10));
    let mut maze = [[b'.'; 37]; 37];
    let points = [(4, 4), (4, 18), (32, 18), (32, 4), (18, 4), (18, 32), (32, 32)];
    points.into_iter().zip(b"S12345E").for_each(|((x, y), &mark)| maze[y][x] = mark);
    cells.iter().for_each(|cell| maze[usize::from(cell.y)][usize::from(cell.x)] = b'#');
    gemlock.write("window/gemtd/template.txt", maze.join(&b'\n'));
    gemlock.write("window/settings.toml", "hints = false");
    // The template places its gems after three seconds, and the time bank then delays the wave.
    gemlock.write(
        "short.toml",
        "extends = 'standard-1'\n[round]\nfirst_build_s = 5\ntime_bank_s = 300",
    );

    let compositor = Compositor::start();
    let line = "play --mode versus --players 2 --bots easy --seed 4 --rules short.toml";
    let mut command = compositor.connect(gemlock.command(line));
    command.env("WGPU_BACKEND", backend).env("NODEVICE_SELECT", "1");
    let mut window = Process::spawn(&gemlock, "window", command);
    let replay = gemlock.path("window/replays/gemtd-versus-seed-4.replay");
    window.wait_until("gems of the template", |_| {
        let mut placed = built(&happenings(&replay, Seat(0)));
        placed.sort();
        placed == cells
    });

    let shows_ready = || compositor.shows_line(660..720, ACCENT);
    assert!(!shows_ready());
    compositor.ask("workspace hidden").exits(0);
    window.wait_until("Ready button", |_| shows_ready());

    // The dialog that asks whether to quit dims the match. Closing again confirms it, even while the window is hidden.
    compositor.ask("[app_id=gemlock] kill").exits(0);
    window.wait_until("question", |_| !shows_ready());
    assert!(!window.has_exited());
    compositor.ask("workspace other").exits(0);
    compositor.ask("[app_id=gemlock] kill").exits(0);
    window.wait().exits(0);
    let verified = gemlock.json("replay verify window/replays/gemtd-versus-seed-4.replay");
    assert_eq!(verified["complete"], true);
}

#[test]
fn a_hidden_window_on_vulkan_places_the_template_and_draws_once_it_is_shown() {
    plays_hidden_and_shown("vulkan");
}

#[test]
fn a_hidden_window_on_opengl_places_the_template_and_draws_once_it_is_shown() {
    plays_hidden_and_shown("gl");
}
