//! Runs `replay render` on a real adapter. With no adapter these tests fail.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use clap::{CommandFactory, Parser};
use gemlock_cli::Status;
use gemlock_core::test_games::SharedTally;
use gemlock_core::{Input, Seat, Setup, Simulation, World};
use gemlock_renderer::{Color, Scene, Shape};
use gemlock_shell::{Render, Views};
use gemlock_viewer::{Focus, Framing, View};

/// Encodes its arguments as a colour: the frame in red, the seat in green, the players in blue.
struct Swatch {
    players: u8,
}

const ALL: u8 = 255;

impl View for Swatch {
    type Game = SharedTally;

    fn new(setup: &Setup, _: &SharedTally) -> Self {
        Self { players: setup.players.len() as u8 }
    }

    /// Covers the top left corner, but only for seat 1.
    fn panels(&mut self, ui: &mut egui::Ui, _: &World<SharedTally>, framing: Framing) {
        if framing.focus == Focus::Seat(Seat(1)) {
            let frame = egui::Frame::new().fill(egui::Color32::from_rgb(10, 120, 230));
            egui::Panel::top("top").frame(frame).show(ui, |ui| ui.add_space(40.0));
        }
    }

    fn draw(&mut self, world: &World<SharedTally>, framing: Framing, scene: &mut Scene) {
        let seat = if let Focus::Seat(seat) = framing.focus { seat.0 } else { ALL };
        let color = Color::rgb(world.frame().0 as u8, seat, self.players);
        scene.overlay().draw(Shape::rect(framing.area).fill(color));
    }
}

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    render: Render,
}

/// A folder that holds `match.replay`: 200 frames of three players.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self::with_game_named(<SharedTally as gemlock_core::Game>::NAME)
    }

    fn with_game_named(game: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let setup = SharedTally::setup(3, 200);
        let mut played = Simulation::<SharedTally>::new(&setup).unwrap();
        let setup = Setup { game: game.to_owned(), ..setup };
        let mut recording = gemlock_runtime::Recording::create(
            &gemlock_cli::Disk,
            &[folder.path("match.replay")],
            &setup,
        );
        for _ in 0..200 {
            recording.push(&[Input::IDLE; 3], &[], played.step(&[Input::IDLE; 3], &[]));
        }
        recording.finish(played.checkpoint(), &played.world().outcome(), None).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn render(&self, out: &str, options: &[&str]) -> Result<Status, String> {
        let (file, out) = (self.path("match.replay"), self.path(out));
        let words = ["render", file.to_str().unwrap(), "--out", out.to_str().unwrap()];
        let parsed = Arguments::try_parse_from(words.iter().chain(options));
        let render = parsed.map_err(|error| error.to_string())?.render;
        render.run(&Views::of::<Swatch>()).map_err(|error| error.to_string())
    }

    /// The size and the top left pixel of `x.png`.
    fn size_and_color(&self) -> ([u32; 2], [u8; 3]) {
        let bytes = Cursor::new(fs::read(self.path("x.png")).unwrap());
        let mut reader = png::Decoder::new(bytes).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut pixels).unwrap();
        ([info.width, info.height], *pixels.first_chunk().unwrap())
    }

    #[track_caller]
    fn assert_refused(&self, out: &str, options: &[&str], reason: &str) {
        let before = fs::read(self.path(out)).ok();
        let message = self.render(out, options).unwrap_err();
        assert!(message.contains(reason), "{message}");
        assert_eq!(fs::read(self.path(out)).ok(), before);
    }
}

#[test]
fn draws_the_frame_seat_and_size_asked_for_over_an_earlier_image() {
    let folder = Folder::new();
    assert_eq!(folder.render("x.png", &[]), Ok(Status::Fine));
    assert_eq!(folder.size_and_color(), ([1280, 720], [200, ALL, 3]));

    let options = ["--frame", "0:02", "--board", "2", "--size", "33 X 7"];
    assert_eq!(folder.render("x.png", &options), Ok(Status::Fine));
    let two_seconds = 2 * <SharedTally as gemlock_core::Game>::TICK_RATE as u8;
    assert_eq!(folder.size_and_color(), ([33, 7], [two_seconds, 2, 3]));
}

#[test]
fn draws_a_views_panels_over_its_scene() {
    let folder = Folder::new();
    assert_eq!(folder.render("x.png", &["--board", "1", "--size", "320x180"]), Ok(Status::Fine));
    assert_eq!(folder.size_and_color(), ([320, 180], [10, 120, 230]));
}

#[test]
fn draws_a_replay_that_was_cut_short_and_says_so() {
    let folder = Folder::new();
    let whole = fs::read(folder.path("match.replay")).unwrap();
    fs::write(folder.path("match.replay"), &whole[..whole.len() - 1]).unwrap();
    assert_eq!(folder.render("x.png", &["--frame", "40", "--size", "4x4"]), Ok(Status::CutShort));
    assert_eq!(folder.size_and_color(), ([4, 4], [40, ALL, 3]));
}

#[test]
fn refuses_what_the_match_lacks() {
    let folder = Folder::new();
    folder.assert_refused("x.png", &["--frame", "201"], "no frame 201: the last is 200");
    folder.assert_refused("x.png", &["--frame", "soon"], "is not a frame");
    folder.assert_refused("x.png", &["--board", "3"], "no seat 3: the match has seats 0 to 2");
    folder.assert_refused("x.png", &["--board", "256"], "no seat 256");
    Folder::with_game_named("chess").assert_refused("x.png", &[], "no game \"chess\"");
}

#[test]
fn refuses_a_bad_size() {
    let folder = Folder::new();
    for size in ["", "1280", "0x720", "8193x1", "1x2x3", "1.5x2", "99999999999x1"] {
        folder.assert_refused("x.png", &["--size", size], "each side from 1 to 8192");
    }
}

#[test]
fn never_writes_over_a_replay() {
    let folder = Folder::new();
    folder.assert_refused("match.replay", &[], "ends in .png");
    fs::hard_link(folder.path("match.replay"), folder.path("same.png")).unwrap();
    folder.assert_refused("same.png", &[], "exists and is no PNG");
}

#[test]
fn names_a_path_that_cannot_be_written() {
    let folder = Folder::new();
    folder.assert_refused("absent/x.png", &[], "its folder does not exist");
    fs::create_dir(folder.path("folder.png")).unwrap();
    folder.assert_refused("folder.png", &[], "no regular file");
    let too_long = "x".repeat(300) + ".png";
    folder.assert_refused(&too_long, &["--size", "4x4"], "cannot be written");
}

#[test]
fn with_no_adapter_it_says_what_to_install() {
    // No such backend is built in, so this copy of the tests finds no adapter.
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "draws_a_replay_that_was_cut_short_and_says_so", "--nocapture"])
        .env("WGPU_BACKEND", "noop")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("Err(\"no graphics adapter was found"));
}

#[test]
fn the_examples_in_the_help_parse() {
    let help = Arguments::command().get_after_help().unwrap().to_string();
    let examples: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("  gemlock replay ")).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        Arguments::try_parse_from(example.split(' ')).unwrap();
    }
}
