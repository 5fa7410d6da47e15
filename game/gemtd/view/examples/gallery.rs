//! Lets bots play, and writes the stills to look at after changing the view:
//! `cargo run -p gemlock-gemtd-view --example gallery -- FOLDER`

use std::error::Error;
use std::path::PathBuf;

use gemlock_core::{Bot, BotLevel, Game, Seat, Setup, World};
use gemlock_gemtd::map::Maze;
use gemlock_gemtd::state::{Board, Phase};
use gemlock_gemtd::{GemTd, board, boards};
use gemlock_gemtd_view::{GemTdView, maze_scene};
use gemlock_renderer::{Color, Scene};
use gemlock_viewer::{Focus, Framing, Still, StillRenderer, View};

type Fallible = Result<(), Box<dyn Error>>;

const SIZES: [[u32; 2]; 5] = [[1280, 720], [1920, 1080], [720, 1280], [1000, 1000], [256, 144]];

struct Gallery {
    folder: PathBuf,
    gpu: StillRenderer,
}

struct Match {
    world: World<GemTd>,
    view: GemTdView,
    bots: Vec<Box<dyn Bot<GemTd>>>,
}

impl Match {
    fn new(setup: &Setup) -> Result<Self, Box<dyn Error>> {
        let world = World::<GemTd>::new(setup)?;
        let bot = |seat: Seat| {
            let level = [BotLevel::Hard, BotLevel::Normal, BotLevel::Easy][seat.index() % 3];
            world.game().bot(seat, level, seat.0.into())
        };
        let bots = Seat::all(world.players()).filter_map(bot).collect();
        Ok(Self { view: GemTdView::new(setup, world.game()), world, bots })
    }

    /// Plays until the first board is as wanted, or the match ends.
    fn play_until(&mut self, wanted: impl Fn(&Board) -> bool) {
        while !self.world.is_over() && !wanted(board(&self.world, Seat(0))) {
            let inputs: Vec<_> = self.bots.iter_mut().map(|bot| bot.input(&self.world)).collect();
            self.world.step(&inputs);
        }
    }
}

impl Gallery {
    fn save(&mut self, name: &str, mut still: Still) -> Fallible {
        let png = self.gpu.capture(&mut still)?.to_png()?;
        Ok(std::fs::write(self.folder.join(format!("{name}.png")), png)?)
    }

    fn save_all(&mut self, name: &str, game: &mut Match, sizes: &[[u32; 2]]) -> Fallible {
        let busiest = boards(&game.world).max_by_key(|(_, board)| board.projectiles.len());
        let seat = busiest.map_or(Seat(0), |(seat, _)| seat);
        for &[width, height] in sizes {
            let pair = Focus::Pair(Seat(0), Seat(1));
            for (shown, focus) in [("all", Focus::All), ("one", Focus::Seat(seat)), ("two", pair)] {
                let scene = Scene::new(width, height, Color::BLACK);
                let framing = Framing::new(focus, scene.bounds());
                let still = Still::of_view(&mut game.view, &game.world, framing, scene);
                self.save(&format!("{name}-{shown}-{width}x{height}"), still)?;
            }
        }
        Ok(())
    }
}

/// Whether a board is in the thick of a wave, in `round` or later.
fn fighting(round: u8) -> impl Fn(&Board) -> bool {
    move |board| {
        let is_under_way = board.creeps.iter().any(|creep| creep.progress.floor() > 20);
        board.player.round >= round && is_under_way && board.projectiles.len() > 5
    }
}

fn main() -> Fallible {
    let folder = std::env::args_os().nth(1).ok_or("give the folder to write to")?.into();
    let mut gallery = Gallery { folder, gpu: StillRenderer::new()? };

    let mut versus = Match::new(&Setup::new::<GemTd>("versus", 8, 1)?)?;
    versus.play_until(|board| board.player.round == 9 && board.player.lumber == 0);
    gallery.save_all("build", &mut versus, &SIZES)?;
    versus.play_until(fighting(15));
    gallery.save_all("air", &mut versus, &SIZES[..2])?;
    versus.play_until(fighting(18));
    gallery.save_all("wave", &mut versus, &SIZES)?;
    versus.play_until(|_| false);
    gallery.save_all("end", &mut versus, &SIZES[..1])?;

    let small = "extends = 'shuffled'\n[board]\nwidth = 16\nheight = 10\n\
                 route = [[0, 0], [3, 8], [12, 1], [15, 9]]";
    let mut party =
        Match::new(&Setup::new::<GemTd>("party", 3, 1)?.with_ruleset::<GemTd>("small", small)?)?;
    for round in [8, 10, 12, 14] {
        party.play_until(|board| fighting(round)(board) || board.phase() == Phase::Fallen);
        gallery.save_all(&format!("small{round}"), &mut party, &SIZES[..1])?;
    }

    for (name, door) in [("maze", '.'), ("blocked", '#')] {
        let text = format!("S..#....2\n.#.#.###.\n.#.{door}.#E..\n.#1#.#...");
        let maze: Maze = text.parse()?;
        let scene = maze_scene(&maze, maze.solve().as_deref().map_err(|leg| *leg));
        gallery.save(name, Still::new(scene))?;
    }
    Ok(())
}
