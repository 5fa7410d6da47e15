//! The coach's review of a match, as the result screen and the replay viewer show it.

mod chart;
mod lists;

use std::time::Duration;

use egui::{Align, Layout, RichText, Ui, UiBuilder};
use gemlock_core::replay::Replay;
use gemlock_core::review::{Advice, Review, ReviewError, Reviewer};
use gemlock_core::{Frame, Game, Lineup, Seat};
use gemlock_text::{escape, sentence};
use web_time::Instant;

pub(crate) use self::lists::advice_heading;
use crate::theme;

/// The least and the most time that the review gets in one rendered frame. Between them it gets half
/// of the last frame's time, so that it does not crawl on a machine that draws slowly.
const SLICE_S: (f32, f32) = (0.008, 0.08);
/// A panel at least this wide has its turning points beside the chart, and not under it.
const WIDE: f32 = 1000.0;
const GAP: f32 = 16.0;

/// Reviews a replay a little in each rendered frame, and shows the chances, the turning points and
/// one seat's advice as they arrive.
pub struct ReviewPanel<G: Game> {
    reviewer: Reviewer<G>,
    /// The players' names, escaped for display.
    names: Vec<String>,
    /// The seat whose advice is shown.
    seat: Seat,
    /// The frame that is marked with a vertical line.
    pub(crate) cursor: Option<Frame>,
    /// All that comes after this frame is hidden.
    pub(crate) horizon: Option<Frame>,
    /// Whether [`ReviewChoice::TakeOver`] is offered.
    pub(crate) can_take_over: bool,
}

/// What the user has clicked in a [`ReviewPanel`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReviewChoice {
    /// Go to a frame, and perhaps look at a seat.
    Seek(Frame, Option<Seat>),
    /// Watch the match as it goes with this advice.
    Watch(Advice),
    /// Play on in the advice's seat, from its frame of the recorded match.
    TakeOver(Advice),
}

/// What the parts of the panel read.
struct ReviewContext<'a> {
    review: &'a Review,
    names: &'a [String],
    lineup: &'a Lineup,
    is_cooperative: bool,
    can_take_over: bool,
    tick_rate: u32,
    seat: Seat,
    /// The last frame about which anything may be shown.
    horizon: Frame,
}

impl ReviewContext<'_> {
    /// A player's name in their colour.
    fn name(&self, seat: Seat) -> RichText {
        RichText::new(&self.names[seat.index()]).color(theme::player(self.lineup, seat))
    }
}

impl<G: Game> ReviewPanel<G> {
    /// Starts a review, and shows the advice for `seat`.
    pub fn new(replay: Replay, seat: Seat) -> Result<Self, ReviewError> {
        let names: Vec<_> = replay.setup().players.iter().map(|it| escape(&it.name)).collect();
        let seat = if seat.index() < names.len() { seat } else { Seat(0) };
        let reviewer = Reviewer::new(replay)?;
        Ok(Self { reviewer, names, seat, cursor: None, horizon: None, can_take_over: true })
    }

    pub(crate) fn replay(&self) -> &Replay {
        self.reviewer.replay()
    }

    pub(crate) fn select(&mut self, seat: Seat) {
        self.seat = seat;
    }

    /// Works on the review for a moment, and fills `ui` with it.
    pub fn show(&mut self, ui: &mut Ui) -> Option<ReviewChoice> {
        self.advance(ui);
        let replay = self.reviewer.replay();
        let context = ReviewContext {
            review: self.reviewer.review(),
            names: &self.names,
            lineup: &replay.setup().lineup,
            is_cooperative: self.reviewer.is_cooperative(),
            can_take_over: self.can_take_over,
            tick_rate: G::TICK_RATE,
            seat: self.seat,
            horizon: self.horizon.unwrap_or(replay.frames()).min(replay.frames()),
        };
        let area = ui.available_rect_before_wrap();
        let is_wide = area.width() >= WIDE;
        let (left, advice) = area.split_left_right_at_fraction(if is_wide { 0.6 } else { 0.5 });
        let (chart, points) = match is_wide {
            true => left.split_left_right_at_fraction(0.6),
            false => left.split_top_bottom_at_y(left.bottom() - lists::TURNING_POINTS_HEIGHT),
        };
        let mut column = |rect: egui::Rect, margin: f32| {
            let rect = rect.with_max_x(rect.right() - margin);
            let mut column =
                ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::top_down(Align::Min)));
            column.spacing_mut().item_spacing.y = 3.0;
            column.spacing_mut().interact_size.y = 16.0;
            column
        };
        let sought = chart::show(&mut column(chart, GAP), &context, self.cursor);
        let point = lists::show_turning_points(&mut column(points, GAP), &context, is_wide);
        let mut column = column(advice, 0.0);
        let picked = lists::show_seat_picker(&mut column, &context);
        let choice = lists::show_advice(&mut column, &context, &self.status());
        ui.advance_cursor_after_rect(area);
        self.seat = picked.unwrap_or(self.seat);
        sought.map(|frame| ReviewChoice::Seek(frame, None)).or(point).or(choice)
    }

    fn advance(&mut self, ui: &Ui) {
        let slice_s = (ui.input(|input| input.unstable_dt) / 2.0).max(SLICE_S.0).min(SLICE_S.1);
        let (started, slice) = (Instant::now(), Duration::from_secs_f32(slice_s));
        self.reviewer.favour(self.seat);
        while self.reviewer.advance() && started.elapsed() < slice {}
        if !self.reviewer.is_finished() {
            ui.ctx().request_repaint();
        }
    }

    fn status(&self) -> lists::Status {
        match self.reviewer.mismatch() {
            _ if self.reviewer.is_pending(self.seat) => lists::Status::Pending,
            Some(mismatch) => lists::Status::Stopped(sentence(&mismatch.to_string())),
            None => lists::Status::Complete,
        }
    }
}
