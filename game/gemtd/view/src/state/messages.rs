//! Brief messages over the board: why an action was refused, and what has just happened.

use std::fmt::Display;

use egui::{Align2, Area, Color32, Frame, Id, Rect, RichText, Ui, vec2};
use gemlock_core::{Choice, Seat};
use gemlock_gemtd::{Event, Happening};
use gemlock_viewer::{Sounds, theme};

use crate::roster::Roster;
use crate::scene::REFUSED;

const MAX_MESSAGES: usize = 3;

/// A message is shown this long, plus a little for each byte of its text.
const BASE_DURATION_S: f64 = 1.8;
const DURATION_PER_BYTE_S: f64 = 0.025;

#[derive(Default)]
pub(crate) struct Messages(Vec<Message>);

struct Message {
    text: String,
    color: Color32,
    is_error: bool,
    /// When it was first shown.
    shown_at: Option<f64>,
}

impl Messages {
    pub(crate) fn error(&mut self, reason: impl Display) {
        self.add(gemlock_text::escape(reason), theme::DANGER, true);
    }

    pub(crate) fn info(&mut self, text: impl Into<String>, color: Color32) {
        self.add(text.into(), color, false);
    }

    pub(crate) fn on_event(&mut self, event: &Event, local_seat: Option<Seat>, roster: &Roster) {
        let name = |seat: Seat| roster.name(seat);
        match event.what {
            Happening::Fell if Some(event.seat) != local_seat => {
                self.info(format!("{} is out", name(event.seat)), roster.color(event.seat));
            }
            Happening::Hexed { hex, by, .. } if Some(by) == local_seat => {
                self.info(
                    format!("Your {} has hit {}", theme::title(hex.name()), name(event.seat)),
                    theme::GOOD,
                );
            }
            Happening::Deflected { hex, by } if Some(by) == local_seat => {
                let (victim, hex) = (name(event.seat), theme::title(hex.name()));
                self.info(format!("{victim} has warded off your {hex}"), theme::WARNING);
            }
            _ if Some(event.seat) != local_seat => {}
            Happening::Dispelled => self.info("Dispelled", theme::GOOD),
            Happening::Deflected { hex, by } => {
                let (caster, hex) = (name(by), theme::title(hex.name()));
                self.info(format!("You have warded off {hex} from {caster}"), theme::GOOD);
            }
            Happening::AllyLeaked { ally, .. } => {
                self.info(format!("{} is leaking your team's lives", name(ally)), theme::WARNING);
            }
            Happening::Refused(refusal) => self.error(refusal),
            Happening::WaveStarted { wave } => self.info(format!("Wave {wave}"), theme::ACCENT),
            Happening::Enraged => self.info("The creeps are enraged", theme::WARNING),
            Happening::LevelledUp { .. } => {
                self.info("Your hero has a talent point", theme::ACCENT)
            }
            Happening::Hexed { hex, by, .. } => {
                self.info(
                    format!("{} has hexed you: {}", name(by), theme::title(hex.name())),
                    theme::WARNING,
                );
            }
            _ => {}
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    fn add(&mut self, text: String, color: Color32, is_error: bool) {
        self.0.retain(|message| message.text != text);
        self.0.push(Message { text, color, is_error, shown_at: None });
        self.0.drain(..self.0.len().saturating_sub(MAX_MESSAGES));
    }

    pub(crate) fn show(&mut self, ui: &Ui, free_area: Rect, time: f64, sounds: &mut Sounds) {
        self.0.retain_mut(|Message { text, is_error, shown_at, .. }| {
            if shown_at.is_none() && *is_error {
                sounds.play(&REFUSED);
            }
            time - *shown_at.get_or_insert(time)
                < BASE_DURATION_S + DURATION_PER_BYTE_S * text.len() as f64
        });
        if self.0.is_empty() {
            return;
        }
        let area = Area::new(Id::unique("messages")).interactable(false).fade_in(false);
        let area =
            area.pivot(Align2::CENTER_TOP).fixed_pos(free_area.center_top() + vec2(0.0, 30.0));
        area.show(ui.ctx(), |ui| {
            ui.set_width((free_area.width() - 80.0).max(0.0));
            ui.vertical_centered(|ui| {
                for Message { text, color, .. } in &self.0 {
                    let text = RichText::new(text).size(17.0).color(*color);
                    let galley = egui::WidgetText::from(text).into_galley(
                        ui,
                        None,
                        ui.available_width() - 24.0,
                        egui::TextStyle::Body,
                    );
                    let frame =
                        Frame::new().fill(theme::BACKDROP).stroke((1.0, *color)).corner_radius(6);
                    ui.allocate_ui(galley.size() + vec2(26.0, 12.0), |ui| {
                        frame.inner_margin(vec2(12.0, 5.0)).show(ui, |ui| ui.label(galley));
                    });
                }
            });
        });
    }
}
