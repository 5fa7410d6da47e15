//! `replay render`: draws any frame of a replay as a PNG.

use std::path::PathBuf;

use gemlock_cli::{
    BudgetArguments, Error, OutputFile, PlayInTerminal, ReplayFile, Status, terminal,
};
use gemlock_core::{Frame, Seat};
use gemlock_renderer::{Color, MAX_CAPTURE_SIDE, Offscreen, Scene};
use gemlock_viewer::Still;

use crate::{Focus, Framing, View, Views};

/// Draw one frame of a replay as a PNG, with no display
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  \
    gemlock replay render match.replay --frame 12:30 --out all.png\n  \
    gemlock replay render match.replay --frame 22500 --board 3 --size 1920x1080 --out one.png")]
pub struct Render {
    /// The replay
    file: PathBuf,
    /// A frame number, or a time such as 12:30 [default: the last frame]
    #[arg(long, value_name = "N")]
    frame: Option<String>,
    /// The picture to write. It replaces an earlier picture, and no other kind of file
    #[arg(long, value_name = "X.png")]
    out: PathBuf,
    /// The width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: [u32; 2],
    /// Show one seat in detail, counting from 0 [default: all of them]
    #[arg(long, value_name = "SEAT")]
    board: Option<usize>,
    #[command(flatten)]
    budget: BudgetArguments,
    /// Print one JSON value
    #[arg(long)]
    json: bool,
}

impl Render {
    /// Writes the PNG. A replay that is cut short or damaged is drawn as far as it goes, with a
    /// warning and the status that `replay state` gives.
    pub fn run(self, views: &Views) -> Result<Status, Error> {
        let file = self.budget.open(&self.file)?;
        let view = views.table.find_for(&file)?;
        let frame = file.frame(self.frame.as_deref())?;
        let focus =
            self.board.map_or(Ok(Focus::All), |wanted| seat(&file, wanted).map(Focus::Seat))?;
        let output = OutputFile::new(&self.out, "png", Still::is_png)?;

        let [width, height] = self.size;
        let scene = Scene::new(width, height, Color::BLACK);
        let (still, status) = (view.front)(&file, frame, focus, scene)?;
        output.write(&still.into_png().map_err(Error::new)?)?;

        let out = self.out.to_string_lossy();
        if self.json {
            terminal::print_json(&serde_json::json!({
                "out": out, "frame": frame, "width": width, "height": height, "board": self.board,
            }))?;
        } else {
            let (out, clock) =
                (terminal::escape(out), frame.clock(file.replay().setup().tick_rate));
            terminal::print(&format!("Drew frame {frame} ({clock}) to {out}, {width}x{height}\n"))?;
        }
        Ok(status)
    }
}

/// Checks a seat number from the command line against the replay's players.
pub(crate) fn seat(file: &ReplayFile, wanted: usize) -> Result<Seat, Error> {
    let players = file.replay().setup().players.len();
    Seat::all(players).nth(wanted).ok_or_else(|| {
        let seats = match players {
            1 => "only seat 0".to_owned(),
            _ => format!("seats 0 to {}", players - 1),
        };
        Error::in_file(file.path(), format!("there is no seat {wanted}: the match has {seats}"))
    })
}

/// [`draw_frame`] for one view.
pub(crate) type DrawFrame = fn(&ReplayFile, Frame, Focus, Scene) -> Result<(Still, Status), Error>;

pub(crate) fn draw_frame<V: View>(
    file: &ReplayFile,
    frame: Frame,
    focus: Focus,
    scene: Scene,
) -> Result<(Still, Status), Error> {
    let (playback, status) = file.seek::<V::Game>(frame)?;
    let world = playback.world();
    let mut view = V::new(file.replay().setup(), world.game());
    let framing = Framing::new(focus, scene.bounds());
    Ok((Still::of_view(&mut view, world, framing, scene), status))
}

pub(crate) fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
        Some([width.trim().parse().ok()?, height.trim().parse().ok()?])
    });
    sides.filter(|&[width, height]| Offscreen::check_size(width, height).is_ok()).ok_or_else(|| {
        format!("expected a size such as 1280x720, each side from 1 to {MAX_CAPTURE_SIDE} pixels")
    })
}
