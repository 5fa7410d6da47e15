//! What players say, and what the match tells them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::{Align2, Area, Color32, Frame, Id, Key, Rect, ScrollArea, TextEdit, Ui, vec2};
use gemlock_cli::terminal::escape;

use crate::app::takes_key;
use crate::theme;

const MAX_LINES: usize = 200;

/// A line stays over the match for so long.
const LINGER: Duration = Duration::from_secs(9);
const LINES_OVER_MATCH: usize = 7;

#[derive(Default)]
pub(crate) struct Chat {
    lines: VecDeque<(Instant, Color32, String)>,
    draft: String,
    is_typing: bool,
}

impl Chat {
    pub(crate) fn hear(&mut self, name: &str, text: &str) {
        self.push(theme::TEXT, format!("{name}: {text}"));
    }

    pub(crate) fn notify(&mut self, text: String) {
        self.push(theme::WARNING, text);
    }

    pub(crate) fn is_typing(&self) -> bool {
        self.is_typing
    }

    fn push(&mut self, color: Color32, text: String) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((Instant::now(), color, escape(text)));
    }

    /// Fills `ui`, as in a lobby. If it `takes_enter`, that key moves to its field. Returns a line to
    /// say.
    pub(crate) fn show(&mut self, ui: &mut Ui, takes_enter: bool) -> Option<String> {
        let log = ScrollArea::vertical().max_height(ui.available_height() - 34.0);
        log.stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            self.lines.iter().for_each(|(_, color, text)| drop(ui.colored_label(*color, text)));
        });
        let field = ui.add(self.field());
        if field.lost_focus() {
            // Escape leaves the field, and nothing else.
            takes_key(ui, Key::Escape);
        } else if takes_enter && !field.has_focus() && takes_key(ui, Key::Enter) {
            field.request_focus();
        }
        let is_said = field.lost_focus() && takes_key(ui, Key::Enter);
        is_said.then(|| field.request_focus()).and_then(|()| self.take_draft())
    }

    /// Shows the latest lines in a corner of a match. Returns a line to say.
    pub(crate) fn show_over(&mut self, ui: &Ui, free_area: Rect, opens: bool) -> Option<String> {
        let is_said = self.is_typing && takes_key(ui, Key::Enter);
        let is_closed = is_said || self.is_typing && takes_key(ui, Key::Escape);
        self.is_typing = (self.is_typing || opens) && !is_closed;
        let area =
            Area::new(Id::unique("chat")).pivot(Align2::LEFT_BOTTOM).interactable(self.is_typing);
        area.fixed_pos(free_area.left_bottom() + vec2(8.0, -8.0)).show(ui.ctx(), |ui| {
            ui.set_max_width(400.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            let latest = self.lines.iter().skip(self.lines.len().saturating_sub(LINES_OVER_MATCH));
            for (_, color, text) in
                latest.filter(|(at, ..)| self.is_typing || at.elapsed() < LINGER)
            {
                let plate =
                    Frame::new().fill(theme::BACKDROP.gamma_multiply(0.85)).corner_radius(4);
                plate.inner_margin(vec2(6.0, 2.0)).show(ui, |ui| ui.colored_label(*color, text));
            }
            if self.is_typing {
                // The key that opened the field must not type itself.
                let field = ui.add(self.field().interactive(!opens));
                field.request_focus();
            }
        });
        is_said.then(|| self.take_draft())?
    }

    fn field(&mut self) -> TextEdit<'_> {
        let field = TextEdit::singleline(&mut self.draft).hint_text("Say something");
        field.char_limit(gemlock_net::lobby::MAX_CHAT_BYTES / 4).desired_width(f32::INFINITY)
    }

    fn take_draft(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.draft).trim().to_owned()).filter(|line| !line.is_empty())
    }
}
