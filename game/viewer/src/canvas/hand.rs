//! The pointer on a canvas: clicks, drags and tips.

use egui::{Area, CursorIcon, Event, Id, Order, PointerButton, Pos2, RichText, Ui};
use gemlock_renderer::{Rect, Vec2, vec2};

use crate::theme;

/// A press that moves further than so many points is a drag.
const DRAG_POINTS: f32 = 7.0;

/// What the pointer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gesture<A> {
    /// The first button went down and up on one thing.
    Click(A),
    /// The second button went down.
    RightClick(A),
    /// The first was dragged onto the second.
    Drop(A, A),
}

/// Remembers the last picture's spots, in pixels, and follows the pointer over them.
pub struct Hand<A> {
    spots: Vec<(Rect, Option<A>)>,
    /// Unless it is over one of the window's own panels.
    at: Option<Vec2>,
    over: Option<A>,
    grip: Option<Grip<A>>,
    tip: Option<String>,
    area: Option<Rect>,
}

/// What the button went down on, and where.
#[derive(Clone, Copy)]
struct Grip<A> {
    act: A,
    start: Vec2,
    is_drag: bool,
    has_left: bool,
}

impl<A> Default for Hand<A> {
    fn default() -> Self {
        Self { spots: Vec::new(), at: None, over: None, grip: None, tip: None, area: None }
    }
}

impl<A: Copy + PartialEq> Hand<A> {
    /// Reads this picture's input, and shows the tip. The canvas gets all that `ui` has left.
    pub fn read(&mut self, ui: &Ui) -> Vec<Gesture<A>> {
        let (free, scale) = (ui.available_rect_before_wrap(), ui.pixels_per_point());
        let pixel = |point: Pos2| vec2(point.x, point.y) * scale;
        let on_canvas = |point: Pos2| {
            let is_covered =
                ui.ctx().layer_id_at(point).is_some_and(|layer| layer.order != Order::Background);
            (free.contains(point) && !is_covered).then(|| pixel(point))
        };
        self.area = Some(Rect { min: pixel(free.min), max: pixel(free.max) });
        let mut gestures = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerMoved(point) => self.move_to(on_canvas(point), scale),
                Event::PointerGone => self.at = None,
                Event::PointerButton { pos, button, pressed, .. } => {
                    self.move_to(on_canvas(pos), scale);
                    gestures.extend(self.press(button, pressed));
                }
                _ => {}
            }
        }
        self.move_to(self.at.and_then(|at| on_canvas(Pos2::new(at.x, at.y) / scale)), scale);
        if self.over.is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        if let (Some(tip), Some(at), None) = (&self.tip, self.at, self.grip) {
            show_tip(ui, tip, Pos2::new(at.x, at.y) / scale);
        }
        gestures
    }

    /// The pixels that the canvas should fill, once [`read`](Self::read) has been called.
    pub fn area(&self) -> Option<Rect> {
        self.area
    }

    /// What is being dragged, and what it is over.
    pub fn dragging(&self) -> Option<(A, A)> {
        Some((self.carried()?.0, self.over?))
    }

    /// Ends a drag with no gesture. Returns whether there was one.
    pub fn let_go(&mut self) -> bool {
        self.grip.take().is_some()
    }

    fn move_to(&mut self, at: Option<Vec2>, scale: f32) {
        self.at = at;
        self.over = at.and_then(|at| self.spots.iter().rfind(|(rect, _)| rect.contains(at))?.1);
        if let Some((grip, at)) = self.grip.as_mut().zip(at) {
            grip.is_drag |= grip.start.distance(at) > DRAG_POINTS * scale;
            grip.has_left |= grip.is_drag && self.over != Some(grip.act);
        }
    }

    fn press(&mut self, button: PointerButton, is_down: bool) -> Option<Gesture<A>> {
        match (button, is_down) {
            (PointerButton::Primary, true) => {
                self.grip = self.over.zip(self.at).map(|(act, start)| Grip {
                    act,
                    start,
                    is_drag: false,
                    has_left: false,
                });
                None
            }
            (PointerButton::Primary, false) => {
                let (Grip { act: from, has_left, .. }, to) = (self.grip.take()?, self.over?);
                // To bring a thing back is to think better of it.
                if from == to {
                    (!has_left).then_some(Gesture::Click(to))
                } else {
                    Some(Gesture::Drop(from, to))
                }
            }
            (PointerButton::Secondary, true) => self.over.map(Gesture::RightClick),
            _ => None,
        }
    }

    pub(super) fn begin(&mut self) {
        self.spots.clear();
        self.tip = None;
    }

    pub(super) fn note(&mut self, rect: Rect, act: Option<A>) -> bool {
        self.spots.push((rect, act));
        let is_under = self.at.is_some_and(|at| rect.contains(at));
        self.tip.take_if(|_| is_under);
        is_under && self.over == act
    }

    pub(super) fn explain(&mut self, rect: Rect, text: impl FnOnce() -> String) {
        if self.at.is_some_and(|at| rect.contains(at)) {
            self.tip = Some(text());
        }
    }

    pub(super) fn carried(&self) -> Option<(A, Vec2)> {
        self.grip.filter(|grip| grip.is_drag).map(|grip| grip.act).zip(self.at)
    }
}

fn show_tip(ui: &Ui, tip: &str, at: Pos2) {
    let area = Area::new(Id::unique("canvas tip")).order(Order::Tooltip).interactable(false);
    area.fixed_pos(at + egui::vec2(18.0, 22.0)).show(ui.ctx(), |ui| {
        theme::card().show(ui, |ui| {
            ui.set_max_width(300.0);
            let (title, body) =
                tip.split_once('\n').map_or((None, tip), |(title, body)| (Some(title), body));
            title.map(|title| ui.label(RichText::new(title).size(16.0).color(theme::ACCENT)));
            ui.label(body);
        });
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_press_is_a_click_a_drop_or_nothing_if_it_comes_back() {
        let gesture = |way: &[f32]| {
            let mut hand = Hand::default();
            [0.0, 50.0]
                .into_iter()
                .zip(['a', 'b'])
                .for_each(|(left, act)| _ = hand.note(Rect::new(left, 0.0, 50.0, 50.0), Some(act)));
            hand.move_to(Some(vec2(10.0, 10.0)), 1.0);
            hand.press(PointerButton::Primary, true);
            way.iter().for_each(|&x| hand.move_to(Some(vec2(x, 10.0)), 1.0));
            hand.press(PointerButton::Primary, false)
        };
        let ways: [&[f32]; 4] = [&[30.0], &[70.0], &[70.0, 10.0], &[200.0]];
        assert_eq!(
            ways.map(gesture),
            [Some(Gesture::Click('a')), Some(Gesture::Drop('a', 'b')), None, None]
        );
    }
}
