//! The players' chat, mixed with the match's notices.

use std::collections::VecDeque;

use egui::{Align2, Area, Color32, Frame, Id, Key, Rect, ScrollArea, TextEdit, Ui, vec2};
use gemlock_text::escape;
use gemlock_viewer::theme;

use super::takes_key;

const MAX_LINES: usize = 200;

/// How long a line is shown over the match.
const SHOWN_S: f64 = 9.0;
const LINES_OVER_MATCH: usize = 7;

#[derive(Default)]
pub(crate) struct Chat {
    lines: VecDeque<Line>,
    draft: String,
    is_typing: bool,
}

struct Line {
    /// The screen's time when the line was first shown.
    since: Option<f64>,
    color: Color32,
    text: String,
}

impl Chat {
    pub(crate) fn on_message(&mut self, name: &str, text: &str) {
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
        self.lines.push_back(Line { since: None, color, text: escape(text) });
    }

    /// Fills `ui`, as in a lobby. With `takes_enter`, that key focuses the text field. Returns a line
    /// to send.
    pub(crate) fn show(&mut self, ui: &mut Ui, takes_enter: bool) -> Option<String> {
        self.stamp(ui);
        let log = ScrollArea::vertical().max_height(ui.available_height() - 34.0);
        log.stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            for line in &self.lines {
                ui.colored_label(line.color, &line.text);
            }
        });
        let field = ui.add(self.field());
        if field.lost_focus() {
            // Escape leaves the field, and nothing else.
            takes_key(ui, Key::Escape);
        } else if takes_enter && !field.has_focus() && takes_key(ui, Key::Enter) {
            field.request_focus();
        }
        let is_sent = field.lost_focus() && takes_key(ui, Key::Enter);
        is_sent.then(|| field.request_focus()).and_then(|()| self.take_draft())
    }

    /// Shows the latest lines in a corner of a match. `opens` starts typing. Returns a line to send.
    pub(crate) fn show_over(&mut self, ui: &Ui, free_area: Rect, opens: bool) -> Option<String> {
        let now = self.stamp(ui);
        let is_sent = self.is_typing && takes_key(ui, Key::Enter);
        let is_closed = is_sent || self.is_typing && takes_key(ui, Key::Escape);
        self.is_typing = (self.is_typing || opens) && !is_closed;
        let area =
            Area::new(Id::unique("chat")).pivot(Align2::LEFT_BOTTOM).interactable(self.is_typing);
        area.fixed_pos(free_area.left_bottom() + vec2(8.0, -8.0)).show(ui.ctx(), |ui| {
            ui.set_max_width(400.0);
            ui.spacing_mut().item_spacing.y = 2.0;
            let latest = self.lines.iter().skip(self.lines.len().saturating_sub(LINES_OVER_MATCH));
            for Line { color, text, .. } in
                latest.filter(|line| self.is_typing || line.since > Some(now - SHOWN_S))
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
        is_sent.then(|| self.take_draft())?
    }

    /// Dates the new lines, and returns the time.
    fn stamp(&mut self, ui: &Ui) -> f64 {
        let now = ui.input(|input| input.time);
        for line in self.lines.iter_mut().rev().take_while(|line| line.since.is_none()) {
            line.since = Some(now);
        }
        now
    }

    fn field(&mut self) -> TextEdit<'_> {
        let field = TextEdit::singleline(&mut self.draft).hint_text("Say something");
        field.char_limit(gemlock_net::lobby::MAX_CHAT_BYTES / 4).desired_width(f32::INFINITY)
    }

    fn take_draft(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.draft).trim().to_owned()).filter(|line| !line.is_empty())
    }
}
