//! Shows a piece of the coach's advice being played, in place of the recorded match.

use egui::{Align, Button, Layout, Panel, RichText, Ui, vec2};
use gemlock_core::replay::Replay;
use gemlock_core::review::{Advice, VariationRecorder};
use gemlock_core::{Frame, Game};
use gemlock_text::{escape, sentence};
use web_time::Instant;

use super::player::URGENT_INDEXING_BUDGET;
use super::{Control, ReplayPlayer};
use crate::review::advice_heading;
use crate::{Commentator, theme};

/// Playback starts this long before the advice is put to the test.
const LEAD_S: u32 = 2;

/// The match with a piece of advice. The viewer plays either it or the recorded match, and this holds
/// the other one.
pub(super) struct Variation<C: Commentator> {
    advice: Advice,
    chapter_name: &'static str,
    state: State<C>,
}

enum State<C: Commentator> {
    /// Its replay is being made.
    Recording(Box<VariationRecorder<C::Game>>),
    Failed(String),
    /// The viewer plays the variation. This is the recorded match.
    Shown(Box<ReplayPlayer<C>>),
    /// The viewer plays the recorded match. This is the variation.
    Hidden(Box<ReplayPlayer<C>>),
}

impl<C: Commentator> Variation<C> {
    pub(super) fn new(recorded: &Replay, advice: Advice, chapter_name: &'static str) -> Self {
        let state = match VariationRecorder::new(recorded, &advice) {
            Ok(recorder) => State::Recording(Box::new(recorder)),
            Err(error) => State::Failed(error.to_string()),
        };
        Self { advice, chapter_name, state }
    }

    pub(super) fn advice(&self) -> &Advice {
        &self.advice
    }

    pub(super) fn is_recording(&self) -> bool {
        matches!(self.state, State::Recording(_))
    }

    /// The recorded match, while the viewer plays the variation in its place.
    pub(super) fn displaced(&self) -> Option<&ReplayPlayer<C>> {
        if let State::Shown(recorded) = &self.state { Some(recorded) } else { None }
    }

    pub(super) fn displaced_mut(&mut self) -> Option<&mut ReplayPlayer<C>> {
        if let State::Shown(recorded) = &mut self.state { Some(recorded) } else { None }
    }

    /// Works on the variation's replay for a moment. Once that is whole, it takes the place of `shown`.
    pub(super) fn advance(mut self, shown: &mut ReplayPlayer<C>) -> Self {
        let State::Recording(mut recorder) = self.state else { return self };
        let started = Instant::now();
        while (0..16).all(|_| recorder.advance(shown.replay())) {
            if started.elapsed() >= URGENT_INDEXING_BUDGET {
                return Self { state: State::Recording(recorder), ..self };
            }
        }
        let replay = recorder.finish().map_err(|error| error.to_string());
        let player = replay.and_then(|it| ReplayPlayer::new(it).map_err(|it| it.to_string()));
        self.state = match player {
            Ok(mut player) => {
                let lead = LEAD_S * C::Game::TICK_RATE;
                player.seek(Frame(self.advice.action - Frame(lead)).max(self.advice.frame));
                State::Shown(Box::new(std::mem::replace(shown, player)))
            }
            Err(problem) => State::Failed(problem),
        };
        self
    }

    /// Changes between the variation and the recorded match, at the same moment of the chapter.
    pub(super) fn toggle(mut self, shown: &mut ReplayPlayer<C>) -> Self {
        let Advice { action, recorded_action, .. } = self.advice;
        let mut swap = |mut other: Box<ReplayPlayer<C>>, from: Frame, to: Frame| {
            other.seek(Frame(shown.target() + to.0 - from).max(self.advice.frame));
            *other.playhead_mut() = shown.playhead().clone();
            std::mem::swap(shown, &mut other);
            other
        };
        self.state = match self.state {
            State::Shown(recorded) => State::Hidden(swap(recorded, action, recorded_action)),
            State::Hidden(variation) => State::Shown(swap(variation, recorded_action, action)),
            unchanged => unchanged,
        };
        self
    }

    /// Gives the viewer the recorded match back, at the same moment of the chapter.
    pub(super) fn close(self, shown: &mut ReplayPlayer<C>) {
        if self.displaced().is_some() {
            self.toggle(shown);
        }
    }

    /// What the banner says at the variation's last frame.
    pub(super) fn ending(&self) -> String {
        let Advice { chapter, lives, lives_saved, .. } = self.advice;
        let left = if lives == 1 { "1 life".into() } else { format!("{lives} lives") };
        let recorded = lives - lives_saved;
        sentence(&format!("{} {chapter} ends with {left}, and not {recorded}", self.chapter_name))
    }

    /// Lays out the advice in a strip, and returns the control that was used.
    pub(super) fn show(&self, ui: &mut Ui) -> Option<Control> {
        let frame = egui::Frame::new().fill(theme::CARD).inner_margin(vec2(10.0, 6.0));
        let strip = Panel::bottom("variation").resizable(false).frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(4.0, 2.0);
            let row = ui.horizontal(|ui| {
                ui.label(advice_heading(self.chapter_name, &self.advice));
                let right_to_left = Layout::right_to_left(Align::Center);
                ui.with_layout(right_to_left, |ui| self.show_buttons(ui)).inner
            });
            ui.label(RichText::new(escape(&self.advice.text)));
            row.inner
        });
        strip.inner
    }

    /// `ui` runs from right to left.
    fn show_buttons(&self, ui: &mut Ui) -> Option<Control> {
        let close = ui.button("Back to the review").on_hover_text("Escape");
        let mut control = close.clicked().then_some(Control::CloseVariation);
        ui.add_space(10.0);
        match &self.state {
            State::Recording(_) => drop(ui.weak("Playing the advice…")),
            State::Failed(problem) => {
                let text = format!("It cannot be played: {}", escape(problem));
                ui.colored_label(theme::DANGER, text);
            }
            State::Shown(_) | State::Hidden(_) => {
                let is_shown = self.displaced().is_some();
                for (label, is_on) in [("As played", !is_shown), ("As advised", is_shown)] {
                    if ui.add(Button::new(label).selected(is_on)).clicked() && !is_on {
                        control = Some(Control::ToggleVariation);
                    }
                }
            }
        }
        control
    }
}
