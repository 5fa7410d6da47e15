use std::fmt::Write;

use gemlock_core::Frame;
use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

/// A bar on standard error, drawn only on a terminal. It clears itself when it is dropped.
pub struct Progress {
    bar: ProgressBar,
    /// If the end is not known, the bar grows by this much whenever it is full.
    growth: Option<u64>,
}

/// A bar for a match of unknown length spans this many minutes at first, and grows by a third of that.
const USUAL_MATCH_MINUTES: u64 = 30;

impl Progress {
    /// A bar over a number of items, such as files.
    pub fn items(label: &'static str, total: u64) -> Self {
        Self { bar: bar(label, total, style("{human_pos} of {human_len}")), growth: None }
    }

    /// A bar over a match, with its clock and speed. `last` is the last frame, if that is known.
    pub fn frames(label: &'static str, last: Option<Frame>, tick_rate: u32) -> Self {
        let usual = USUAL_MATCH_MINUTES * 60 * u64::from(tick_rate);
        let clock = move |state: &ProgressState, text: &mut dyn Write| {
            let elapsed_ms = state.elapsed().as_millis().max(1) as u64;
            let speed = state.pos() * 1000 / u64::from(tick_rate) / elapsed_ms;
            let clock = Frame(state.pos() as u32).clock(tick_rate);
            let _ = write!(text, "{clock:>7}  {speed:>5}× real time");
        };
        let style = style("{clock}").with_key("clock", clock);
        let bar = bar(label, last.map_or(usual, |last| last.0.into()), style);
        Self { bar, growth: last.is_none().then_some(usual / 3) }
    }

    /// Counts one more item as done. Any thread may call it.
    pub fn step(&self) {
        self.bar.inc(1);
    }

    /// Moves to a frame. It is cheap enough to call on every one.
    pub fn reach(&self, frame: Frame) {
        if !frame.0.is_multiple_of(32) {
            return;
        }
        if let Some(growth) = self.growth
            && self.bar.length() <= Some(frame.0.into())
        {
            self.bar.inc_length(growth);
        }
        self.bar.set_position(frame.0.into());
    }
}

fn style(figures: &str) -> ProgressStyle {
    let template = format!("{{prefix:>9.bold}} {{wide_bar:.cyan/black.bright}} {figures}");
    ProgressStyle::with_template(&template).expect("the template is sound").progress_chars("━╸─")
}

fn bar(label: &'static str, length: u64, style: ProgressStyle) -> ProgressBar {
    ProgressBar::new(length)
        .with_style(style)
        .with_prefix(label)
        .with_finish(ProgressFinish::AndClear)
}
