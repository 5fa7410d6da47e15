//! Cells that can be clicked, or dragged onto each other, on top of egui's drag and drop.

use egui::{Context, DragAndDrop, PointerButton, Response};

/// What the primary button did to a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture<T> {
    /// It went down and up without leaving the cell.
    Click,
    /// It dragged this other cell here, and came up.
    Drop(T),
}

/// The payload of a drag.
struct Drag<T> {
    source: T,
    has_left_source: bool,
}

/// Makes `response` the source and target of drags, as the cell `cell`. A drag that leaves its
/// source and comes back is cancelled, and so is one during which Escape is pressed.
pub fn drag_and_drop<T>(response: &Response, cell: T) -> Option<Gesture<T>>
where
    T: Copy + PartialEq + Send + Sync + 'static,
{
    let has_left_source = !response.contains_pointer();
    if response.drag_started_by(PointerButton::Primary)
        || has_left_source && dragged(&response.ctx) == Some(cell)
    {
        DragAndDrop::set_payload(&response.ctx, Drag { source: cell, has_left_source });
    }
    match response.dnd_release_payload::<Drag<T>>() {
        Some(drag) if drag.source != cell => Some(Gesture::Drop(drag.source)),
        Some(drag) => (!drag.has_left_source).then_some(Gesture::Click),
        None => response.clicked().then_some(Gesture::Click),
    }
}

/// The cell that is being dragged.
pub fn dragged<T: Copy + Send + Sync + 'static>(context: &Context) -> Option<T> {
    DragAndDrop::payload::<Drag<T>>(context).map(|drag| drag.source)
}

/// The cell that has just been dropped on `response`, for a target that is no cell itself.
pub fn dropped<T: Copy + Send + Sync + 'static>(response: &Response) -> Option<T> {
    response.dnd_release_payload::<Drag<T>>().map(|drag| drag.source)
}

#[cfg(test)]
mod tests {
    use egui::{Event, pos2};
    use egui_kittest::Harness;
    use gemlock_renderer::Rect;

    use super::*;
    use crate::page::hotspot;

    /// Presses on cell `a`, moves through `path` and releases. Cell `b` starts at x = 50.
    fn gestures(path: &[f32]) -> Vec<(char, Gesture<char>)> {
        let cells = |ui: &mut egui::Ui, gestures: &mut Vec<_>| {
            for (left, cell) in [(0.0, 'a'), (50.0, 'b')] {
                let response = hotspot(ui, Rect::new(left, 0.0, 50.0, 50.0));
                gestures.extend(drag_and_drop(&response, cell).map(|gesture| (cell, gesture)));
            }
        };
        let mut harness = Harness::new_ui_state(cells, Vec::new());
        let button = |x, pressed| Event::PointerButton {
            pos: pos2(x, 20.0),
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        harness.event(button(15.0, true));
        path.iter().for_each(|&x| harness.event(Event::PointerMoved(pos2(x, 20.0))));
        harness.event(button(path[path.len() - 1], false));
        harness.step();
        harness.into_state()
    }

    #[test]
    fn a_press_is_a_click_a_drop_or_nothing_if_it_comes_back() {
        assert_eq!(gestures(&[15.0]), [('a', Gesture::Click)]);
        assert_eq!(gestures(&[35.0]), [('a', Gesture::Click)]);
        assert_eq!(gestures(&[70.0]), [('b', Gesture::Drop('a'))]);
        assert_eq!(gestures(&[70.0, 15.0]), []);
        assert_eq!(gestures(&[200.0]), []);
    }
}
