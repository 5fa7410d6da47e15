//! Sets up states, draws them on a real adapter and checks the pixels. These tests fail without an
//! adapter, and one needs a Chinese system font, such as Debian's `fonts-wqy-microhei`.

mod creeps;
mod layout;
mod maze;
mod panels;
mod towers;

use std::sync::{LazyLock, Mutex, PoisonError};

use gemlock_core::{Seat, Setup, World};
use gemlock_gemtd::GemTd;
use gemlock_gemtd::map::Cell;
use gemlock_gemtd::state::{Board, Part, Tower, Turret};
use gemlock_gemtd_view::GemTdView;
use gemlock_renderer::{Camera, Color, Image, Rect, Scene, Vec2, vec2};
use gemlock_viewer::{Focus, Framing, Still, StillRenderer, View};

/// No view draws this colour, so it shows what was left alone.
const UNTOUCHED: Color = Color::hex(0xff00ff);

/// The route runs straight along row 1. The hero stands at (4, 4).
const SMALL: &str = "width = 9\nheight = 9\nroute = [[0, 1], [8, 1]]";

fn capture(mut still: Still) -> Image {
    static GPU: LazyLock<Mutex<StillRenderer>> = LazyLock::new(|| {
        Mutex::new(StillRenderer::new().unwrap_or_else(|error| panic!("{error}")))
    });
    GPU.lock().unwrap_or_else(PoisonError::into_inner).capture(&mut still).unwrap()
}

/// A match whose ruleset has `board` as its `[board]` table.
fn setup(mode: &str, players: usize, board: &str) -> Setup {
    let rules = format!("extends = 'standard-1'\n[board]\n{board}");
    Setup::new::<GemTd>(mode, players, 1).unwrap().with_ruleset::<GemTd>("test", &rules).unwrap()
}

struct Fixture {
    world: World<GemTd>,
    view: GemTdView,
}

impl Fixture {
    fn new(setup: &Setup) -> Self {
        let world = World::new(setup).unwrap();
        Self { view: GemTdView::new(setup, world.game()), world }
    }

    fn duel() -> Self {
        Self::new(&setup("versus", 2, SMALL))
    }

    /// The board of seat 0.
    fn board(&mut self) -> &mut Board {
        let Part::Board(board) = &mut self.world.parts_mut()[1] else { panic!("no board") };
        board
    }

    fn place(&mut self, tower: Tower) {
        self.board().towers.try_push(tower).unwrap();
        self.board().turrets.try_push(Turret::default()).unwrap();
    }

    fn still(&mut self, focus: Focus, [width, height]: [u32; 2]) -> Still {
        let scene = Scene::new(width, height, UNTOUCHED);
        Still::of_view(&mut self.view, &self.world, Framing::new(focus, scene.bounds()), scene)
    }

    fn capture_with(&mut self, focus: Focus, size: [u32; 2]) -> Capture {
        let image = capture(self.still(focus, size));
        Capture { image, camera: self.view.camera(Seat(0)).unwrap() }
    }

    fn capture(&mut self) -> Capture {
        self.capture_with(Focus::Seat(Seat(0)), [800, 450])
    }
}

/// An image, and where seat 0's board is in it.
struct Capture {
    image: Image,
    camera: Camera,
}

impl Capture {
    /// The colour at a point of the board.
    fn at(&self, point: Vec2) -> Color {
        let pixel = self.camera.to_pixel(point);
        self.image.pixel(pixel.x as u32, pixel.y as u32).unwrap()
    }

    /// The pixels up to `reach` cells from a cell's centre.
    fn patch(&self, cell: Cell, reach: f32) -> Vec<Color> {
        let center = self.camera.to_pixel(vec2(cell.x.into(), cell.y.into()));
        let rect = Rect::around(center, Vec2::splat(2.0 * reach * self.camera.scale()));
        let (columns, rows) =
            (rect.min.x as u32..rect.max.x as u32, rect.min.y as u32..rect.max.y as u32);
        let row = |y| columns.clone().map(move |x| self.image.pixel(x, y).unwrap());
        rows.flat_map(row).collect()
    }

    /// The centres of the pixels that differ in the other image.
    fn changes(&self, other: &Self) -> Vec<Vec2> {
        let width = self.image.size()[0];
        let pairs = (0..).zip(self.image.pixels().iter().zip(other.image.pixels()));
        let changed = pairs.filter(|(_, (a, b))| a != b);
        changed
            .map(|(index, _)| vec2((index % width) as f32, (index / width) as f32) + 0.5)
            .collect()
    }
}

fn brightness(color: Color) -> u32 {
    u32::from(color.r) + u32::from(color.g) + u32::from(color.b)
}

/// Asserts that any two of the samples differ in at least `min_differences` places.
#[track_caller]
fn assert_distinct<T: PartialEq>(samples: &[(String, Vec<T>)], min_differences: usize) {
    for (index, (name, sample)) in samples.iter().enumerate() {
        for (other_name, other) in &samples[..index] {
            let places = sample.iter().zip(other).filter(|(a, b)| a != b).count();
            assert!(
                places >= min_differences,
                "{name} and {other_name} differ in only {places} pixels"
            );
        }
    }
}
